package physics

import (
	"fmt"
	"iter"

	"github.com/retick/retick/sim"
)

// Attach adds shapes to a body, and returns the entity of the first. That is the body's own
// if it has no shape, and otherwise a new one. If it returns an error, it has changed nothing.
func (s *Space) Attach(f *sim.Frame, body sim.Entity, shapes ...Shape) (first sim.Entity, err error) {
	sc := s.scene.Get(f)
	r := sc.liveBody(f, body)
	if r == nil {
		return first, errNoBody(body)
	}
	if err := s.reshape(f, sc, r, nil, shapes); err != nil {
		return first, err
	}
	for i := range sc.bench.fresh {
		if e := s.fit(f, sc, r, &sc.bench.fresh[i]); first.IsNull() {
			first = e
		}
	}
	return first, nil
}

// Detach takes a shape from its body, and despawns its entity unless that is the body's.
// It refuses to leave a dynamic body without mass.
func (s *Space) Detach(f *sim.Frame, shape sim.Entity) error {
	sc := s.scene.Get(f)
	c := sc.liveShape(f, shape)
	if c == nil {
		return errNoShape(shape)
	}
	if err := s.reshape(f, sc, c.body, c, nil); err != nil {
		return err
	}
	s.unfit(f, sc, c)
	return nil
}

// SetShape replaces the shape on an entity: with another outline, or with a copy that has
// other friction, layers or the like. Its contacts go on where they still hold.
func (s *Space) SetShape(f *sim.Frame, e sim.Entity, shape Shape) error {
	sc := s.scene.Get(f)
	c := sc.liveShape(f, e)
	if c == nil {
		return errNoShape(e)
	}
	if err := s.reshape(f, sc, c.body, c, []Shape{shape}); err != nil {
		return err
	}
	s.disturb(f, sc, c)
	s.mount(f, sc, e, c.body, &sc.bench.fresh[0])
	return nil
}

// Shape returns a copy of the shape on an entity, and whether it has one.
func (s *Space) Shape(v sim.View, e sim.Entity) (Shape, bool) {
	if shape, ok := s.shapes.Get(v, e); ok && s.bodies.Has(v, shape.body) {
		return shape, true
	}
	return Shape{}, false
}

// Shapes yields a copy of each of a body's shapes, with its entity, by ascending index.
// For the null entity it yields those of every body.
func (s *Space) Shapes(v sim.View, body sim.Entity) iter.Seq2[sim.Entity, Shape] {
	return func(yield func(sim.Entity, Shape) bool) { s.eachShape(v, body, yield) }
}

func (s *Space) eachShape(v sim.View, body sim.Entity, yield func(sim.Entity, Shape) bool) {
	if body.IsNull() {
		for e, shape := range s.allShapes.All(v) {
			if s.bodies.Has(v, shape.body) && !yield(e, *shape) {
				return
			}
		}
		return
	}
	sc := s.scene.Get(v)
	if r := sc.liveBody(v, body); r != nil {
		for c := r.first; c != nil; c = c.next {
			sc.hits = append(sc.hits, Hit{Body: body, Shape: c.entity})
		}
	}
	sc.yieldHits(byShape, func(hit Hit) bool {
		shape, ok := s.Shape(v, hit.Shape)
		return !ok || yield(hit.Shape, shape)
	})
}

// reshape lays some shapes on the bench, and weighs a body as it will be with
// them and without one that it has.
func (s *Space) reshape(f *sim.Frame, sc *scene, r *record, without *collider, with []Shape) error {
	b := &sc.bench.body
	*b, _ = s.bodies.Get(f, r.entity)
	if err := sc.bench.reweigh(f, b, r, without, with...); err != nil {
		return refusal(fmt.Errorf("body %v: %w", r.entity, err))
	}
	if b.kind != StaticKind {
		s.commit(f, sc, r, b)
	}
	return nil
}

// fit gives a body a new shape, and returns the shape's entity.
func (s *Space) fit(f *sim.Frame, sc *scene, r *record, p *part) sim.Entity {
	e := r.entity
	if s.shapes.Has(f, e) {
		e = f.Spawn()
	}
	s.globals.Mut(f).census.shapes++
	s.mount(f, sc, e, r, p)
	return e
}

func (s *Space) mount(f *sim.Frame, sc *scene, e sim.Entity, r *record, p *part) {
	p.shape.body = r.entity
	s.shapes.Set(f, e, p.shape)
	s.disturb(f, sc, sc.setShape(e, r, p))
}

// unfit undoes fit.
func (s *Space) unfit(f *sim.Frame, sc *scene, c *collider) {
	if f.Alive(c.entity) {
		s.disturb(f, sc, c)
		if s.shapes.Remove(f, c.entity); c.entity != c.body.entity {
			f.Despawn(c.entity)
		}
		s.globals.Mut(f).census.shapes--
	}
	sc.dropShape(c)
}

func errNoShape(e sim.Entity) error { return refusal(fmt.Errorf("entity %v is not a shape", e)) }
