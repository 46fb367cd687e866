package physics

import (
	"iter"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A Contact is two shapes that touch. Solid ones begin to when they meet, and end when they
// are 2 cm apart. A sensor touches what overlaps it.
type Contact struct {
	A, B           sim.Entity // the bodies
	ShapeA, ShapeB sim.Entity
	Sensor         bool // one of the shapes is

	// The rest are zero in a contact that has ended.

	Point   fixed.Vec // between the surfaces, in the middle of where they meet
	Normal  fixed.Vec // of length 1, from A to B
	Depth   fixed.Num // of the overlap, or negative for a gap
	Speed   fixed.Num // at which they were closing along the normal
	Impulse fixed.Num // in newton seconds, that the step spent on keeping them apart
}

// Swapped returns the contact as seen from its other body.
func (c Contact) Swapped() Contact {
	c.A, c.B, c.ShapeA, c.ShapeB, c.Normal = c.B, c.A, c.ShapeB, c.ShapeA, c.Normal.Neg()
	return c
}

// From returns the contact with a body or a shape as its A side, and whether that is in it.
func (c Contact) From(e sim.Entity) (Contact, bool) {
	if c.B == e || c.ShapeB == e {
		return c.Swapped(), true
	}
	return c, c.A == e || c.ShapeA == e
}

// Began yields the contacts that began in this frame's Step, so it is for the systems
// after that. They come by the indices of ShapeA, which is the lower, and then ShapeB.
// After them come the sensors that a fast body crossed within the step.
func (s *Space) Began(f *sim.Frame) iter.Seq[Contact] { return s.began.All(f) }

// Ended is like Began. A contact also ends when one of its shapes is gone, so its entities
// may be dead. Every contact that begins ends, unless it lasts.
func (s *Space) Ended(f *sim.Frame) iter.Seq[Contact] { return s.ended.All(f) }

// Contacts yields the contacts of a body or a shape, with that as their A side, or for the
// null entity all of them. It looks through every contact, so ask once for many bodies.
func (s *Space) Contacts(v sim.View, of sim.Entity) iter.Seq[Contact] {
	return func(yield func(Contact) bool) {
		_ = s.eachContact(v, s.contacts, of, yield) && s.eachContact(v, s.resting, of, yield)
	}
}

func (s *Space) eachContact(v sim.View, table sim.TableHandle[contact], of sim.Entity, yield func(Contact) bool) bool {
	sc := s.scene.Get(v)
	for _, row := range table.All(v) {
		if row.status == nearing || !of.IsNull() && of != row.a && of != row.b && of != row.shapeA && of != row.shapeB {
			continue
		}
		a, b := sc.liveShape(v, row.shapeA), sc.liveShape(v, row.shapeB)
		if a == nil || b == nil || !a.box.Grown(MaxSpeed*geom.Metre).Overlaps(b.box) {
			continue
		}
		c := row.public()
		var m geom.Manifold
		if !a.box.Overlaps(b.box) || !m.Collide(&a.world, &b.world) {
			m.Between(&a.world, &b.world) // they have parted since the step looked
		}
		c.locate(&m)
		bodyA, _ := s.Body(v, a.body.entity)
		bodyB, _ := s.Body(v, b.body.entity)
		c.Speed = boundedVelocity(bodyA.VelocityAt(c.Point)).Sub(boundedVelocity(bodyB.VelocityAt(c.Point))).Dot(c.Normal)
		c.Impulse = row.impulse(a.body, b.body)
		if c, _ = c.From(of); !yield(c) {
			return false
		}
	}
	return true
}

func (c *Contact) locate(m *geom.Manifold) {
	c.Point, c.Normal, c.Depth = m.Middle().Metres(), m.Normal.Normal(), geom.Metres(-m.Points[m.Deepest()].Gap)
}

// A contact is a row of the state: two shapes that touch, or are within the margin of it.
type contact struct {
	shapeA, shapeB sim.Entity // by ascending index
	a, b           sim.Entity
	impulses       solver.Impulses
	points         uint16
	status         status
}

type status uint16

const (
	nearing status = iota
	touching
	sensing
)

// pair gives the order of the contacts of bodies that are awake.
func (c *contact) pair() broad.Pair {
	return broad.PairOf(int32(c.shapeA.Index()), int32(c.shapeB.Index()))
}

func (c *contact) public() Contact {
	return Contact{A: c.a, B: c.b, ShapeA: c.shapeA, ShapeB: c.shapeB, Sensor: c.status == sensing}
}

func (c *contact) impulse(a, b *record) fixed.Num {
	return solver.Product(geom.Metres(int64(c.impulses.Total)), solver.ReducedMass(&a.Body, &b.Body))
}

// inherit takes the impulses of the contact in the last step, for the points that it has now.
func (c *contact) inherit(was *contact, m *geom.Manifold) {
	c.impulses, c.status = was.impulses, was.status
	if was.points != c.points {
		c.impulses.Normal = [2]int32{}
		c.impulses.Normal[m.Deepest()] = was.impulses.Normal[0] + was.impulses.Normal[1]
	}
}

// loadContacts copies the table, so that the step can build the next one beside it.
func (st *step) loadContacts() {
	st.previous = st.previous[:0]
	for _, run := range st.contacts.Runs(st.f) {
		st.previous = append(st.previous, run...)
	}
}

func (st *step) storeContacts() {
	st.contacts.Truncate(st.f, len(st.rows))
	for first, run := range st.contacts.Runs(st.f) {
		copy(run, st.rows[first:])
	}
	for _, row := range st.rows[st.contacts.Len(st.f):] {
		st.contacts.Append(st.f, row)
	}
}
