package physics

import (
	"github.com/retick/retick/sim"
)

// survey makes the scene match the state. After a rollback it looks only at the pages that were
// restored, and what is unchanged in those costs a comparison. So most of the index stays.
func (s *Space) survey(v sim.View, sc *scene) {
	if sc.round++; sc.hits == nil {
		sc.reserve()
	}
	orphans := sc.orphans
	sc.orphans = false
	s.surveyBodies(v, sc)
	s.surveyShapes(v, sc, func(index int) bool { return orphans || s.shapes.Stale(v, index) })
}

func (s *Space) surveyBodies(v sim.View, sc *scene) {
	stale := func(index int) bool { return s.bodies.Stale(v, index) || s.awake.Stale(v, index) }
	for run := range s.allBodies.Runs(v) {
		if !stale(run.Entity(0).Index()) {
			continue
		}
		for i := range run.A {
			e := run.Entity(i)
			r := sc.setBody(e, &run.A[i], s.awake.Has(v, e))
			if r.surveyed = sc.round; r.displaced {
				sc.placeShapes(r, r.travel)
			}
		}
	}
	sc.bodies.each(stale, func(r *record) {
		if r.surveyed != sc.round {
			sc.dropBody(r)
		}
	})
}

func (s *Space) surveyShapes(v sim.View, sc *scene, stale func(index int) bool) {
	for run := range s.allShapes.Runs(v) {
		if !stale(run.Entity(0).Index()) {
			continue
		}
		for i := range run.A {
			if c := sc.keepShape(run.Entity(i), &run.A[i]); c != nil {
				c.surveyed = sc.round
			}
		}
	}
	sc.shapes.each(stale, func(c *collider) {
		if c.surveyed != sc.round {
			sc.dropShape(c)
		}
	})
}

// keepShape returns a collider that matches a shape, or nil if it should have none.
func (sc *scene) keepShape(e sim.Entity, shape *Shape) *collider {
	r := sc.body(shape.body)
	if r == nil {
		sc.orphans = true
		return nil
	}
	if c := sc.shape(e); c != nil && c.shape == *shape {
		return c
	}
	p := part{shape: *shape}
	if shape.outline(&p.local) != nil {
		return nil // only a damaged state has such a shape
	}
	return sc.setShape(e, r, &p)
}
