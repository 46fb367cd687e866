package fixed

import "math/bits"

// wide is a 128-bit integer. Sums and differences wrap, so it serves for signed
// values too.
type wide struct{ hi, lo uint64 }

// product returns all of x * y.
func product(x, y uint64) wide {
	hi, lo := bits.Mul64(x, y)
	return wide{hi, lo}
}

// mulHigh returns x * y / 2^64, rounded down.
func mulHigh(x, y uint64) uint64 {
	hi, _ := bits.Mul64(x, y)
	return hi
}

func (w wide) add(v wide) wide {
	lo, carry := bits.Add64(w.lo, v.lo, 0)
	return wide{w.hi + v.hi + carry, lo}
}

func (w wide) sub(v wide) wide {
	lo, borrow := bits.Sub64(w.lo, v.lo, 0)
	return wide{w.hi - v.hi - borrow, lo}
}

// less compares w and v as unsigned numbers.
func (w wide) less(v wide) bool { return w.hi < v.hi || w.hi == v.hi && w.lo < v.lo }

// withSign returns w or -w.
func (w wide) withSign(sign int64) wide {
	mask := uint64(sign)
	return wide{w.hi ^ mask, w.lo ^ mask}.sub(wide{mask, mask})
}

// times returns w * n, wrapped.
func (w wide) times(n uint64) wide {
	hi, lo := bits.Mul64(w.lo, n)
	return wide{w.hi*n + hi, lo}
}

// scaled returns w * n / 2^64, rounded down.
func (w wide) scaled(n uint64) wide { return product(w.hi, n).add(wide{0, mulHigh(w.lo, n)}) }

// mulHigh returns w * v / 2^128, too low by less than 3.
func (w wide) mulHigh(v wide) wide { return w.scaled(v.hi).add(wide{0, mulHigh(w.hi, v.lo)}) }
