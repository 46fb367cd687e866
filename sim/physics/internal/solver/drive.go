package solver

import (
	"math"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A Drive is what acts on a coordinate that is not locked. Its numbers are in ordinary units.
type Drive struct {
	Hertz, Damping, Rest fixed.Num
	Speed, Force         fixed.Num
	Min, Max             fixed.Num
	HasMin, HasMax       bool
}

// A drive is a Drive while it is solved.
type drive struct {
	sprung          bool
	stiffness, drag fixed.Num // what multiplies a spring's stretch, and its speed and last impulse
	goal, strength  int64     // a motor's speed, and its greatest impulse
	low, high       int64     // the limit

	spring, motor, limit int64 // their impulses
}

const unlimited = math.MaxInt64 / 2

// Drive puts a spring, a motor and a limit on a coordinate of the last joint, after its locks.
func (s *Solver) Drive(c Coordinate, def *Drive, warm *JointImpulses) {
	js := &s.joints
	j, l := js.addLine(c, false)
	l.drive = drive{low: -unlimited, high: unlimited}
	if l.sprung = def.Hertz.Sign() > 0; l.sprung {
		l.tune(def.Hertz.Mul(js.substep), def.Damping)
		l.rest, l.spring = js.gapOf(j, l, def.Rest), bound(warm.Spring, maxJointImpulse)
	}
	if def.Force.Sign() > 0 {
		// Dividing by the mass first keeps the digits of a small force on a small body.
		push := Quotient(Quotient(def.Force, j.mass).Mul(js.substep), l.unit)
		l.goal, l.strength = bound(geom.Length(Product(def.Speed, l.unit)), 4*maxSpeed), min(push.Raw()>>(32-fineBits), maxJointImpulse)
		l.motor = bound(warm.Motor, l.strength)
	}
	if def.HasMin {
		l.low, l.limit = js.gapOf(j, l, def.Min), min(max(warm.Limit, 0), maxJointImpulse)
	}
	if def.HasMax {
		l.high, l.limit = js.gapOf(j, l, def.Max), l.limit+max(min(warm.Limit, 0), -maxJointImpulse)
	}
	l.impulse = l.spring + l.motor + l.limit
}

// fastestSpring is in cycles a substep. A net of springs twice as fast would explode.
var fastestSpring = fixed.Ratio(1, 8)

// tune takes a spring's frequency in cycles a substep. A slow spring pulls by its present
// stretch, which loses no energy. A fast one must pull by its next, or it would explode.
func (d *drive) tune(frequency, damping fixed.Num) {
	phase := fixed.TwoPi().Mul(frequency.Min(fastestSpring))
	stiffness := phase.Mul(phase)
	drag := stiffness.Mul(stiffness.MulInt(4).Min(fixed.One())).Add(phase.Mul(damping).MulInt(2))
	kept := fixed.One().Div(drag.Add(fixed.One()))
	d.stiffness, d.drag = stiffness.Mul(kept), fixed.One().Sub(kept)
}

// driven returns the line's new impulse. It goes from what matters least to what matters most.
func (l *line) driven(speed int64, pushing bool) int64 {
	var added int64 // since the speed was measured
	if pushing && l.sprung {
		added = l.pull(speed) - l.spring
		l.spring += added
	}
	below, above := l.low-l.gap, l.high-l.gap // the speeds that would reach the limit in a substep
	if l.strength > 0 {
		// A motor stops at the limit, which is soft, rather than lean on it.
		goal := min(max(l.goal, min(below, 0)), max(above, 0))
		motor := bound(l.motor-added+l.needs(goal-speed), l.strength)
		added, l.motor = added+motor-l.motor, motor
	}
	others := l.limit - added
	if l.limit = 0; l.low != -unlimited {
		l.limit = l.stop(others, -speed, below, pushing)
	}
	if l.high != unlimited {
		l.limit -= l.stop(-others, speed, -above, pushing)
	}
	return l.spring + l.motor + l.limit
}

// stop returns the impulse with which one side of a limit pushes back. The line is past that
// side by a depth, and going further at a speed.
func (l *line) stop(impulse, speed, depth int64, pushing bool) int64 {
	if depth > 0 && pushing {
		impulse = softened(impulse + l.needs(speed+mending(min(depth, widestGap(geom.Abs(impulse))))))
	} else {
		impulse += l.needs(speed + min(depth, 0))
	}
	return min(max(impulse, 0), maxJointImpulse)
}

// pull returns the spring's new impulse. A weak spring needs all the digits of a Num.
func (l *line) pull(speed int64) int64 {
	stretch := geom.Metres(bound(l.gap-l.rest, 1<<49))
	excess := l.stiffness.Mul(stretch).Add(l.drag.Mul(geom.Metres(speed)))
	impulse := l.drag.Mul(geom.Fraction(l.spring)).Sub(geom.Fraction(l.mass).Mul(fixed.FromRaw(bound(excess.Raw(), geom.Metres(l.most).Raw()))))
	return bound(impulse.Raw()/(1<<(32-fineBits)), maxJointImpulse)
}

// running reports whether a motor has the speed that it was asked for, and room to go on.
func (l *line) running() bool {
	return l.goal != 0 && geom.Abs(l.motor) < l.strength && l.mass > 0 && l.low-l.gap < l.goal && l.goal < l.high-l.gap
}
