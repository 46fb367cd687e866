package snapshot

import (
	"fmt"
	"slices"
)

// Convert encodes as this type a payload of an older one, matching fields by
// name. New fields are zero, and fields that are gone are dropped. A value that
// does not fit its new type is an error; so are bytes that the older type does
// not decode, which are ErrDamaged.
func (t *Type) Convert(older *Type, payload []byte) ([]byte, error) {
	value, err := older.whole(payload)
	if err != nil {
		return nil, err
	}
	return new(builder).convert(t, "", value)
}

func (b *builder) convert(t *Type, path string, src encoded) ([]byte, error) {
	switch {
	case t.Kind == Struct && src.Type.Kind == Struct:
		return b.convertFields(t, path, src)
	case t.Elem != nil && src.Type.Elem != nil:
		return b.convertElements(t, path, src)
	case t.textual() && src.Type.textual():
		count, data := src.content()
		return b.sequence(t, path, count, data[:count])
	case t.Kind.width() > 0 && src.Type.Kind.width() > 0:
		data, err := b.zeros(t.Size())
		if err != nil {
			return nil, err
		}
		return data, Value{t, data}.copyFrom(Value(src), orValue(path))
	}
	return nil, fmt.Errorf("%s was stored as %s and is now %s", orValue(path), src.Type, t)
}

func (b *builder) convertFields(t *Type, path string, src encoded) (data []byte, err error) {
	fields := make([][]byte, len(t.Fields))
	for old, field := range src.parts() {
		name := src.Type.Fields[old].Name
		if i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
			if fields[i], err = b.convert(t.Fields[i].Type, joinPath(path, name), field); err != nil {
				return nil, err
			}
		}
	}
	return b.structure(t, fields)
}

func (b *builder) convertElements(t *Type, path string, src encoded) ([]byte, error) {
	var content []byte
	count := 0
	for i, element := range src.parts() {
		if t.Kind == Array && src.Type.Kind == Array && i == t.Len {
			break // a shorter array drops its tail, as in Value.CopyFrom
		}
		data, err := b.convert(t.Elem, elementPath(path, i), element)
		if err != nil {
			return nil, err
		}
		content, count = append(content, data...), count+1
	}
	return b.sequence(t, path, count, content)
}
