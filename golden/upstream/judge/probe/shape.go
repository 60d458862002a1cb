package probe

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// published holds the schemas of a v3 document.
type published struct {
	schemas  map[string]*spec.Schema
	optedOut []string
}

// referenced returns the name that a schema refers to, decoded as a JSON pointer.
func referenced(s *spec.Schema) (string, bool) {
	if len(s.AllOf) == 1 {
		s = &s.AllOf[0]
	}
	tokens := s.Ref.GetPointer().DecodedTokens()
	if len(tokens) == 0 {
		return "", false
	}
	return tokens[len(tokens)-1], true
}

// element returns the schema of a list's items or a map's values, or nil.
func element(s *spec.Schema) *spec.Schema {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	}
	return nil
}

// resolve follows every reference as any client outside Kubernetes does, by RFC 6901.
func (p published) resolve() error {
	for _, name := range slices.Sorted(maps.Keys(p.schemas)) {
		for _, property := range p.schemas[name].Properties {
			for s := &property; s != nil; s = element(s) {
				if target, ok := referenced(s); ok && p.schemas[target] == nil {
					return fmt.Errorf("%s refers to %s, which is not defined", name, target)
				}
			}
		}
	}
	return nil
}

// compareKind holds a full object against the one definition that claims its kind.
func (p published) compareKind(gvk schema.GroupVersionKind, object map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(p.schemas)) {
		var claimed []schema.GroupVersionKind
		if err := p.schemas[name].Extensions.GetObject("x-kubernetes-group-version-kind", &claimed); err != nil {
			return err
		}
		if slices.Contains(claimed, gvk) {
			return p.compare(gvk.Kind, object, p.schemas[name], nil)
		}
	}
	return fmt.Errorf("no definition is of kind %s", gvk.Kind)
}

// compare requires that each object has exactly the published properties. It deletes opted-out keys from value.
func (p published) compare(at string, value any, s *spec.Schema, enclosing []*spec.Schema) error {
	if target, ok := referenced(s); ok {
		s = p.schemas[target]
	}
	if s == nil {
		return nil
	}
	var faults []error
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			faults = append(faults, p.compare(at+"[]", item, elementOrAny(s), enclosing))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			property, declared := s.Properties[key]
			switch {
			case declared:
				faults = append(faults, p.compare(at+"."+key, value[key], &property, append(slices.Clip(enclosing), s)))
			case s.AdditionalProperties != nil:
				faults = append(faults, p.compare(at+"."+key, value[key], elementOrAny(s), enclosing))
			case slices.Contains(p.optedOut, key):
				delete(value, key)
			default:
				faults = append(faults, fmt.Errorf("%s.%s is on the wire but not published", at, key))
			}
		}
		// Inside itself a struct is left zero, so keys may be missing from there on.
		path := append(slices.Clip(enclosing), s)
		isZero := slices.ContainsFunc(enclosing, func(outer *spec.Schema) bool { return slices.Contains(path[slices.Index(path, outer)+1:], outer) })
		for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
			if _, sent := value[key]; !sent && !isZero {
				faults = append(faults, fmt.Errorf("%s.%s is published but not on the wire", at, key))
			}
		}
	}
	return errors.Join(faults...)
}

func elementOrAny(s *spec.Schema) *spec.Schema {
	if found := element(s); found != nil {
		return found
	}
	return &spec.Schema{}
}
