package message

import (
	"encoding"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

var unmarshaler = reflect.TypeFor[encoding.BinaryUnmarshaler]()

// A codec encodes one Go type. The values that it is given are addressable.
type codec struct {
	goType reflect.Type
	shape  string // what both ends must agree on
	append func(dst []byte, v reflect.Value) ([]byte, error)
	read   func(r *reader, v reflect.Value)
}

// compile returns a type's codec, or names the field that cannot be sent. outer holds the types that contain it.
func compile(t reflect.Type, path string, outer []reflect.Type) (*codec, error) {
	if slices.Contains(outer, t) {
		return nil, fmt.Errorf("%s contains itself: use a flat slice and indices", path)
	}
	c, zero := &codec{goType: t, shape: t.Kind().String()}, reflect.Zero(t)
	switch kind := t.Kind(); {
	case reflect.PointerTo(t).Implements(unmarshaler):
		return c, c.custom(path)
	case kind == reflect.Bool:
		c.number(func(v reflect.Value) uint64 { return bit(v.Bool()) }, func(v reflect.Value, n uint64) bool {
			v.SetBool(n == 1)
			return n <= 1
		})
	case zero.CanInt():
		c.number(func(v reflect.Value) uint64 { return uint64(v.Int()<<1 ^ v.Int()>>63) }, func(v reflect.Value, n uint64) bool {
			signed := int64(n>>1) ^ -int64(n&1)
			v.SetInt(signed)
			return !v.OverflowInt(signed)
		})
	case zero.CanUint() && kind != reflect.Uintptr:
		c.number(reflect.Value.Uint, func(v reflect.Value, n uint64) bool {
			v.SetUint(n)
			return !v.OverflowUint(n)
		})
	case zero.CanFloat():
		c.float()
	case kind == reflect.String:
		c.append = func(dst []byte, v reflect.Value) ([]byte, error) { return appendBytes(dst, v.String()), nil }
		c.read = func(r *reader, v reflect.Value) { v.SetString(string(r.bytes(r.number()))) }
	case kind == reflect.Array, kind == reflect.Slice:
		return c, c.sequence(path, append(outer, t))
	case kind == reflect.Struct:
		return c, c.record(path, append(outer, t))
	default:
		return nil, fmt.Errorf("%s has type %v, which cannot be sent: use a slice or a plain value, or give a type of your own AppendBinary and UnmarshalBinary", path, t)
	}
	return c, nil
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func appendBytes[T string | []byte](dst []byte, data T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

func (c *codec) number(get func(reflect.Value) uint64, set func(reflect.Value, uint64) (fits bool)) {
	c.append = func(dst []byte, v reflect.Value) ([]byte, error) { return binary.AppendUvarint(dst, get(v)), nil }
	c.read = func(r *reader, v reflect.Value) {
		if !set(v, r.number()) {
			r.fail(errRange)
		}
	}
}

func (c *codec) float() {
	size := c.goType.Size()
	c.append = func(dst []byte, v reflect.Value) ([]byte, error) {
		if size == 4 {
			return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Float()))), nil
		}
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Float())), nil
	}
	c.read = func(r *reader, v reflect.Value) {
		switch data := r.bytes(uint64(size)); len(data) {
		case 4:
			v.SetFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(data))))
		case 8:
			v.SetFloat(math.Float64frombits(binary.LittleEndian.Uint64(data)))
		}
	}
}

func (c *codec) sequence(path string, outer []reflect.Type) error {
	t := c.goType
	elem, err := compile(t.Elem(), path+"[]", outer)
	if err != nil {
		return err
	}
	isSlice, raw := t.Kind() == reflect.Slice, elem.shape == "uint8"
	if c.shape = "[]" + elem.shape; !isSlice {
		c.shape = fmt.Sprintf("[%d]%s", t.Len(), elem.shape)
	}
	c.append = func(dst []byte, v reflect.Value) (_ []byte, err error) {
		if isSlice {
			dst = binary.AppendUvarint(dst, uint64(v.Len()))
		}
		if raw {
			return append(dst, v.Bytes()...), nil
		}
		for i := 0; i < v.Len() && err == nil; i++ {
			dst, err = elem.append(dst, v.Index(i))
		}
		return dst, err
	}
	c.read = func(r *reader, v reflect.Value) {
		if isSlice {
			count := r.count(t.Elem().Size())
			v.Grow(count)
			v.SetLen(count)
		}
		if raw {
			copy(v.Bytes(), r.bytes(uint64(v.Len())))
			return
		}
		for i := 0; i < v.Len() && r.err == nil; i++ {
			elem.read(r, v.Index(i))
		}
	}
	return nil
}

func (c *codec) record(path string, outer []reflect.Type) error {
	var fields []*codec
	var indices []int
	var shapes []string
	for f := range c.goType.Fields() {
		if f.Name == "_" || f.Type.Size() == 0 {
			continue
		}
		field, err := compile(f.Type, path+"."+f.Name, outer)
		if err != nil {
			return err
		}
		fields, indices, shapes = append(fields, field), append(indices, f.Index[0]), append(shapes, f.Name+" "+field.shape)
	}
	c.shape = "{" + strings.Join(shapes, "; ") + "}"
	c.append = func(dst []byte, v reflect.Value) (_ []byte, err error) {
		for i := 0; i < len(fields) && err == nil; i++ {
			dst, err = fields[i].append(dst, open(v.Field(indices[i])))
		}
		return dst, err
	}
	c.read = func(r *reader, v reflect.Value) {
		for i, field := range fields {
			field.read(r, open(v.Field(indices[i])))
		}
	}
	return nil
}

// open gives access to a field that is not exported, such as that of a fixed.Num.
func open(field reflect.Value) reflect.Value {
	if field.CanSet() {
		return field
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func (c *codec) custom(path string) error {
	t := c.goType
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			switch kind := f.Type.Kind(); {
			case !f.Anonymous:
			case (kind == reflect.Pointer || kind == reflect.Interface) && f.Type.Implements(unmarshaler):
				return fmt.Errorf("%s embeds %v, which would be nil as a message is decoded: use a named field that holds a value", path, f.Type)
			case t.NumField() > 1 && reflect.PointerTo(f.Type).Implements(unmarshaler):
				return fmt.Errorf("%s embeds %v, whose methods would encode that field alone: give the field a name", path, f.Type)
			}
		}
	}
	switch reflect.New(t).Interface().(type) {
	case encoding.BinaryAppender, encoding.BinaryMarshaler:
	default:
		return fmt.Errorf("%s has UnmarshalBinary, and so needs AppendBinary or MarshalBinary", path)
	}
	c.shape = "custom"
	c.append = func(dst []byte, v reflect.Value) ([]byte, error) {
		appender, ok := v.Addr().Interface().(encoding.BinaryAppender)
		if !ok {
			data, err := v.Addr().Interface().(encoding.BinaryMarshaler).MarshalBinary()
			return appendBytes(dst, data), err
		}
		whole, err := appender.AppendBinary(dst)
		if err != nil {
			return dst, err
		}
		var length [binary.MaxVarintLen64]byte
		return slices.Insert(whole, len(dst), binary.AppendUvarint(length[:0], uint64(len(whole)-len(dst)))...), nil
	}
	c.read = func(r *reader, v reflect.Value) {
		if data := r.bytes(r.number()); r.err == nil {
			r.fail(v.Addr().Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(data))
		}
	}
	return nil
}
