package authority

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/retick/retick/internal/wire"
)

// A Vec is a position, a scale or a velocity. In 2D, Z is left alone.
type Vec struct {
	X float32 `json:"x"`
	Y float32 `json:"y"`
	Z float32 `json:"z"`
}

// A Quat is a rotation.
type Quat struct {
	X float32 `json:"x"`
	Y float32 `json:"y"`
	Z float32 `json:"z"`
	W float32 `json:"w"`
}

// A Transform places an object. A zero Rotation is none, and a zero Scale is 1.
type Transform struct {
	Position Vec  `json:"position"`
	Rotation Quat `json:"rotation"`
	Scale    Vec  `json:"scale"`
}

var (
	noRotation = Quat{W: 1}
	noScale    = Vec{1, 1, 1}
)

// Flat returns a transform in 2D. The angle is in radians, from X toward Y.
func Flat(x, y, angle float32) Transform {
	sin, cos := math.Sincos(float64(angle) / 2)
	return Transform{Vec{X: x, Y: y}, Quat{Z: float32(sin), W: float32(cos)}, noScale}
}

// Angle returns the rotation in 2D, from -π to π.
func (t Transform) Angle() float32 {
	return float32(math.Remainder(2*math.Atan2(float64(t.Rotation.Z), float64(t.Rotation.W)), 2*math.Pi))
}

func (t Transform) whole() Transform {
	if t.Rotation == (Quat{}) {
		t.Rotation = noRotation
	}
	if t.Scale == (Vec{}) {
		t.Scale = noScale
	}
	return t
}

// numbers are in the order in which they are sent.
func (t *Transform) numbers() [10]*float32 {
	p, r, s := &t.Position, &t.Rotation, &t.Scale
	return [...]*float32{&p.X, &p.Y, &r.Z, &r.W, &p.Z, &r.X, &r.Y, &s.X, &s.Y, &s.Z}
}

// farthest leaves room to interpolate without overflow.
const farthest = 1e15

func (t Transform) check() error {
	for _, n := range t.numbers() {
		if !(*n >= -farthest && *n <= farthest) {
			return refuse(ErrInvalid, "a transform holds %v", *n)
		}
	}
	return nil
}

// append writes a mask, and the numbers that are not those of no transform.
func (t Transform) append(dst []byte) []byte {
	plain, mask := Transform{}.whole(), 0
	usual, numbers := plain.numbers(), t.numbers()
	for i, n := range numbers {
		if *n != *usual[i] {
			mask |= 1 << i
		}
	}
	dst = wire.Numbers(dst, mask)
	for i, n := range numbers {
		if mask>>i&1 != 0 {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(*n))
		}
	}
	return dst
}

func readTransform(r *wire.Reader) Transform {
	t := Transform{}.whole()
	numbers := t.numbers()
	mask := r.UpTo(1<<len(numbers) - 1)
	for i, n := range numbers {
		if data := r.Take(4 * (mask >> i & 1)); len(data) > 0 {
			*n = math.Float32frombits(binary.LittleEndian.Uint32(data))
		}
	}
	return t.whole()
}

// A packedTransform is one in a typed message.
type packedTransform Transform

func (t packedTransform) AppendBinary(dst []byte) ([]byte, error) {
	return Transform(t).whole().append(dst), nil
}

func (t *packedTransform) UnmarshalBinary(data []byte) error {
	r := wire.Reader{Rest: data}
	if *t = packedTransform(readTransform(&r)); !r.Done() {
		return errors.New("it is not a transform")
	}
	return nil
}

func (v Vec) minus(w Vec) Vec     { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }
func (v Vec) times(s float32) Vec { return Vec{v.X * s, v.Y * s, v.Z * s} }

// toward goes part of the way to another, and turns the shorter way round.
func (t Transform) toward(u Transform, part float32) Transform {
	a, b := t.Rotation, u.Rotation
	if a.X*b.X+a.Y*b.Y+a.Z*b.Z+a.W*b.W < 0 {
		u.Rotation = Quat{-b.X, -b.Y, -b.Z, -b.W}
	}
	goal := u.numbers()
	for i, n := range t.numbers() {
		*n += (*goal[i] - *n) * part
	}
	q := t.Rotation
	if length := float32(math.Sqrt(float64(q.X*q.X + q.Y*q.Y + q.Z*q.Z + q.W*q.W))); length > 0 {
		t.Rotation = Quat{q.X / length, q.Y / length, q.Z / length, q.W / length}
	}
	return t
}
