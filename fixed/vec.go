package fixed

import "math/bits"

// Vec is a point or a direction in the plane. "Anticlockwise" means from the X
// axis toward the Y axis.
//
// Unless it says otherwise, a method rounds and overflows as the [Num] methods
// in its formula do.
type Vec struct{ X, Y Num }

// V returns the vector with the given whole coordinates.
func V(x, y int) Vec { return Vec{Int(x), Int(y)} }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X.Add(w.X), v.Y.Add(w.Y)} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X.Sub(w.X), v.Y.Sub(w.Y)} }

// Neg returns -v.
func (v Vec) Neg() Vec { return Vec{v.X.Neg(), v.Y.Neg()} }

// Abs returns the absolute value of each coordinate.
func (v Vec) Abs() Vec { return Vec{v.X.Abs(), v.Y.Abs()} }

// Scale returns v * s.
func (v Vec) Scale(s Num) Vec { return scale(Num.Mul, v, s) }

// Div returns v / s.
func (v Vec) Div(s Num) Vec { return Vec{v.X.Div(s), v.Y.Div(s)} }

// MulInt returns v * n.
func (v Vec) MulInt(n int) Vec { return Vec{v.X.MulInt(n), v.Y.MulInt(n)} }

// DivInt returns v / n.
func (v Vec) DivInt(n int) Vec { return Vec{v.X.DivInt(n), v.Y.DivInt(n)} }

// Dot returns v.X*w.X + v.Y*w.Y.
func (v Vec) Dot(w Vec) Num { return dot(Num.Mul, v, w) }

// Cross returns v.X*w.Y - v.Y*w.X, which is positive if w is anticlockwise of v.
func (v Vec) Cross(w Vec) Num { return cross(Num.Mul, v, w) }

// Perp returns v turned a quarter turn anticlockwise.
func (v Vec) Perp() Vec { return Vec{v.Y.Neg(), v.X} }

// Reflect returns v - 2*normal*v.Dot(normal): v after a bounce off a surface
// with that unit normal.
func (v Vec) Reflect(normal Vec) Vec { return v.Sub(normal.Scale(v.Dot(normal).MulInt(2))) }

// IsZero reports whether both coordinates are 0.
func (v Vec) IsZero() bool { return v == Vec{} }

// Min returns the lesser of each coordinate.
func (v Vec) Min(w Vec) Vec { return Vec{v.X.Min(w.X), v.Y.Min(w.Y)} }

// Max returns the greater of each coordinate.
func (v Vec) Max(w Vec) Vec { return Vec{v.X.Max(w.X), v.Y.Max(w.Y)} }

// Lerp applies [Num.Lerp] to each coordinate.
func (v Vec) Lerp(to Vec, t Num) Vec { return Vec{v.X.Lerp(to.X, t), v.Y.Lerp(to.Y, t)} }

// LenSq returns v.Dot(v). It overflows when v is longer than 46,340, which
// [Vec.Len] does not.
func (v Vec) LenSq() Num { return v.Dot(v) }

// Len returns the Num nearest to the length of v. It saturates at [MaxNum].
func (v Vec) Len() Num { return Vec{}.Dist(v) }

// Dist returns the Num nearest to the distance from v to w. It saturates at
// [MaxNum].
func (v Vec) Dist(w Vec) Num {
	x, _ := gap(v.X, w.X)
	y, _ := gap(v.Y, w.Y)
	length := hypot(x, y)
	if !fits(length, 0) {
		if checked {
			panic(overflow.in("the distance from %v to %v", v, w))
		}
		return MaxNum()
	}
	return Num{int64(length)}
}

// ClampLen returns v if it is no longer than maxLen, and otherwise
// v.Normalize().Scale(maxLen). A negative maxLen counts as 0.
func (v Vec) ClampLen(maxLen Num) Vec {
	if checked && maxLen.raw < 0 {
		panic(negativeLimit.in("ClampLen(%v, %v)", v, maxLen))
	}
	maxLen = maxLen.Max(Num{})
	if hypot(magnitude(v.X.raw), magnitude(v.Y.raw)) <= uint64(maxLen.raw) {
		return v
	}
	return v.Normalize().Scale(maxLen)
}

// Toward moves v in a straight line toward target by maxStep, and returns
// target itself once that is in reach. It is v + (target-v).ClampLen(maxStep).
func (v Vec) Toward(target Vec, maxStep Num) Vec { return v.Add(target.Sub(v).ClampLen(maxStep)) }

// Angle returns the angle from the X axis to v, as [Atan2] does.
func (v Vec) Angle() Num { return Atan2(v.Y, v.X) }

// Normalize returns the unit vector in the direction of v, each coordinate
// within 0.51 of a step however long or short v is. The zero vector stays zero.
func (v Vec) Normalize() Vec {
	if v.IsZero() {
		return v
	}
	x, y := magnitude(v.X.raw), magnitude(v.Y.raw)
	shift := bits.LeadingZeros64(x|y) & 63
	x, y = x<<shift, y<<shift
	// At 44 bits, rounding the length costs the result under 0.001 of a step.
	inverse := quotient(1<<59, hypot(x>>20, y>>20))
	// A coordinate times the inverse is in Q47.
	return Vec{
		Num{withSign((mulHigh(x, inverse)+1<<14)>>15, v.X.raw>>63)},
		Num{withSign((mulHigh(y, inverse)+1<<14)>>15, v.Y.raw>>63)},
	}
}

// String returns the coordinates in the form "(1.5, -2)".
func (v Vec) String() string { return "(" + v.X.String() + ", " + v.Y.String() + ")" }

// Two calls of Num.Mul exceed the compiler's budget for inlining, but calls of a
// parameter are counted cheaply and then inlined all the same. So these helpers
// take it as mul, and their callers compile to straight-line code.

func scale(mul func(a, b Num) Num, v Vec, s Num) Vec { return Vec{mul(v.X, s), mul(v.Y, s)} }
func dot(mul func(a, b Num) Num, v, w Vec) Num       { return mul(v.X, w.X).Add(mul(v.Y, w.Y)) }
func cross(mul func(a, b Num) Num, v, w Vec) Num     { return mul(v.X, w.Y).Sub(mul(v.Y, w.X)) }
