package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A scene is the state in the form that collisions and queries want: shapes placed in the
// world, and an index of them. It is a cache. All that changes the state keeps it current,
// but for a plain Despawn, so outside a step it may hold entities that are dead.
type scene struct {
	bodies shelf[record]
	shapes shelf[collider]
	index  broad.Index
	ground record // stands for the null body in a joint
	round  uint32 // counts surveys
	// orphans says that the state may have shapes whose body is gone. They are not in the scene,
	// and a rollback may bring the body back without touching their pages.
	orphans bool

	// The rest is working memory.
	step      step
	bench     workbench
	found     []int32
	probe     geom.Hull
	sweeper   geom.Sweep
	walker    walker
	hits      []Hit // empty between queries
	spareHits [][]Hit
}

const room = 128

// reserve gives the working memory room for a small game, which would otherwise allocate at
// each new record of contacts for minutes into a match.
func (sc *scene) reserve() {
	sc.found, sc.hits = make([]int32, 0, room), make([]Hit, 0, room)
	sc.index.Reserve(4 * room)
	st := &sc.step
	st.previous, st.rows, st.lost = make([]contact, 0, 2*room), make([]contact, 0, 4*room), make([]*contact, 0, room)
	st.newcomers, st.links, st.islands = make([]newcomer, 0, room), make([][2]int32, 0, 2*room), make([]sim.Entity, 0, room)
	st.flights, st.candidates = make([]flight, 0, room), make([]int32, 0, room)
	st.driven = make([]*record, 0, room)
	st.solver.Reserve()
}

// body returns the record of an entity, which may have been despawned, or nil.
func (sc *scene) body(e sim.Entity) *record {
	if r := sc.bodies.get(e.Index()); r != nil && r.entity == e {
		return r
	}
	return nil
}

// shape is like body.
func (sc *scene) shape(e sim.Entity) *collider {
	if c := sc.shapes.get(e.Index()); c != nil && c.entity == e {
		return c
	}
	return nil
}

func (sc *scene) liveBody(v sim.View, e sim.Entity) *record {
	if !v.Alive(e) {
		return nil
	}
	return sc.body(e)
}

func (sc *scene) liveShape(v sim.View, e sim.Entity) *collider {
	if c := sc.shape(e); c != nil && c.alive(v) {
		return c
	}
	return nil
}

// setBody makes or updates a record. If that leaves it displaced, the caller must place its shapes.
func (sc *scene) setBody(e sim.Entity, b *Body, awake bool) *record {
	r := sc.bodies.get(e.Index())
	if r != nil && r.entity != e {
		sc.dropBody(r)
		r = nil
	}
	fresh := r == nil
	if fresh {
		r = sc.bodies.add(e.Index())
		r.entity = e
	}
	build := buildOf(b)
	rebuilt := fresh || build != r.build
	if rebuilt {
		r.setBuild(build)
		for c := r.first; c != nil; c = c.next {
			sc.index.Reconsider(c.id())
		}
	}
	if r.displaced = rebuilt || b.position != r.position || b.angle != r.angle; r.displaced {
		r.setPose(b.position, b.angle)
	}
	sc.setAwake(r, awake && r.kind != StaticKind)
	return r
}

func (sc *scene) setAwake(r *record, awake bool) {
	if r.awake != awake {
		r.awake, r.moving, r.travel = awake, false, geom.Vec{}
		r.Rest()
		for c := r.first; c != nil; c = c.next {
			sc.index.Activate(c.id(), awake)
		}
	}
}

func (sc *scene) dropBody(r *record) {
	for r.first != nil {
		sc.orphans = sc.orphans || r.first.entity != r.entity
		sc.dropShape(r.first)
	}
	sc.bodies.remove(r.entity.Index())
}

func (sc *scene) setShape(e sim.Entity, r *record, p *part) *collider {
	if old := sc.shapes.get(e.Index()); old != nil {
		sc.dropShape(old)
	}
	c := sc.shapes.add(e.Index())
	c.set(e, r, p)
	if c.next, r.first = r.first, c; c.next != nil {
		c.next.previous = c
	}
	sc.place(c, geom.Vec{})
	sc.index.Activate(c.id(), r.awake)
	return c
}

func (sc *scene) dropShape(c *collider) {
	if c.previous != nil {
		c.previous.next = c.next
	} else {
		c.body.first = c.next
	}
	if c.next != nil {
		c.next.previous = c.previous
	}
	sc.index.Remove(c.id())
	sc.shapes.remove(c.entity.Index())
}

// place puts a shape where its body is. lastMove is a hint of where it goes next.
func (sc *scene) place(c *collider, lastMove geom.Vec) {
	c.world.Place(&c.local, c.body.origin, c.body.rotation)
	c.box = boxAround(&c.world)
	c.outlook, c.hasty = c.box, false
	sc.index.Set(c.id(), c.class(), c.box, lastMove)
}

func (sc *scene) placeShapes(r *record, lastMove geom.Vec) {
	for c := r.first; c != nil; c = c.next {
		sc.place(c, lastMove)
	}
}

// boxAround returns a box such that those of two hulls overlap if they are in contact.
func boxAround(h *geom.Hull) broad.Box {
	low, high := h.Bounds()
	return broad.Around(low, high, geom.Margin/2)
}

// near appends the ids of the shapes whose boxes overlap a box, in no order.
func (sc *scene) near(ids []int32, box broad.Box) []int32 {
	kept := len(ids)
	ids = sc.index.Within(ids, box)
	for _, id := range ids[kept:] {
		if sc.shapes.at[id].box.Overlaps(box) {
			ids[kept] = id
			kept++
		}
	}
	return ids[:kept]
}

// worldPoint bounds a point. One that it moves is too far out for any query from there to find a shape.
func worldPoint(p fixed.Vec) geom.Vec {
	const edge = MaxPosition + 3*MaxReach
	return geom.Point(fixed.Box{Min: fixed.V(-edge, -edge), Max: fixed.V(edge, edge)}.Clamp(p))
}
