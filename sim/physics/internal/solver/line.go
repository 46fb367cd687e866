package solver

import "github.com/retick/retick/fixed"

// A line is one coordinate of a joint, as a function of the bodies' motions.
type line struct {
	direction      fixed.Vec
	leverA, leverB fixed.Num // speed along it for each unit of turn
	yieldA, yieldB fixed.Num // turn for each unit of impulse
	value          fixed.Num
	mass           fixed.Num // impulse for each unit of speed
}

// MaxArm is the farthest, in radii of gyration, that a joint acts from a body's centre.
const MaxArm = 2000

func (l *line) set(j *joint, direction fixed.Vec, armA, armB, value fixed.Num) {
	l.direction, l.value = direction, value
	l.leverA, l.yieldA = j.a.levers(armA)
	l.leverB, l.yieldB = j.b.levers(armB)
}

func (e *end) levers(arm fixed.Num) (lever, yield fixed.Num) {
	// The far end of a track, and the heavier body of an angle, can go past MaxArm.
	const most = 8 * MaxArm
	lever = arm.Mul(e.turning).Clamp(fixed.Int(-most), fixed.Int(most))
	return lever, lever.Mul(e.share)
}

// coupling returns the speed that a unit of impulse on one line adds to another.
func (l *line) coupling(m *line) fixed.Num {
	return l.direction.Dot(m.direction).Add(l.leverA.Mul(m.yieldA)).Add(l.leverB.Mul(m.yieldB))
}

func (l *line) weigh() { l.mass = inverse(l.coupling(l)) }

// inverse returns 0 for a line along which the bodies cannot move.
func inverse(coupling fixed.Num) fixed.Num {
	if coupling.Less(fixed.FromRaw(1 << 14)) {
		return fixed.Num{}
	}
	return fixed.One().Div(coupling)
}

func (l *line) speed(j *joint) fixed.Num {
	return l.direction.Dot(j.b.velocity.Sub(j.a.velocity)).Add(l.leverB.Mul(j.b.turn)).Sub(l.leverA.Mul(j.a.turn))
}

func (l *line) apply(j *joint, impulse fixed.Num) {
	j.a.turn, j.b.turn = j.a.turn.Sub(l.yieldA.Mul(impulse)), j.b.turn.Add(l.yieldB.Mul(impulse))
	if !l.direction.IsZero() {
		whole := l.direction.Scale(impulse)
		back := whole.Scale(j.a.share)
		j.a.velocity, j.b.velocity = j.a.velocity.Sub(back), j.b.velocity.Add(whole).Sub(back)
	}
}

// change gives a line a new impulse in place of its old one.
func (l *line) change(j *joint, old *fixed.Num, impulse fixed.Num) {
	l.apply(j, impulse.Sub(*old))
	*old = impulse
}

// A block is lines that are solved together, exactly. It holds their couplings in
// LDL form: each line's mass is what is left of it once the earlier ones hold.
type block struct {
	count  int
	lines  [3]line
	lower  [3][2]fixed.Num
	pivots [3]fixed.Num
}

func (b *block) factor() {
	for i := range b.count {
		l := &b.lines[i]
		var reduced [2]fixed.Num
		own := l.coupling(l)
		for k := range i {
			reduced[k] = l.coupling(&b.lines[k])
			if k == 1 {
				reduced[k] = reduced[k].Sub(reduced[0].Mul(b.lower[1][0]))
			}
			// A mass can be too small to have the digits that this needs.
			b.lower[i][k] = b.over(k, reduced[k])
			own = own.Sub(reduced[k].Mul(b.lower[i][k]))
		}
		l.mass = inverse(own)
		b.pivots[i] = own
	}
}

func (b *block) over(i int, n fixed.Num) fixed.Num {
	if b.lines[i].mass.IsZero() {
		return fixed.Num{}
	}
	return n.Div(b.pivots[i])
}

// solve turns a speed on each line into the impulses that would make it.
func (b *block) solve(x *[3]fixed.Num) {
	for i := 1; i < b.count; i++ {
		for k := range i {
			x[i] = x[i].Sub(b.lower[i][k].Mul(x[k]))
		}
	}
	for i := b.count - 1; i >= 0; i-- {
		x[i] = x[i].Mul(b.lines[i].mass)
		for k := i + 1; k < b.count; k++ {
			x[i] = x[i].Sub(b.lower[k][i].Mul(x[k]))
		}
	}
}
