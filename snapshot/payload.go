package snapshot

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strconv"
)

// maxPayloadBytes bounds what Format, Parse and Convert return. A few bytes can
// stand for a long name, and a few letters for a large value.
const maxPayloadBytes = 16 << 20

var errLongPayload = fmt.Errorf("%w: a value may take %d bytes", ErrLimit, maxPayloadBytes)

// An encoded is a value as a Codec writes it. Its data is exactly one value.
type encoded Value

// whole returns the value that is all of payload.
func (t *Type) whole(payload []byte) (encoded, error) {
	if rest, ok := t.skip(payload); !ok || len(rest) > 0 {
		return encoded{}, damaged("%d bytes do not encode a %.200s", len(payload), t)
	}
	return encoded{t, payload}, nil
}

// skip returns what follows the value at the start of data.
func (t *Type) skip(data []byte) (rest []byte, ok bool) {
	count := t.Len
	switch t.Kind {
	case Struct, Array:
	case Slice, String:
		if count, data, ok = cutCount(data, 1); !ok || t.Kind == String {
			return data[count:], ok
		}
	default:
		size := t.Size()
		return data[min(size, len(data)):], size <= len(data)
	}
	for _, f := range t.Fields {
		if data, ok = f.Type.skip(data); !ok {
			return nil, false
		}
	}
	for range count {
		if data, ok = t.Elem.skip(data); !ok {
			return nil, false
		}
	}
	return data, true
}

// content returns how many fields, elements or bytes are in use, and the data
// that begins with them.
func (e encoded) content() (count int, data []byte) {
	switch e.Type.Kind {
	case Slice, String:
		count, data, _ = cutCount(e.Data, 1)
		return count, data
	case List, Text:
		return Value(e).length(), e.Data[lengthBytes:]
	}
	return e.Type.Len + len(e.Type.Fields), e.Data
}

func (e encoded) text() string {
	count, data := e.content()
	return string(data[:count])
}

// parts yields the fields of a struct, or the elements in use.
func (e encoded) parts() iter.Seq2[int, encoded] {
	return func(yield func(int, encoded) bool) {
		count, data := e.content()
		for i := range count {
			typ := e.Type.Elem
			if e.Type.Kind == Struct {
				typ = e.Type.Fields[i].Type
			}
			rest, _ := typ.skip(data)
			if !yield(i, encoded{typ, data[:len(data)-len(rest)]}) {
				return
			}
			data = rest
		}
	}
}

// Format prints what a Codec of this type encoded, as Value.String prints plain
// data. The payload may be any bytes.
func (t *Type) Format(payload []byte) (string, error) {
	value, err := t.whole(payload)
	if err != nil {
		return "", err
	}
	text := value.appendText(nil)
	if len(text) > maxPayloadBytes {
		return "", errLongPayload
	}
	return string(text), nil
}

func (e encoded) appendText(text []byte) []byte {
	brackets := "[]"
	switch {
	case e.Type.textual():
		return strconv.AppendQuote(text, e.text())
	case e.Type.Kind == Struct:
		brackets = "{}"
	case e.Type.Elem == nil:
		return append(text, Value(e).String()...)
	}
	text = append(text, brackets[0])
	for i, part := range e.parts() {
		if len(text) > maxPayloadBytes {
			break
		}
		if i > 0 {
			text = append(text, ", "...)
		}
		if e.Type.Kind == Struct {
			text = append(append(text, e.Type.Fields[i].Name...), ": "...)
		}
		text = part.appendText(text)
	}
	return append(text, brackets[1])
}

func (t *Type) textual() bool { return t.Kind == Text || t.Kind == String }

// A builder encodes a value part by part. It counts the bytes of all the parts.
type builder struct{ used int }

func (b *builder) zeros(size int) ([]byte, error) {
	if b.used += size; b.used > maxPayloadBytes {
		return nil, errLongPayload
	}
	return make([]byte, size), nil
}

// structure joins the fields of a struct. Those that are nil are zero.
func (b *builder) structure(t *Type, fields [][]byte) (data []byte, err error) {
	for i, f := range t.Fields {
		if fields[i] != nil {
			continue
		}
		if fields[i], err = b.zeros(f.Type.Size()); err != nil {
			return nil, err
		}
	}
	return slices.Concat(fields...), nil
}

// sequence gives count elements, or bytes of text, the length and the spare room
// that their type has.
func (b *builder) sequence(t *Type, path string, count int, content []byte) ([]byte, error) {
	var length []byte
	unit, size := "bytes", 1
	switch {
	case t.Kind == Slice || t.Kind == String:
		length = binary.AppendUvarint(nil, uint64(count))
	case t.Kind != Array:
		length = binary.LittleEndian.AppendUint32(nil, uint32(count))
	}
	if t.Len > 0 && t.Elem != nil {
		unit, size = "elements", t.Elem.Size()
	}
	if t.Len > 0 && count > t.Len {
		return nil, fmt.Errorf("%s has room for %d %s, not %d", orValue(path), t.Len, unit, count)
	}
	if b.used += len(length); t.textual() {
		b.used += count
	}
	spare, err := b.zeros(max(t.Len-count, 0) * size)
	return slices.Concat(length, content, spare), err
}

func orValue(path string) string {
	if path == "" {
		return "the value"
	}
	return path
}

func elementPath(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }
