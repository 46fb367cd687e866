package fixed

import "math"

// Much of this package works on magnitudes and restores the sign last, which
// makes f(-x) exactly -f(x). A sign is a mask: -1 for negative, otherwise 0.

// magnitude returns |n|, which is right even for the least int64.
func magnitude(n int64) uint64 { return uint64(n ^ n>>63 - n>>63) }

// withSign returns m or -m, wrapped.
func withSign(m uint64, sign int64) int64 { return int64(m) ^ sign - sign }

// fits reports whether withSign(m, sign) is exact.
func fits(m uint64, sign int64) bool { return m <= uint64(math.MaxInt64-sign) }

// gap returns |to - from| and the sign of the difference. It cannot overflow.
func gap(from, to Num) (size uint64, sign int64) {
	if to.raw < from.raw {
		sign = -1
	}
	return uint64((to.raw - from.raw) ^ sign - sign), sign
}

// limit returns the end of the range that n points to, or 0 for 0.
func limit(n int64) Num {
	if n == 0 {
		return Num{}
	}
	return Num{math.MaxInt64 ^ n>>63}
}
