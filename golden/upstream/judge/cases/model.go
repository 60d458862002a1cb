// Package cases makes the repositories that the real tools judge: fixed ones, and random ones from a seed.
package cases

import (
	"fmt"
	"go/format"
	"maps"
	"path"
	"strings"

	"golang.org/x/mod/semver"

	"goapi-names.test/judge/repo"
)

// Case is a repository before its generator runs.
type Case struct {
	*repo.Repo
	// History, if any, is what people did to the files after that.
	History func(repo.Files)
	// TypesEdited is set when that history changes types or fields, not only names.
	TypesEdited bool
}

// Versions holds the pinned version of each module.
type Versions map[string]string

// asksForNames reports whether the generation knows OpenAPIModelName.
func (v Versions) asksForNames() bool {
	return semver.Compare(v["k8s.io/apiserver"], "v0.35.0") >= 0
}

const (
	generateMarker = "// +k8s:openapi-gen=true"
	optOutMarker   = "// +k8s:openapi-gen=false"
	prefixMarker   = "// +k8s:openapi-model-package="
)

// decl is a type declaration.
type decl struct {
	comment, name string
	// is replaces the struct, as in `= Other` or `[]string`.
	is string
	// fields holds a line for each, with any comment before it.
	fields []string
	// extra holds methods and constants.
	extra   []string
	isKind  bool
	grouped bool
}

type pkg struct {
	dir string
	// doc is the text above the package clause of doc.go, and stray that of types.go.
	doc, stray string
	decls      []*decl
}

// project is a module of API packages, with a server that publishes their map.
type project struct {
	name     string
	versions Versions
	packages []*pkg
}

func (p *project) module() string {
	return "example.com/" + p.name
}

// prefix is the dotted form of a package's import path.
func (p *project) prefix(dir string) string {
	return "com.example." + p.name + "." + strings.ReplaceAll(dir, "/", ".")
}

// add makes a package that is generated and, if named, has the marker for methods.
func (p *project) add(dir string, named bool, decls ...*decl) *pkg {
	added := &pkg{dir: dir, doc: generateMarker + "\n", decls: decls}
	if named {
		added.doc += prefixMarker + p.prefix(dir) + "\n"
	}
	p.packages = append(p.packages, added)
	return added
}

func tagged(field, jsonTag string) string {
	return fmt.Sprintf("%s `json:%q`", field, jsonTag)
}

func structOf(name string, fields ...string) *decl {
	return &decl{name: name, fields: fields}
}

var (
	typeMeta   = tagged("metav1.TypeMeta", ",inline")
	objectMeta = tagged("metav1.ObjectMeta", "metadata,omitempty")
	listMeta   = tagged("metav1.ListMeta", "metadata,omitempty")
)

func kindOf(name string, fields ...string) *decl {
	return &decl{name: name, fields: append([]string{typeMeta, objectMeta}, fields...), isKind: true}
}

// nameMethod declares OpenAPIModelName, with an expression as its result.
func nameMethod(receiver, result string) string {
	return fmt.Sprintf("func (%s) OpenAPIModelName() string { return %s }", receiver, result)
}

// nameByHand gives each exported struct the method that the generator would.
func (p *project) nameByHand(in *pkg) {
	for _, d := range in.decls {
		if d.is == "" {
			d.extra = append(d.extra, nameMethod(d.name, fmt.Sprintf("%q", p.prefix(in.dir)+"."+d.name)))
		}
	}
}

func (d *decl) text() string {
	body := d.is
	if body == "" {
		body = "struct {\n" + strings.Join(d.fields, "\n") + "\n}"
	}
	text := fmt.Sprintf("%s\ntype %s %s\n", d.comment, d.name, body)
	if d.grouped {
		text = fmt.Sprintf("type (\n%s\n%s %s\n)\n", d.comment, d.name, body)
	}
	return "\n" + text + "\n" + strings.Join(d.extra, "\n\n") + "\n"
}

const serverText = `package main

import (
	"k8s.io/apiserver/pkg/server"

	"%s/pkg/openapi"
)

func main() { server.DefaultOpenAPIConfig(openapi.GetOpenAPIDefinitions, nil) }
`

const registerText = `package %s

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: %[1]q}, %s)
	return nil
}
%s`

func (p *project) files() repo.Files {
	goMod := "module " + p.module() + "\n\ngo 1.26.0\n\nrequire (\n"
	for _, module := range []string{"k8s.io/apimachinery", "k8s.io/apiserver", "k8s.io/kube-openapi"} {
		goMod += "\t" + module + " " + p.versions[module] + "\n"
	}
	files := repo.Files{"go.mod": goMod + ")\n", "cmd/server/main.go": fmt.Sprintf(serverText, p.module())}
	for _, each := range p.packages {
		name := path.Base(each.dir)
		var body, kinds, copiers string
		for _, d := range each.decls {
			body += d.text()
			if d.isKind {
				kinds += "&" + d.name + "{}, "
				copiers += fmt.Sprintf("\nfunc (in *%s) DeepCopyObject() runtime.Object { return in }\n", d.name)
			}
		}
		files[each.dir+"/doc.go"] = formatted(each.doc + "\npackage " + name)
		files[each.dir+"/types.go"] = formatted(each.stray + "\npackage " + name + "\n" + p.imports(body) + body)
		if kinds != "" {
			files[each.dir+"/register.go"] = formatted(fmt.Sprintf(registerText, name, kinds, copiers))
		}
	}
	return files
}

// imports declares the packages that body uses. A model name also holds `.shared.`, hence the care.
func (p *project) imports(body string) string {
	uses := func(name string) bool { return strings.Count(body, name+".") > strings.Count(body, "."+name+".") }
	text := ""
	if uses("metav1") {
		text += fmt.Sprintf("import metav1 %q\n", repo.Meta)
	}
	for _, each := range p.packages {
		if name := path.Base(each.dir); name == "shared" && uses(name) {
			text += fmt.Sprintf("import %q\n", p.module()+"/"+each.dir)
		}
	}
	return text
}

func formatted(source string) string {
	text, err := format.Source([]byte(source))
	if err != nil {
		panic(fmt.Sprintf("a case is not Go: %v\n%s", err, source))
	}
	return string(text)
}

func (p *project) toCase() *Case {
	r := repo.New(p.name, p.module())
	r.Files, r.Brief = p.files(), true
	return &Case{Repo: r}
}

// changed returns a case whose source is edited after the generator ran.
func (p *project) changed(edit func()) *Case {
	c := p.toCase()
	edit()
	after := p.files()
	c.History = func(files repo.Files) { maps.Copy(files, after) }
	return c
}
