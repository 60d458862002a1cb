package cases

import (
	"regexp"
	"slices"
	"strings"
)

var holdsStruct = regexp.MustCompile(` (\[\]|map\[string\]|)Part\d+ ` + "`")

// age finishes the case. Now and then the generator is run badly, or the source moves on after it.
func (a *author) age() *Case {
	if a.percent(30) {
		c := a.changed(a.edit)
		c.TypesEdited = true
		return c
	}
	c := a.toCase()
	switch {
	case a.percent(6 * a.careless.names):
		c.NoMethods = true
	case a.percent(6 * a.careless.names):
		c.History = dropMethodFiles
	case a.percent(6*a.careless.names) && len(a.packages) > 1:
		c.Skipped = []string{a.packages[0].dir}
	}
	return c
}

// edit makes one change of the kind that leaves a map stale.
func (a *author) edit() {
	in := a.packages[len(a.packages)-1]
	d := pick(a, slices.DeleteFunc(slices.Clone(in.decls), func(d *decl) bool { return d.is != "" })...)
	last := &d.fields[len(d.fields)-1]
	switch a.IntN(10) {
	case 0, 1:
		d.fields = append(d.fields, tagged(a.fresh("F")+" string", pick(a, a.fresh("f"), a.fresh("f"), "-")))
	case 2:
		if strings.Contains(*last, "json:") && last != &d.fields[0] {
			d.fields = d.fields[:len(d.fields)-1]
		}
	case 3:
		*last = strings.Replace(*last, `json:"f`, `json:"renamed`, 1)
	case 4:
		for i := range d.fields {
			d.fields[i] = strings.NewReplacer(" string `", " int64 `", " int32 `", " []string `", " bool `", " string `").Replace(d.fields[i])
		}
	case 5:
		in.decls = append(in.decls, pick(a, kindOf, structOf)(a.fresh("Late"), tagged("Note string", "note")))
	case 6:
		// Nothing refers to the last kind or list.
		if kinds := slices.IndexFunc(in.decls, func(d *decl) bool { return d.isKind }); kinds < len(in.decls)-1 {
			in.decls = in.decls[:len(in.decls)-1]
		}
	case 7, 8:
		for i := range d.fields {
			d.fields[i] = strings.NewReplacer(" []string `", " []metav1.OwnerReference `", " map[string]string `", " map[string]metav1.OwnerReference `").Replace(
				holdsStruct.ReplaceAllString(d.fields[i], " ${1}bool `"))
		}
	case 9:
		for i := range d.fields {
			d.fields[i] = strings.Replace(d.fields[i], `json:",inline"`, `json:"`+a.fresh("f")+`"`, 1)
		}
	}
}
