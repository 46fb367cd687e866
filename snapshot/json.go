package snapshot

import (
	"encoding/json"

	"github.com/retick/retick/internal/packed"
)

// AppendJSON appends the value as JSON, for a program to read. A struct is an object, an array
// or a list is an array, and an entity is a string such as "12#40", or null.
func (v Value) AppendJSON(dst []byte) []byte {
	if v.Type == nil {
		return append(dst, "null"...)
	}
	comma := ""
	switch v.Type.Kind {
	case Struct:
		dst = append(dst, '{')
		for name, field := range v.fields() {
			dst, comma = appendJSONText(append(dst, comma...), name), ","
			dst = field.AppendJSON(append(dst, ':'))
		}
		return append(dst, '}')
	case Array, List:
		dst = append(dst, '[')
		for i, element := range v.elements() {
			if i < v.length() {
				dst, comma = element.AppendJSON(append(dst, comma...)), ","
			}
		}
		return append(dst, ']')
	case Text:
		return appendJSONText(dst, string(v.Data[lengthBytes:][:v.length()]))
	case Entity:
		if packed.Uint(v.Data) != 0 {
			return appendJSONText(dst, v.String())
		}
	}
	return append(dst, v.String()...)
}

func appendJSONText(dst []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return append(dst, quoted...)
}
