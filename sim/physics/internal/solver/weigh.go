package solver

import "github.com/retick/retick/sim/physics/internal/geom"

const (
	// MaxLever is the farthest, in radii of gyration, that a body's shapes may reach.
	MaxLever = 32

	// A narrow turning has room for a radius of gyration of 2 mm.
	turningBits = 22
	leverShift  = geom.LengthBits + turningBits - coefficientBits
	// Only a deep overlap takes a lever past MaxLever.
	maxLever = 2 * MaxLever * one << leverShift
	// Long levers couple two points by thousands, which a coefficient has no room for.
	couplingShift = 6
)

func (b *Body) narrowTurning() int32 { return int32(b.turning >> (coefficientBits - turningBits)) }

// lever returns a length in radii of gyration.
func lever(length, turning int32) int32 {
	return int32((min(max(times(length, turning), -maxLever), maxLever) + 1<<leverShift/2) >> leverShift)
}

// weigh finds how the bodies answer an impulse along a row.
func (r *row) weigh(l int, share int32, turning ends) {
	a, b := lever(r.lever[l].a, turning.a), lever(r.lever[l].b, turning.b)
	yieldA, yieldB := scale(times(share, a)), scale(times(one-share, b))
	r.lever[l], r.yield[l] = ends{a, b}, ends{yieldA, yieldB}
	r.state[l].mass = reciprocal(one + (times(yieldA, a)+times(yieldB, b))>>coefficientBits)
}

func reciprocal(n int64) int32 { return int32(one * one / uint64(n)) }

// couple finds how two points that have been weighed disturb each other.
func (s *second) couple(l int, first *row) {
	both := int32((one*one + times(first.yield[l].a, s.lever[l].a) + times(first.yield[l].b, s.lever[l].b)) >> (coefficientBits + couplingShift))
	a, b := int32(times(both, first.state[l].mass)>>(coefficientBits-couplingShift)), int32(times(both, s.state[l].mass)>>(coefficientBits-couplingShift))
	s.pull[l] = ends{a, b}
	s.gain[l].a = reciprocal(int64(max(one-scale(times(a, b)), one/maxGain)))
}
