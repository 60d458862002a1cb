// Package repo holds a small Go repository in memory.
package repo

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// SettingsFile, at the root of a repository, overrides what Read would infer.
const SettingsFile = "judge.json"

// Meta is the package of TypeMeta and ObjectMeta.
const Meta = "k8s.io/apimachinery/pkg/apis/meta/v1"

// DefaultMap is where the map goes in a repository that has none.
const DefaultMap = "pkg/openapi/zz_generated.openapi.go"

// MethodFile is the name under which the generator writes OpenAPIModelName methods.
const MethodFile = "zz_generated.model_name.go"

// Files maps slash-separated paths to contents.
type Files map[string]string

// Settings say how a repository runs its generator.
type Settings struct {
	// Map is the path of the generated map.
	Map string `json:"map"`
	// Imported lists the generator's inputs from other modules.
	Imported []string `json:"imported"`
	// Skipped lists the directories that are not inputs.
	Skipped []string `json:"skipped,omitempty"`
	// NoMethods runs the generator without --output-model-name-file.
	NoMethods bool `json:"noMethods,omitempty"`
	// Brief keeps, of the imported types, only object metadata, without descriptions.
	Brief bool `json:"brief,omitempty"`
	// OptedOut lists JSON names whose absence from the schema is intended.
	OptedOut []string `json:"optedOut,omitempty"`
}

// Repo is one Go module.
type Repo struct {
	Name   string
	Module string
	Files  Files
	Settings
}

// New returns a repository without files whose generator has the inputs of kube_codegen.sh.
func New(name, module string) *Repo {
	imported := []string{Meta, "k8s.io/apimachinery/pkg/runtime", "k8s.io/apimachinery/pkg/version", "k8s.io/apimachinery/pkg/api/resource"}
	return &Repo{Name: name, Module: module, Files: Files{}, Settings: Settings{Map: DefaultMap, Imported: imported}}
}

// Read loads the module at dir.
func Read(dir string) (*Repo, error) {
	r := New(dir, "")
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" || entry.Name() == "vendor":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		data, err := fs.ReadFile(root, name)
		r.Files[name] = string(data)
		if strings.HasSuffix(name, ".go") && strings.Contains(r.Files[name], "\nfunc GetOpenAPIDefinitions(") {
			r.Map = name
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	if r.Module = modfile.ModulePath([]byte(r.Files["go.mod"])); r.Module == "" {
		return nil, fmt.Errorf("%s: no go.mod that names a module", dir)
	}
	if text, ok := r.Files[SettingsFile]; ok {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&r.Settings); err != nil {
			return nil, fmt.Errorf("%s/%s: %w", dir, SettingsFile, err)
		}
	}
	return r, nil
}

// Write puts the files under dir.
func (f Files) Write(dir string) error {
	for name, text := range f {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Buildable returns the Go files, less those that import the API server, which takes minutes to compile.
func (r *Repo) Buildable() Files {
	files := maps.Clone(r.Files)
	maps.DeleteFunc(files, func(name, text string) bool {
		return !strings.HasSuffix(name, ".go") || importsServer(text)
	})
	return files
}

func importsServer(text string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	if err != nil {
		return false
	}
	for _, spec := range file.Imports {
		if strings.HasPrefix(spec.Path.Value, `"k8s.io/apiserver/`) {
			return true
		}
	}
	return false
}

// Packages returns the import paths of the buildable packages, sorted.
func (r *Repo) Packages() []string {
	found := map[string]bool{}
	for name := range r.Buildable() {
		found[path.Join(r.Module, path.Dir(name))] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// MapPackage returns the import path of the map's package.
func (r *Repo) MapPackage() string {
	return path.Join(r.Module, path.Dir(r.Map))
}

// Inputs returns the repository's own packages that the generator is given.
func (r *Repo) Inputs() []string {
	sources := *r
	sources.Files = maps.Clone(r.Files)
	maps.DeleteFunc(sources.Files, func(name, _ string) bool {
		return name == r.Map || slices.Contains(r.Skipped, path.Dir(name))
	})
	return sources.Packages()
}

// Within reports whether a package belongs to a module.
func Within(module, importPath string) bool {
	return strings.HasPrefix(importPath+"/", module+"/")
}
