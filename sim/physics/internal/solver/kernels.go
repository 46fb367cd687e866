package solver

// kernels are the loops in which a step spends its time. Those in this file are the
// definition; any others must give the same bits.
type kernels struct {
	accelerate, repeat func(motions, others []Motion)
	move               func(motions, limits, moved []Motion)
	weigh              func(batches []batch, seconds []second)
	warm, push         func(batches []batch, seconds []second, motions []Motion)
	relax              func(batches []batch, seconds []second, motions, moved []Motion)
}

var portable = kernels{accelerate, repeat, move, weigh, warm, push, relax}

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
func move(motions, limits, moved []Motion) {
	for i := range limits[:len(motions)] {
		m, most := &motions[i], &limits[i]
		m.X, m.Y, m.Turn = within(m.X, most.X), within(m.Y, most.Y), within(m.Turn, most.Turn)
	}
	copy(moved, motions)
}

func within(n, most int32) int32 { return max(min(n, most), -most) }

// weigh finds how the bodies answer each contact's impulses.
func weigh(batches []batch, seconds []second) {
	for i := range batches {
		c := &batches[i]
		for l := range lanes {
			c.first.weigh(l, c.mix[l].share, c.turning[l])
			c.rub.weigh(l, c.mix[l].share, c.turning[l])
			if i < len(seconds) {
				seconds[i].weigh(l, c.mix[l].share, c.turning[l])
				seconds[i].couple(l, &c.first)
			}
		}
	}
}

// warm applies the impulses with which the contacts start.
func warm(batches []batch, seconds []second, motions []Motion) {
	for i := range batches {
		c := &batches[i]
		for l := range lanes {
			a, b := &motions[c.slots[l].a], &motions[c.slots[l].b]
			normal, along := c.first.load[l].impulse, c.rub.load[l].impulse
			if i < len(seconds) {
				more := seconds[i].load[l].impulse
				turnBoth(l, &c.first, &seconds[i].row, a, b, normal, more)
				normal += more
			} else {
				c.first.turn(l, a, b, normal)
			}
			c.rub.turn(l, a, b, along)
			x, y := c.normal[l].x, c.normal[l].y
			shove(a, b, c.mix[l].share, scale(times(x, normal)-times(y, along)), scale(times(y, normal)+times(x, along)))
		}
	}
}

// push solves the contacts along their normals, and pushes overlaps apart.
func push(batches []batch, seconds []second, motions []Motion) {
	for i := range batches {
		c := &batches[i]
		for l := range lanes {
			a, b := &motions[c.slots[l].a], &motions[c.slots[l].b]
			x, y, firmness := c.normal[l].x, c.normal[l].y, c.firmness[l].a
			parting := times(x, b.X-a.X) + times(y, b.Y-a.Y)

			r, gap := &c.first, c.first.state[l].gap
			wanted := r.wanted(l, r.speed(l, a, b, parting)+bias(gap))
			var normal int32
			if i < len(seconds) {
				s, nextGap := &seconds[i], seconds[i].state[l].gap
				nextWanted := s.wanted(l, s.speed(l, a, b, parting)+bias(nextGap))
				impulse, next := s.agree(l, r.load[l].impulse, wanted, nextWanted, giveOf(gap, firmness), giveOf(nextGap, firmness))
				change, more := r.change(l, impulse), s.change(l, next)
				turnBoth(l, r, &s.row, a, b, change, more)
				normal = change + more
			} else {
				normal = r.change(l, pressing(giveOf(gap, firmness).of(wanted)))
				r.turn(l, a, b, normal)
			}
			shove(a, b, c.mix[l].share, scale(times(x, normal)), scale(times(y, normal)))
		}
	}
}

// relax brings the gaps up to date with a move, and solves the contacts with friction
// and without any push.
func relax(batches []batch, seconds []second, motions, moved []Motion) {
	for i := range batches {
		c := &batches[i]
		for l := range lanes {
			a, b := &motions[c.slots[l].a], &motions[c.slots[l].b]
			movedA, movedB := &moved[c.slots[l].a], &moved[c.slots[l].b]
			x, y := c.normal[l].x, c.normal[l].y
			parted := times(x, movedB.X-movedA.X) + times(y, movedB.Y-movedA.Y)
			parting, sliding := times(x, b.X-a.X)+times(y, b.Y-a.Y), times(x, b.Y-a.Y)-times(y, b.X-a.X)

			r := &c.first
			wanted := r.wanted(l, r.speed(l, a, b, parting)+r.widen(l, r.speed(l, movedA, movedB, parted)))
			var normal, grip int32
			if i < len(seconds) {
				s := &seconds[i]
				nextWanted := s.wanted(l, s.speed(l, a, b, parting)+s.widen(l, s.speed(l, movedA, movedB, parted)))
				impulse, next := s.agree(l, r.load[l].impulse, wanted, nextWanted, give{}, give{})
				change, more := r.settle(l, impulse), s.settle(l, next)
				turnBoth(l, r, &s.row, a, b, change, more)
				normal, grip = change+more, impulse+next
			} else {
				grip = pressing(wanted)
				normal = r.settle(l, grip)
				r.turn(l, a, b, normal)
			}

			r = &c.rub
			grip = scale(times(c.mix[l].friction, min(grip, maxGrip)))
			along := r.change(l, within(r.wanted(l, r.speed(l, a, b, sliding)+r.state[l].gap), grip))
			r.turn(l, a, b, along)
			shove(a, b, c.mix[l].share, scale(times(x, normal)-times(y, along)), scale(times(y, normal)+times(x, along)))
		}
	}
}
