package solver

import (
	"math/bits"

	"github.com/retick/retick/fixed"
)

// huge is where Product and Quotient stop, so that the sum of two results still fits.
const huge = 1<<62 - 1

func size(n fixed.Num) uint64 { return uint64(max(n.Raw(), -n.Raw())) }

func signed(size uint64, a, b fixed.Num) fixed.Num {
	return fixed.FromRaw(int64(min(size, huge)) * int64(a.Sign()*b.Sign()))
}

// Product returns a * b, or about 10^9 with its sign if it is greater than that.
func Product(a, b fixed.Num) fixed.Num {
	hi, lo := bits.Mul64(size(a), size(b))
	if hi>>32 != 0 {
		return signed(huge, a, b)
	}
	return signed(hi<<32|lo>>32, a, b)
}

// Quotient returns a / b, bounded as Product is. b must be positive.
func Quotient(a, b fixed.Num) fixed.Num {
	if size(a)>>30 >= size(b) {
		return signed(huge, a, b)
	}
	return a.Div(b)
}
