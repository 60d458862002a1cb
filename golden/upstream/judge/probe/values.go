package probe

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"
)

// filler builds Go values. With no source of chance it sets everything, so that no omitempty hides a field.
type filler struct {
	chance *rand.Rand
}

// written returns what encoding/json writes for a filled value of type t.
func (f filler) written(t reflect.Type) (data json.RawMessage, err error) {
	value := reflect.New(t)
	f.fill(value.Elem(), nil, nil)
	if failure := guard(func() error { data, err = json.Marshal(value.Interface()); return err }); failure != nil {
		return nil, failure
	}
	return data, nil
}

// oneIn is never true when everything is to be set.
func (f filler) oneIn(n int) bool {
	return f.chance != nil && f.chance.IntN(n) == 0
}

// fill sets v. A named type stays zero inside itself: objects lists the enclosing JSON objects' types, and
// flattened those embedded in the innermost one.
func (f filler) fill(v reflect.Value, objects, flattened []reflect.Type) {
	if f.oneIn(4) || decodeSample(v) {
		return
	}
	if kind := v.Kind(); v.Type().Name() != "" && (kind == reflect.Map || kind == reflect.Slice) {
		if slices.Contains(objects, v.Type()) {
			return
		}
		objects = append(slices.Clip(objects), v.Type())
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString("text")
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		v.SetInt(7)
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(7)
	case reflect.Float32, reflect.Float64:
		v.SetFloat(1.5)
	case reflect.Interface:
		f.fillInterface(v)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), objects, flattened)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		if f.oneIn(4) {
			v.SetLen(0)
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), objects, nil)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		if !f.oneIn(4) {
			key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			filler{}.fill(key, objects, nil)
			f.fill(element, objects, nil)
			v.SetMapIndex(key, element)
		}
	case reflect.Struct:
		f.fillStruct(v, objects, flattened)
	}
}

func (f filler) fillInterface(v reflect.Value) {
	if v.NumMethod() > 0 {
		return
	}
	choices := []any{map[string]any{}, "text", 7, []any{true}}
	choice := 0
	if f.chance != nil {
		choice = f.chance.IntN(len(choices))
	}
	v.Set(reflect.ValueOf(choices[choice]))
}

func (f filler) fillStruct(v reflect.Value, objects, flattened []reflect.Type) {
	t := v.Type()
	if slices.Contains(flattened, t) || len(flattened) == 0 && slices.Contains(objects, t) {
		return
	}
	if len(flattened) == 0 {
		objects = append(slices.Clip(objects), t)
	}
	for i := range t.NumField() {
		field := t.Field(i)
		// reflect will not set an unexported field, yet one may be on the wire, or decide what omitzero does.
		target := reflect.NewAt(field.Type, unsafe.Pointer(v.Field(i).UnsafeAddr())).Elem()
		if tag := field.Tag.Get("json"); field.Anonymous && (tag == "" || tag[0] == ',') {
			f.fill(target, objects, append(slices.Clip(flattened), t))
		} else {
			f.fill(target, objects, nil)
		}
	}
}

// decodeSample sets a type that decodes itself, such as Time or Quantity, from the first sample that it takes.
func decodeSample(v reflect.Value) bool {
	if !reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return false
	}
	for _, sample := range []string{`{}`, `"2020-01-02T03:04:05Z"`, `"2020-01-02T03:04:05.000000Z"`, `"7"`, `"7s"`} {
		fresh := reflect.New(v.Type())
		if guard(func() error { return json.Unmarshal([]byte(sample), fresh.Interface()) }) == nil {
			v.Set(fresh.Elem())
			break
		}
	}
	return true
}

// samples returns the JSON of t's zero value, of a full one, and of some between the two.
func samples(t reflect.Type) []json.RawMessage {
	var all []json.RawMessage
	add := func(data json.RawMessage, err error) {
		if err == nil && !slices.ContainsFunc(all, func(seen json.RawMessage) bool { return string(seen) == string(data) }) {
			all = append(all, data)
		}
	}
	_ = guard(func() error { add(json.Marshal(reflect.New(t).Interface())); return nil })
	add(filler{}.written(t))
	partial := filler{rand.New(rand.NewPCG(1, 1))}
	for range 6 {
		add(partial.written(t))
	}
	return all
}

// guard turns a panic, such as a method promoted through a nil pointer, into an error.
func guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return step()
}
