package cases

import "fmt"

// combinations has a case for each form of field with each form of tag.
func combinations(versions Versions) []*Case {
	fields := [][2]string{
		{"struct", "Part"}, {"pointer", "*Part"}, {"private-struct", "part"}, {"string", "Word"},
		{"interface", "Anything"}, {"named", "Extra Part"}, {"private-field", "extra string"},
	}
	tags := [][2]string{
		{"untagged", ""}, {"protobuf", `protobuf:"bytes,1,opt,name=more"`}, {"empty", `json:""`},
		{"inline", `json:",inline"`}, {"omitempty", `json:",omitempty"`}, {"omitempty-inline", `json:",omitempty,inline"`},
		{"name-inline", `json:"more,inline"`}, {"name", `json:"more"`}, {"dash", `json:"-"`}, {"dash-comma", `json:"-,"`},
	}
	var all []*Case
	for _, field := range fields {
		for _, tag := range tags {
			line := field[1]
			if tag[1] != "" {
				line += " `" + tag[1] + "`"
			}
			all = append(all, holding(versions, fmt.Sprintf("embed-%s-%s", field[0], tag[0]),
				[]string{line, tagged("Own string", "own")},
				structOf("Part", tagged("Size int32", "size")), structOf("part", tagged("Depth int32", "depth")),
				&decl{name: "Word", is: "string"}, &decl{name: "Anything", is: "interface{}"}))
		}
	}
	return all
}

// conflicts has the ways in which two fields can claim one name, and other odd embeds.
func conflicts(versions Versions) []*Case {
	left, right := tagged("Left", ",inline"), tagged("Right", ",inline")
	size := tagged("Size int32", "size")
	shadowed := holding(versions, "conflict-opted-out", []string{left, size}, structOf("Left", optOutMarker+"\n"+size))
	shadowed.OptedOut = []string{"size"}
	return []*Case{
		holding(versions, "conflict-depth", []string{left, size}, structOf("Left", size)),
		holding(versions, "conflict-one-tagged", []string{left, right}, structOf("Left", "Size int32"), structOf("Right", tagged("Count int32", "Size"))),
		holding(versions, "conflict-equal", []string{left, right}, structOf("Left", size), structOf("Right", size)),
		holding(versions, "conflict-diamond", []string{left, right},
			structOf("Left", tagged("Base", ",inline")), structOf("Right", tagged("Base", ",inline")), structOf("Base", size)),
		holding(versions, "conflict-cycle", []string{tagged("*Spec", ",inline"), size}),
		shadowed,
	}
}

// holding returns a case with one kind, whose Spec has these fields.
func holding(versions Versions, name string, fields []string, others ...*decl) *Case {
	p := &project{name: name, versions: versions}
	p.add("api/v1", versions.asksForNames(), append(others, kindOf("Widget", tagged("Spec Spec", "spec")), structOf("Spec", fields...))...)
	return p.toCase()
}
