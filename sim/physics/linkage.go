package physics

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// gatherJoints hands the solver the joints of the bodies that move, and breaks those that
// have lost a body.
func (st *step) gatherJoints() {
	st.joined, st.apart = st.joined[:0], st.apart[:0]
	for e, j := range st.allJoints.All(st.f) {
		a, b := st.sc.jointEnd(j.a), st.sc.jointEnd(j.b)
		if a == nil || b == nil || j.cut {
			st.snap(e, j)
			continue
		}
		if !j.Collide && (a.awake || b.awake) && !j.a.IsNull() && !j.b.IsNull() {
			a.jointed, b.jointed = true, true
			st.apart = append(st.apart, pairOf(a, b))
		}
		if a != b && st.bind(a, b) {
			st.joined = append(st.joined, e)
			j.enter(&st.solver, a, b)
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

// enter hands a joint to the solver, with all that the game can edit bounded.
func (j *Joint) enter(s *solver.Solver, a, b *record) {
	layout := j.layout()
	def := solver.Joint{
		A: &a.Body, B: &b.Body, Pinned: layout.pinned, Impulses: &j.impulses,
		Ratio: j.gearing(), Angle: angles.clamp(fixed.FromRaw(j.between(a.angle, b.angle).Raw() - j.zero.Raw())),
	}
	if j.anchored() {
		def.ArmA, def.ArmB = a.armTo(j.anchorA), b.armTo(j.anchorB)
	}
	if layout.free == solver.Along {
		def.Axis = a.turned(geom.Direction(j.axis))
	}
	s.AddJoint(&def)

	for i, c := range layout.locked {
		s.Lock(c, fixed.Num{}, j.impulses.Locks[i])
	}
	switch {
	case !j.rigid() || j.kind == ratchet:
		j.drive(s, layout)
	case j.kind == distance:
		s.Lock(solver.Length, j.Rest.Max(shortestRod), j.impulses.Locks[0])
	}
}

// armTo returns the way from a body's centre to a point of its own frame.
func (r *record) armTo(local fixed.Vec) geom.Vec { return r.turned(geom.Point(local).Sub(r.pivot)) }

// An anchor and a static body may lie in opposite corners of the world.
var arms = eitherWay(3*MaxPosition, " m")

// turned takes an offset of any length from a body's frame to the world's.
func (r *record) turned(v geom.Vec) geom.Vec {
	if r.entity.IsNull() || v == (geom.Vec{}) {
		return v
	}
	if !r.oriented {
		r.oriented = true
		r.setPose(r.position, r.angle)
	}
	if v.Span() < 1<<32 {
		return v.Turned(r.rotation)
	}
	rotation := r.rotation.Normal()
	return geom.Point(fixed.Rot{Cos: rotation.X, Sin: rotation.Y}.Apply(arms.clampVec(v.Metres())))
}

// drive hands the solver the joint's spring, limit and motor.
func (j *Joint) drive(s *solver.Solver, layout *layout) {
	if layout.free == solver.None {
		return
	}
	def := solver.Drive{
		Hertz: dampings.clamp(j.Spring.Hertz), Damping: dampings.clamp(j.Spring.Damping), Rest: angles.clamp(j.Rest),
		Min: angles.clamp(j.Limit.Min), Max: angles.clamp(j.Limit.Max), HasMin: j.Limit.On, HasMax: j.Limit.On,
	}
	switch j.kind {
	case ratchet:
		def.HasMin, def.HasMax = j.ratio.Sign() > 0, j.ratio.Sign() < 0
	case distance:
		def.HasMin = def.HasMin && def.Min.Sign() > 0
		def.Rest, def.Max = def.Rest.Max(fixed.Num{}), def.Max.Max(def.Min).Max(shortestRod)
	default:
		def.Max = def.Max.Max(def.Min)
	}
	if layout.driven != layout.free {
		if def.Hertz.Sign() > 0 || j.Limit.On {
			s.Drive(layout.free, &def, &j.impulses)
		}
		if def = (solver.Drive{}); j.Motor.Force.Sign() <= 0 {
			return
		}
	}
	def.Speed, def.Force = j.Motor.Speed, j.Motor.Force
	s.Drive(layout.driven, &def, &j.impulses)
}

// finishJoints keeps what the solver found, and breaks the joints that bore too much.
func (st *step) finishJoints() {
	for i, e := range st.joined {
		j := st.joints.Mut(st.f, e)
		j.position = st.solver.Position(i, j.layout().free)
		if running := st.solver.Report(i, &j.impulses, &j.load); running {
			st.keepAwake(st.sc.jointEnd(j.a))
			st.keepAwake(st.sc.jointEnd(j.b))
		}
		if j.kind == ratchet && !j.ratio.IsZero() {
			j.click()
		}
		if j.BreakForce.Sign() > 0 && j.load.Force().Greater(j.BreakForce) || j.BreakTorque.Sign() > 0 && j.load.Torque().Greater(j.BreakTorque) {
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
