package solver

// The arithmetic of one lane.

// speed returns the speed of b relative to a along a row, given that of their centres
// times a coefficient.
func (r *row) speed(l int, a, b *Motion, linear int64) int32 {
	return scale(linear + times(r.lever[l].b, b.Turn) - times(r.lever[l].a, a.Turn))
}

// wanted returns the impulse that would take away some speed.
func (r *row) wanted(l int, excess int32) int32 {
	return r.load[l].impulse - scale(times(r.state[l].mass, excess))
}

// bias is the speed at which a gap may close, or less than 0 if an overlap must open.
func bias(gap int32) int32 { return max(gap, gap>>pushShift, -maxPush) }

// A give is how a point yields. The zero value is rigid.
type give struct{ firmness, soft int32 }

// giveOf makes an overlap a spring, and leaves a gap rigid.
func giveOf(gap, firmness int32) give { return give{firmness, gap >> 31} }

func (g give) of(impulse int32) int32 { return impulse - impulse>>(g.firmness&31)&g.soft }

// pressing returns the nearest impulse that does not pull.
func pressing(impulse int32) int32 { return min(max(impulse, 0), maxImpulse) }

// agree returns the impulses of both points at once, given the first's old one and what each
// wants alone. Solved in turn, they would spin a box that lands flat.
//
// It starts from what the first would be if both pressed. Whichever of them must let go,
// one more turn for each then gives the answer.
func (s *second) agree(l int, old, wanted, nextWanted int32, g, nextGive give) (impulse, next int32) {
	pull, nextOld := s.pull[l], s.load[l].impulse
	impulse = g.of(wanted - scale(times(pull.a, nextGive.of(nextWanted)-nextOld)))
	impulse = pressing(old + scale(times(s.gain[l].a, within(impulse-old, maxGuess))))
	next = pressing(nextGive.of(nextWanted - scale(times(pull.b, impulse-old))))
	return pressing(g.of(wanted - scale(times(pull.a, next-nextOld)))), next
}

// change sets the impulse, and returns by how much it changed.
func (r *row) change(l int, impulse int32) int32 {
	change := impulse - r.load[l].impulse
	r.load[l].impulse = impulse
	return change
}

// settle is change for the last time in a substep.
func (r *row) settle(l int, impulse int32) int32 {
	r.load[l].total = min(r.load[l].total+impulse, maxTotal)
	return r.change(l, impulse)
}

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
