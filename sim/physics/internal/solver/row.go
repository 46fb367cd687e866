package solver

// The arithmetic of one lane.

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
