package physics

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// Join makes an entity that is a joint. If it returns an error, it has changed nothing.
func (s *Space) Join(f *sim.Frame, j Joint) (sim.Entity, error) {
	if j.kind == noJoint || j.joined {
		return sim.Entity{}, refusal(errors.New("a joint must come from Revolute, Distance or the like, and not from the state"))
	}
	a, errA := s.jointEnd(f, &j, j.a, j.anchorA)
	b, errB := s.jointEnd(f, &j, j.b, j.anchorB)
	if err := cmp.Or(errA, errB, j.check()); err != nil {
		return sim.Entity{}, refusal(fmt.Errorf("%s joint: %w", j.layout().name, err))
	}
	if j.anchored() {
		j.anchorA, j.anchorB = a.ToLocal(j.anchorA), b.ToLocal(j.anchorB)
	}
	if j.kind == distance {
		j.position = a.ToWorld(j.anchorA).Dist(b.ToWorld(j.anchorB))
	}
	j.axis = fixed.RotOf(a.angle).Unapply(j.axis.Normalize())
	j.zero, j.joined = j.between(a.angle, b.angle), true

	e := f.Spawn()
	s.joints.Set(f, e, j)
	s.globals.Mut(f).census.joints++
	s.wakeEnds(f, &j)
	for _, end := range [...]sim.Entity{j.a, j.b} {
		if b := s.bodies.Mut(f, end); b != nil {
			b.ties = max(b.ties, b.ties+1)
		}
	}
	return e, nil
}

func (j *Joint) anchored() bool { return j.kind < rotary }

// between returns the angle between two bodies. It may wrap, alike each time, so differences hold.
func (j *Joint) between(a, b fixed.Num) fixed.Num {
	if j.kind != gear {
		return fixed.FromRaw(b.Raw() - a.Raw())
	}
	ratio := j.gearing()
	whole, part := a.Raw()>>32, a.Sub(a.Floor())
	return fixed.FromRaw(b.Raw() - whole*ratio.Raw() - part.Mul(ratio).Raw())
}

func (s *Space) jointEnd(v sim.View, j *Joint, e sim.Entity, anchor fixed.Vec) (Body, error) {
	b, ok := s.Body(v, e)
	if !ok && !e.IsNull() {
		return b, fmt.Errorf("entity %v is not a body", e)
	}
	if err := positions.check("a coordinate of an anchor", anchor.X, anchor.Y); err != nil || !j.anchored() || b.kind != DynamicKind {
		return b, err
	}
	if arm := anchor.Dist(b.Center()); arm.Greater(gyrations.clamp(b.mass.Gyration).MulInt(solver.MaxArm)) {
		return b, fmt.Errorf("its anchor is %v m from the centre of body %v, which is over %d times the body's radius of gyration", brief(arm), e, solver.MaxArm)
	}
	return b, nil
}

var shortestRod = fixed.Ratio(1, 1000)

func (j *Joint) check() error {
	switch layout := j.layout(); {
	case j.a == j.b:
		return errors.New("it needs two different bodies")
	case layout.free == solver.Along && j.axis.IsZero():
		return errors.New("its axis is zero")
	case j.kind >= gear && j.ratio.IsZero():
		return errors.New("its ratio or tooth is zero")
	case layout.free == solver.None && (j.Spring != Spring{} || j.Limit.On || j.Motor != Motor{}):
		return errors.New("it leaves nothing free for a spring, a limit or a motor")
	case j.kind == ratchet && j.Limit != Limit{}:
		return errors.New("it sets its own limit")
	case j.Limit.On && j.Limit.Min.Greater(j.Limit.Max):
		return fmt.Errorf("its limit is from %v down to %v", j.Limit.Min, j.Limit.Max)
	case j.kind == distance && j.rigid() && j.Rest.Less(shortestRod):
		return errors.New("it is less than 1 mm long: use Revolute")
	case j.kind == distance && j.Limit.On && j.Limit.Max.Less(shortestRod):
		return fmt.Errorf("it can be at most %v m long, which is less than 1 mm", brief(j.Limit.Max))
	case j.kind == distance && j.Rest.Sign() < 0:
		return fmt.Errorf("its rest is %v m, and a length cannot be negative", j.Rest)
	}
	return cmp.Or(
		ratios.check("its ratio or tooth", j.ratio), angles.check("its rest or limit", j.Rest, j.Limit.Min, j.Limit.Max),
		dampings.check("its spring's frequency or damping", j.Spring.Hertz, j.Spring.Damping),
		strengths.check("a force or torque of its own", j.Motor.Force, j.BreakForce, j.BreakTorque),
	)
}

func (j *Joint) rigid() bool {
	return j.Spring.Hertz.Sign() <= 0 && !j.Limit.On && j.Motor.Force.Sign() <= 0
}

// Joint returns a copy of the joint that e is, and whether it is one.
func (s *Space) Joint(v sim.View, e sim.Entity) (Joint, bool) { return s.joints.Get(v, e) }

// Joints yields a copy of every joint.
func (s *Space) Joints(v sim.View) iter.Seq2[sim.Entity, Joint] { return s.joints.All(v) }

// MutJoint wakes a joint's bodies and returns it for writing, or nil if e is not a joint.
// Set its exported fields, but do not assign the whole of it.
func (s *Space) MutJoint(f *sim.Frame, e sim.Entity) *Joint {
	j := s.joints.Mut(f, e)
	if j != nil {
		s.wakeEnds(f, j)
	}
	return j
}

// Unjoin despawns a joint, and reports whether e was one.
func (s *Space) Unjoin(f *sim.Frame, e sim.Entity) bool {
	if s.MutJoint(f, e) == nil {
		return false
	}
	s.globals.Mut(f).census.joints--
	return f.Despawn(e)
}

// A Breakage is a joint that bore too much, or that lost one of its bodies.
type Breakage struct {
	Entity sim.Entity // which has been despawned
	Joint  Joint
}

// Broken yields the joints that broke in this frame's Step: first those that had lost a body,
// and then those that bore too much, each by ascending index.
func (s *Space) Broken(f *sim.Frame) iter.Seq[Breakage] { return s.broken.All(f) }

func (s *Space) wakeEnds(f *sim.Frame, j *Joint) {
	s.wakeIfThere(f, j.a)
	s.wakeIfThere(f, j.b)
}

func (s *Space) wakeIfThere(f *sim.Frame, e sim.Entity) {
	if r := s.scene.Get(f).liveBody(f, e); r != nil {
		s.wake(f, r)
	}
}

// jointsOf yields a body's joints. It looks through all joints, unless the body never had one.
func (s *Space) jointsOf(v sim.View, body sim.Entity) iter.Seq2[sim.Entity, *Joint] {
	return func(yield func(sim.Entity, *Joint) bool) {
		if b, _ := s.bodies.Get(v, body); b.ties == 0 {
			return
		}
		for e, j := range s.allJoints.All(v) {
			if (j.a == body || j.b == body) && !yield(e, j) {
				return
			}
		}
	}
}

// tied reports whether a joint keeps two bodies from colliding.
func (s *Space) tied(v sim.View, a, b *record) bool {
	if other, _ := s.bodies.Get(v, b.entity); other.ties == 0 {
		return false
	}
	for _, j := range s.jointsOf(v, a.entity) {
		if !j.Collide && !j.cut && (j.a == b.entity || j.b == b.entity) {
			return true
		}
	}
	return false
}
