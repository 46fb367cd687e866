package solver

// kernels are the loops in which a step spends its time. Those in this file are the
// definition; any others must give the same bits.
type kernels struct {
	accelerate func(motions, pushes []Motion)
	move       func(motions, limits, moved []Motion)
	weigh      func(batches []batch, seconds []second)
	warm, push func(batches []batch, seconds []second, motions []Motion)
	relax      func(batches []batch, seconds []second, motions, moved []Motion)
}

var portable = kernels{accelerate, move, weigh, warm, push, relax}

func accelerate(motions, pushes []Motion) {
	for i := range pushes[:len(motions)] {
		m, by := &motions[i], &pushes[i]
		m.X, m.Y, m.Turn = m.X+by.X, m.Y+by.Y, m.Turn+by.Turn
	}
}

// move bounds the motions, and copies them.
func move(motions, limits, moved []Motion) {
	for i := range limits[:len(motions)] {
		motions[i].bound(&limits[i])
	}
	copy(moved, motions)
}

func (m *Motion) bound(most *Motion) {
	m.X, m.Y, m.Turn = within(m.X, most.X), within(m.Y, most.Y), within(m.Turn, most.Turn)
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

			r := &c.first
			p := r.pushing(l, r.speed(l, a, b, parting), firmness)
			var normal int32
			if i < len(seconds) {
				s := &seconds[i]
				q := s.pushing(l, s.speed(l, a, b, parting), firmness)
				impulse, next := s.agree(l, p, q)
				r.load[l].pushed, s.load[l].pushed = impulse, next
				turnBoth(l, r, &s.row, a, b, impulse-p.old, next-q.old)
				normal = impulse - p.old + next - q.old
			} else {
				impulse := pressing(p.give(p.wanted))
				r.load[l].pushed, normal = impulse, impulse-p.old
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
			p := r.relaxing(l, r.speed(l, a, b, parting)+r.widen(l, r.speed(l, movedA, movedB, parted)))
			var normal, grip int32
			if i < len(seconds) {
				s := &seconds[i]
				q := s.relaxing(l, s.speed(l, a, b, parting)+s.widen(l, s.speed(l, movedA, movedB, parted)))
				impulse, next := s.agree(l, p, q)
				r.keep(l, impulse, &c.totals[l].a)
				s.keep(l, next, &c.totals[l].b)
				turnBoth(l, r, &s.row, a, b, impulse-p.old, next-q.old)
				normal, grip = impulse-p.old+next-q.old, impulse+next
			} else {
				grip = pressing(p.wanted)
				normal = grip - p.old
				r.keep(l, grip, &c.totals[l].a)
				r.turn(l, a, b, normal)
			}

			r = &c.rub
			old := r.load[l].impulse
			friction := within(old-r.against(l, r.speed(l, a, b, sliding)+r.state[l].gap), scale(times(c.mix[l].friction, min(grip, maxGrip))))
			along := friction - old
			r.load[l].impulse = within(friction, ceiling(max(old, -old)))
			r.turn(l, a, b, along)
			shove(a, b, c.mix[l].share, scale(times(x, normal)-times(y, along)), scale(times(y, normal)+times(x, along)))
		}
	}
}
