package fixed

import "math"

const (
	fracBits = 32
	one      = 1 << fracBits
	half     = one / 2
	fracMask = one - 1
)

// Num is a signed number with 32 bits on each side of the binary point. The
// zero value is 0, and == compares two numbers.
//
// It is a struct so that a*b and a+1, which would be wrong on the raw bits, do
// not compile.
type Num struct {
	raw int64 `retick:"fixed"`
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Int returns n as a Num. It wraps if n does not fit an int32.
func Int[T integer](n T) Num {
	if checked && (int64(n) != int64(int32(n)) || (n < 0) != (int64(n) < 0)) {
		panic(overflow.in("Int(%d)", n))
	}
	return Num{int64(n) << fracBits}
}

// Ratio returns the Num nearest to num/den, so Ratio(1, 10) == Must("0.1").
// Overflow and a zero den are treated as in [Num.Div].
func Ratio(num, den int) Num {
	if den == 0 {
		if checked {
			panic(zeroDivisor.in("Ratio(%d, 0)", num))
		}
		return limit(int64(num))
	}
	n, d := magnitude(int64(num)), magnitude(int64(den))
	q := quotient(n, d)
	if rem := n<<fracBits - q*d; rem >= d-rem {
		q++
	}
	sign := int64(num^den) >> 63
	if checked && (n/d > 1<<31 || !fits(q, sign)) {
		panic(overflow.in("Ratio(%d, %d)", num, den))
	}
	return Num{withSign(q, sign)}
}

// FromRaw returns raw / 2^32. It undoes [Num.Raw].
func FromRaw(raw int64) Num { return Num{raw} }

// One returns 1.
func One() Num { return Num{one} }

// Half returns 0.5.
func Half() Num { return Num{half} }

// Pi returns the Num nearest to π, half a turn in radians.
func Pi() Num { return Num{13493037705} }

// HalfPi returns the Num nearest to π/2, a quarter of a turn.
func HalfPi() Num { return Num{6746518852} }

// TwoPi returns the Num nearest to 2π, a whole turn.
func TwoPi() Num { return Num{26986075409} }

// Epsilon returns 2^-32, the step from one Num to the next.
func Epsilon() Num { return Num{1} }

// MaxNum returns the greatest Num, one step below 2147483648.
func MaxNum() Num { return Num{math.MaxInt64} }

// MinNum returns the least Num, -2147483648.
func MinNum() Num { return Num{math.MinInt64} }

// Raw returns the bits of a, which are a * 2^32.
func (a Num) Raw() int64 { return a.raw }

// Int returns a rounded toward zero. The result always fits an int32.
func (a Num) Int() int { return int(a.raw / one) }

// Float64 returns the float nearest to a. It is for drawing: arithmetic on
// floats differs between platforms, so none may flow back into a simulation.
func (a Num) Float64() float64 { return float64(a.raw) / one }
