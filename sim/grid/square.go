package grid

import (
	"math/bits"

	"github.com/retick/retick/fixed"
)

// A square is a distance squared, in 128 bits.
type square struct{ high, low uint64 }

// around returns the box that holds a circle, as far as numbers go, and the least square beyond it.
func around(center fixed.Vec, radius fixed.Num) (fixed.Box, square) {
	if radius.Sign() < 0 {
		return fixed.Box{}, square{}
	}
	least, most := fixed.MinNum(), fixed.MaxNum()
	high, low := bits.Mul64(uint64(radius.Raw()), uint64(radius.Raw()))
	return fixed.Box{
		Min: fixed.Vec{X: center.X.Toward(least, radius), Y: center.Y.Toward(least, radius)},
		Max: fixed.Vec{X: center.X.Toward(most, radius), Y: center.Y.Toward(most, radius)},
	}, square{high, low + 1} // no square ends in 64 ones
}

// squareBetween is exact, unless the points are further apart than any radius.
func squareBetween(a, b fixed.Vec) square {
	x, y := squareOf(a.X.Raw(), b.X.Raw()), squareOf(a.Y.Raw(), b.Y.Raw())
	low, carry := bits.Add64(x.low, y.low, 0)
	return square{x.high + y.high + carry, low}
}

func squareOf(a, b int64) (s square) {
	gap := min(uint64(max(a, b)-min(a, b)), 1<<63)
	s.high, s.low = bits.Mul64(gap, gap)
	return s
}

func (s square) less(t square) bool {
	_, borrow := bits.Sub64(s.low, t.low, 0)
	_, borrow = bits.Sub64(s.high, t.high, borrow)
	return borrow != 0
}
