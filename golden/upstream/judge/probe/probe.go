// Package probe is linked with the judged packages, and asks upstream's run-time code about their types.
package probe

import (
	"encoding/json"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kube-openapi/pkg/common"
	"k8s.io/kube-openapi/pkg/util"
)

// Subject is what compiled of one repository.
type Subject struct {
	Types       []reflect.Type
	Schemes     []func(*runtime.Scheme) error
	Definitions common.GetOpenAPIDefinitions
	OptedOut    []string
}

// Mode chooses the part of a Report to fill in.
type Mode string

// The modes.
const (
	Serve       Mode = "serve"
	Definitions Mode = "definitions"
	Values      Mode = "values"
)

// Fault is a stage of the pipeline that failed: generate, compile, start, parse, resolve, apply or shape.
type Fault struct {
	Stage string `json:"stage"`
	// Kind is the Go type of the kind that was applied or compared.
	Kind   string `json:"kind,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// Type is what is known of one struct type.
type Type struct {
	// Lookup is the name that this generation's server looks for; empty if asking panics.
	Lookup string `json:"lookup,omitempty"`
	// Method is the result of OpenAPIModelName, declared or promoted.
	Method string `json:"method,omitempty"`
	// Wire holds the keys that encoding/json writes; nil if the type marshals itself.
	Wire []string `json:"wire"`
	// Properties holds those of the map's entry, repeats included; nil without an entry that has any say on fields.
	Properties []string `json:"properties"`
	// Generated is set when the map has an entry for the type, or the method file a method.
	Generated bool `json:"generated,omitempty"`
	// Keyed is set when the map has an entry for the type, and Chosen when a map generated now would.
	Keyed  bool `json:"keyed,omitempty"`
	Chosen bool `json:"chosen,omitempty"`
	// Published is set when the builder came to Lookup from a kind.
	Published bool `json:"published,omitempty"`
	// Reaches, for a kind, lists the repository's types that its fields lead to, and itself.
	Reaches []string `json:"reaches,omitempty"`
}

// Report is the answer for one Subject. Types are named IMPORT_PATH.Type.
type Report struct {
	Faults []Fault          `json:"faults,omitempty"`
	Types  map[string]*Type `json:"types,omitempty"`
	// Published lists the map's keys that the builder came to from a kind.
	Published []string `json:"published,omitempty"`

	V2 map[string]json.RawMessage `json:"v2,omitempty"`
	V3 map[string]json.RawMessage `json:"v3,omitempty"`
	// Unbuilt holds the builder's error for each key of the map that is missing from V2 and V3.
	Unbuilt map[string]string `json:"unbuilt,omitempty"`

	Values map[string][]json.RawMessage `json:"values,omitempty"`
}

// Main prints the reports as one JSON array.
func Main(mode Mode, subjects []Subject) {
	reports := make([]Report, len(subjects))
	for i, subject := range subjects {
		subject.Types = slices.DeleteFunc(subject.Types, func(t reflect.Type) bool { return t.Kind() != reflect.Struct })
		switch mode {
		case Serve:
			subject.Types = subject.reached(subject.Types...)
			reports[i] = subject.describe()
			subject.serve(&reports[i])
		case Definitions:
			reports[i] = subject.definitions()
		case Values:
			reports[i].Values = map[string][]json.RawMessage{}
			for _, t := range subject.Types {
				reports[i].Values[goName(t)] = samples(t)
			}
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(reports); err != nil {
		log.Fatal(err)
	}
}

func goName(t reflect.Type) string {
	return t.PkgPath() + "." + t.Name()
}

func (s Subject) describe() Report {
	report := Report{Types: map[string]*Type{}}
	for _, t := range s.Types {
		facts := &Type{Wire: wireKeys(t)}
		// A type whose method panics has no name, and the empty fields say so.
		_ = guard(func() error {
			value := reflect.New(t).Interface()
			if named, ok := value.(interface{ OpenAPIModelName() string }); ok {
				facts.Method = named.OpenAPIModelName()
			}
			facts.Lookup = util.GetCanonicalTypeName(value)
			return nil
		})
		report.Types[goName(t)] = facts
	}
	return report
}

func wireKeys(t reflect.Type) []string {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()) {
		return nil
	}
	var object map[string]json.RawMessage
	if data, err := (filler{}).written(t); err != nil || json.Unmarshal(data, &object) != nil {
		return nil
	}
	return append([]string{}, slices.Sorted(maps.Keys(object))...)
}

// reached lists the roots and the structs of the subject's packages, unexported too, that any field leads to.
func (s Subject) reached(roots ...reflect.Type) []reflect.Type {
	seen := map[reflect.Type]bool{}
	var found []reflect.Type
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			visit(t.Elem())
		case reflect.Struct:
			if slices.ContainsFunc(s.Types, func(own reflect.Type) bool { return own.PkgPath() == t.PkgPath() }) {
				found = append(found, t)
			}
			for field := range t.Fields() {
				visit(field.Type)
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return found
}
