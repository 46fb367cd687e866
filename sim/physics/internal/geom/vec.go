// Package geom is the geometry of convex shapes: where two of them touch, how far
// apart they are, and when a moving one meets another.
//
// It works in narrower numbers than package fixed, so that a product is one
// multiply. A length counts 2^-20 m, about a micrometre. A direction, a rotation
// or a fraction counts 2^-30. Points may lie anywhere, but two that are compared
// must be within 8 km of each other.
package geom

import (
	"math/bits"

	"github.com/retick/retick/fixed"
)

// The two scales.
const (
	LengthBits = 20
	UnitBits   = 30

	Metre = 1 << LengthBits
	One   = 1 << UnitBits
)

const (
	// Slop is an overlap too shallow to matter.
	Slop = Metre / 200
	// Margin is the widest gap that counts as a contact, so that the solver learns
	// of most contacts before they overlap.
	Margin = 4 * Slop
)

// A Vec is a point, an offset, a direction, or a rotation as its cosine and sine.
type Vec struct{ X, Y int64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Neg returns -v.
func (v Vec) Neg() Vec { return Vec{-v.X, -v.Y} }

// Perp returns v turned a quarter turn anticlockwise.
func (v Vec) Perp() Vec { return Vec{-v.Y, v.X} }

// Dot returns the dot product, in the product of the two scales.
func (v Vec) Dot(w Vec) int64 { return v.X*w.X + v.Y*w.Y }

// Cross returns the cross product, in the product of the two scales.
func (v Vec) Cross(w Vec) int64 { return v.X*w.Y - v.Y*w.X }

// Along returns how far v reaches in a direction.
func (v Vec) Along(direction Vec) int64 { return Round(v.Dot(direction)) }

// Times returns the product of a direction and a length, or of an offset and a fraction.
func (v Vec) Times(k int64) Vec { return Vec{Round(v.X * k), Round(v.Y * k)} }

// Turned returns v after a rotation.
func (v Vec) Turned(by Vec) Vec {
	return Vec{Round(v.X*by.X - v.Y*by.Y), Round(v.X*by.Y + v.Y*by.X)}
}

// Span returns the sum of the sizes of v's coordinates, which is at least its length.
func (v Vec) Span() int64 { return Abs(v.X) + Abs(v.Y) }

// Unit returns the direction and the length of v. The zero vector points up.
func (v Vec) Unit() (direction Vec, length int64) {
	span := v.Span()
	if span == 0 {
		return Vec{0, One}, 0
	}
	if uint64(span) >= 1<<31 {
		direction, length = Vec{v.X >> 8, v.Y >> 8}.Unit()
		return direction, length << 8
	}
	root := uint64(fixed.FromRaw(v.Dot(v)).Sqrt().Raw()) // the length, with 16 more bits
	drop := uint(max(bits.Len64(uint64(span))-15, 0)) & 31
	inverse, half := int64(1<<61/(root>>drop)), int64(1)<<(14+drop)
	return Vec{(v.X*inverse + half) >> (15 + drop), (v.Y*inverse + half) >> (15 + drop)}, int64(root+1<<15) >> 16
}

// Round takes the scale of a direction out of a product.
func Round(product int64) int64 { return (product + One/2) >> UnitBits }

// Abs returns the size of n.
func Abs(n int64) int64 { return max(n, -n) }

// Length returns the length nearest to a number of metres.
func Length(metres fixed.Num) int64 { return (metres.Raw()>>(31-LengthBits) + 1) >> 1 }

// Metres undoes Length.
func Metres(length int64) fixed.Num { return fixed.FromRaw(length << (32 - LengthBits)) }

// Point returns the point nearest to one in metres.
func Point(metres fixed.Vec) Vec { return Vec{Length(metres.X), Length(metres.Y)} }

// Metres undoes Point.
func (v Vec) Metres() fixed.Vec { return fixed.Vec{X: Metres(v.X), Y: Metres(v.Y)} }

// Direction returns the direction nearest to a unit vector.
func Direction(unit fixed.Vec) Vec { return Vec{unit.X.Raw() / 4, unit.Y.Raw() / 4} }

// Fraction returns a fraction as a number.
func Fraction(k int64) fixed.Num { return fixed.FromRaw(k << (32 - UnitBits)) }

// Normal undoes Direction.
func (v Vec) Normal() fixed.Vec { return fixed.Vec{X: Fraction(v.X), Y: Fraction(v.Y)} }

// Rotation returns the rotation by an angle.
func Rotation(radians fixed.Num) Vec {
	sin, cos := radians.SinCos()
	return Direction(fixed.Vec{X: cos, Y: sin})
}
