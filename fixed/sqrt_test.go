package fixed

import (
	"math"
	"testing"
)

func TestSqrt(t *testing.T) {
	check := func(a Num) { exactly(t, bigNearestRoot(bigMul(bigRaw(a), bigOne)), wrapped, a.Sqrt, a) }
	for a := range singles() {
		if a.Sign() < 0 {
			faults(t, notReal, Num{}, a.Sqrt, a)
			continue
		}
		check(a)
		// The root of n*n*2^32 ± n is a hair from halfway, too fine for a float.
		n := a.raw%46340 + 1
		check(Num{n*n*one + n})
		check(Num{n*n*one - n})
	}
}

// A platform whose floats round differently must still get the same root.
func TestRootIgnoresTheErrorOfItsGuess(t *testing.T) {
	for a := range singles() {
		if a.Sign() > 0 {
			root := a.Sqrt().raw
			for _, off := range []int64{-100, -2, -1, 1, 2, 100} {
				same(t, root, nearestRoot(a.raw<<fracBits, math.Abs(float64(root+off))), a)
			}
		}
	}
}
