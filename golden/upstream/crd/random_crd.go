package main

import (
	"maps"
	"slices"
	"strings"
)

// slips are keywords to throw at a sound schema. Whether one is a fault depends on where it lands.
var slips = []string{
	`[{"$ref":"#/definitions/a"},{"$ref":""},{"definitions":{"a":{"type":"string"}}},{"definitions":{}},{"$defs":{}}]`,
	`[{"id":"a"},{"id":""},{"$schema":"a"},{"dependencies":{}},{"dependencies":{"a":["b"]}},{"additionalItems":false},
	  {"patternProperties":{}},{"patternProperties":{"a":{}}},{"uniqueItems":true},{"uniqueItems":false}]`,
	`[{"const":1},{"x-nullable":true},{"readOnly":null},{"Type":"string"},{"externalDocs":{"url":"u"}},
	  {"externalDocs":{"link":"u"}},{"example":{"$ref":1}},{"title":"t"},{"title":""},{"description":"d"},{"description":5}]`,
	`[{"type":null},{"type":""},{"type":"null"},{"type":["string"]},{"type":"text"},{"type":"string"},{"type":"object"},
	  {"type":"array"},{"type":"integer"},{"type":"number"}]`,
	`[{"items":null},{"items":[]},{"items":[{"type":"string"}]},{"items":true},{"items":{}},{"items":{"type":"string"}}]`,
	`[{"additionalProperties":true},{"additionalProperties":false},{"additionalProperties":{}},
	  {"additionalProperties":{"type":"string","const":"a"}},{"additionalProperties":"no"}]`,
	`[{"properties":{}},{"properties":{"a":null}},{"properties":{"a":true}},{"properties":[]},{"required":[]},
	  {"required":["z"]},{"required":["a"]},{"required":true},{"required":[1]},{"properties":{"$ref":{"type":"string"}}}]`,
	`[{"nullable":true},{"nullable":true},{"nullable":false},{"nullable":"true"}]`,
	`[{"x-kubernetes-preserve-unknown-fields":true},{"x-kubernetes-preserve-unknown-fields":false},
	  {"x-kubernetes-int-or-string":true},{"x-kubernetes-int-or-string":false},{"x-kubernetes-embedded-resource":true}]`,
	`[{"x-kubernetes-list-type":"atomic"},{"x-kubernetes-list-type":"set"},{"x-kubernetes-list-type":"map"},
	  {"x-kubernetes-list-type":""},{"x-kubernetes-list-map-keys":[]},{"x-kubernetes-list-map-keys":["a","a"]},
	  {"x-kubernetes-list-map-keys":["b"]},{"x-kubernetes-map-type":"atomic"},{"x-kubernetes-map-type":"granular"},
	  {"x-kubernetes-map-type":"whole"}]`,
	`[{"anyOf":[{"type":"integer"},{"type":"string"}]},{"anyOf":[{"type":"string"},{"type":"integer"}]},
	  {"oneOf":[{"type":"integer"},{"type":"string"}]},{"allOf":[{"anyOf":[{"type":"integer"},{"type":"string"}]}]},
	  {"allOf":[{},{"anyOf":[{"type":"integer"},{"type":"string"}]}]},{"allOf":[]},{"not":{}},{"oneOf":[{},{}]},
	  {"anyOf":[{"type":"integer","minimum":0},{"type":"string"}]}]`,
	`[{"minimum":2},{"minimum":0.5},{"maximum":0},{"maximum":1,"exclusiveMaximum":true},{"exclusiveMinimum":0},
	  {"minimum":"1"},{"multipleOf":2},{"multipleOf":0.5},{"maximum":3000000000},{"minLength":2},{"maxLength":1.5},
	  {"maxItems":0},{"minItems":1},{"minProperties":1},{"maxProperties":0}]`,
	`[{"enum":[]},{"enum":["a",1]},{"enum":[null]},{"enum":"a"},{"pattern":"^a"},{"pattern":"(?!a)"},{"format":"int32"},
	  {"format":"date-time"},{"format":"other"}]`,
	`[{"default":null},{"default":""},{"default":"a"},{"default":1},{"default":1.5},{"default":false},{"default":{}},
	  {"default":[]},{"default":{"z":1}},{"default":{"a":null}},{"default":[{"a":"a"}]},{"default":[null]},
	  {"default":{"apiVersion":"v1","kind":"A"}}]`,
	`[{"x-kubernetes-validations":[]},{"x-kubernetes-validations":[{"rule":"true"}]},{"x-kubernetes-validations":[{}]},
	  {"x-kubernetes-validations":[{"rule":"true","fieldPath":".a"}]},{"x-kubernetes-validations":[{"rule":"true","why":""}]}]`,
}

// crdSchema is a sound schema with up to three slips, so that most verdicts hang on a single rule.
func (d dice) crdSchema() object {
	var parts []object
	root := d.soundObject(3, &parts)
	for range pick(d, 0, 1, 1, 1, 1, 1, 2, 2, 3) {
		maps.Copy(pick(d, parts...), d.from(pick(d, slips...)).(object))
	}
	return root
}

func (d dice) sound(depth int, parts *[]object) object {
	var schema object
	switch choice := d.IntN(8); {
	case depth > 0 && choice < 2:
		schema = d.soundObject(depth-1, parts)
		if d.oneIn(6) {
			schema["x-kubernetes-embedded-resource"] = true
		}
	case depth > 0 && choice == 2:
		schema = object{"type": "object", "additionalProperties": d.sound(depth-1, parts)}
	case depth > 0 && choice == 3:
		schema = object{"type": "array", "items": d.sound(depth-1, parts)}
	case depth > 0 && choice == 4:
		key := object{"type": "string"}
		items := object{"type": "object", "properties": object{"a": key, "b": d.sound(0, parts)}, "required": []any{"a"}}
		schema = object{"type": "array", "items": items, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": []any{"a"}}
		*parts = append(*parts, key, items)
	default:
		schema = d.from(`[{"type":"string"},{"type":"integer"},{"type":"number"},{"type":"boolean"},
			{"x-kubernetes-int-or-string":true},{"x-kubernetes-preserve-unknown-fields":true}]`).(object)
	}
	if d.oneIn(3) && schema["x-kubernetes-embedded-resource"] == nil {
		schema["default"] = sampleOf(schema)
	}
	*parts = append(*parts, schema)
	return schema
}

func (d dice) soundObject(depth int, parts *[]object) object {
	properties := object{}
	for _, name := range []string{"a", "b"}[:1+d.IntN(2)] {
		properties[name] = d.sound(depth, parts)
	}
	if d.oneIn(3) {
		name := object{"type": "string"}
		metadata := object{"type": "object", "properties": object{pick(d, "name", "name", "generateName", "namespace"): name}}
		kind := object{"type": "string"}
		properties["metadata"], properties[pick(d, "kind", "apiVersion")] = metadata, kind
		*parts = append(*parts, name, metadata, kind)
	}
	schema := object{"type": "object", "properties": properties}
	if d.oneIn(4) {
		inner := object{}
		branch := object{"properties": object{pick(d, "a", "a", "a", "b", "metadata"): inner}, "required": []any{"a"}}
		if key := pick(d, "allOf", "anyOf", "oneOf", "not"); key == "not" {
			schema[key] = branch
		} else {
			schema[key] = []any{branch}
		}
		*parts = append(*parts, inner, branch)
	}
	*parts = append(*parts, schema)
	return schema
}

func sampleOf(schema object) any {
	switch schema["type"] {
	case "object":
		if values, ok := schema["additionalProperties"].(object); ok {
			return object{"k": sampleOf(values)}
		}
		sample := object{"a": sampleOf(schema["properties"].(object)["a"].(object))}
		if schema["x-kubernetes-embedded-resource"] == true {
			sample["apiVersion"], sample["kind"] = "v1", "A"
		}
		return sample
	case "array":
		return []any{sampleOf(schema["items"].(object))}
	case "string":
		return "a"
	case "boolean":
		return true
	}
	return 1
}

var patternPieces = slices.Concat(
	strings.Fields(`a a b é - , : . ^ $ | * + ? ( ) [ ] { } [^ [a-c] [c-a] [a&&b] [[:alpha:]] [[:no:]] [\d-] [a-\d] [\w.-]`),
	strings.Fields(`(a) (a|b) (?: (?i) (?i: (?x) (?-) (?s-i) (?=a) (?<!a) (?P<n>a) (?<n>a) (?P=n) (?#a) {2} {1,} {,2} {2,1}`),
	strings.Fields(`{02} {0} {1001} (a{40}) {40} \ \d \W \s \b \B \A \z \Z \1 \12 \0 \8 \. \- \_ \/ \< \é \n \e \h \C \Q \E`),
	strings.Fields(`\x41 \x4 \x{e9} \x{110000} \u00e9 \pL \PL \p{Lu} \p{^Greek} \p{Letter} \p{Emoji} \p{sc=Greek} \p{ \p{Any}`),
)

// patterned is a string with a random pattern, and often a default to match against it.
func (d dice) patterned() object {
	pattern := ""
	for range 1 + d.IntN(4) {
		pattern += pick(d, patternPieces...)
	}
	schema := object{"type": "string", "pattern": pattern}
	if d.oneIn(2) {
		schema["default"] = pick(d, "", "a", "aa", "A", "é", "&", "1", "a{", "a-b", "-", ".", "\n", "<", "abé-,:.A1_/ ")
	}
	return schema
}
