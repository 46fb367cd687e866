package solver

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A Coordinate is one way in which two bodies can be placed relative to each other.
type Coordinate uint8

// The coordinates.
const (
	None   Coordinate = iota
	Length            // between the anchors
	Along             // from the first anchor to the second, along the first body's axis
	Across            // and across it
	Angle             // of the second body, less Ratio times that of the first
)

// A line is one coordinate of a joint, as a function of the bodies' motions.
//
// What the joint's pin and earlier locks would undo is taken out of it. Then none disturbs
// another, one pass solves the joint exactly, and a motor, a limit or a spring on a hinge
// feels the inertia about the hinge.
type line struct {
	direction      geom.Vec
	leverA, leverB int64 // speed along it for each unit of turn
	yieldA, yieldB int64 // turn for each unit of impulse
	mass           int64 // impulse for each unit of speed
	most           int64 // the speed that takes more impulse than a joint has
	gap            int64 // its coordinate; for a lock, less the rest
	impulse        int64 // of all that acts on it

	twist   int64 // how much of it is the angle's line
	twisted int64 // the impulses of all substeps on that

	coordinate     Coordinate
	locked         bool
	steady         bool // it is an angle with nothing to take out, so it needs aiming only once
	rest           int64
	unit           fixed.Num // the metres that stand for one of the coordinate
	angleA, angleB int64     // the levers of an angle
	drive
}

// addLine gives the last joint a line. All its locks must come first.
func (js *jointSet) addLine(c Coordinate, locked bool) (*joint, *line) {
	j := &js.all[len(js.all)-1]
	js.lines = extended(js.lines)
	l := &js.lines[j.end]
	j.end++
	l.coordinate, l.locked, l.steady, l.twisted, l.unit = c, locked, false, 0, fixed.One()
	if c == Angle {
		// This unit gives the line a mass of 1, before anything is taken out of it.
		const quickest, slowest = 30_000 << 32, 1 << 32 / 1_000_000
		a, b := fixed.FromRaw(bound(turningOf(j.a.turning).Mul(j.ratio).Raw(), quickest)), turningOf(j.b.turning)
		ease := a.Mul(a).Mul(geom.Fraction(j.share)).Add(b.Mul(b).Mul(geom.Fraction(geom.One - j.share)))
		l.unit = fixed.One().Div(ease.Max(fixed.FromRaw(slowest)).Sqrt())
		l.angleA, l.angleB = bound(geom.Length(a.Mul(l.unit)), maxJointLever), bound(geom.Length(b.Mul(l.unit)), maxJointLever)
	}
	return j, l
}

// gapOf returns a value of a line's coordinate as a gap. That of an angle counts from where
// the step begins.
func (js *jointSet) gapOf(j *joint, l *line, value fixed.Num) int64 {
	if l.coordinate == Angle {
		value = Product(value.Sub(j.angle), l.unit)
	}
	const farthest = 1 << 22 * geom.Metre
	return bound(geom.Length(value), farthest) * js.rate
}

// Lock makes the last joint hold a coordinate at a value. It can hold two.
func (s *Solver) Lock(c Coordinate, at fixed.Num, impulse int64) {
	j, l := s.joints.addLine(c, true)
	l.rest, l.impulse = s.joints.gapOf(j, l, at), bound(impulse, maxJointImpulse)
}

// aimLines readies a joint's lines for where its bodies are.
func (j *joint) aimLines(lines []line, a, b *pose, rate int64) {
	var at stance
	if !j.pinned {
		j.stand(&at, a, b)
	}
	for i := range lines {
		l := &lines[i]
		switch l.coordinate {
		case Angle:
			l.gap = coarse(l.angleB*b.turn - l.angleA*a.turn)
		case Length:
			direction, length := at.apart.Unit()
			l.point(j, direction, length*rate, at.armA.Perp().Along(direction), at.armB)
		default:
			axis := j.axis.Turned(a.rotation)
			if l.coordinate == Across {
				axis = axis.Perp()
			}
			// The first body bears the load where the second is on its track.
			l.point(j, axis, along(at.apart, axis)*rate, along(at.armA.Add(at.apart).Perp(), axis), at.armB)
		}
		if l.locked {
			l.gap = bound(l.gap-l.rest, widestGap(geom.Abs(l.impulse)))
		}
		if l.steady {
			continue
		}
		if l.coordinate == Angle {
			l.direction, l.twist = geom.Vec{}, 1<<coarseBits
			l.setLevers(j, l.angleA, l.angleB)
		}
		if j.pinned {
			j.pin.exclude(l, j)
		}
		for k := 0; k < i && lines[k].locked; k++ {
			lines[k].exclude(l, j)
		}
		l.weigh()
		l.steady = l.coordinate == Angle && i == 0 && !j.pinned
	}
}

func (l *line) point(j *joint, direction geom.Vec, gap, armA int64, armB geom.Vec) {
	l.direction, l.twist, l.gap = direction.Times(1<<coarseBits), 0, gap
	l.setLevers(j, j.a.farLever(armA), j.b.lever(armB.Perp().Along(direction)))
}

func (l *line) setLevers(j *joint, a, b int64) {
	l.leverA, l.leverB, l.yieldA, l.yieldB = a, b, fine(a*j.a.give), fine(b*j.b.give)
}

// coupling returns the speed that a unit of impulse on one line adds to another, doubly coarse.
func (l *line) coupling(m *line) int64 {
	return l.direction.Dot(m.direction) + l.leverA*m.yieldA + l.leverB*m.yieldB
}

// exclude takes from another line all that this one would undo.
func (l *line) exclude(m *line, j *joint) {
	part := fine(coarse(m.coupling(l)) * l.mass)
	m.direction = geom.Vec{X: m.direction.X - coarse(part*l.direction.X), Y: m.direction.Y - coarse(part*l.direction.Y)}
	m.gap, m.twist = m.gap-coarse(part*l.gap), m.twist-coarse(part*l.twist)
	m.setLevers(j, bound(m.leverA-coarse(part*l.leverA), maxJointLever), bound(m.leverB-coarse(part*l.leverB), maxJointLever))
}

// weigh leaves no mass to a line along which the bodies cannot move.
func (l *line) weigh() {
	own := l.coupling(l)
	if l.mass, l.most = 0, own>>9; own >= 1<<16 {
		l.mass = int64(1 << (2*coarseBits + fineBits - 8) / uint64(own>>8))
	}
}

func (l *line) speed(a, b *Motion) int64 {
	return coarse(l.direction.X*(int64(b.X)-int64(a.X)) + l.direction.Y*(int64(b.Y)-int64(a.Y)) +
		l.leverB*int64(b.Turn) - l.leverA*int64(a.Turn))
}

// linear returns the part of the line's impulse that acts on the centres.
func (l *line) linear() geom.Vec {
	return geom.Vec{X: coarse(l.direction.X * l.impulse), Y: coarse(l.direction.Y * l.impulse)}
}

// needs returns the impulse that adds some speed.
func (l *line) needs(speed int64) int64 { return bound(speed, l.most) * l.mass >> geom.LengthBits }

func (l *line) solve(a, b *Motion, share int64, pushing bool) {
	var impulse int64
	switch speed := l.speed(a, b); {
	case !l.locked:
		impulse = l.driven(speed, pushing)
	case pushing:
		impulse = bound(softened(l.impulse-l.needs(speed+mending(l.gap))), maxJointImpulse)
	default:
		impulse = bound(l.impulse-l.needs(speed), maxJointImpulse)
	}
	if change := impulse - l.impulse; change != 0 {
		if l.impulse = impulse; l.steady {
			a.spin(-fine(l.yieldA * change))
			b.spin(fine(l.yieldB * change))
			return
		}
		kick(a, b, share, coarse(l.direction.X*change), coarse(l.direction.Y*change), l.yieldA*change, l.yieldB*change)
	}
}
