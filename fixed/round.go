package fixed

import "math"

// Floor returns the greatest whole number that is at most a.
func (a Num) Floor() Num { return Num{a.raw &^ fracMask} }

// Ceil returns the least whole number that is at least a. Above 2147483647 it
// wraps.
func (a Num) Ceil() Num {
	if checked && a.raw > math.MaxInt64-fracMask {
		panic(overflow.in("Ceil(%v)", a))
	}
	return Num{(a.raw + fracMask) &^ fracMask}
}

// Round returns the nearest whole number, and takes halves away from zero. From
// 2147483647.5 up it wraps.
func (a Num) Round() Num {
	if checked && a.raw > math.MaxInt64-half {
		panic(overflow.in("Round(%v)", a))
	}
	return Num{(a.raw + half + a.raw>>63) &^ fracMask}
}

// Trunc returns a rounded toward zero to a whole number.
func (a Num) Trunc() Num { return Num{a.raw / one * one} }

// Frac returns a - a.Floor(), which is in [0, 1) for negative numbers too.
func (a Num) Frac() Num { return Num{a.raw & fracMask} }
