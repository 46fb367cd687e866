package snapshot

import (
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"

	"github.com/retick/retick/internal/packed"
)

// A Codec encodes a type that may hold slices and strings beside plain data, as
// commands and assets do. Plain parts are packed; a slice or a string is its
// length as a varint, then its elements.
type Codec[T any] struct {
	typ  *Type
	root *part
}

// CodecOf returns the codec of T, or names the field that cannot be encoded.
func CodecOf[T any]() (Codec[T], error) {
	t := reflect.TypeFor[T]()
	typ, err := describe(t, true)
	if err != nil {
		return Codec[T]{}, err
	}
	return Codec[T]{typ, newPart(t, typ, 0)}, nil
}

// Type describes the encoded form.
func (c Codec[T]) Type() *Type { return c.typ }

// Append appends the encoding of v to dst.
func (c Codec[T]) Append(dst []byte, v *T) []byte {
	return c.root.append(dst, unsafe.Pointer(v))
}

// Decode reads all of src into v. Its slices are new, with no spare capacity, and
// nil if empty. What it allocates is proportional to len(src).
func (c Codec[T]) Decode(v *T, src []byte) error {
	rest, ok := c.root.decode(unsafe.Pointer(v), src)
	if !ok || len(rest) > 0 {
		return damaged("%d bytes do not encode a %s", len(src), c.root.goType)
	}
	return nil
}

// A part encodes one piece of a value.
type part struct {
	goType  reflect.Type
	offset  uintptr // within the enclosing struct
	minSize int
	plain   *packed.Packer // set if the part has a fixed size
	elem    *part          // of an array or a slice
	fields  []*part
}

func newPart(t reflect.Type, typ *Type, offset uintptr) *part {
	p := &part{goType: t, offset: offset, minSize: typ.Size()}
	switch {
	case !typ.variable():
		p.plain = packed.NewPacker(t)
	case typ.Elem != nil:
		p.elem = newPart(t.Elem(), typ.Elem, 0)
	case typ.Kind == Struct:
		for f := range t.Fields() {
			if packed.Stored(f) {
				p.fields = append(p.fields, newPart(f.Type, typ.Fields[len(p.fields)].Type, f.Offset))
			}
		}
	}
	return p
}

// element returns the address of element i of the array or slice at first.
func (p *part) element(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*p.elem.goType.Size())
}

func (p *part) append(dst []byte, v unsafe.Pointer) []byte {
	if p.plain != nil {
		end := len(dst) + p.plain.Size
		dst = slices.Grow(dst, p.plain.Size)[:end]
		p.plain.Pack(dst[end-p.plain.Size:], p.plain.Memory(v))
		return dst
	}

	count := 0
	switch p.goType.Kind() {
	case reflect.String:
		text := *(*string)(v)
		return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
	case reflect.Struct:
		for _, f := range p.fields {
			dst = f.append(dst, unsafe.Add(v, f.offset))
		}
	case reflect.Array:
		count = p.goType.Len()
	case reflect.Slice:
		// Every slice has the same header, whatever its elements.
		header := *(*[]struct{})(v)
		count, v = len(header), unsafe.Pointer(unsafe.SliceData(header))
		dst = binary.AppendUvarint(dst, uint64(count))
	}
	for i := range count {
		dst = p.elem.append(dst, p.element(v, i))
	}
	return dst
}

func (p *part) decode(v unsafe.Pointer, src []byte) (rest []byte, ok bool) {
	if len(src) < p.minSize {
		return nil, false
	}
	if p.plain != nil {
		p.plain.UnpackClamped(p.plain.Memory(v), src)
		return src[p.plain.Size:], true
	}

	count := 0
	switch p.goType.Kind() {
	case reflect.String:
		size, src, ok := cutCount(src, 1)
		if ok {
			*(*string)(v) = string(src[:size])
		}
		return src[size:], ok
	case reflect.Struct:
		for _, f := range p.fields {
			if src, ok = f.decode(unsafe.Add(v, f.offset), src); !ok {
				return nil, false
			}
		}
	case reflect.Array:
		count = p.goType.Len()
	case reflect.Slice:
		if count, src, ok = cutCount(src, p.elem.minSize); !ok {
			return nil, false
		}
		slice := reflect.NewAt(p.goType, v).Elem()
		if slice.SetZero(); count > 0 {
			slice.Set(reflect.MakeSlice(p.goType, count, count))
			v = slice.UnsafePointer()
		}
	}
	for i := range count {
		if src, ok = p.elem.decode(p.element(v, i), src); !ok {
			return nil, false
		}
	}
	return src, true
}

// cutCount reads a varint that counts items of at least size bytes, and refuses
// more of them than the rest of src could hold.
func cutCount(src []byte, size int) (count int, rest []byte, ok bool) {
	n, used := binary.Uvarint(src)
	if used <= 0 || n > uint64((len(src)-used)/size) {
		return 0, nil, false
	}
	return int(n), src[used:], true
}
