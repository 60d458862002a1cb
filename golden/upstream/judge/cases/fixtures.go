package cases

import (
	"fmt"
	"go/ast"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"goapi-names.test/judge/repo"
)

// Fixtures returns the cases that do not depend on a seed.
func Fixtures(versions Versions) []*Case {
	return slices.Concat(combinations(versions), conflicts(versions), bands(versions), promotions(versions), oddities(versions))
}

// Standalone returns a repository to run upstream's own command on, with all of its usual inputs.
func Standalone(versions Versions) *repo.Repo {
	r := newShop(versions, "standalone", true, true).toCase().Repo
	r.Brief = false
	return r
}

// shop is a kind and its list, whose spec refers to a second package.
type shop struct {
	*project
	api, shared *pkg
}

func newShop(versions Versions, name string, apiNamed, sharedNamed bool) shop {
	p := &project{name: name, versions: versions}
	list := &decl{name: "CartList", fields: []string{typeMeta, listMeta, tagged("Items []Cart", "items")}, isKind: true}
	return shop{
		project: p,
		shared:  p.add("api/shared", sharedNamed, structOf("Price", tagged("Cents int64", "cents"))),
		api:     p.add("api/v1", apiNamed, kindOf("Cart", tagged("Spec CartSpec", "spec")), list, structOf("CartSpec", tagged("Total shared.Price", "total"))),
	}
}

// bands has each way in which the map's keys and the types' names can stand to each other.
func bands(versions Versions) []*Case {
	situations := map[string]func(name string) *Case{
		"unnamed":      func(name string) *Case { return newShop(versions, name, false, false).toCase() },
		"named":        func(name string) *Case { return newShop(versions, name, true, true).toCase() },
		"slash-target": func(name string) *Case { return newShop(versions, name, true, false).toCase() },
		"slash-kind":   func(name string) *Case { return newShop(versions, name, false, true).toCase() },
		"slash-unreachable": func(name string) *Case {
			s := newShop(versions, name, true, true)
			s.add("api/spare", false, structOf("Spare", tagged("Note string", "note")))
			return s.toCase()
		},
		"by-hand": func(name string) *Case {
			s := newShop(versions, name, false, false)
			s.nameByHand(s.api)
			s.nameByHand(s.shared)
			return s.toCase()
		},
		"by-hand-and-marker": func(name string) *Case {
			s := newShop(versions, name, true, true)
			s.nameByHand(s.api)
			return s.toCase()
		},
		"methods-added": func(name string) *Case {
			s := newShop(versions, name, false, true)
			return s.changed(func() { s.nameByHand(s.api) })
		},
		"methods-not-generated": func(name string) *Case {
			c := newShop(versions, name, true, true).toCase()
			c.NoMethods = true
			return c
		},
		"not-an-input": func(name string) *Case {
			c := newShop(versions, name, true, true).toCase()
			c.Skipped = []string{"api/shared"}
			return c
		},
		"mixed": func(name string) *Case {
			c := newShop(versions, name, true, true).toCase()
			c.History = editMap(`(ref\(|\n\t\t\t)shared\.Price\{\}\.OpenAPIModelName\(\)`, `$1"`+c.Module+`/api/shared.Price"`)
			return c
		},
		"key-edited": func(name string) *Case {
			s := newShop(versions, name, false, true)
			c := s.toCase()
			c.History = editMap(`"`+c.Module+`/api/v1\.`, `"`+s.prefix("api/v1")+".")
			return c
		},
		"dependency-dropped": func(name string) *Case {
			c := newShop(versions, name, true, true).toCase()
			c.History = editMap(`(Dependencies: \[\]string\{)\s*[^\n]*Price[^\n]*\},`, "$1},")
			return c
		},
	}
	var all []*Case
	for _, name := range slices.Sorted(maps.Keys(situations)) {
		all = append(all, situations[name]("band-"+name))
	}
	return all
}

func editMap(pattern, replacement string) func(repo.Files) {
	return func(files repo.Files) {
		files[repo.DefaultMap] = formatted(regexp.MustCompile(pattern).ReplaceAllString(files[repo.DefaultMap], replacement))
	}
}

func dropMethodFiles(files repo.Files) {
	maps.DeleteFunc(files, func(name, _ string) bool { return path.Base(name) == repo.MethodFile })
}

// promotions has a type without a method of its own beside types that have one, keyed by a string and by a call.
func promotions(versions Versions) []*Case {
	inline := func(name string) string { return tagged(name, ",inline") }
	note := tagged("Note string", "note")
	heirs := map[string]decl{
		"one":          {fields: []string{inline("Base"), note}},
		"one-nested":   {fields: []string{tagged("Base", "base"), note}},
		"two":          {fields: []string{inline("Base"), inline("Other"), note}},
		"depths":       {fields: []string{inline("Other"), inline("middle"), note}},
		"deep":         {fields: []string{inline("middle"), note}},
		"pointer":      {fields: []string{inline("*Base"), note}},
		"defined":      {is: "Base"},
		"defined-heir": {is: "middle"},
		"kind":         {fields: []string{typeMeta, note}, isKind: true},
		"receiver":     {fields: []string{note}, extra: []string{nameMethod("*Heir", `"com.example.Heir"`)}},
	}
	var all []*Case
	for _, name := range slices.Sorted(maps.Keys(heirs)) {
		for _, key := range []string{"string", "call"} {
			p := &project{name: fmt.Sprintf("promotion-%s-%s", name, key), versions: versions}
			api := p.add("api/v1", key == "call", kindOf("Widget", tagged("Heir Heir", "heir"), tagged("Base Base", "base")),
				structOf("Base", tagged("Size int32", "size")), structOf("Other", tagged("Count int32", "count")))
			p.nameByHand(api)
			heir := heirs[name]
			heir.name = "Heir"
			api.decls = append(api.decls, &heir, structOf("middle", inline("Base"), tagged("Depth int32", "depth")))
			c := p.toCase()
			c.NoMethods = true
			all = append(all, c)
		}
	}
	return all
}

// oddities has the constructs that the random cases leave out.
func oddities(versions Versions) []*Case {
	size := tagged("Size int32", "size")
	marshals := `func (Spec) MarshalJSON() ([]byte, error) { return []byte("7"), nil }`
	retyped := holding(versions, "odd-item-type", []string{tagged("Sizes []string", "sizes")})
	retyped.TypesEdited = true
	retyped.History = func(files repo.Files) {
		files["api/v1/types.go"] = strings.Replace(files["api/v1/types.go"], "[]string", "[]int32", 1)
	}
	aliased := newShop(versions, "odd-foreign-alias", false, false)
	aliased.api.decls = append(aliased.api.decls, &decl{comment: optOutMarker, name: "Twin", is: "= shared.Price"})
	return []*Case{
		retyped,
		aliased.toCase(),
		holding(versions, "odd-alias-comment", []string{size}, &decl{comment: optOutMarker, name: "Spare", fields: []string{size}}, &decl{name: "Twin", is: "= Spare"}),
		holding(versions, "odd-own-marshaller", []string{size}, &decl{name: "Word", is: "string", extra: []string{marshals}}),
		holding(versions, "odd-generic", []string{tagged("Box Box[string]", "box")}, &decl{name: "Box[T any]", fields: []string{tagged("Item T", "item")}}),
		holding(versions, "odd-map-key", []string{tagged("Sizes map[int32]string", "sizes")}),
	}
}

// bare returns the name of a type without its package.
func bare(goType string) string {
	return goType[strings.LastIndex(goType, ".")+1:]
}

func isExported(goType string) bool {
	return ast.IsExported(bare(goType))
}
