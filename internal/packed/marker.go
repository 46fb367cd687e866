package packed

import "reflect"

// markerTag is the struct tag by which fixed.Num and sim's Entity, List and
// String declare their kind, so that types defined from them are known too.
const markerTag = "retick"

// The kinds that it may name, spelt as in package snapshot.
const (
	fixed  = "fixed"
	entity = "entity"
	list   = "list"
	text   = "text"
)

// Stored reports whether a field is part of the packed form.
func Stored(f reflect.StructField) bool { return f.Name != "_" && f.Type.Size() > 0 }

// MarkerOf returns the kind that a struct declares with markerTag, if it has
// the fields of that kind.
func MarkerOf(t reflect.Type) string {
	if t.NumField() == 0 {
		return ""
	}
	first, last := t.Field(0).Type.Kind(), t.Field(t.NumField()-1).Type
	counted := t.NumField() == 2 && first == reflect.Uint32

	switch marker := t.Field(0).Tag.Get(markerTag); {
	case marker == fixed && t.NumField() == 1 && first == reflect.Int64,
		marker == entity && counted && last.Kind() == reflect.Uint32,
		marker == list && counted && last.Kind() == reflect.Array,
		marker == text && counted && last.Kind() == reflect.Array && last.Elem().Kind() == reflect.Uint8:
		return marker
	}
	return ""
}
