package fixed

import "math/bits"

// In this file and in exp.go, "Qn" marks an integer that holds a value * 2^n.

// Sin returns the sine of a radians, within 0.52 of a step for every a.
func (a Num) Sin() Num {
	sin, cos, offset := splitAngle(magnitude(a.raw))
	sinOffset, versine := smallAngle(offset)
	return Num{withSign(uint64(advance(sin, cos, sinOffset, versine)), a.raw>>63)}
}

// Cos returns the cosine of a radians, within 0.52 of a step for every a.
func (a Num) Cos() Num {
	sin, cos, offset := splitAngle(magnitude(a.raw))
	sinOffset, versine := smallAngle(offset)
	return Num{advance(cos, -sin, sinOffset, versine)}
}

// SinCos returns [Num.Sin] and [Num.Cos] in less time than the two calls.
func (a Num) SinCos() (sin, cos Num) {
	s, c, offset := splitAngle(magnitude(a.raw))
	sinOffset, versine := smallAngle(offset)
	return Num{withSign(uint64(advance(s, c, sinOffset, versine)), a.raw>>63)},
		Num{advance(c, -s, sinOffset, versine)}
}

// splitAngle finds the 1024th of a turn that is nearest to an angle in Q32. It
// returns its sine and cosine in Q62, and the radians left over in Q40.
func splitAngle(radians uint64) (sin, cos, offset int64) {
	const (
		// 1/2π in Q96 is enough that the largest angle loses no accuracy.
		turnsHi, turnsLo = 0x28be60db, 0x9391054a7f09d5f4
		halfPiQ31        = 3373259426
	)
	turn := radians*turnsHi + mulHigh(radians, turnsLo) // Q64: whole turns wrap away
	nearest := (turn + 1<<53) >> 54
	sin, cos = sines[nearest&255], sines[256-nearest&255]

	// Masks turn the table's quadrant to the angle's. Branches would mispredict.
	oddQuadrant, lowerHalf := -int64(nearest>>8&1), -int64(nearest>>9)
	swap := (sin ^ cos) & oddQuadrant
	return withSign(uint64(sin^swap), lowerHalf),
		withSign(uint64(cos^swap), lowerHalf^oddQuadrant),
		int64(turn<<10) >> 32 * halfPiQ31 >> 31
}

// smallAngle returns sin(x) in Q40 and 1 - cos(x) in Q47, for an x in Q40 of at
// most π/1024. Two terms of each series suffice.
func smallAngle(x int64) (sin, versine int64) {
	square := (x >> 1) * (x >> 1) >> 32 // Q46
	return x - x*(square/6)>>46, square - square*(square/12)>>46
}

// advance returns, in Q32, a sinusoid at a small angle past a point where its
// value and slope are known.
func advance(value, slope, sinOffset, versine int64) int64 {
	return (value + slope>>31*sinOffset>>9 - value>>31*versine>>16 + 1<<29) >> 30
}

// Atan2 returns the angle in radians from the X axis to the point (x, y), within
// 0.52 of a step. The result is from -[Pi] to Pi, and 0 for the origin.
func Atan2(y, x Num) Num {
	const piQ40 = 3454217652358
	run, rise := magnitude(x.raw), magnitude(y.raw)
	if run|rise == 0 {
		return Num{}
	}
	angle := octantAngle(min(run, rise), max(run, rise))
	if rise > run {
		angle = piQ40/2 - angle
	}
	if x.raw < 0 {
		angle = piQ40 - angle
	}
	return Num{withSign(uint64(angle+1<<7)>>8, y.raw>>63)}
}

// octantAngle returns atan(rise/run) in Q40, for rise <= run.
func octantAngle(rise, run uint64) int64 {
	shift := bits.LeadingZeros64(run) & 63
	y, x := int64(rise<<shift>>10), int64(run<<shift>>10)
	// Turning (x, y) back by the nearest angle in the table leaves a slope of
	// at most 1/512, for which two terms of the series suffice.
	i := (y>>32<<8 + x>>33) / (x >> 32)
	slope := (y<<8 - i*x) << 9 / ((x<<8 + i*y) >> 31)
	return arctangents[i] + slope - slope*slope>>40*slope/3>>40
}
