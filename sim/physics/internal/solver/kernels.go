package solver

// kernels are the loops in which a step spends its time. Those in this file are the
// definition; any others must give the same bits.
type kernels struct {
	accelerate, repeat, move func(motions, others []Motion)
	warm, push               func(batches []batch, seconds []row, motions []Motion)
	relax                    func(batches []batch, seconds []row, motions, moved []Motion)
}

var portable = kernels{accelerate, repeat, move, warm, push, relax}

func accelerate(motions, pushes []Motion) {
	for i := range pushes[:len(motions)] {
		m, by := &motions[i], &pushes[i]
		m.X, m.Y, m.Turn = m.X+by.X, m.Y+by.Y, m.Turn+by.Turn
	}
}

// repeat changes the motions once more by as much as they have changed since before.
func repeat(motions, before []Motion) {
	for i := range before[:len(motions)] {
		m, old := &motions[i], &before[i]
		m.X, old.X = 2*m.X-old.X, m.X
		m.Y, old.Y = 2*m.Y-old.Y, m.Y
		m.Turn, old.Turn = 2*m.Turn-old.Turn, m.Turn
	}
}

// move bounds the motions, and copies them.
func move(motions, moved []Motion) {
	for i := range motions {
		m := &motions[i]
		m.X, m.Y, m.Turn = within(m.X, maxSpeed), within(m.Y, maxSpeed), within(m.Turn, m.MaxTurn)
	}
	copy(moved, motions)
}

func within(n, most int32) int32 { return max(min(n, most), -most) }

// warm applies the impulses with which the contacts start.
func warm(batches []batch, seconds []row, motions []Motion) {
	for i := range batches {
		c := &batches[i]
		for l := range lanes {
			a, b := &motions[c.slots[l].a], &motions[c.slots[l].b]
			normal, along := c.first.load[l].impulse, c.rub.load[l].impulse
			c.first.turn(l, a, b, normal)
			if i < len(seconds) {
				impulse := seconds[i].load[l].impulse
				seconds[i].turn(l, a, b, impulse)
				normal += impulse
			}
			c.rub.turn(l, a, b, along)
			x, y := c.normal[l].x, c.normal[l].y
			shove(a, b, c.mix[l].share, scale(times(x, normal)-times(y, along)), scale(times(y, normal)+times(x, along)))
		}
	}
}

// push solves the contacts along their normals, and pushes overlaps apart.
func push(batches []batch, seconds []row, motions []Motion) {
	for i := range batches {
		c := &batches[i]
		for l := range lanes {
			a, b := &motions[c.slots[l].a], &motions[c.slots[l].b]
			x, y, firmness := c.normal[l].x, c.normal[l].y, uint(c.extra[l].firmness)&31
			parting := times(x, b.X-a.X) + times(y, b.Y-a.Y)

			r := &c.first
			gap := r.state[l].gap
			normal := r.press(l, soften(r.wanted(l, r.speed(l, a, b, parting)+bias(gap)), gap, firmness))
			r.turn(l, a, b, normal)
			if i < len(seconds) {
				r = &seconds[i]
				gap = r.state[l].gap
				more := r.press(l, soften(r.wanted(l, r.speed(l, a, b, parting)+normal+bias(gap)), gap, firmness))
				r.turn(l, a, b, more)
				normal += more
			}
			shove(a, b, c.mix[l].share, scale(times(x, normal)), scale(times(y, normal)))
		}
	}
}

// relax brings the gaps up to date with a move, and solves the contacts with friction
// and without any push.
func relax(batches []batch, seconds []row, motions, moved []Motion) {
	for i := range batches {
		c := &batches[i]
		for l := range lanes {
			a, b := &motions[c.slots[l].a], &motions[c.slots[l].b]
			movedA, movedB := &moved[c.slots[l].a], &moved[c.slots[l].b]
			x, y := c.normal[l].x, c.normal[l].y
			parted := times(x, movedB.X-movedA.X) + times(y, movedB.Y-movedA.Y)
			parting, sliding := times(x, b.X-a.X)+times(y, b.Y-a.Y), times(x, b.Y-a.Y)-times(y, b.X-a.X)

			r := &c.first
			gap := r.widen(l, r.speed(l, movedA, movedB, parted))
			normal := r.press(l, r.wanted(l, r.speed(l, a, b, parting)+max(gap, 0)))
			r.turn(l, a, b, normal)
			grip := r.tally(l)
			if i < len(seconds) {
				r = &seconds[i]
				gap = r.widen(l, r.speed(l, movedA, movedB, parted))
				more := r.press(l, r.wanted(l, r.speed(l, a, b, parting)+normal+max(gap, 0)))
				r.turn(l, a, b, more)
				normal, grip = normal+more, grip+r.tally(l)
			}

			r = &c.rub
			grip = scale(times(c.mix[l].friction, min(grip, maxGrip)))
			along := r.change(l, within(r.wanted(l, r.speed(l, a, b, sliding)+r.state[l].gap), grip))
			r.turn(l, a, b, along)
			shove(a, b, c.mix[l].share, scale(times(x, normal)-times(y, along)), scale(times(y, normal)+times(x, along)))
		}
	}
}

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

func soften(impulse, gap int32, firmness uint) int32 { return impulse - impulse>>firmness&(gap>>31) }

// press sets an impulse that cannot pull, and returns the change.
func (r *row) press(l int, impulse int32) int32 { return r.change(l, min(max(impulse, 0), maxImpulse)) }

func (r *row) change(l int, impulse int32) int32 {
	change := impulse - r.load[l].impulse
	r.load[l].impulse = impulse
	return change
}

func (r *row) widen(l int, by int32) int32 {
	gap := within(r.state[l].gap+by, maxGap)
	r.state[l].gap = gap
	return gap
}

// tally adds the substep's impulse to the total, and returns it.
func (r *row) tally(l int) int32 {
	load := &r.load[l]
	load.total = min(load.total+load.impulse, maxTotal)
	return load.impulse
}

// turn applies an impulse to the bodies' spins.
func (r *row) turn(l int, a, b *Motion, impulse int32) {
	a.Turn -= scale(times(r.yield[l].a, impulse))
	b.Turn += scale(times(r.yield[l].b, impulse))
}

// shove applies an impulse to the bodies' centres.
func shove(a, b *Motion, share, x, y int32) {
	backX, backY := scale(times(share, x)), scale(times(share, y))
	a.X, a.Y = a.X-backX, a.Y-backY
	b.X, b.Y = b.X+x-backX, b.Y+y-backY
}
