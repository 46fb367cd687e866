package physics

import (
	"slices"

	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
)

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
