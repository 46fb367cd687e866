package snapshot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/packed"
)

// A Value is plain data in packed form, with its type. It can be read, printed
// and edited without the Go type that it came from.
type Value struct {
	Type *Type  `json:"type"`
	Data []byte `json:"data"`
}

// Clone returns a copy whose Data is its own.
func (v Value) Clone() Value { return Value{v.Type, bytes.Clone(v.Data)} }

// Leaves yields each part of the value that has no parts of its own, with a
// path such as "Seats[1].Colour". The parts share the value's Data. A list
// yields its Length, under the path "len", and every element that it has room for.
func (v Value) Leaves() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) { v.walk("", yield) }
}

func (v Value) walk(path string, yield func(string, Value) bool) bool {
	if v.Type.Kind != Struct && v.Type.Elem == nil {
		return yield(path, v)
	}
	if v.Type.Kind == List && !yield(joinPath(path, "len"), Value{&Type{Kind: Length}, v.Data[:lengthBytes]}) {
		return false
	}
	for name, field := range v.fields() {
		if !field.walk(joinPath(path, name), yield) {
			return false
		}
	}
	for i, element := range v.elements() {
		if !element.walk(path+"["+strconv.Itoa(i)+"]", yield) {
			return false
		}
	}
	return true
}

func joinPath(path, name string) string {
	if path == "" || name == "" || name[0] == '[' {
		return path + name
	}
	return path + "." + name
}

func (v Value) fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		data := v.Data
		for _, f := range v.Type.Fields {
			size := f.Type.Size()
			if !yield(f.Name, Value{f.Type, data[:size]}) {
				return
			}
			data = data[size:]
		}
	}
}

// elements yields what an array or a list has room for.
func (v Value) elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Type.Elem == nil {
			return
		}
		size := v.Type.Elem.Size()
		data := v.Data[len(v.Data)-v.Type.Len*size:]
		for i := range v.Type.Len {
			if !yield(i, Value{v.Type.Elem, data[i*size:][:size]}) {
				return
			}
		}
	}
}

// length returns how much of an array, a list or a text is in use.
func (v Value) length() int {
	if v.Type.Kind == Array {
		return v.Type.Len
	}
	return int(min(packed.Uint(v.Data[:lengthBytes]), uint64(v.Type.Len)))
}

// String prints the value for a person to read.
func (v Value) String() string {
	if v.Type == nil {
		return "none"
	}
	var parts []string
	switch v.Type.Kind {
	case Struct:
		for name, field := range v.fields() {
			parts = append(parts, name+": "+field.String())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case Array, List:
		for i, element := range v.elements() {
			if i < v.length() {
				parts = append(parts, element.String())
			}
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Text:
		return strconv.Quote(string(v.Data[lengthBytes:][:v.length()]))
	case Bool:
		return strconv.FormatBool(v.Data[0] != 0)
	case Fixed:
		return fixed.FromRaw(int64(packed.Uint(v.Data))).String()
	case Entity:
		return ID{uint32(packed.Uint(v.Data[:4])), uint32(packed.Uint(v.Data[4:]))}.String()
	case Int8, Int16, Int32, Int64:
		unused := 64 - 8*len(v.Data)
		return strconv.FormatInt(int64(packed.Uint(v.Data))<<unused>>unused, 10)
	}
	return strconv.FormatUint(packed.Uint(v.Data), 10)
}

// An ID names an entity in a stored state.
type ID struct {
	Index      uint32 `json:"index"`
	Generation uint32 `json:"generation"`
}

// String returns the index and the generation, as in "12#40", or "null".
func (id ID) String() string {
	if id == (ID{}) {
		return "null"
	}
	return fmt.Sprintf("%d#%d", id.Index, id.Generation)
}

// CopyFrom copies into v what src holds under the same names, so that data
// stored by an older game still reads. Fields that only v has keep their values,
// and fields that only src has are dropped. A field whose type has changed is
// converted if its value fits, and is otherwise an error, and the rest are copied.
func (v Value) CopyFrom(src Value) error { return v.copyFrom(src, "") }

func (v Value) copyFrom(src Value, path string) (err error) {
	switch {
	case v.Type.Kind == Struct && src.Type.Kind == Struct:
		for name, field := range v.fields() {
			for srcName, srcField := range src.fields() {
				if srcName == name {
					err = cmp.Or(err, field.copyFrom(srcField, joinPath(path, name)))
				}
			}
		}
		return err
	case v.Type.Elem != nil && v.Type.Kind == src.Type.Kind:
		return v.copyElements(src, path)
	case v.Type.Kind == Text && src.Type.Kind == Text:
		return v.parse(path, string(src.Data[lengthBytes:][:src.length()]))
	case v.Type.Kind == src.Type.Kind:
		copy(v.Data, src.Data)
		return nil
	case v.Type.Kind.width() > 0 && src.Type.Kind.width() > 0:
		return v.parse(path, src.String())
	}
	return fmt.Errorf("%s was stored as %s and is now %s", path, src.Type, v.Type)
}

func (v Value) copyElements(src Value, path string) (err error) {
	if v.Type.Kind == List {
		if src.length() > v.Type.Len {
			return fmt.Errorf("%s was stored with %d elements and now has room for %d", path, src.length(), v.Type.Len)
		}
		clear(v.Data)
		packed.PutUint(v.Data[:lengthBytes], uint64(src.length()))
	}
	var stored []Value
	for _, element := range src.elements() {
		stored = append(stored, element)
	}
	for i, element := range v.elements() {
		if i == src.length() {
			break
		}
		err = cmp.Or(err, element.copyFrom(stored[i], path+"["+strconv.Itoa(i)+"]"))
	}
	return err
}

// validate checks a value that came from outside.
func (v Value) validate() error {
	if err := v.Type.validatePlain(); err != nil {
		return err
	}
	if len(v.Data) != v.Type.Size() {
		return fmt.Errorf("%d bytes for a type of %d", len(v.Data), v.Type.Size())
	}
	if _, ok := v.Type.cutValid(v.Data); !ok {
		return errOutOfRange
	}
	return nil
}

var errOutOfRange = errors.New("a bool or a length out of range")

// cutValid checks the bools and lengths of the value at the start of data, and
// returns what follows it.
func (t *Type) cutValid(data []byte) (rest []byte, ok bool) {
	switch t.Kind {
	case Bool:
		return data[1:], data[0] <= 1
	case List, Text:
		if packed.Uint(data[:lengthBytes]) > uint64(t.Len) {
			return nil, false
		}
		data = data[lengthBytes:]
		if t.Kind == Text {
			return data[t.Len:], true
		}
	}
	for _, f := range t.Fields {
		if data, ok = f.Type.cutValid(data); !ok {
			return nil, false
		}
	}
	for range t.Len {
		if data, ok = t.Elem.cutValid(data); !ok {
			return nil, false
		}
	}
	return data[t.Kind.width():], true
}
