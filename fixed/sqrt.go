package fixed

import (
	"math"
	"math/bits"
)

// Sqrt returns the Num nearest to the square root of a, or 0 if a is negative.
func (a Num) Sqrt() Num {
	if a.raw <= 0 {
		if checked && a.raw < 0 {
			panic(notReal.in("Sqrt(%v)", a))
		}
		return Num{}
	}
	return Num{nearestRoot(a.raw<<fracBits, math.Sqrt(float64(a.raw))*(1<<(fracBits/2)))}
}

// nearestRoot returns the integer nearest to the root of a positive number,
// given the number's low 64 bits and a guess that is within 100 of the root and
// below 2^53. The high bits cancel against those of the guess's square.
//
// The guess decides only how often the loops turn, never the result.
func nearestRoot(low int64, guess float64) int64 {
	r := int64(guess + 0.5)
	// r is nearest when r*r - r < number <= r*r + r.
	excess := low - r*r
	for excess > r {
		excess -= 2*r + 1
		r++
	}
	for excess <= -r {
		r--
		excess += 2*r + 1
	}
	return r
}

// hypot returns the integer nearest to the root of x*x + y*y, or some number
// that does not fit an int64 if that integer does not.
func hypot(x, y uint64) uint64 {
	if (x|y)>>52 != 0 {
		return hypotWide(x, y)
	}
	if x|y == 0 {
		return 0
	}
	fx, fy := float64(int64(x)), float64(int64(y))
	return uint64(nearestRoot(int64(x*x+y*y), math.Sqrt(fx*fx+fy*fy)))
}

// hypotWide is hypot for lengths that have more bits than a float.
func hypotWide(x, y uint64) uint64 {
	if (x|y)>>63 != 0 {
		return x | y
	}
	n := product(x, x).add(product(y, y))
	fx, fy := float64(x), float64(y)
	r := uint64(math.Sqrt(fx*fx + fy*fy))
	// From any guess good to 34 bits, one step of Newton's method lands less
	// than a half above the root. So its floor is the answer or one short.
	q, _ := bits.Div64(n.hi, n.lo, r)
	r = r>>1 + q>>1 + r&q&1
	if product(r, r+1).less(n) {
		r++
	}
	return r
}
