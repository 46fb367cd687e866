package solver

import "github.com/retick/retick/sim/physics/internal/geom"

// The arithmetic of one lane.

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

// speed returns the speed of b relative to a along a row, given that of their centres
// times a coefficient.
func (r *row) speed(l int, a, b *Motion, linear int64) int32 {
	return scale(linear + times(r.lever[l].b, b.Turn) - times(r.lever[l].a, a.Turn))
}

// against returns how much less impulse would take away some speed.
func (r *row) against(l int, excess int32) int32 { return scale(times(r.state[l].mass, excess)) }

// A point is what one point of a contact would do by itself.
type point struct {
	old, wanted    int32
	firmness, soft int32 // soft is a mask
}

// pushing lets a gap close within the substep, and makes an overlap a spring.
func (r *row) pushing(l int, speed, firmness int32) point {
	gap, old := r.state[l].gap, r.load[l].impulse
	return point{old, old - r.against(l, speed+max(gap, gap>>pushShift, -maxPush)), firmness, gap >> 31}
}

func (r *row) relaxing(l int, excess int32) point {
	old := r.load[l].pushed
	return point{old: old, wanted: old - r.against(l, excess)}
}

func (p point) give(impulse int32) int32 { return impulse - impulse>>(p.firmness&31)&p.soft }

// pressing returns the nearest impulse that does not pull.
func pressing(impulse int32) int32 { return min(max(impulse, 0), maxImpulse) }

// agree returns the impulses of both points at once. Solved in turn, they would spin a box
// that lands flat.
//
// It starts from what the first would be if both pressed. Whichever of them must let go,
// one more turn for each then gives the answer.
func (s *second) agree(l int, p, q point) (impulse, next int32) {
	pull := s.pull[l]
	impulse = p.give(p.wanted - scale(times(pull.a, q.give(q.wanted)-q.old)))
	impulse = pressing(p.old + scale(times(s.gain[l].a, within(impulse-p.old, maxGuess))))
	next = pressing(q.give(q.wanted - scale(times(pull.b, impulse-p.old))))
	return pressing(p.give(p.wanted - scale(times(pull.a, next-q.old)))), next
}

// keep ends a substep with an impulse.
func (r *row) keep(l int, impulse int32, total *int32) {
	r.load[l].impulse, *total = min(impulse, ceiling(r.load[l].impulse)), min(*total+impulse, maxTotal)
}

func ceiling(impulse int32) int32 { return impulse + impulse>>1 + freshLoad }

// widen adds to the gap, and returns the speed at which it may close.
func (r *row) widen(l int, by int32) int32 {
	gap := within(r.state[l].gap+by, maxGap)
	r.state[l].gap = gap
	return max(gap, 0)
}

// turn applies an impulse to the bodies' spins.
func (r *row) turn(l int, a, b *Motion, impulse int32) {
	a.Turn -= scale(times(r.yield[l].a, impulse))
	b.Turn += scale(times(r.yield[l].b, impulse))
}

func turnBoth(l int, r, s *row, a, b *Motion, impulse, next int32) {
	a.Turn -= scale(times(r.yield[l].a, impulse) + times(s.yield[l].a, next))
	b.Turn += scale(times(r.yield[l].b, impulse) + times(s.yield[l].b, next))
}

// shove applies an impulse to the bodies' centres.
func shove(a, b *Motion, share, x, y int32) {
	backX, backY := scale(times(share, x)), scale(times(share, y))
	a.X, a.Y = a.X-backX, a.Y-backY
	b.X, b.Y = b.X+x-backX, b.Y+y-backY
}
