// Package packed lays plain data out as the hash and every stored format have it: little-endian,
// without padding, and in blocks of rows.
package packed

import (
	"reflect"
	"unsafe"
)

// LengthBytes is the size of the length in front of a list or a text.
const LengthBytes = 4

// A Packer copies one Go type between memory and its packed form.
type Packer struct {
	Size   int // packed
	Stride int // in memory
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

// NewPacker returns the packer of a type, which must be plain data.
func NewPacker(t reflect.Type) *Packer {
	p := &Packer{Stride: int(t.Size())}
	p.add(t, 0)
	return p
}

// add appends the spans and limits of a t that lies at offset in memory.
func (p *Packer) add(t reflect.Type, offset int) {
	switch t.Kind() {
	case reflect.Array:
		for i := range t.Len() {
			p.add(t.Elem(), offset+i*int(t.Elem().Size()))
		}
		return
	case reflect.Struct:
		if marker := MarkerOf(t); marker == list || marker == text {
			p.limits = append(p.limits, limit{offset, LengthBytes, uint64(t.Field(1).Type.Len())})
		}
		for f := range t.Fields() {
			if Stored(f) {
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
		p.spans = append(p.spans, span{offset, p.Size, size})
	}
	p.Size += size
}

// Padded reports whether the memory form differs from the packed one.
func (p *Packer) Padded() bool { return p.Size != p.Stride }

// Memory returns the bytes of a value of the type.
func (p *Packer) Memory(v unsafe.Pointer) []byte { return unsafe.Slice((*byte)(v), p.Stride) }

// Pack writes the first Size bytes of dst.
func (p *Packer) Pack(dst, memory []byte) {
	for _, s := range p.spans {
		copy(dst[s.packed:s.packed+s.size], memory[s.memory:])
	}
}

// Unpack undoes Pack.
func (p *Packer) Unpack(memory, src []byte) {
	for _, s := range p.spans {
		copy(memory[s.memory:], src[s.packed:s.packed+s.size])
	}
}

// UnpackClamped is Unpack for any bytes: it brings each bool and length into range.
func (p *Packer) UnpackClamped(memory, src []byte) {
	p.Unpack(memory, src)
	for _, l := range p.limits {
		if field := memory[l.memory:][:l.width]; Uint(field) > l.most {
			PutUint(field, l.most)
		}
	}
}

// Uint reads a little-endian number of up to 8 bytes.
func Uint(data []byte) uint64 {
	var n uint64
	for i, b := range data {
		n |= uint64(b) << (8 * i)
	}
	return n
}

// PutUint undoes Uint.
func PutUint(data []byte, n uint64) {
	for i := range data {
		data[i] = byte(n >> (8 * i))
	}
}
