package solver

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A Load is what a joint bore, as a mean over a step. Few are ever read, so it is kept as the
// solver has it.
type Load struct {
	pull   geom.Vec // the impulses of a second
	mass   fixed.Num
	torque fixed.Num
}

// Force returns the size of the force, in newtons.
func (l *Load) Force() fixed.Num { return Product(boundVec(l.pull, 1<<58).Normal().Len(), l.mass) }

// Torque returns the size of the torque, in newton metres.
func (l *Load) Torque() fixed.Num { return l.torque }

// Report sets a joint's impulses and its load, and says whether its motor is under way, however
// slowly. Joints are counted in the order in which they were added.
func (s *Solver) Report(i int, impulses *JointImpulses, load *Load) (running bool) {
	js := &s.joints
	j := &js.all[i]
	if *impulses = (JointImpulses{}); j.pinned {
		impulses.Pin = j.pin.impulse
	}
	var twisted int64
	var unit fixed.Num
	lines := js.lines[j.first:j.end]
	for k := range lines {
		l := &lines[k]
		if twisted += l.twisted; l.coordinate == Angle {
			unit = l.unit
		}
		if l.locked {
			impulses.Locks[k] = l.impulse
			continue
		}
		impulses.Spring, impulses.Motor, impulses.Limit = impulses.Spring+l.spring, impulses.Motor+l.motor, impulses.Limit+l.limit
		running = running || l.running()
	}

	*load = Load{pull: geom.Vec{X: j.pulled.X * js.steps, Y: j.pulled.Y * js.steps}, mass: j.mass}
	if twisted != 0 {
		load.torque = Product(Product(geom.Fraction(geom.Abs(twisted)*js.steps), unit), j.mass)
	}
	return running
}

// Position returns a coordinate of a joint at the end of the step.
func (s *Solver) Position(i int, c Coordinate) fixed.Num {
	js := &s.joints
	j := &js.all[i]
	a, b := &js.poses[j.a.pose], &js.poses[j.b.pose]
	var at stance
	switch c {
	case Angle:
		return j.angle.Add(b.angle).Sub(a.angle.Mul(j.ratio))
	case Length:
		j.stand(&at, a, b)
		return at.apart.Metres().Len()
	case Along:
		j.stand(&at, a, b)
		return geom.Metres(along(at.apart, j.axis.Turned(a.rotation)))
	}
	return fixed.Num{}
}
