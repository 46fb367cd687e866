package physics

import (
	"slices"

	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A flight is the path of a body that may have passed through something in this step.
type flight struct {
	mover int32
	geom.Path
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

// stopTunnelling takes each fast body back to where it first hit something. It keeps its
// velocity, and the next step finds the contact.
func (st *step) stopTunnelling() {
	if len(st.flights) == 0 {
		return
	}
	// Bullets come last, since they must know where the others end.
	for _, bullets := range [2]bool{false, true} {
		var fastest int64 // of the obstacles, which are found by where they end
		for i := range st.movers {
			if m := &st.movers[i]; m.kind == KinematicKind || bullets && !m.state.Bullet {
				fastest = max(fastest, geom.Abs(m.travel.X), geom.Abs(m.travel.Y))
			}
		}
		for i := range st.flights {
			if m := &st.movers[st.flights[i].mover]; m.state.Bullet == bullets {
				st.fly(m, st.flights[i].Path, fastest)
			}
		}
	}
}

func (st *step) fly(m *mover, path geom.Path, fastest int64) {
	reach := geom.Length(gyrations.clamp(m.reach))
	st.candidates = st.sc.near(st.candidates[:0], broad.Around(path.From, path.From, reach+fastest).Swept(path.By))
	slices.Sort(st.candidates)

	// A body that is stopped by one that moves is carried along, maybe toward a wall.
	whole := path
	path = st.shorten(m.record, path, func(r *record) bool {
		return r.kind == KinematicKind || r.kind == DynamicKind && m.state.Bullet && !(r.awake && st.movers[r.mover].state.Bullet)
	})
	path = st.shorten(m.record, path, func(r *record) bool { return r.kind == StaticKind })
	if path != whole {
		st.shift(m.record, m.state, path.By.Sub(whole.By).Metres(), path.Turn.Sub(whole.Turn))
		m.travel = path.By
	}
	st.crossSensors(m.record, path)
}

// aim readies the sweep of a shape toward another, as seen from where that ends, and reports
// whether they can meet.
func (st *step) aim(c, obstacle *collider, path geom.Path) bool {
	if !c.meets(obstacle) || st.keptApart(c.body, obstacle.body) {
		return false
	}
	s := &st.sweep
	s.Path, s.Local, s.Obstacle = path, &c.local, &obstacle.world
	s.From, s.By = s.From.Add(obstacle.body.travel), s.By.Sub(obstacle.body.travel)
	s.Start()
	return true
}

// shorten returns the part of a path before the body hits one of some obstacles.
func (st *step) shorten(r *record, path geom.Path, blocks func(*record) bool) geom.Path {
	first, shortest := int64(geom.One), path
	for _, id := range st.candidates {
		obstacle := st.sc.shapes.at[id]
		if obstacle.shape.Sensor || !blocks(obstacle.body) {
			continue
		}
		t := first
		for c := r.first; c != nil; c = c.next {
			if !c.shape.Sensor && st.aim(c, obstacle, path) && st.hits(c, obstacle) {
				t = min(t, st.sweep.T)
			}
		}
		if t < first {
			carried := obstacle.body.travel.Times(geom.One - t)
			first, shortest.By, shortest.Turn = t, path.By.Times(t).Add(carried), path.Turn.Mul(geom.Fraction(t))
		}
	}
	return shortest
}

// hits runs the sweep to where a shape has sunk into an obstacle by enough to make a contact.
func (st *step) hits(c, obstacle *collider) bool {
	s := &st.sweep
	gap := s.Near.Gap
	depth := min(3*geom.Slop/2, c.inner/2)
	if gap < geom.Margin {
		// The solver has this contact in hand, and only a body that gets past it is stopped.
		depth = max(c.inner/2, geom.Slop/4-gap)
	}
	if gap < -2*geom.Slop && (c.shape.OneWay || obstacle.shape.OneWay) || !s.Until(-depth) {
		return false
	}
	m := &st.manifold
	if !m.Collide(&obstacle.world, &s.Placed) || !obstacle.faces(m.Normal) || !c.faces(m.Normal.Neg()) {
		return false
	}
	return st.allow == nil || st.allow(st.f, st.describeSweep(c, obstacle, m))
}

// describeSweep takes a manifold from the obstacle to the shape.
func (st *step) describeSweep(c, obstacle *collider, m *geom.Manifold) Contact {
	found := describe(obstacle, c, m, -st.sweep.By.Along(m.Normal)*int64(st.f.TickRate()))
	if c.id() < obstacle.id() {
		return found.Swapped()
	}
	return found
}

// crossSensors announces the sensors that a body both entered and left on a path.
func (st *step) crossSensors(r *record, path geom.Path) {
	s, m := &st.sweep, &st.manifold
	for _, id := range st.candidates {
		sensor := st.sc.shapes.at[id]
		if !sensor.shape.Sensor {
			continue
		}
		// The shapes of a body are in no order, so the one that comes first speaks for all.
		var crossing Contact
		var first *collider
		for c := r.first; c != nil; c = c.next {
			if first != nil && first.id() < c.id() || !st.aim(c, sensor, path) || s.Near.Gap <= 0 || !s.Until(0) ||
				geom.Near(&sensor.world, &c.world).Gap <= 0 {
				continue
			}
			m.Between(&sensor.world, &s.Placed)
			first, crossing = c, st.describeSweep(c, sensor, m)
		}
		if first != nil {
			st.began.Append(st.f, crossing)
			st.ended.Append(st.f, Contact{A: crossing.A, B: crossing.B, ShapeA: crossing.ShapeA, ShapeB: crossing.ShapeB, Sensor: true})
		}
	}
}
