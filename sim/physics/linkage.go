package physics

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// gatherJoints hands the solver the joints of the bodies that move, and breaks those that
// have lost a body.
func (st *step) gatherJoints() {
	st.joined, st.apart = st.joined[:0], st.apart[:0]
	for e, j := range st.allJoints.All(st.f) {
		a, b := st.sc.jointEnd(j.a), st.sc.jointEnd(j.b)
		if a == nil || b == nil {
			st.snap(e, j)
			continue
		}
		if !j.Collide && (a.awake || b.awake) && !j.a.IsNull() && !j.b.IsNull() {
			a.jointed, b.jointed = true, true
			st.apart = append(st.apart, pairOf(a, b))
		}
		if a != b && st.bind(a, b) {
			st.joined = append(st.joined, e)
			def := j.define(a, b)
			st.solver.AddJoint(&def)
		}
	}
	slices.Sort(st.apart)
}

func (sc *scene) jointEnd(e sim.Entity) *record {
	if e.IsNull() {
		return &sc.ground
	}
	return sc.body(e)
}

func (st *step) snap(e sim.Entity, j *Joint) {
	st.broken.Append(st.f, Breakage{e, *j})
	st.Unjoin(st.f, e)
}

// define returns the joint as the solver wants it, with all that the game can edit bounded.
func (j *Joint) define(a, b *record) solver.Joint {
	layout := j.layout()
	def := solver.Joint{
		A: &a.Body, B: &b.Body, AngleA: angles.clamp(a.angle), AngleB: angles.clamp(b.angle),
		Axis: j.axis, Ratio: j.gearing(), Angle: angles.clamp(fixed.FromRaw(j.between(a.angle, b.angle).Raw() - j.zero.Raw())),
		Locked: layout.locked, Free: layout.free, Rest: angles.clamp(j.Rest),
	}
	if j.anchored() {
		def.ArmA, def.ArmB = j.anchorA.Sub(a.pivot.Metres()), j.anchorB.Sub(b.pivot.Metres())
	}
	if j.kind == distance && j.rigid() {
		def.Locked[0], def.Length = solver.Length, def.Rest
	}
	if def.Locked[0] != solver.None {
		def.Impulses.Locks = j.impulses.Locks
	}
	if def.Free == solver.None {
		return def
	}

	if j.Spring.Hertz.Sign() > 0 {
		def.Hertz, def.Damping = dampings.clamp(j.Spring.Hertz), dampings.clamp(j.Spring.Damping)
		def.Impulses.Spring = j.impulses.Spring
	}
	if j.Motor.Force.Sign() > 0 {
		def.Driven, def.Speed, def.Force, def.Impulses.Motor = layout.driven, j.Motor.Speed, j.Motor.Force, j.impulses.Motor
	}
	def.Min, def.Max = angles.clamp(j.Limit.Min), angles.clamp(j.Limit.Max)
	def.HasMin, def.HasMax = j.Limit.On && (j.kind != distance || def.Min.Sign() > 0), j.Limit.On
	if j.kind == ratchet {
		def.HasMin, def.HasMax = j.ratio.Sign() > 0, j.ratio.Sign() < 0
	}
	if def.HasMin {
		def.Impulses.Lower = j.impulses.Lower
	}
	if def.HasMax {
		def.Impulses.Upper = j.impulses.Upper
	}
	return def
}

// finishJoints keeps what the solver found, and breaks the joints that bore too much.
func (st *step) finishJoints() {
	for i, e := range st.joined {
		j, load := st.joints.Mut(st.f, e), st.solver.Load(i)
		j.impulses, j.position, j.force, j.torque = load.Impulses, load.Position, load.Force, load.Torque
		if j.kind == ratchet && !j.ratio.IsZero() {
			j.click()
		}
		if j.BreakForce.Sign() > 0 && j.force.Greater(j.BreakForce) || j.BreakTorque.Sign() > 0 && j.torque.Greater(j.BreakTorque) {
			st.snap(e, j)
		}
	}
}

// click moves a ratchet's limit to the last tooth that it has passed.
func (j *Joint) click() {
	tooth := j.position.Sub(j.position.Mod(j.ratio))
	if j.ratio.Sign() > 0 {
		j.Limit.Min = j.Limit.Min.Max(tooth)
	} else {
		j.Limit.Max = j.Limit.Max.Min(tooth)
	}
}
