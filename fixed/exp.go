package fixed

import "math/bits"

// A large result has 63 significant bits, and rounding it well takes about ten
// more. So Exp and Pow work in 128 bits wherever 64 would fall short of that.

// ln2Hi and ln2Lo are log(2) in Q120.
const ln2Hi, ln2Lo = 0x00b17217f7d1cf79, 0xabc9e3b39803f2f7

// Exp returns e to the power a, within 0.52 of a step. Above about 21.49 it
// saturates at [MaxNum].
func (a Num) Exp() Num {
	size := exponential(wide{uint64(a.raw >> 8), uint64(a.raw) << 56})
	if !fits(size, 0) {
		if checked {
			panic(overflow.in("Exp(%v)", a))
		}
		return MaxNum()
	}
	return Num{int64(size)}
}

// Log returns the natural logarithm of a, within 0.51 of a step. If a is not
// positive it returns [MinNum].
func (a Num) Log() Num {
	if a.raw <= 0 {
		if checked {
			panic(notReal.in("Log(%v)", a))
		}
		return MinNum()
	}
	exponent, i, rest := splitLog(uint64(a.raw))
	r := rest.hi >> 16 // Q48, like the next two
	square := (r >> 9) * (r >> 9) >> 30
	series := r + square/2 + (r/3+square/4)>>9*square>>39
	log := exponent*ln2Hi + int64(logarithms[i].hi-series<<8) // Q56
	return Num{(log + 1<<23) >> 24}
}

// Pow returns a to the power b, within 0.52 of a step. So a result that a Num
// can hold, such as 10^9, is exact. It saturates at [MinNum] and [MaxNum].
//
// Any number to the power 0 is 1, and 0 to a negative power is MaxNum. A
// negative a needs a whole b, and otherwise gives 0.
func (a Num) Pow(b Num) Num {
	switch {
	case b.raw == 0:
		return One()
	case a.raw == 0 && b.raw > 0:
		return Num{}
	case a.raw == 0:
		if checked {
			panic(zeroDivisor.in("Pow(0, %v)", b))
		}
		return MaxNum()
	case a.raw < 0 && b.raw&fracMask != 0:
		if checked {
			panic(notReal.in("Pow(%v, %v)", a, b))
		}
		return Num{}
	}
	log := logarithm(magnitude(a.raw))
	logSign := int64(log.hi) >> 63
	power := log.withSign(logSign).scaled(magnitude(b.raw)) // Q88
	size := exponential(power.withSign(logSign ^ b.raw>>63))

	sign := a.raw >> 63 & -(b.raw >> fracBits & 1)
	if !fits(size, sign) {
		if checked {
			panic(overflow.in("Pow(%v, %v)", a, b))
		}
		return limit(sign | 1)
	}
	return Num{withSign(size, sign)}
}

// exponential returns e^x in Q32 for a signed x in Q88. If that is too large for
// a Num of either sign, so is what it returns.
func exponential(x wide) uint64 {
	const (
		tooLarge = 1<<64 - 1
		// perStride is 256/log(2) in Q24, rounded down.
		perStride = 6196328018
	)
	stride := wide{0xb172, 0x17f7d1cf79abc9e4}   // log(2)/256
	bias := wide{0x16dfb516, 0xf20bbeaf25065a27} // 33*log(2)

	// With the bias, e^x counts half steps, and less than one rounds to zero.
	x = x.add(bias)
	if int64(x.hi) < 0 {
		return 0
	}
	if x.hi >= 45<<24 {
		return tooLarge
	}
	// e^x = 2^(n/256) * e^r. As n is never overestimated, r is in [0, 1/256).
	n := x.hi * perStride >> 48
	rest := x.sub(stride.times(n))
	r := rest.hi<<48 | rest.lo>>16 // Q72

	power := powersOfTwo[n&255]
	growth := product(power.hi, expMinusOne(r)) // Q134
	power = power.add(wide{growth.hi >> 8, growth.hi<<56 | growth.lo>>8})
	switch octave := n >> 8; {
	case octave < 63:
		return (power.hi>>(62-octave) + 1) >> 1
	case octave == 63:
		return power.hi + power.lo>>63
	default: // Of these only the very ends of the range fit.
		return power.hi<<1 + (power.lo>>62+1)>>1
	}
}

// expMinusOne returns e^r - 1 for an r below 1/360. Both are in Q72.
func expMinusOne(r uint64) uint64 {
	const unit = 1 << 64
	square, r64 := mulHigh(r, r), r>>8 // Q80, Q64
	square64 := square >> 16
	// Terms are paired so that their multiplies overlap.
	series := unit/720 + mulHigh(r64, unit/5040)
	series = unit/24 + mulHigh(r64, unit/120) + mulHigh(square64, series)
	series = unit/2 + mulHigh(r64, unit/6) + mulHigh(square64, series)
	return r + mulHigh(square, series)>>8
}

// logarithm returns log(x) in signed Q120, within 2^-100, for a positive x in
// Q32. Pow multiplies its error by up to 2^31.
func logarithm(x uint64) wide {
	const unit = 1 << 64
	exponent, i, r := splitLog(x)

	// -log(1-r) is r + r²/2 + r³/3 + ... From the fifth term 64 bits suffice.
	var tail uint64
	for _, inverse := range [...]uint64{unit / 12, unit / 11, unit / 10, unit / 9, unit / 8, unit / 7, unit / 6, unit / 5} {
		tail = inverse + mulHigh(r.hi, tail)
	}
	series := wide{unit / 4, 0}.add(r.scaled(tail))
	series = wide{unit / 3, unit / 3}.add(r.mulHigh(series))
	series = wide{unit / 2, 0}.add(r.mulHigh(series))
	series = r.add(r.mulHigh(r).mulHigh(series))

	octaves := wide{ln2Hi, ln2Lo}.times(magnitude(exponent)).withSign(exponent >> 63)
	return octaves.add(logarithms[i]).sub(wide{series.hi >> 8, series.hi<<56 | series.lo>>8})
}

// splitLog writes a positive x in Q32 as 2^exponent * (1-r) / reciprocal(i),
// exactly. r is in Q128, and at most 1/256.
func splitLog(x uint64) (exponent int64, i uint8, r wide) {
	shift := bits.LeadingZeros64(x) & 63
	mantissa := x << shift // Q63
	i = uint8(mantissa >> 55)
	nearOne := product(mantissa, reciprocal(i)<<48) // Q127
	return int64(31 - shift), i, wide{}.sub(nearOne.add(nearOne))
}

// reciprocal returns 1 / (1 + (i+1)/256) in Q16, rounded down.
func reciprocal(i uint8) uint64 { return uint64(1 << 24 / (257 + uint32(i))) }
