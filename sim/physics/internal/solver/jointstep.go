package solver

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// In a substep a joint mends this much of its error, and loses this much of its
// impulse. That makes it a spring of a quarter of the substep rate, twice critically damped.
var (
	jointPush = fixed.Ratio(9, 32)
	jointKeep = fixed.Ratio(29, 32)

	maxJointImpulse = fixed.Int(1000)
	maxJointPush    = fixed.Int(20) // metres a second
)

func bounded(n fixed.Num) fixed.Num { return n.Clamp(maxJointImpulse.Neg(), maxJointImpulse) }

// open reads the bodies' motions.
func (s *Solver) open(j *joint) {
	j.a.read(&s.motions[j.A.slot])
	j.b.read(&s.motions[j.B.slot])
}

// close writes them back.
func (s *Solver) close(j *joint) {
	j.a.write(&s.motions[j.A.slot], &s.before[j.A.slot])
	j.b.write(&s.motions[j.B.slot], &s.before[j.B.slot])
}

func (e *end) read(m *Motion) {
	e.velocity, e.turn = geom.Vec{X: int64(m.X), Y: int64(m.Y)}.Metres(), geom.Metres(int64(m.Turn))
}

// A joint's lines turn from substep to substep, so its impulses must be applied anew
// and not repeated. Changing the motion before by as much hides them from repeat.
func (e *end) write(m, before *Motion) {
	set := func(speed, before *int32, to fixed.Num) {
		change := int32(min(max(geom.Length(to), -2*maxSpeed), 2*maxSpeed)) - *speed
		*speed, *before = *speed+change, *before+change
	}
	set(&m.X, &before.X, e.velocity.X)
	set(&m.Y, &before.Y, e.velocity.Y)
	set(&m.Turn, &before.Turn, e.turn)
}

// each calls visit with each line of the joint and its impulse.
func (j *joint) each(visit func(l *line, impulse fixed.Num)) {
	p := &j.Impulses
	for i := range j.locks.count {
		visit(&j.locks.lines[i], p.Locks[i])
	}
	if j.Free != None {
		visit(&j.free, p.Spring.Add(p.Lower).Sub(p.Upper))
	}
	if j.Driven != None {
		visit(&j.driven, p.Motor)
	}
}

func (s *Solver) warmJoints() {
	for i := range s.joints {
		j := &s.joints[i]
		s.open(j)
		j.each(func(l *line, impulse fixed.Num) { l.apply(j, impulse) })
		s.close(j)
	}
}

func (s *Solver) pushJoints() {
	for i := range s.joints {
		j := &s.joints[i]
		s.open(j)
		if j.Hertz.Sign() > 0 {
			j.pull()
		}
		j.solve(true)
		s.close(j)
	}
}

func (s *Solver) relaxJoints(moved []Motion) {
	for i := range s.joints {
		j := &s.joints[i]
		j.advance(moved)
		s.open(j)
		j.solve(false)
		s.close(j)
		j.each(func(l *line, impulse fixed.Num) {
			if l.direction.IsZero() {
				j.twisted = j.twisted.Add(impulse)
			} else {
				j.pulled = j.pulled.Add(l.direction.Scale(impulse))
			}
		})
	}
}

// closing returns the speed that would close a distance along a coordinate in a substep.
func (j *joint) closing(c Coordinate, distance fixed.Num) fixed.Num {
	return bounded(bounded(distance).Mul(j.unit(c))).Mul(j.rate)
}

func mending(closing fixed.Num) fixed.Num {
	return closing.Mul(jointPush).Clamp(maxJointPush.Neg(), maxJointPush)
}

// solve goes from what matters least to what matters most.
func (j *joint) solve(pushing bool) {
	p := &j.Impulses
	if l := &j.driven; j.Driven != None {
		l.change(j, &p.Motor, p.Motor.Sub(l.mass.Mul(l.speed(j).Sub(j.drive))).Clamp(j.strength.Neg(), j.strength))
	}
	if j.HasMin {
		j.limit(&p.Lower, 1, j.free.value.Sub(j.Min), pushing)
	}
	if j.HasMax {
		j.limit(&p.Upper, -1, j.Max.Sub(j.free.value), pushing)
	}

	var excess [3]fixed.Num
	for i := range j.locks.count {
		l := &j.locks.lines[i]
		if excess[i] = l.speed(j); pushing {
			excess[i] = excess[i].Add(mending(j.closing(j.Locked[i], l.value)))
		}
	}
	j.locks.solve(&excess)
	for i := range j.locks.count {
		impulse := bounded(p.Locks[i].Sub(excess[i]))
		if pushing {
			impulse = impulse.Mul(jointKeep)
		}
		j.locks.lines[i].change(j, &p.Locks[i], impulse)
	}
}

// limit keeps the free coordinate from using up its room, by pushing it to one side.
func (j *joint) limit(old *fixed.Num, side int, room fixed.Num, pushing bool) {
	l, keep := &j.free, fixed.One()
	allowed := j.closing(j.Free, room)
	if room.Sign() < 0 {
		if allowed, keep = mending(allowed), jointKeep; !pushing {
			allowed, keep = fixed.Num{}, fixed.One()
		}
	}
	impulse := old.Sub(l.mass.Mul(l.speed(j).MulInt(side).Add(allowed.Min(maxJointImpulse)))).Mul(keep).Clamp(fixed.Num{}, maxJointImpulse)
	if impulse != *old {
		l.apply(j, impulse.Sub(*old).MulInt(side))
		*old = impulse
	}
}

// A spring holds what multiplies the stretch, and the speed and the last impulse.
type spring struct{ stretch, speed fixed.Num }

// newSpring takes a frequency in cycles a substep. A slow spring pulls by its present
// stretch, which loses no energy. A fast one must pull by its next, or it would explode.
func newSpring(frequency, damping fixed.Num) spring {
	phase := fixed.TwoPi().Mul(frequency.Min(fixed.One()))
	stiffness := phase.Mul(phase)
	drag := stiffness.Mul(stiffness.MulInt(4).Min(fixed.One())).Add(phase.Mul(damping).MulInt(2))
	return spring{stiffness.Div(drag.Add(fixed.One())), drag.Div(drag.Add(fixed.One()))}
}

func (j *joint) pull() {
	l, old := &j.free, &j.Impulses.Spring
	stretch := j.closing(j.Free, l.value.Sub(j.Rest))
	excess := j.spring.stretch.Mul(stretch).Add(j.spring.speed.Mul(l.speed(j)))
	l.change(j, old, bounded(j.spring.speed.Mul(*old).Sub(Product(l.mass, excess))))
}
