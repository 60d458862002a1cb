package main

import (
	"fmt"
	"maps"
)

// leaves pairs a schema with values that it allows, in the spellings of several drafts and generators.
const leaves = `[
	[true, 1, null, {"a":{"b":[{"c":null}]}}],
	[{}, "a", null, [{"a":1}]],
	[{"type":"object"}, {"a":{"b":1}}],
	[{"type":"object","additionalProperties":true}, {"a":{"b":1}}],
	[{"type":"object","additionalProperties":{}}, {"a":{"b":1},"c":null}],
	[{"type":"array"}, [{"a":1},null]],
	[{"type":"null"}, null],
	[{"type":"string","pattern":"^(?!b)a"}, "a"],
	[{"type":"string","format":"date-time","default":""}, "2024-01-02T03:04:05Z"],
	[{"type":"string","format":"int-or-string"}, 80, "http"],
	[{"type":["integer","string"]}, 80, "http"],
	[{"type":["string","boolean","null"]}, "a", true, null],
	[{"oneOf":[{"type":"string","maxLength":4},{"type":"integer","format":"int32","minimum":1}]}, 80, "http"],
	[{"oneOf":[{"type":"string"},{"type":"number"}]}, 0.5, "1Gi"],
	[{"anyOf":[{"type":"integer"},{"type":"number"}]}, 0.5, 1],
	[{"const":"a"}, "a"],
	[{"const":{"a":{"b":1}}}, {"a":{"b":1}}],
	[{"enum":["a","b",null]}, "b", null],
	[{"enum":[1,"a",true]}, 1, true],
	[{"oneOf":[{"const":"a","title":"A"},{"type":"string","enum":["b","c"]}]}, "a", "c"],
	[{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":1}, 0.5],
	[{"type":"integer","minimum":"1","maximum":"9","default":"3"}, 9],
	[{"type":"integer","exclusiveMinimum":0.5,"maximum":18446744073709551615}, 1],
	[{"type":"integer","format":"int64","minimum":-9223372036854775808,"maximum":9223372036854775807}, 0],
	[{"type":"number","multipleOf":0.5}, 2, 1.5],
	[{"type":"number","minimum":0.5,"maximum":2.5,"exclusiveMaximum":true}, 2, 0.5],
	[{"type":"string","not":{"pattern":"(?=b)"}}, "a"],
	[{"type":"array","items":{"type":"integer"},"not":{"contains":{"const":2}},"uniqueItems":true}, [1,3]],
	[{"type":"boolean","default":"true"}, false]
]`

// author writes a JSON Schema together with a value that it allows.
type author struct {
	dice
	definitions object
}

func (d dice) jsonSchema() (schema, sample any) {
	a := author{d, object{}}
	inner, value := a.any(3)
	root := within(inner)
	root["$defs"] = a.definitions
	return root, object{"spec": value}
}

func (a author) any(depth int) (schema, value any) {
	if depth == 0 {
		leaf := a.from(leaves).([]any)
		return leaf[0], pick(a.dice, leaf[1:]...)
	}
	inner, value := a.any(a.IntN(depth))
	other, otherValue := a.any(a.IntN(depth))
	both := object{"a": value, "b": otherValue}
	switch a.IntN(16) {
	case 0:
		return a.refer(inner), value
	case 1:
		return object{pick(a.dice, "allOf", "anyOf", "oneOf"): []any{a.refer(inner)}, "description": "d"}, value
	case 2:
		return object{"anyOf": []any{inner, object{"type": "null"}}, "default": nil}, pick(a.dice, value, nil)
	case 3:
		return object{"allOf": []any{inner}, pick(a.dice, "nullable", "x-nullable"): true}, pick(a.dice, value, nil)
	case 4:
		return object{"anyOf": []any{inner, other}}, pick(a.dice, value, otherValue)
	case 5:
		return object{"type": "array", "items": inner}, []any{value}
	case 6:
		return object{"type": "array", pick(a.dice, "items", "prefixItems"): []any{inner, other}, "maxItems": 2}, []any{value, otherValue}
	case 7:
		return object{"type": "object", "additionalProperties": inner}, object{"k": value}
	case 8:
		return object{"patternProperties": object{"^a": inner}, "additionalProperties": pick(a.dice, true, other)}, both
	case 9:
		return object{"allOf": []any{a.refer(having("a", inner)), having("b", other)}}, both
	case 10:
		return with(a.refer(having("a", inner)), having("b", other)), both
	case 11:
		return with(having("a", inner), object{"additionalProperties": pick(a.dice, true, other)}), both
	case 12:
		branches := []any{having("b", other), having("c", object{"type": "string"})}
		return with(having("a", inner), object{"oneOf": branches}), both
	case 13:
		condition := object{"if": object{"required": []any{"x"}}, "then": having("x", having("b", other))}
		return with(having("x", having("a", inner)), condition), object{"x": both}
	case 14:
		name := fmt.Sprint("Tree", len(a.definitions))
		self := object{"$ref": "#/$defs/" + name}
		a.definitions[name] = object{"type": "object", "properties": object{"a": inner, "next": self}}
		return self, object{"a": value, "next": object{"next": object{"a": value}}}
	}
	return object{"type": "object", "properties": object{"a": inner, "b": other}, "additionalProperties": false}, both
}

func (a author) refer(schema any) object {
	number := len(a.definitions)
	a.definitions[fmt.Sprint("a/b ", number)] = schema
	return object{"$ref": fmt.Sprint("#/$defs/a~1b%20", number)}
}

func having(name string, schema any) object {
	return object{"type": "object", "properties": object{name: schema}, "required": []any{name}}
}

func with(schema, more object) object {
	maps.Copy(schema, more)
	return schema
}
