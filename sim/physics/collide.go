package physics

import (
	"slices"

	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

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
		near := meetings[i].near
		if meetings[i].hasty && (was == nil || was.status == nearing || !near) && !st.foresee(a, b, m, near) {
			continue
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
