package physics

import (
	"slices"

	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A newcomer is a contact that has not begun yet, and may in this step.
type newcomer struct {
	row      int
	a, b     *collider
	manifold geom.Manifold
	closing  int64
}

// A meeting is two shapes that are near enough for a contact, or two balls that may come to be.
type meeting struct {
	a, b        *collider
	pair        broad.Pair
	near, hasty bool
	manifold    geom.Manifold // if they are near
}

// gatherContacts finds the contacts of the bodies that are awake, in order, and hands them
// to the solver. They depend on the state alone, whatever else the index offers.
func (st *step) gatherContacts() {
	shapes := st.sc.shapes.at
	pairs := st.sc.index.Pairs(func(a, b int32) bool { return shapes[a].meets(shapes[b]) })
	st.rows = slices.Grow(st.rows[:0], min(len(pairs), maxContacts)) // the solver points into them
	st.lost, st.newcomers = st.lost[:0], st.newcomers[:0]

	// In short loops the processor overlaps one pair's root and division with the next's.
	old := st.previous
	for some := range slices.Chunk(pairs, len(st.meetings)) {
		old = st.matchContacts(st.meet(some), old)
	}
	for i := range old {
		st.lost = append(st.lost, &old[i])
	}
}

func (st *step) meet(pairs []broad.Pair) []meeting {
	shapes, count := st.sc.shapes.at, 0
	for _, pair := range pairs {
		i, j := pair.IDs()
		a, b, m := shapes[i], shapes[j], &st.meetings[count]
		if !a.outlook.Overlaps(b.outlook) {
			continue
		}
		m.hasty = (a.hasty || b.hasty) && a.ball() && b.ball()
		if m.near = m.manifold.Collide(&a.world, &b.world); m.near || m.hasty {
			m.a, m.b, m.pair = a, b, pair
			count++
		}
	}
	return st.meetings[:count]
}

// matchContacts makes contacts of meetings, and returns the old contacts that come after them.
func (st *step) matchContacts(meetings []meeting, old []contact) []contact {
	for i := range meetings {
		a, b, m := meetings[i].a, meetings[i].b, &meetings[i].manifold
		for ; len(old) > 0 && old[0].pair() < meetings[i].pair; old = old[1:] {
			st.lost = append(st.lost, &old[0])
		}
		var was *contact
		if len(old) > 0 && old[0].shapeA == a.entity && old[0].shapeB == b.entity && (old[0].status == sensing) == (a.sensor || b.sensor) {
			was = &old[0]
		}
		if meeting := &meetings[i]; meeting.hasty && (was == nil || was.status == nearing || !meeting.near) {
			if !st.foresee(a, b, m, meeting.near) {
				continue
			}
		}
		goesOn := was != nil && !a.special && !b.special && !a.body.jointed && st.allow == nil
		if !goesOn && !st.admits(a, b, m, was != nil) || len(st.rows) == maxContacts {
			continue
		}
		if was != nil {
			old = old[1:]
		}
		st.addContact(a, b, m, was)
	}
	return old
}

// admits reports whether two shapes that are near enough are in contact.
func (st *step) admits(a, b *collider, m *geom.Manifold, already bool) bool {
	gap := m.Points[m.Deepest()].Gap
	switch {
	case st.keptApart(a.body, b.body):
		return false
	case a.sensor || b.sensor:
		return gap <= 0
	case !a.faces(m.Normal) || !b.faces(m.Normal.Neg()):
		return false
	}
	velocity := st.relativeVelocity(a, b, m)
	closing := -velocity.Along(m.Normal)
	if !already {
		// What is deeper in a one-way shape than one step could take it came from another side.
		if (a.shape.OneWay || b.shape.OneWay) && -gap > 2*geom.Slop+max(closing, 0)/st.tickRate {
			return false
		}
		if (a.body.kind != DynamicKind || b.body.kind != DynamicKind) && m.Grazes(st.coreVelocity(a, b, m)) {
			return false
		}
	}
	return st.allow == nil || st.allow(st.f, describe(a, b, m, closing))
}

func (st *step) keptApart(a, b *record) bool {
	if !a.jointed || !b.jointed {
		return false
	}
	_, found := slices.BinarySearch(st.apart, pairOf(a, b))
	return found
}

func pairOf(a, b *record) broad.Pair {
	i, j := int32(a.entity.Index()), int32(b.entity.Index())
	return broad.PairOf(min(i, j), max(i, j))
}

func (st *step) relativeVelocity(a, b *collider, m *geom.Manifold) geom.Vec {
	at := m.Points[m.Deepest()].At
	return st.solver.Velocity(&b.body.Body, at.Sub(m.Ahead)).Sub(st.solver.Velocity(&a.body.Body, at))
}

// coreVelocity is like relativeVelocity for the points that rounded shapes are drawn around. A ball
// that rolls is at rest where it touches, but that says nothing of where it is going.
func (st *step) coreVelocity(a, b *collider, m *geom.Manifold) geom.Vec {
	at := m.Points[0].At
	return st.solver.Velocity(&b.body.Body, at.Add(m.Normal.Times(b.world.Radius))).
		Sub(st.solver.Velocity(&a.body.Body, at.Sub(m.Normal.Times(a.world.Radius))))
}

func describe(a, b *collider, m *geom.Manifold, closing int64) Contact {
	c := Contact{
		A: a.body.entity, B: b.body.entity, ShapeA: a.entity, ShapeB: b.entity,
		Sensor: a.sensor || b.sensor, Speed: geom.Metres(closing),
	}
	c.locate(m)
	return c
}

func (st *step) addContact(a, b *collider, m *geom.Manifold, was *contact) {
	id := len(st.rows)
	st.rows = st.rows[:id+1]
	row := &st.rows[id]
	row.shapeA, row.shapeB, row.a, row.b, row.points = a.entity, b.entity, a.body.entity, b.body.entity, uint16(m.Count)
	if was != nil {
		row.inherit(was, m)
	} else {
		row.impulses, row.status = solver.Impulses{}, nearing
	}
	if row.status == nearing {
		st.newcomers = append(st.newcomers, newcomer{id, a, b, *m, -st.relativeVelocity(a, b, m).Along(m.Normal)})
	}
	if a.sensor || b.sensor || !st.bind(a.body, b.body) {
		return
	}
	surface := solver.Surface{Friction: a.grip.Times(b.grip), Restitution: max(a.restitution, b.restitution), Speed: a.surfaceSpeed + b.surfaceSpeed}
	if surface.Speed != 0 { // however slow a belt is, it is to go on carrying
		st.keepAwake(a.body)
		st.keepAwake(b.body)
	}
	st.solver.AddContact(&a.body.Body, &b.body.Body, m, surface, &row.impulses)
}

// announceContacts tells of what has begun and ended.
func (st *step) announceContacts() {
	for _, row := range st.lost {
		if row.status != nearing {
			st.ended.Append(st.f, row.public())
		}
	}
	for i := range st.newcomers {
		n := &st.newcomers[i]
		row := &st.rows[n.row]
		// Solid shapes that overlap as they leave each other have not met.
		leaving := n.closing < -sleepSpeed && !n.a.sensor && !n.b.sensor
		if row.status == nearing && row.impulses.Total == 0 && (leaving || n.manifold.Points[n.manifold.Deepest()].Gap > 0) {
			continue
		}
		c := describe(n.a, n.b, &n.manifold, n.closing)
		if row.status, c.Impulse = touching, row.impulse(n.a.body, n.b.body); c.Sensor {
			row.status = sensing
		}
		st.began.Append(st.f, c)
	}
}
