package cases

import (
	"fmt"
	"slices"
	"strings"
)

// mark chooses how a package asks for definitions and for names.
func (a *author) mark(in *pkg, models []*decl) {
	// Types that describe themselves need a definition and a name too.
	for _, d := range in.decls {
		if d.is == "" && !slices.Contains(models, d) {
			models = append(models, d)
		}
	}
	models = slices.DeleteFunc(models, func(d *decl) bool { return !isExported(d.name) })
	a.askForDefinitions(in, models)
	prefix := pick(a, a.prefix(in.dir), a.prefix(in.dir), "io.example."+a.fresh("group")+".v1")
	switch {
	case !a.versions.asksForNames() && a.percent(70), a.percent(20 * a.careless.names):
	case a.percent(30):
		a.writeMethods(in, models, prefix)
	case a.percent(15):
		for _, d := range models {
			a.comment(d, prefixMarker+prefix)
		}
	default:
		a.place(in, prefixMarker+prefix)
		if len(models) > 0 && a.percent(20) {
			a.comment(pick(a, models...), prefixMarker+pick(a, "io.example.moved", ""))
		}
	}
}

func (a *author) askForDefinitions(in *pkg, models []*decl) {
	in.doc = ""
	if a.mayMarkTypes && a.percent(20) {
		for _, d := range models {
			a.comment(d, generateMarker)
		}
		return
	}
	a.place(in, generateMarker)
	for _, d := range in.decls {
		if a.mayMarkTypes && a.percent(3*a.careless.names) {
			a.comment(d, optOutMarker)
		}
	}
}

// place writes a package's marker, in one of the spellings that work or of those that may not.
func (a *author) place(in *pkg, marker string) {
	text := strings.TrimPrefix(marker, "// ")
	key, value, _ := strings.Cut(text, "=")
	switch {
	case !a.percent(12 * a.careless.names):
		in.doc += pick(a, marker, marker, "//"+text, "//   "+text, "/* "+text+" */", "/*\n"+text+"\n*/") + "\n"
	case a.percent(30):
		in.stray += marker + "\n"
	default:
		in.doc += pick(a, "//\t"+text, "/// "+text, "// See "+text, "/*\n * "+text+"\n */", marker+" // why", "// "+key,
			fmt.Sprintf("// %s=%q", key, value), "// "+key+" ="+value, marker+"/x", marker+"\n// "+key+"=false") + "\n"
	}
}

// comment writes a type's marker. One that a blank line detaches does not count.
func (a *author) comment(d *decl, marker string) {
	d.grouped = d.grouped || a.percent(10)
	if d.comment == "" {
		d.comment = pick(a, "", "", "// "+d.name+" is random.\n", "// "+d.name+" is random.\n// ---\n")
	} else {
		d.comment += "\n"
	}
	d.comment += marker
	if a.percent(4 * a.careless.names) {
		d.comment += "\n"
	}
}

// writeMethods names types by hand, with literals and with constants.
func (a *author) writeMethods(in *pkg, models []*decl, prefix string) {
	in.decls[0].extra = append(in.decls[0].extra, fmt.Sprintf("const (\nmodelGroup = %q\nmodelPrefix = modelGroup + `.`\n)", prefix))
	for _, d := range models {
		receiver, name := d.name, d.name
		if a.percent(10 * a.careless.names) {
			switch a.IntN(7) {
			case 0:
				receiver = "*" + receiver
			case 1:
				name = pick(a, models...).name
			case 2:
				name = "sub/" + name
			case 3:
				d.extra = append(d.extra, fmt.Sprintf("func (%s) OpenAPICanonicalTypeName() string { return %q }", name, prefix+"."+name))
				continue
			default:
				continue
			}
		}
		result := pick(a, fmt.Sprintf("%q", prefix+"."+name), fmt.Sprintf("modelPrefix + %q", name), fmt.Sprintf("(modelGroup + %q)", "."+name), "nameOf"+d.name)
		if result == "nameOf"+d.name {
			d.extra = append(d.extra, fmt.Sprintf("const %s string = modelPrefix + %q", result, name))
		}
		d.extra = append(d.extra, nameMethod(pick(a, "", "in ", "_ ")+receiver, result))
	}
}
