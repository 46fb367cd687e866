package snapshot

import (
	"reflect"
	"unsafe"
)

// A Layout converts a plain Go type to and from its packed form.
type Layout[T any] struct{ packer *packer }

// LayoutOf returns the layout of T. If T is not plain data, the error names the
// field and what to use instead. Padding and unexported fields are accepted.
func LayoutOf[T any]() (Layout[T], error) {
	p, err := newPacker(reflect.TypeFor[T]())
	return Layout[T]{p}, err
}

// Type describes the packed form.
func (l Layout[T]) Type() *Type { return l.packer.typ }

// Pack writes v to the first Type().Size() bytes of dst.
func (l Layout[T]) Pack(dst []byte, v *T) {
	l.packer.pack(dst, l.packer.memory(unsafe.Pointer(v)))
}

// Unpack reads v from the first Type().Size() bytes of src. Any bytes give a
// usable value: a bool that is not 0 is true, and a length stops at its capacity.
func (l Layout[T]) Unpack(v *T, src []byte) {
	l.packer.unpackClamped(l.packer.memory(unsafe.Pointer(v)), src)
}

// Value returns v in packed form.
func (l Layout[T]) Value(v T) Value {
	data := make([]byte, l.packer.size)
	l.Pack(data, &v)
	return Value{l.Type(), data}
}

// A packer copies one Go type between memory and its packed form.
type packer struct {
	typ    *Type
	size   int // packed
	stride int // in memory
	spans  []span
	limits []limit
}

// A span is a stretch of memory without padding.
type span struct{ memory, packed, size int }

// A limit is the most that a bool or a length in memory may hold.
type limit struct {
	memory, width int
	most          uint64
}

func newPacker(t reflect.Type) (*packer, error) {
	typ, err := describe(t, false)
	if err != nil {
		return nil, err
	}
	p := &packer{typ: typ, stride: int(t.Size())}
	p.add(t, 0)
	return p, nil
}

// add appends the spans and limits of a t that lies at offset in memory.
func (p *packer) add(t reflect.Type, offset int) {
	switch t.Kind() {
	case reflect.Array:
		for i := range t.Len() {
			p.add(t.Elem(), offset+i*int(t.Elem().Size()))
		}
		return
	case reflect.Struct:
		if marker := markerOf(t); marker == List || marker == Text {
			p.limits = append(p.limits, limit{offset, lengthBytes, uint64(t.Field(1).Type.Len())})
		}
		for f := range t.Fields() {
			if stored(f) {
				p.add(f.Type, offset+int(f.Offset))
			}
		}
		return
	case reflect.Bool:
		p.limits = append(p.limits, limit{offset, 1, 1})
	}

	size := int(t.Size())
	if last := len(p.spans) - 1; last >= 0 && p.spans[last].memory+p.spans[last].size == offset {
		p.spans[last].size += size
	} else {
		p.spans = append(p.spans, span{offset, p.size, size})
	}
	p.size += size
}

// padded reports whether the memory form differs from the packed one.
func (p *packer) padded() bool { return p.size != p.stride }

func (p *packer) memory(v unsafe.Pointer) []byte { return unsafe.Slice((*byte)(v), p.stride) }

func (p *packer) pack(dst, memory []byte) {
	for _, s := range p.spans {
		copy(dst[s.packed:s.packed+s.size], memory[s.memory:])
	}
}

func (p *packer) unpack(memory, src []byte) {
	for _, s := range p.spans {
		copy(memory[s.memory:], src[s.packed:s.packed+s.size])
	}
}

func (p *packer) unpackClamped(memory, src []byte) {
	p.unpack(memory, src)
	for _, l := range p.limits {
		if field := memory[l.memory:][:l.width]; getUint(field) > l.most {
			putUint(field, l.most)
		}
	}
}

// getUint reads a little-endian number of up to 8 bytes.
func getUint(data []byte) uint64 {
	var n uint64
	for i, b := range data {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func putUint(data []byte, n uint64) {
	for i := range data {
		data[i] = byte(n >> (8 * i))
	}
}
