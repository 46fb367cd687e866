package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/retick/retick/internal/packed"
)

// Kind is the sort of data that a Type describes.
type Kind string

// The kinds of plain data, which has a fixed size.
const (
	Bool   Kind = "bool"
	Int8   Kind = "int8"
	Int16  Kind = "int16"
	Int32  Kind = "int32"
	Int64  Kind = "int64"
	Uint8  Kind = "uint8"
	Uint16 Kind = "uint16"
	Uint32 Kind = "uint32"
	Uint64 Kind = "uint64"
	Fixed  Kind = "fixed"  // a fixed.Num
	Entity Kind = "entity" // an index and a generation
	Length Kind = "length" // how much of a List is used; only Value.Leaves yields it
	Struct Kind = "struct"
	Array  Kind = "array"
	List   Kind = "list" // a length, then room for Len elements
	Text   Kind = "text" // a length, then room for Len bytes
)

// The kinds that commands and assets may hold as well.
const (
	Slice  Kind = "slice"
	String Kind = "string"
)

const (
	lengthBytes  = packed.LengthBytes
	maxTypeBytes = 16 << 20
	maxTypeDepth = 32
	maxNameBytes = 128
)

// width returns the size of a kind that has no parts, and 0 for the others.
func (k Kind) width() int {
	switch k {
	case Bool, Int8, Uint8:
		return 1
	case Int16, Uint16:
		return 2
	case Int32, Uint32, Length:
		return 4
	case Int64, Uint64, Fixed, Entity:
		return 8
	}
	return 0
}

// A Type describes data in its packed form: little-endian and without padding,
// and so the same on every platform. Go's names for types are not part of it.
type Type struct {
	Kind   Kind    `json:"kind"`
	Len    int     `json:"len,omitempty"`    // of an Array, List or Text
	Elem   *Type   `json:"elem,omitempty"`   // of an Array, List or Slice
	Fields []Field `json:"fields,omitempty"` // of a Struct
}

// A Field is a type with a name.
type Field struct {
	Name string `json:"name"`
	Type *Type  `json:"type"`
}

// Size returns the packed size in bytes. A slice or string counts as empty.
func (t *Type) Size() int {
	switch t.Kind {
	case Struct:
		size := 0
		for _, f := range t.Fields {
			size += f.Type.Size()
		}
		return size
	case Array:
		return t.Len * t.Elem.Size()
	case List:
		return lengthBytes + t.Len*t.Elem.Size()
	case Text:
		return lengthBytes + t.Len
	case Slice, String:
		return 1
	}
	return t.Kind.width()
}

// String describes the type in a notation close to Go's.
func (t *Type) String() string {
	switch t.Kind {
	case Struct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = f.Name + " " + f.Type.String()
		}
		return "{" + strings.Join(fields, "; ") + "}"
	case Array:
		return "[" + strconv.Itoa(t.Len) + "]" + t.Elem.String()
	case List:
		return "list[" + strconv.Itoa(t.Len) + "]" + t.Elem.String()
	case Text:
		return "text[" + strconv.Itoa(t.Len) + "]"
	case Slice:
		return "[]" + t.Elem.String()
	}
	return string(t.Kind)
}

// has reports whether one of kinds occurs anywhere in the type.
func (t *Type) has(kinds ...Kind) bool {
	return slices.Contains(kinds, t.Kind) ||
		t.Elem != nil && t.Elem.has(kinds...) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.has(kinds...) })
}

// restricted reports whether some bytes are not a value of the type.
func (t *Type) restricted() bool { return t.has(Bool, List, Text) }

func (t *Type) variable() bool { return t.has(Slice, String) }

// validate makes a type that came from outside safe for every other method.
func (t *Type) validate() error {
	_, err := t.measure(0)
	return err
}

func (t *Type) validatePlain() error {
	if err := t.validate(); err != nil {
		return err
	}
	if t.variable() {
		return errors.New("a slice or string in plain data")
	}
	return nil
}

func (t *Type) measure(depth int) (int64, error) {
	if t == nil {
		return 0, errors.New("a type is missing")
	}
	if depth > maxTypeDepth {
		return 0, fmt.Errorf("types nest more than %d deep", maxTypeDepth)
	}
	counted := t.Kind == Array || t.Kind == List || t.Kind == Text
	hasElem := t.Kind == Array || t.Kind == List || t.Kind == Slice
	if counted != (t.Len != 0) || t.Len < 0 || t.Len > maxTypeBytes ||
		hasElem != (t.Elem != nil) || t.Kind != Struct && t.Fields != nil {
		return 0, fmt.Errorf("a malformed type of kind %q", t.Kind)
	}

	var size int64
	var err error
	switch {
	case t.Kind == Struct:
		size, err = t.measureFields(depth)
	case hasElem:
		size, err = t.Elem.measure(depth + 1)
		size *= int64(t.Len)
		if t.Kind != Array {
			size += lengthBytes
		}
	case t.Kind == Text || t.Kind == String || t.Kind != Length && t.Kind.width() > 0:
		size = int64(t.Size())
	default:
		err = fmt.Errorf("the unknown kind %q", t.Kind)
	}
	switch {
	case err != nil:
		return 0, err
	case size > maxTypeBytes:
		return 0, fmt.Errorf("a type of more than %d bytes", maxTypeBytes)
	case size == 0 && depth > 0:
		// Empty parts would let a few bytes of data cost unbounded time.
		return 0, errors.New("a part of no size")
	}
	return size, nil
}

func (t *Type) measureFields(depth int) (int64, error) {
	var total int64
	for _, f := range t.Fields {
		if err := checkName(f.Name); err != nil {
			return 0, err
		}
		size, err := f.Type.measure(depth + 1)
		if err != nil {
			return 0, err
		}
		total += size
	}
	return total, nil
}

// checkName keeps names short and safe to print, since they come from files and
// peers and end up in messages.
func checkName(name string) error {
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }
	if name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, unprintable) {
		return fmt.Errorf("the name %.40q is not 1 to %d bytes of printable text", name, maxNameBytes)
	}
	return nil
}
