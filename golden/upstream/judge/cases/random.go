package cases

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Random returns cases that declare at least this many struct types. A longer list starts with the shorter.
func Random(versions Versions, seed uint64, types int) []*Case {
	var all []*Case
	for number := uint64(0); types > 0; number++ {
		a := author{Rand: rand.New(rand.NewPCG(seed, number)), project: &project{name: fmt.Sprintf("random-%d-%d", seed, number), versions: versions}}
		all = append(all, a.write())
		types -= a.declared
	}
	return all
}

// author writes one random project. Most of its choices are sound, since one fault would hide the next.
type author struct {
	*rand.Rand
	*project
	// carelessness scales the chance of each odd choice about fields, and about names.
	careless struct{ fields, names int }
	// structs and others hold the types that a field may have, as the current package spells them.
	structs, others []string
	// mayAlias and mayMarkTypes exclude each other in 0.34, where an alias wipes its target's comment.
	mayAlias, mayMarkTypes bool
	optedOut               []string
	serial                 int
	declared               int
}

func (a *author) percent(chance int) bool {
	return a.IntN(100) < chance
}

func pick[T any](a *author, choices ...T) T {
	return choices[a.IntN(len(choices))]
}

func (a *author) fresh(stem string) string {
	a.serial++
	return fmt.Sprint(stem, a.serial)
}

func (a *author) write() *Case {
	switch a.IntN(8) {
	case 0, 1, 2:
		a.careless.fields = pick(a, 1, 1, 3)
	case 3, 4:
		a.careless.names = pick(a, 1, 2)
	case 5:
		a.careless.fields, a.careless.names = 1, 1
	}
	a.mayAlias, a.mayMarkTypes = true, true
	if !a.versions.asksForNames() {
		a.mayAlias = a.percent(50)
		a.mayMarkTypes = !a.mayAlias
	}
	if a.percent(50) {
		a.writePackage("api/shared", 1+a.IntN(3), 0)
		a.structs, a.others = imported(a.structs), imported(a.others)
	}
	a.writePackage(pick(a, "api/v1", "pkg/apis/shop/v1beta1", "apis/my-group/v2"), 2+a.IntN(4), 1+a.IntN(2))
	c := a.age()
	c.OptedOut = a.optedOut
	return c
}

func imported(types []string) []string {
	var spelled []string
	for _, name := range types {
		if isExported(name) {
			spelled = append(spelled, "shared."+name)
		}
	}
	return spelled
}

func (a *author) writePackage(dir string, structs, kinds int) {
	in := a.add(dir, false)
	var models []*decl
	for range structs {
		in.decls = append(in.decls, a.helpers()...)
		d := structOf(a.fresh("Part"))
		if a.percent(4 * a.careless.fields) {
			d.name = a.fresh("part")
		}
		if len(a.structs) > 0 && a.percent(8) {
			d.is = pick(a, a.structs...)
		} else {
			a.fill(d)
		}
		in.decls, models, a.structs = append(in.decls, d), append(models, d), append(a.structs, d.name)
	}
	for range kinds {
		d := kindOf(a.fresh("Kind"), tagged("Spec "+pick(a, a.structs[len(a.structs)-2:]...), "spec"))
		if a.percent(10 * a.careless.names) {
			d.fields = slices.Delete(d.fields, 1, 2)
		}
		if a.percent(5 * a.careless.fields) {
			d.fields[0] = pick(a, "metav1.TypeMeta", tagged("metav1.TypeMeta", ""))
		}
		a.fill(d)
		in.decls, models = append(in.decls, d), append(models, d)
		if a.percent(25) {
			list := &decl{name: d.name + "List", fields: []string{typeMeta, listMeta, tagged("Items []"+d.name, "items")}, isKind: true}
			in.decls, models = append(in.decls, list), append(models, list)
		}
	}
	a.declared += len(models)
	a.mark(in, models)
}

// helpers now and then declares a type that is no plain struct.
func (a *author) helpers() []*decl {
	name := a.fresh("Aux")
	d := &decl{name: name}
	switch choice := a.IntN(16); {
	case choice == 0:
		d.comment, d.is = "// +enum", "string"
		d.extra = []string{fmt.Sprintf("const (\n%[1]sText %[1]s = \"text\"\n%[1]sMore %[1]s = \"mo\" + \"re\"\n)", name)}
	case choice == 1:
		d.is = pick(a, "[]string", "map[string]int32", "int64")
	case choice == 2 && len(a.structs) > 0:
		d.is = pick(a, "[]", "map[string]") + pick(a, a.structs...)
	case choice <= 4 && a.mayAlias && len(a.structs) > 0:
		d.is = "= " + pick(a, a.structs...)
		// A marker on an alias of another package's type is the fixture odd-foreign-alias.
		if a.mayMarkTypes && a.percent(15*a.careless.names) && strings.HasPrefix(d.is, "= Part") {
			d.comment = pick(a, optOutMarker, generateMarker, prefixMarker+"io.example.aliased")
		}
		a.structs = append(a.structs, name)
		return []*decl{d}
	case choice == 5:
		d.fields = []string{"Text string"}
		d.extra = []string{
			fmt.Sprintf("func (in %s) MarshalJSON() ([]byte, error) { return []byte(`\"` + in.Text + `\"`), nil }", name),
			fmt.Sprintf("func (%s) OpenAPISchemaType() []string { return []string{\"string\"} }", name),
			fmt.Sprintf("func (%s) OpenAPISchemaFormat() string { return \"\" }", name),
		}
	case choice == 6 && a.percent(30):
		d.name, d.is = a.fresh("Any"), "interface{}"
	case choice == 7 && len(a.others) > 0 && a.mayAlias:
		d.is = pick(a, "= ", "[]") + pick(a, a.others...)
		if isInterface(d.is) {
			return nil
		}
	default:
		return nil
	}
	a.others = append(a.others, d.name)
	return []*decl{d}
}

// isInterface marks the types that no slice may hold: the generator stops there, as it does at odd-map-key.
func isInterface(goType string) bool {
	return strings.Contains(goType, "Any")
}

// fill adds fields, each under a Go name that the struct does not have yet.
func (a *author) fill(d *decl) {
	taken := map[string]bool{}
	for range 1 + a.IntN(3) {
		name, line := a.field()
		// A second embed nearly always shares a field with the first, which only a careless author risks.
		if !strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+" `") {
			if taken[""] && !a.percent(25*a.careless.fields) {
				continue
			}
			taken[""] = true
		}
		if !taken[name] {
			taken[name] = true
			d.fields = append(d.fields, line)
		}
	}
	switch {
	case a.percent(6):
		name := a.fresh("hidden")
		a.optedOut = append(a.optedOut, name)
		before := pick(a, optOutMarker, optOutMarker, optOutMarker+"\n", tagged(a.fresh("F")+" bool", a.fresh("f"))+" "+optOutMarker)
		d.fields = append(d.fields, before+"\n"+tagged(strings.ToUpper(name)+" string", name))
	case a.percent(2 * a.careless.fields):
		d.fields = append(d.fields, fmt.Sprintf("%s, %s int32%s", a.fresh("F"), a.fresh("F"), pick(a, "", a.oddTag())))
	case a.percent(a.careless.fields) && !d.isKind:
		d.fields = append(d.fields, pick(a, tagged("*"+d.name, "-"), tagged("*"+d.name, ",inline")))
	case a.percent(5) && !d.isKind:
		d.fields = append(d.fields, tagged(a.fresh("F")+" []"+d.name, a.fresh("f")+",omitempty"))
	}
}

// field returns a field's Go name and its line.
func (a *author) field() (name, line string) {
	isOdd := a.percent(9 * a.careless.fields)
	if len(a.structs) > 0 && a.percent(25) {
		embedded := pick(a, a.structs...)
		if len(a.others) > 0 && a.percent(10*a.careless.fields) {
			embedded, isOdd = pick(a, a.others...), true
		}
		line = pick(a, "", "", "", "*") + embedded
		if isOdd || a.percent(9*a.careless.fields) {
			return bare(embedded), line + a.oddTag()
		}
		return bare(embedded), tagged(line, pick(a, ",inline", ",inline", ",inline,omitempty", a.fresh("f")))
	}
	name, jsonName := a.fresh("F"), a.fresh("f")
	switch {
	case a.percent(7 * a.careless.fields):
		name, jsonName = pick(a, "Size", "Name", name), pick(a, "size", "Size", "kind")
	case a.percent(2 * a.careless.fields):
		name = a.fresh("private")
	}
	if a.percent(3) {
		return name, tagged(name+" int64", jsonName+",string")
	}
	line = name + " " + a.fieldType()
	if isOdd {
		return name, line + a.oddTag()
	}
	return name, tagged(line, jsonName+pick(a, "", ",omitempty", ",omitzero"))
}

func (a *author) oddTag() string {
	name := a.fresh("f")
	switch a.IntN(8) {
	case 0:
		return ""
	case 1:
		return pick(a, " `yaml:\",inline\"`", " `json: \""+name+"\"`", " `yaml:\"y\" json:\""+name+"\"`", ` "json:\"`+name+`\""`)
	}
	return tagged("", pick(a, "", "", ",inline", ",omitempty", ",omitempty,inline", name+",inline", "-", "-,", name+"'s", "$"+name+"/x", name+"ö", name+"²", name+" x", name+",inline,omitempty"))
}

func (a *author) fieldType() string {
	switch choice := a.IntN(10); {
	case a.percent(a.careless.fields):
		return "struct{ Size int32 }"
	case choice < 4 && len(a.structs) > 0:
		return pick(a, "", "", "*", "[]", "[]*", "map[string]", "map[string][]") + pick(a, a.structs...)
	case choice < 6 && len(a.others) > 0:
		other := pick(a, a.others...)
		if isInterface(other) {
			return pick(a, "", "*") + other
		}
		return pick(a, "", "*", "[]") + other
	}
	return pick(a, "string", "*string", "int32", "int64", "bool", "float64", "[]byte", "[]string", "[2]int32", "map[string]string", "metav1.Time")
}
