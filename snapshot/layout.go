package snapshot

import (
	"reflect"
	"unsafe"

	"github.com/retick/retick/internal/packed"
)

// A Layout converts a plain Go type to and from its packed form.
type Layout[T any] struct {
	typ    *Type
	packer *packed.Packer
}

// LayoutOf returns the layout of T. If T is not plain data, the error names the
// field and what to use instead. Padding and unexported fields are accepted.
func LayoutOf[T any]() (Layout[T], error) {
	typ, packer, err := layOut(reflect.TypeFor[T]())
	return Layout[T]{typ, packer}, err
}

func layOut(t reflect.Type) (*Type, *packed.Packer, error) {
	typ, err := describe(t, false)
	if err != nil {
		return nil, nil, err
	}
	return typ, packed.NewPacker(t), nil
}

// Type describes the packed form.
func (l Layout[T]) Type() *Type { return l.typ }

// Pack writes v to the first Type().Size() bytes of dst.
func (l Layout[T]) Pack(dst []byte, v *T) {
	l.packer.Pack(dst, l.packer.Memory(unsafe.Pointer(v)))
}

// Unpack reads v from the first Type().Size() bytes of src. Any bytes give a
// usable value: a bool that is not 0 is true, and a length stops at its capacity.
func (l Layout[T]) Unpack(v *T, src []byte) {
	l.packer.UnpackClamped(l.packer.Memory(unsafe.Pointer(v)), src)
}

// Value returns v in packed form.
func (l Layout[T]) Value(v T) Value {
	data := make([]byte, l.packer.Size)
	l.Pack(data, &v)
	return Value{l.Type(), data}
}
