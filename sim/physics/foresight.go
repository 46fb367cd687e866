package physics

import (
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// Most shapes are in contact once they are within the margin. Two balls are as soon as the step
// will bring them together, since for them that is cheap to know exactly.

// hastyTravel is how far a ball goes in a step before it looks ahead.
const hastyTravel = geom.Slop / 4

// ball reports whether a shape is a solid circle that moves as its body's centre does.
func (c *collider) ball() bool { return c.round && c.body.pivot == geom.Vec{} }

// lookAhead has the balls of a body look for contacts all along its coming move.
func (st *step) lookAhead(r *record, m *solver.Motion) {
	if (geom.Vec{X: int64(m.X), Y: int64(m.Y)}).Span() <= hastyTravel*st.tickRate {
		return
	}
	for c := r.first; c != nil; c = c.next {
		if c.ball() {
			move := st.comingMove(r)
			c.hasty, c.outlook = true, c.box.Swept(move)
			st.sc.index.Set(c.id(), c.class(), c.outlook, move)
		}
	}
}

func (st *step) comingMove(r *record) geom.Vec {
	m := st.solver.Motion(&r.Body)
	return geom.Vec{X: int64(m.X) / st.tickRate, Y: int64(m.Y) / st.tickRate}
}

// foresee takes two balls that did not touch in the last step, and reports whether they have a
// contact in this one. m is where they are, if they are near.
func (st *step) foresee(a, b *collider, m *geom.Manifold, near bool) bool {
	move := st.comingMove(b.body).Sub(st.comingMove(a.body))
	if near && m.Points[0].Gap <= 0 || move.Span() <= hastyTravel {
		return near
	}
	return m.Foresee(&a.world, &b.world, move) && m.Points[0].Gap <= st.solver.MaxGap()
}
