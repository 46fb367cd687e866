package fixed

import (
	"math"
	"math/bits"
)

// Add returns a + b. Overflow wraps.
func (a Num) Add(b Num) Num {
	if checked && (a.raw+b.raw < a.raw) != (b.raw < 0) {
		panic(overflow.in("%v + %v", a, b))
	}
	return Num{a.raw + b.raw}
}

// Sub returns a - b. Overflow wraps.
func (a Num) Sub(b Num) Num {
	if checked && (a.raw-b.raw > a.raw) != (b.raw < 0) {
		panic(overflow.in("%v - %v", a, b))
	}
	return Num{a.raw - b.raw}
}

// Neg returns -a. [MinNum] wraps to itself.
func (a Num) Neg() Num {
	if checked && a == MinNum() {
		panic(overflow.in("Neg(%v)", a))
	}
	return Num{-a.raw}
}

// Abs returns |a|. [MinNum] wraps to itself.
func (a Num) Abs() Num {
	if checked && a == MinNum() {
		panic(overflow.in("Abs(%v)", a))
	}
	return Num{max(a.raw, -a.raw)}
}

// Mul returns a * b, truncated toward zero so that a damped speed of either
// sign reaches 0. Overflow wraps.
func (a Num) Mul(b Num) Num {
	if checked && !productFits(a.raw, b.raw, fracBits) {
		panic(overflow.in("%v * %v", a, b))
	}
	// Three plain multiplies beat one 128-bit multiply, by most on wasm. Only
	// the product of the two fractions has bits to drop. Adding just under a
	// step to a negative result turns the shift's floor into truncation.
	x, y := a.raw, b.raw
	return Num{x>>fracBits*y + x&fracMask*(y>>fracBits) +
		int64((uint64(x&fracMask*(y&fracMask))+uint64((x^y)>>63)>>fracBits)>>fracBits)}
}

// MulInt returns a * n exactly. Overflow wraps.
func (a Num) MulInt(n int) Num {
	if checked && !productFits(a.raw, int64(n), 0) {
		panic(overflow.in("%v * %d", a, n))
	}
	return Num{a.raw * int64(n)}
}

// productFits reports whether x*y / 2^shift, truncated, fits an int64.
func productFits(x, y int64, shift uint) bool {
	hi, lo := bits.Mul64(magnitude(x), magnitude(y))
	return hi>>shift == 0 && fits(hi<<(64-shift)|lo>>shift, (x^y)>>63)
}

// Div returns a / b, truncated toward zero. Overflow wraps, so [MinNum] / -1 is
// MinNum. Division by zero gives [MaxNum], 0 or MinNum, by the sign of a.
func (a Num) Div(b Num) Num {
	if b.raw == 0 {
		if checked {
			panic(zeroDivisor.in("%v / 0", a))
		}
		return limit(a.raw)
	}
	n, d, sign := magnitude(a.raw), magnitude(b.raw), (a.raw^b.raw)>>63
	q := quotient(n, d)
	if checked && (n>>fracBits >= d || !fits(q, sign)) {
		panic(overflow.in("%v / %v", a, b))
	}
	return Num{withSign(q, sign)}
}

// DivInt returns a / n, with the rounding and the faults of [Num.Div].
func (a Num) DivInt(n int) Num {
	if n == 0 {
		if checked {
			panic(zeroDivisor.in("%v / 0", a))
		}
		return limit(a.raw)
	}
	if checked && a.raw == math.MinInt64 && n == -1 {
		panic(overflow.in("%v / -1", a))
	}
	return Num{a.raw / int64(n)}
}

// Mod returns the exact remainder of a / b. Like Go's %, it has the sign of a.
// If b is zero it returns a.
func (a Num) Mod(b Num) Num {
	if b.raw == 0 {
		if checked {
			panic(zeroDivisor.in("Mod(%v, 0)", a))
		}
		return a
	}
	return Num{a.raw % b.raw}
}

// Lerp returns a + (to-a)*t, rounded toward a. It is exactly a at t = 0 and to
// at t = 1, and cannot overflow between them. Beyond them overflow wraps.
func (a Num) Lerp(to, t Num) Num {
	size, sign := gap(a, to)
	sign ^= t.raw >> 63
	hi, lo := bits.Mul64(size, magnitude(t.raw))
	move := hi<<fracBits | lo>>fracBits
	if checked {
		if room, _ := gap(a, limit(sign|1)); hi>>fracBits != 0 || move > room {
			panic(overflow.in("Lerp(%v, %v, %v)", a, to, t))
		}
	}
	return Num{a.raw + withSign(move, sign)}
}

// Toward moves a toward target by at most maxStep, and never past it. It cannot
// overflow. A negative maxStep counts as 0.
func (a Num) Toward(target, maxStep Num) Num {
	if checked && maxStep.raw < 0 {
		panic(negativeLimit.in("Toward(%v, %v, %v)", a, target, maxStep))
	}
	size, sign := gap(a, target)
	return Num{a.raw + withSign(min(size, uint64(max(maxStep.raw, 0))), sign)}
}
