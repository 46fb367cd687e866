package physics

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// Check returns the error with which Spawn would refuse a body and its shapes. A game's
// Accept can use it on a level that comes from a file.
func Check(body Body, shapes ...Shape) error {
	return refusal(new(workbench).assemble(&body, shapes))
}

func checkPose(position fixed.Vec, angle fixed.Num) error {
	return cmp.Or(positions.check("a coordinate of its position", position.X, position.Y), angles.check("its angle", angle))
}

// Spawn makes an entity that is a body. The first shape is on that entity too, and each
// further one gets an entity of its own. If it returns an error, it has changed nothing.
func (s *Space) Spawn(f *sim.Frame, body Body, shapes ...Shape) (sim.Entity, error) {
	sc := s.scene.Get(f)
	if err := sc.bench.assemble(&body, shapes); err != nil {
		return sim.Entity{}, refusal(err)
	}
	e := f.Spawn()
	s.install(f, sc, e, &body)
	return e, nil
}

// Add is like Spawn, for an entity that exists.
func (s *Space) Add(f *sim.Frame, e sim.Entity, body Body, shapes ...Shape) error {
	sc := s.scene.Get(f)
	switch {
	case !f.Alive(e):
		return refusal(fmt.Errorf("entity %v is not alive", e))
	case s.bodies.Has(f, e) || s.shapes.Has(f, e) || s.joints.Has(f, e):
		return refusal(fmt.Errorf("entity %v is already a body, a shape or a joint", e))
	}
	if err := sc.bench.assemble(&body, shapes); err != nil {
		return refusal(err)
	}
	s.install(f, sc, e, &body)
	return nil
}

func (s *Space) install(f *sim.Frame, sc *scene, e sim.Entity, body *Body) {
	s.bodies.Set(f, e, *body)
	s.globals.Mut(f).census.bodies++
	if body.kind != StaticKind {
		s.awake.Set(f, e)
	}
	r := sc.setBody(e, body, body.kind != StaticKind)
	for i := range sc.bench.fresh {
		s.fit(f, sc, r, &sc.bench.fresh[i])
	}
}

// Remove takes the body from an entity, which lives on, and reports whether it had one.
// The entities of its other shapes are despawned, and its joints break in the next step.
//
// A plain Despawn of a body, a shape or a joint is just as safe. The next step then has
// to look through all of them for what is gone.
func (s *Space) Remove(f *sim.Frame, e sim.Entity) bool {
	sc := s.scene.Get(f)
	r := sc.liveBody(f, e)
	if r == nil {
		return false
	}
	s.wake(f, r)
	for e := range s.jointsOf(f, e) {
		s.joints.Mut(f, e).cut = true // the entity may have another body by the next step
	}
	for c := r.first; c != nil; c = r.first {
		s.unfit(f, sc, c)
	}
	sc.dropBody(r)
	s.bodies.Remove(f, e)
	s.awake.Remove(f, e)
	s.globals.Mut(f).census.bodies--
	return true
}

// Body returns a copy of e's body, and whether it has one.
func (s *Space) Body(v sim.View, e sim.Entity) (Body, bool) { return s.bodies.Get(v, e) }

// Position returns where the origin of e's body is, or zero if it has none.
func (s *Space) Position(v sim.View, e sim.Entity) fixed.Vec {
	b, _ := s.bodies.Get(v, e)
	return b.position
}

// Bodies yields a copy of every body.
func (s *Space) Bodies(v sim.View) iter.Seq2[sim.Entity, Body] { return s.bodies.All(v) }

// Read asks a query for bodies, as in sim.Join2(space.Read(), Sprites.Read()).
func (s *Space) Read() sim.Access[Body] { return s.bodies.Read() }

// Mut wakes e's body and returns it for writing, or nil if it has none. Set its exported
// fields and call its methods, but do not assign the whole of it.
func (s *Space) Mut(f *sim.Frame, e sim.Entity) *Body {
	if r := s.scene.Get(f).liveBody(f, e); r != nil {
		s.wake(f, r)
	}
	return s.bodies.Mut(f, e)
}

// Teleport puts a body somewhere, without passing through what lies between. It keeps its velocity.
// It calls Frame.Teleported, so the body is not drawn on the way either.
func (s *Space) Teleport(f *sim.Frame, e sim.Entity, position fixed.Vec, angle fixed.Num) error {
	err := s.alter(f, e, func(b *Body, _ *record) error {
		b.position, b.angle = position, angle
		return checkPose(position, angle)
	})
	if err == nil {
		f.Teleported(e)
	}
	return err
}

// SetKind changes what moves a body. A static one loses its velocity.
func (s *Space) SetKind(f *sim.Frame, e sim.Entity, kind Kind) error {
	return s.alter(f, e, func(b *Body, r *record) error {
		if b.kind = kind; kind > DynamicKind {
			return fmt.Errorf("there is no kind %d", uint16(kind))
		} else if kind == StaticKind {
			b.Velocity, b.Spin = fixed.Vec{}, fixed.Num{}
		}
		return s.scene.Get(f).bench.reweigh(f, b, r, nil)
	})
}

// SetMass gives a body a mass that does not come from its shapes. The zero Mass undoes that.
func (s *Space) SetMass(f *sim.Frame, e sim.Entity, mass Mass) error {
	return s.alter(f, e, func(b *Body, r *record) error {
		b.mass, b.ownMass = mass, mass != Mass{}
		return s.scene.Get(f).bench.reweigh(f, b, r, nil)
	})
}

// alter makes a change to a body, unless it fails, and wakes all that the change may affect.
func (s *Space) alter(f *sim.Frame, e sim.Entity, change func(*Body, *record) error) error {
	sc := s.scene.Get(f)
	r := sc.liveBody(f, e)
	if r == nil {
		return errNoBody(e)
	}
	b := &sc.bench.body
	*b, _ = s.bodies.Get(f, e)
	if err := change(b, r); err != nil {
		return refusal(fmt.Errorf("body %v: %w", e, err))
	}
	s.disturbAround(f, sc, r)
	s.commit(f, sc, r, b)
	s.disturbAround(f, sc, r)
	for _, j := range s.jointsOf(f, e) {
		s.wakeEnds(f, j)
	}
	return nil
}

// commit stores a body that has been changed, awake if it can be.
func (s *Space) commit(f *sim.Frame, sc *scene, r *record, b *Body) {
	*s.bodies.Mut(f, r.entity) = *b
	if s.wake(f, r); b.kind == StaticKind {
		s.awake.Remove(f, r.entity)
	} else {
		s.awake.Set(f, r.entity)
	}
	sc.setBody(r.entity, b, b.kind != StaticKind)
	sc.placeShapes(r, geom.Vec{})
}

func errNoBody(e sim.Entity) error { return refusal(fmt.Errorf("entity %v is not a body", e)) }
