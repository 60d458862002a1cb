package tools

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"goapi-names.test/judge/probe"
	"goapi-names.test/judge/repo"
)

// Judge serves each repository as it stands, and adds what its generated files say of each type. These are
// read as syntax, since a map that repeats a property does not compile.
func (g Generation) Judge(repos []*repo.Repo) (map[*repo.Repo]*probe.Report, error) {
	reports, err := g.Probe(probe.Serve, repos, nil)
	for r, report := range reports {
		if report.Types == nil {
			report.Types = map[string]*probe.Type{}
		}
		for name, text := range r.Files {
			if name == r.Map || path.Base(name) == repo.MethodFile {
				readGenerated(r, name, text, report)
			}
		}
	}
	return reports, err
}

// NoteChosen adds to a report which types another text of the map has an entry for.
func NoteChosen(r *repo.Repo, mapText string, report *probe.Report) {
	other := &probe.Report{Types: map[string]*probe.Type{}}
	readGenerated(r, r.Map, mapText, other)
	for goType := range other.Types {
		if report.Types[goType] == nil {
			report.Types[goType] = &probe.Type{}
		}
		report.Types[goType].Chosen = true
	}
}

func readGenerated(r *repo.Repo, name, text string, report *probe.Report) {
	// The compiler has already reported a file that does not parse.
	if file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution); err == nil {
		generatedFile{file, path.Join(r.Module, path.Dir(name)), r.Module, report}.read()
	}
}

type generatedFile struct {
	*ast.File
	importPath, module string
	report             *probe.Report
}

// mark returns the record of one of the repository's types, or else one to throw away.
func (f generatedFile) mark(goType string) *probe.Type {
	facts := f.report.Types[goType]
	if facts == nil {
		facts = &probe.Type{}
		if strings.HasPrefix(goType, f.module+"/") || strings.HasPrefix(goType, f.module+".") {
			f.report.Types[goType] = facts
		}
	}
	facts.Generated = true
	return facts
}

func (f generatedFile) read() {
	functions := map[string]*ast.FuncDecl{}
	for _, declaration := range f.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
			functions[function.Name.Name] = function
		} else if ok {
			f.mark(f.goType(function.Recv.List[0].Type))
		}
	}
	root := functions["GetOpenAPIDefinitions"]
	if root == nil {
		return
	}
	ast.Inspect(root, func(node ast.Node) bool {
		entry, ok := node.(*ast.KeyValueExpr)
		if !ok {
			return true
		}
		facts := f.mark(f.goType(entry.Key))
		facts.Keyed = true
		if call, ok := entry.Value.(*ast.CallExpr); ok {
			if name, ok := call.Fun.(*ast.Ident); ok && functions[name.Name] != nil {
				facts.Properties = properties(functions[name.Name])
			}
		}
		return false
	})
}

// goType names the type in a key, `"a/b.T"` or `b.T{}.OpenAPIModelName()`, or in a receiver.
func (f generatedFile) goType(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.BasicLit:
		return unquoted(e)
	case *ast.Ident:
		return f.importPath + "." + e.Name
	case *ast.CallExpr:
		return f.goType(e.Fun)
	case *ast.CompositeLit:
		return f.goType(e.Type)
	case *ast.SelectorExpr:
		qualifier, ok := e.X.(*ast.Ident)
		if !ok {
			return f.goType(e.X)
		}
		for _, spec := range f.Imports {
			if spec.Name != nil && spec.Name.Name == qualifier.Name {
				return unquoted(spec.Path) + "." + e.Sel.Name
			}
		}
	}
	return ""
}

func unquoted(literal *ast.BasicLit) string {
	text, _ := strconv.Unquote(literal.Value)
	return text
}

// properties returns the sorted keys of a schema function's Properties; nil if the type describes itself.
func properties(function *ast.FuncDecl) []string {
	names, selfDescribed := []string{}, false
	ast.Inspect(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selfDescribed = selfDescribed || node.Sel.Name == "OpenAPISchemaType"
		case *ast.KeyValueExpr:
			key, named := node.Key.(*ast.Ident)
			if value, ok := node.Value.(*ast.CompositeLit); ok && named && key.Name == "Properties" {
				for _, element := range value.Elts {
					names = append(names, unquoted(element.(*ast.KeyValueExpr).Key.(*ast.BasicLit)))
				}
				return false
			}
		}
		return true
	})
	if selfDescribed {
		return nil
	}
	slices.Sort(names)
	return names
}
