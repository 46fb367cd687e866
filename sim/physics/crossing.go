package physics

import (
	"cmp"
	"slices"

	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A passage is the path that a fast body took in the end, if that may be through a sensor.
type passage struct {
	*record
	path geom.Path
}

func (r *record) senses() bool {
	for c := r.first; c != nil; c = c.next {
		if c.shape.Sensor {
			return true
		}
	}
	return false
}

// crossSensors announces the overlaps that both began and ended within the step.
func (st *step) crossSensors(fastest int64) {
	for _, p := range st.passages {
		fastest = max(fastest, p.travel.Span())
	}
	st.crossings = st.crossings[:0]
	for _, p := range st.passages {
		st.scout(p.record, p.path, fastest)
		for _, id := range st.candidates {
			other := st.sc.shapes.at[id]
			for c := p.first; c != nil; c = c.next {
				if c.shape.Sensor != other.shape.Sensor && st.crosses(c, other, p.path) {
					st.manifold.Between(&other.world, &st.sweep.Placed)
					st.crossings = append(st.crossings, st.describeSweep(c, other))
				}
			}
		}
	}
	// If both bodies were fast, each has found the other.
	byShapes := func(a, b Contact) int { return cmp.Or(byIndex(a.ShapeA, b.ShapeA), byIndex(a.ShapeB, b.ShapeB)) }
	slices.SortStableFunc(st.crossings, byShapes)
	for _, c := range slices.CompactFunc(st.crossings, func(a, b Contact) bool { return byShapes(a, b) == 0 }) {
		st.began.Append(st.f, c)
		st.ended.Append(st.f, Contact{A: c.A, B: c.B, ShapeA: c.ShapeA, ShapeB: c.ShapeB, Sensor: true})
	}
}

// crosses reports whether two shapes overlapped on a path, and yet neither this step nor the
// next has a contact between them.
func (st *step) crosses(c, other *collider, path geom.Path) bool {
	const apart = geom.Slop / 256 // more than a sweep takes for a touch
	s, m := &st.sweep, &st.manifold
	if !st.aim(c, other, path) || !s.Until(0) || s.T == 0 && s.Closing() <= 0 {
		return false
	}
	a, b := c, other
	if b.id() < a.id() {
		a, b = b, a
	}
	return st.rowOf(a.id(), b.id()) == nil && !st.rested(a, b) && geom.Near(&a.world, &b.world).Gap > apart &&
		(!m.Collide(&a.world, &b.world) || m.Points[m.Deepest()].Gap > 0)
}

// rested reports whether two shapes have a contact from before a fast body woke one of them.
func (st *step) rested(a, b *collider) bool {
	if !st.globals.Get(st.f).stirred {
		return false
	}
	for _, row := range st.resting.All(st.f) {
		if row.shapeA == a.entity && row.shapeB == b.entity {
			return true
		}
	}
	return false
}

// rowOf returns this step's contact between two shapes, or nil.
func (st *step) rowOf(a, b int32) *contact {
	i, found := slices.BinarySearchFunc(st.rows, broad.PairOf(min(a, b), max(a, b)), func(row contact, pair broad.Pair) int {
		return cmp.Compare(row.pair(), pair)
	})
	if !found {
		return nil
	}
	return &st.rows[i]
}
