package physics

import (
	"cmp"
	"slices"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// An encounter is what Move tells the step of a dynamic shape beside a character. The step cannot
// see it for itself: a character stops short of where a body was, so one that it pushes is a whole
// stride ahead whenever the step looks.
type encounter struct {
	figure, shape sim.Entity
	at            geom.Vec // in the world
	normal        geom.Vec // out of the shape
	closing       int64
	met           bool // if not it was only near, which keeps a contact but begins none
}

// encounter notes a touch, if it is of a dynamic body. It must come before any push.
func (w *walker) encounter(hit touch) {
	if hit.body.kind != DynamicKind {
		return
	}
	at := hit.at.Add(w.self.body.origin)
	b, _ := w.space.bodies.Get(w.f, hit.body.entity)
	b.position, b.Velocity, b.Spin = positions.clampVec(b.position), boundedVelocity(b.Velocity), spins.clamp(b.Spin)
	closing := geom.Point(boundedVelocity(b.VelocityAt(at.Metres()))).Sub(w.velocity.Add(w.carried)).Along(hit.normal)
	w.space.encounters.Append(w.f, encounter{
		figure: w.self.entity, shape: hit.entity,
		at: at.Add(hit.normal.Times(skin / 2)), normal: hit.normal, closing: max(closing, 0), met: true,
	})
	// Between two sleepers no contact begins.
	if !hit.body.awake && hit.entity != w.GroundShape && hit.body.entity != w.lastWall {
		w.space.wake(w.f, w.self.body)
	}
}

// noteNeighbours notes the dynamic shapes that the character ends its move beside. Without them a
// contact would end and begin again whenever a body kept just ahead for a step.
func (w *walker) noteNeighbours() {
	room := w.room(geom.Vec{}).Grown(geom.Margin)
	for i := range w.obstacles {
		o := &w.obstacles[i]
		if o.body.kind != DynamicKind || o.ignored || !o.bounds.Overlaps(room) {
			continue
		}
		if near := w.aim(o, w.at, geom.Vec{}).Near; near.Gap > 0 && near.Gap <= geom.Margin && o.faces(near.Normal) {
			w.space.encounters.Append(w.f, encounter{
				figure: w.self.entity, shape: o.entity, at: near.At.Add(w.self.body.origin), normal: near.Normal,
			})
		}
	}
}

// admitEncounters makes contacts of what Move found. It moves the rows, so the solver must have
// finished with them.
func (st *step) admitEncounters() {
	for _, e := range st.encounters.Take(st.f) {
		a, b := st.sc.liveShape(st.f, e.shape), st.sc.liveShape(st.f, e.figure)
		// The game may have changed either since. The contact of two sleepers is among the resting.
		if a == nil || b == nil || a.sensor || b.sensor || !a.meets(b) || st.keptApart(a.body, b.body) || !a.body.awake && !b.body.awake {
			continue
		}
		n := newcomer{a: a, b: b, closing: e.closing}
		n.manifold = geom.Manifold{Normal: e.normal, Count: 1, Points: [2]geom.Touch{{At: e.at, Gap: skin}}}
		if b.id() < a.id() {
			n.a, n.b, n.manifold.Normal = b, a, e.normal.Neg()
		}
		st.admitEncounter(n, e.met)
	}
}

func (st *step) admitEncounter(n newcomer, met bool) {
	row := contact{shapeA: n.a.entity, shapeB: n.b.entity, a: n.a.body.entity, b: n.b.body.entity, points: 1, status: touching}
	var listed bool
	n.row, listed = slices.BinarySearchFunc(st.rows, row.pair(), func(c contact, p broad.Pair) int { return cmp.Compare(c.pair(), p) })
	place, _ := slices.BinarySearchFunc(st.newcomers, n.row, func(m newcomer, row int) int { return m.row - row })
	if listed {
		if met && st.rows[n.row].status == nearing {
			st.rows[n.row].status, st.newcomers[place].closing = touching, n.closing
		}
		return
	}

	lost := slices.IndexFunc(st.lost, func(c *contact) bool {
		return c.shapeA == row.shapeA && c.shapeB == row.shapeB && c.status == touching
	})
	if lost < 0 && !met || len(st.rows) == maxContacts || st.allow != nil && !st.allow(st.f, describe(n.a, n.b, &n.manifold, n.closing)) {
		return
	}
	st.rows = slices.Insert(st.rows, n.row, row)
	for i := place; i < len(st.newcomers); i++ {
		st.newcomers[i].row++
	}
	if lost >= 0 {
		st.lost = slices.Delete(st.lost, lost, lost+1)
	} else {
		st.newcomers = slices.Insert(st.newcomers, place, n)
	}
}
