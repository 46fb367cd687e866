package physics

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A flight is the path of a body that may have passed through something in this step.
type flight struct {
	mover int32
	geom.Path
}

// airspace is the working memory of continuous collision.
type airspace struct {
	sweep      geom.Sweep
	core       geom.Hull
	candidates []int32 // shapes near the path in hand, by index
	struck     []int32 // bodies in the way of a fast kinematic one, by index
	passages   []passage
	crossings  []Contact
}

// outruns reports whether a move could take one of a body's shapes half way through a line.
func (r *record) outruns(distance int64) bool {
	for c := r.first; c != nil; c = c.next {
		if distance > c.inner {
			return true
		}
	}
	return false
}

// extent is at least the distance from a body's centre to any point of it. Unlike its reach, it
// takes in the sensors.
func (r *record) extent() (extent int64) {
	for c := r.first; c != nil; c = c.next {
		for _, corner := range c.local.Core() {
			arm := corner.At.Sub(r.pivot)
			extent = max(extent, (arm.Span()+max(geom.Abs(arm.X), geom.Abs(arm.Y)))/2+c.local.Radius)
		}
	}
	return extent
}

// swing is at least the distance that a turn adds to the path of any point of a body.
func (r *record) swing(turn fixed.Num) int64 {
	if turn.IsZero() {
		return 0
	}
	return swing(turn, r.extent())
}

func swing(turn fixed.Num, reach int64) int64 {
	return geom.Length(turn.Abs().Min(fixed.Int(2)).Mul(geom.Metres(reach)))
}

// swivel returns how far a kinematic body has turned in this step, and 0 for the other kinds.
func (st *step) swivel(r *record) fixed.Num {
	if r.kind != KinematicKind || !r.awake || !r.moving {
		return fixed.Num{}
	}
	return st.movers[r.mover].state.Spin.Mul(st.f.Dt())
}

// lastPath returns how a body came to where it is, given how far it turned.
func (r *record) lastPath(turn fixed.Num) geom.Path {
	return geom.Path{Pivot: r.pivot, From: r.Center.Sub(r.travel), By: r.travel, Angle: angles.clamp(r.angle).Sub(turn), Turn: turn}
}

// stopTunnelling takes each fast body back to where it first hit something. It keeps its
// velocity, and the next step finds the contact.
func (st *step) stopTunnelling() {
	st.struck, st.passages = st.struck[:0], st.passages[:0]
	// Obstacles are found by where they end, so a search must allow for the fastest of them.
	fastest := st.watchKinematics()
	bullets := false
	for i := range st.flights {
		m := &st.movers[st.flights[i].mover]
		if bullets = bullets || m.state.Bullet; !m.state.Bullet {
			st.fly(m.record, st.flights[i].Path, false, fastest)
		}
	}
	for _, index := range st.struck {
		r := st.sc.bodies.at[index]
		st.fly(r, r.lastPath(fixed.Num{}), false, fastest)
	}
	if bullets { // last, since they must know where the others end
		for i := range st.movers {
			if m := &st.movers[i]; !m.state.Bullet {
				fastest = max(fastest, m.travel.Span())
			}
		}
		for i := range st.flights {
			if m := &st.movers[st.flights[i].mover]; m.state.Bullet {
				st.fly(m.record, st.flights[i].Path, true, fastest)
			}
		}
	}
	st.crossSensors(fastest)
}

// scout lists the shapes that a body may meet on a path, and reports whether one is a sensor.
func (st *step) scout(r *record, path geom.Path, fastest int64) (sensors bool) {
	beam := broad.NewBeam(broad.Around(path.From, path.From, r.extent()+fastest), path.By)
	st.candidates = st.candidates[:0]
	st.sc.index.Along(&beam, func(id int32) {
		c := st.sc.shapes.at[id]
		if !beam.Meets(c.box) {
			return
		}
		if sensors = sensors || c.shape.Sensor; c.body != r {
			st.candidates = append(st.candidates, id)
		}
	})
	slices.Sort(st.candidates)
	return sensors
}

// fly moves a dynamic body from the end of its path to where it can get.
func (st *step) fly(r *record, whole geom.Path, bullet bool, fastest int64) {
	if !bullet && !r.senses() && !st.sc.index.NearScenery(broad.Around(whole.From, whole.From, r.extent()+fastest+geom.Slop).Swept(whole.By)) {
		return // there is nothing that it could hit or cross
	}
	path, sensors := whole, st.scout(r, whole, fastest) || r.senses()

	// A body that is stopped by one that moves is carried along, maybe toward a wall.
	if hit := st.firstImpact(r, path, func(other *record) bool {
		return other.kind == KinematicKind || bullet && other.kind == DynamicKind && !st.isBullet(other)
	}); hit.obstacle != nil {
		path.By, path.Turn = hit.center.Sub(path.From), hit.turned
		sensors = st.scout(r, path, fastest) || sensors
	}

	if hit := st.firstImpact(r, path, isStatic); hit.obstacle != nil {
		path, sensors = st.skim(r, path, hit), true
	}
	if path != whole {
		st.wake(st.f, r)
		st.forget(r)
		b, back := st.bodies.Mut(st.f, r.entity), path.By.Sub(whole.By).Metres()
		b.climb(product(st.Gravity(st.f), b.GravityScale), back)
		st.shift(r, b, back, path.Turn.Sub(whole.Turn))
		r.travel = path.By
	}
	if sensors {
		st.passages = append(st.passages, passage{r, path})
	}
}

// climb takes from a body that is moved back the speed that it gained by falling that far. Otherwise
// each bounce would be higher than the last.
func (b *Body) climb(gravity, by fixed.Vec) {
	gained := solver.Product(gravity.X, by.X).Add(solver.Product(gravity.Y, by.Y))
	if squared := b.Velocity.LenSq(); gained.Sign() < 0 && squared.Sign() > 0 {
		left := squared.Add(gained.Max(squared.Neg()).MulInt(2)).Max(squared.DivInt(4))
		b.Velocity = b.Velocity.Scale(left.Div(squared).Sqrt())
	}
}

// forget clears the impulses between a body that was stopped and the candidates. They were for a step
// that it did not finish, and in a tight corner are great enough to squeeze it through a wall.
func (st *step) forget(r *record) {
	for _, id := range st.candidates {
		for c := r.first; c != nil; c = c.next {
			if row := st.rowOf(c.id(), id); row != nil {
				row.impulses = solver.Impulses{}
			}
		}
	}
}

func isStatic(r *record) bool { return r.kind == StaticKind }

func (st *step) isBullet(r *record) bool {
	b, _ := st.bodies.Get(st.f, r.entity)
	return b.Bullet
}

// skim returns the path of a body as far as an impact. One that is running along the ground goes on
// round gentle bends, as it would if it were slow: otherwise each bend would cost it most of a step.
func (st *step) skim(r *record, path geom.Path, hit impact) geom.Path {
	const mostBends = 16
	leg, grounded := path, hit.grounded
	for bend := 0; hit.obstacle != nil; bend++ {
		leg = leg.Rest(hit.t)
		_, length := leg.By.Unit()
		closing := -leg.By.Along(hit.normal)
		if !grounded || bend == mostBends || closing <= 0 || 3*closing > length {
			leg.By, leg.Turn = geom.Vec{}, fixed.Num{}
			break
		}
		leg.From = leg.From.Add(hit.normal.Times(min(max(hit.depth, 0), hit.shape.inner/4)))
		leg.By = leg.By.Add(hit.normal.Times(closing))
		b, normal := st.bodies.Mut(st.f, r.entity), hit.normal.Normal()
		b.Velocity = b.Velocity.Sub(normal.Scale(b.Velocity.Dot(normal).Min(fixed.Num{})))
		st.scout(r, leg, 0)
		hit = st.firstImpact(r, leg, isStatic)
	}
	path.By, path.Turn = leg.From.Add(leg.By).Sub(path.From), leg.Angle.Add(leg.Turn).Sub(path.Angle)
	return path
}
