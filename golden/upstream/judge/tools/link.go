package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"goapi-names.test/judge/probe"
	"goapi-names.test/judge/repo"
)

// compiled is what `go list -export` says of a package. Export is empty unless it compiled.
type compiled struct {
	ImportPath, Name, Dir, Export string
	GoFiles                       []string
	Error                         *struct{ Err string }
}

// Probe compiles the repositories and links all that compiled into one program. The types of the
// packages in foreign count as each repository's own.
func (g Generation) Probe(mode probe.Mode, repos []*repo.Repo, foreign []string) (map[*repo.Repo]*probe.Report, error) {
	results := map[*repo.Repo]*probe.Report{}
	err := g.inWorkspaces(repos, func(batch []*repo.Repo) error {
		packages, err := g.compile(batch, foreign)
		if err != nil {
			return err
		}
		var source program
		faults := make([][]probe.Fault, len(batch))
		for i, r := range batch {
			var linked []compiled
			for _, importPath := range append(r.Packages(), foreign...) {
				if pkg := packages[importPath]; pkg.Error != nil {
					faults[i] = append(faults[i], probe.Fault{Stage: "compile", Detail: pkg.Error.Err})
				} else if pkg.Export != "" && pkg.Name != "main" && !strings.Contains(importPath+"/", "/internal/") {
					linked = append(linked, pkg)
				}
			}
			if err := source.add(r, linked); err != nil {
				return err
			}
		}
		reports, err := g.link(source.text(mode))
		if err != nil {
			return err
		}
		for i, r := range batch {
			reports[i].Faults = append(faults[i], reports[i].Faults...)
			results[r] = reports[i]
		}
		return nil
	})
	return results, err
}

func (g Generation) compile(batch []*repo.Repo, foreign []string) (map[string]compiled, error) {
	args := append([]string{"list", "-e", "-export", "-json=ImportPath,Name,Dir,Export,GoFiles,Error"}, foreign...)
	for _, r := range batch {
		args = append(args, r.Packages()...)
	}
	output, err := g.run(nil, "go", args...)
	if err != nil {
		return nil, err
	}
	packages := map[string]compiled{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var pkg compiled
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		packages[pkg.ImportPath] = pkg
	}
	return packages, nil
}

func (g Generation) link(source string) (reports []*probe.Report, err error) {
	if err := (repo.Files{"main.go": source}).Write(g.Scratch); err != nil {
		return nil, err
	}
	output, err := g.run(nil, "go", "run", ".")
	if err != nil {
		return nil, err
	}
	return reports, json.Unmarshal(output, &reports)
}

// program is the source of a main package that hands the repositories to the probe.
type program struct {
	imports  []string
	subjects strings.Builder
}

func (p *program) add(r *repo.Repo, packages []compiled) error {
	var types, schemes []string
	definitions := "nil"
	for _, pkg := range packages {
		qualified := func(name string) string {
			if !slices.Contains(p.imports, pkg.ImportPath) {
				p.imports = append(p.imports, pkg.ImportPath)
			}
			return fmt.Sprintf("p%d.%s", slices.Index(p.imports, pkg.ImportPath), name)
		}
		typeNames, valueNames, err := declared(pkg)
		if err != nil {
			return err
		}
		for _, name := range typeNames {
			types = append(types, "reflect.TypeFor["+qualified(name)+"]()")
		}
		if slices.Contains(valueNames, "AddToScheme") {
			schemes = append(schemes, qualified("AddToScheme"))
		}
		if pkg.ImportPath == r.MapPackage() && slices.Contains(valueNames, "GetOpenAPIDefinitions") {
			definitions = qualified("GetOpenAPIDefinitions")
		}
	}
	fmt.Fprintf(&p.subjects, "{Types: []reflect.Type{%s}, Schemes: []func(*runtime.Scheme) error{%s}, Definitions: %s, OptedOut: %#v},\n",
		strings.Join(types, ", "), strings.Join(schemes, ", "), definitions, r.OptedOut)
	return nil
}

func (p *program) text(mode probe.Mode) string {
	var imports strings.Builder
	for i, importPath := range p.imports {
		fmt.Fprintf(&imports, "p%d %q\n", i, importPath)
	}
	return fmt.Sprintf(`package main

import (
"reflect"
"goapi-names.test/judge/probe"
"k8s.io/apimachinery/pkg/runtime"
%s)

var subjects = []probe.Subject{
%s}

func main() { probe.Main(%q, subjects) }
`, &imports, &p.subjects, mode)
}

// declared lists a package's exported types that can have values, and its functions and variables.
func declared(pkg compiled) (types, values []string, err error) {
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, nil, err
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				if node.Recv == nil {
					values = append(values, node.Name.Name)
				}
			case *ast.ValueSpec:
				for _, name := range node.Names {
					values = append(values, name.Name)
				}
			case *ast.TypeSpec:
				if _, abstract := node.Type.(*ast.InterfaceType); !abstract && node.Name.IsExported() && node.TypeParams == nil && !node.Assign.IsValid() {
					types = append(types, node.Name.Name)
				}
			}
			return false
		})
	}
	return types, values, nil
}
