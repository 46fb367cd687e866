package fixed

import (
	"fmt"
	"math"
	"math/bits"
)

// Rand is the random generator PCG32 (XSH RR). It is plain data: kept in a
// simulation's state it rolls back with the rest, and a copy repeats the
// original's numbers. Every bit pattern is a working generator, and the zero
// value is NewRand(0, 0).
//
// Its numbers can be predicted, so it cannot keep a secret.
type Rand struct {
	// state is PCG's previous state less its increment. In that form seeding
	// is a plain assignment, and the zero value does not begin with zeros.
	state  uint64
	stream uint64
}

// NewRand returns the generator for a seed. Each stream is a different sequence
// of period 2^64; the top bit of stream is ignored. Streams that share a seed
// are related, so use [Rand.Derive] to give each of many things its own.
func NewRand(seed, stream uint64) Rand { return Rand{seed, stream} }

// Derive returns an independent generator that depends on label and on where r
// is in its sequence. It does not advance r, so the same label gives the same
// generator until r is next used.
func (r Rand) Derive(label uint64) Rand {
	key := scramble(scramble(r.stream<<1) + label)
	seed := scramble(key + r.state)
	return NewRand(seed, scramble(seed^key))
}

// scramble is one round of SplitMix64: a one-to-one function in which every
// input bit affects every output bit.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint32 returns 32 random bits.
func (r *Rand) Uint32() uint32 {
	const multiplier = 6364136223846793005
	increment := r.stream<<1 | 1
	r.state = (r.state + increment) * multiplier
	s := r.state + increment
	return bits.RotateLeft32(uint32((s>>18^s)>>27), -int(s>>59))
}

// Uint64 returns 64 random bits: two draws of [Rand.Uint32], the high half first.
func (r *Rand) Uint64() uint64 { return uint64(r.Uint32())<<32 | uint64(r.Uint32()) }

// IntN returns a number in [0, n), each equally likely, whatever the width of
// int. It panics if n is not positive.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("fixed: IntN(%d) has nothing to choose from: n must be positive", n))
	}
	return int(r.below(uint64(n)))
}

// Unit returns a Num in [0, 1), each equally likely.
func (r *Rand) Unit() Num { return Num{int64(r.Uint32())} }

// Between returns a Num in [lo, hi), each equally likely. If hi is not above lo
// it returns lo and draws nothing.
func (r *Rand) Between(lo, hi Num) Num {
	if hi.raw <= lo.raw {
		if checked && hi != lo {
			panic(reversed.in("Between(%v, %v)", lo, hi))
		}
		return lo
	}
	return Num{lo.raw + int64(r.below(uint64(hi.raw-lo.raw)))}
}

// Chance returns true num times in den. It draws even when the outcome is
// certain, and panics if den is not positive.
func (r *Rand) Chance(num, den int) bool {
	if den <= 0 {
		panic(fmt.Sprintf("fixed: Chance(%d, %d) is not a probability: den must be positive", num, den))
	}
	return int(r.below(uint64(den))) < num
}

// Shuffle puts n items in a random order, each order equally likely, by calling
// swap with pairs of their indices.
func (r *Rand) Shuffle(n int, swap func(i, j int)) {
	for ; n > 1; n-- {
		swap(n-1, r.IntN(n))
	}
}

// below returns a uniform number in [0, n), by Lemire's method: scale a draw by
// n, and redraw in the few cases that would favour some results. Those all have
// a low half below n, so the division that identifies them is rare.
func (r *Rand) below(n uint64) uint64 {
	if n > math.MaxUint32 {
		for {
			if hi, lo := bits.Mul64(r.Uint64(), n); lo >= n || lo >= -n%n {
				return hi
			}
		}
	}
	for n32 := uint32(n); ; {
		scaled := uint64(r.Uint32()) * n
		if lo := uint32(scaled); lo >= n32 || lo >= -n32%n32 {
			return scaled >> 32
		}
	}
}
