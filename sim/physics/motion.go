package physics

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A mover is a body that is awake.
type mover struct {
	*record
	state *Body

	island   int32 // leads toward the mover that stands for those it must sleep with
	restless bool  // of the mover that stands for them: some cannot sleep yet
}

// gatherBodies hands the bodies that are awake to the solver. It does not change them.
func (st *step) gatherBodies() {
	st.movers, st.links = st.movers[:0], st.links[:0]
	gravity := st.Gravity(st.f)
	fall := st.pushOf(gravity, fixed.Num{})
	for run := range st.awakeBodies.Runs(st.f) {
		for i := range run.A {
			b, r := &run.A[i], st.sc.bodies.at[run.Entity(i).Index()]
			if !r.awake {
				continue // only in a damaged state
			}
			if b.position != r.position || b.mass.Amount != r.mass.Amount {
				panic(fmt.Sprintf("physics: body %v has been assigned as a whole: set its fields, or use Teleport, SetKind or SetMass", r.entity))
			}
			r.mover, r.jointed = int32(len(st.movers)), false
			r.moving = r.kind == DynamicKind || !b.Velocity.IsZero() || !b.Spin.IsZero()
			st.movers = append(st.movers, mover{record: r, state: b})

			motion, push := st.solver.AddBody(&r.Body, r.maxTurn)
			st.setMotion(motion, b, r)
			st.lookAhead(r, motion)
			if r.kind == DynamicKind {
				if *push = fall; b.GravityScale != fixed.One() || !b.Force.IsZero() || !b.Torque.IsZero() || !b.Damping.IsZero() {
					*push = st.forcedPush(b, r, gravity)
				}
			}
		}
	}
}

// setMotion gives the solver a body's motion after a step's damping, and says whether it can turn.
func (st *step) setMotion(m *solver.Motion, b *Body, r *record) {
	velocity, spin := boundedVelocity(b.Velocity), b.Spin
	r.SetTurning(r.turning)
	if r.kind == DynamicKind {
		if b.Damping.Sign() > 0 {
			velocity = velocity.Scale(st.kept(b.Damping))
		}
		if b.FixedRotation {
			r.SetTurning(fixed.Num{})
			spin = fixed.Num{}
		} else if b.SpinDamping.Sign() > 0 {
			spin = spin.Mul(st.kept(b.SpinDamping))
		}
	}
	v, turn := geom.Point(velocity), geom.Length(spins.clamp(spin).Mul(r.gyration))
	m.X, m.Y, m.Turn = int32(v.X), int32(v.Y), int32(min(max(turn, -int64(r.maxTurn)), int64(r.maxTurn)))
}

// kept returns the share of its speed that damping leaves a body after a step.
func (st *step) kept(damping fixed.Num) fixed.Num {
	return fixed.One().Div(dampings.clamp(damping).Mul(st.f.Dt()).Add(fixed.One()))
}

func boundedVelocity(v fixed.Vec) fixed.Vec {
	const surely = MaxSpeed * 7 / 10 << 32
	if uint64(v.X.Raw()+surely) > 2*surely || uint64(v.Y.Raw()+surely) > 2*surely {
		return v.ClampLen(speeds.most)
	}
	return v
}

// forcedPush is damped as the motion is, or else a body's top speed would depend on the tick rate.
func (st *step) forcedPush(b *Body, r *record, gravity fixed.Vec) solver.Motion {
	mass := fixed.FromRaw(r.Mass)
	var twist fixed.Num
	if !b.FixedRotation {
		twist = solver.Product(solver.Quotient(b.Torque, mass), r.turning.Mul(st.kept(b.SpinDamping)))
	}
	return st.pushOf(product(gravity, b.GravityScale).Add(quotient(b.Force, mass)).Scale(st.kept(b.Damping)), twist)
}

// pushOf returns what accelerations add to a motion in a substep.
func (st *step) pushOf(linear fixed.Vec, twist fixed.Num) solver.Motion {
	v := geom.Point(boundedVelocity(linear.Scale(st.substep)))
	return solver.Motion{X: int32(v.X), Y: int32(v.Y), Turn: int32(geom.Length(speeds.clamp(twist.Mul(st.substep))))}
}

// moveBodies writes what the solver found into the state, and reports whether some body
// has rested for long enough to sleep.
func (st *step) moveBodies() (drowsy bool) {
	st.flights, st.driven = st.flights[:0], st.driven[:0]
	patience := st.patience()
	for i := range st.movers {
		r, b := st.movers[i].record, st.movers[i].state
		var still bool
		if r.kind == DynamicKind {
			still = st.moveDynamic(r, b) && !st.options.NoSleep
		} else {
			still = st.moveKinematic(r, b)
		}
		b.Force, b.Torque = fixed.Vec{}, fixed.Num{}
		if b.idle = min(b.idle+1, patience); !still || b.NeverSleeps {
			b.idle = 0
		}
		drowsy = drowsy || b.idle == patience
	}
	return drowsy
}

func (st *step) moveKinematic(r *record, b *Body) (still bool) {
	if !r.moving {
		r.travel = geom.Vec{}
		return true
	}
	st.driven = append(st.driven, r)
	most := geom.Metres(int64(r.maxTurn)).Mul(r.turning)
	b.Velocity, b.Spin = boundedVelocity(b.Velocity), b.Spin.Clamp(most.Neg(), most)
	st.shift(r, b, b.Velocity.Scale(st.f.Dt()), b.Spin.Mul(st.f.Dt()))
	return false
}

func (st *step) moveDynamic(r *record, b *Body) (still bool) {
	m := st.solver.Motion(&r.Body)
	b.Velocity = boundedVelocity(geom.Vec{X: int64(m.X), Y: int64(m.Y)}.Metres())
	b.Spin = geom.Metres(int64(min(max(m.Turn, -r.maxTurn), r.maxTurn))).Mul(r.turning)

	linear, turn := st.solver.Travel(&r.Body)
	distance := func(speeds int64) fixed.Num { return fixed.FromRaw(speeds * st.substep.Raw() / geom.Metre) }
	from, angle, turned := r.Center, r.angle, distance(turn).Mul(r.turning)
	st.shift(r, b, fixed.Vec{X: distance(linear.X), Y: distance(linear.Y)}, turned)

	swept := r.travel.Span() + geom.Length(turned.Abs().Mul(r.rim))
	if b.Bullet || r.outruns(swept) {
		st.flights = append(st.flights, flight{r.mover, geom.Path{Pivot: r.pivot, From: from, By: r.travel, Angle: angle, Turn: turned}})
	}
	// Its travel has the push out of overlaps, which its velocity has not.
	return swept*st.tickRate < sleepSpeed && geom.Point(b.Velocity).Span() < sleepSpeed
}

// shift moves a body's centre and turns it about that. At the edge of the world it stops.
func (st *step) shift(r *record, b *Body, by fixed.Vec, turn fixed.Num) {
	from, angle := r.Center, angles.clamp(b.angle).Add(turn)
	if angles.clamp(angle) != angle {
		angle = angle.Mod(fixed.TwoPi())
	}
	position := positions.clampVec(b.position).Add(by)
	if r.pivot != (geom.Vec{}) {
		position = position.Add(from.Sub(r.origin).Sub(r.pivot.Turned(geom.Rotation(angle))).Metres())
	}
	b.position, b.angle = positions.clampVec(position), angle
	if b.position.X != position.X {
		b.Velocity.X = fixed.Num{}
	}
	if b.position.Y != position.Y {
		b.Velocity.Y = fixed.Num{}
	}
	r.setPose(b.position, angle)
	r.travel = r.Center.Sub(from)
	st.sc.placeShapes(r, r.travel)
}
