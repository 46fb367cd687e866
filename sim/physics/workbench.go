package physics

import (
	"cmp"
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A workbench is room in which to try a change to a body, so that one that is refused has
// touched nothing.
type workbench struct {
	body  Body
	fresh []part  // the shapes that are to be added
	parts []*part // all that the body would have
}

// assemble tries a new body.
func (w *workbench) assemble(b *Body, shapes []Shape) error {
	if err := cmp.Or(checkPose(b.position, b.angle), w.lay(shapes)); err != nil {
		return err
	}
	b.island, b.idle, b.ties = sim.Entity{}, 0, 0 // it may be a copy of another
	if b.kind == StaticKind {
		b.Velocity, b.Spin = fixed.Vec{}, fixed.Num{}
	}
	return b.weigh(w.parts)
}

// lay checks some shapes, and makes them the fresh ones.
func (w *workbench) lay(shapes []Shape) error {
	w.fresh, w.parts = w.fresh[:0], w.parts[:0]
	for i := range shapes {
		w.fresh = append(w.fresh, part{shape: shapes[i]})
		if err := shapes[i].outline(&w.fresh[i].local); err != nil {
			return fmt.Errorf("shape %d: %w", i, err)
		}
	}
	for i := range w.fresh {
		w.parts = append(w.parts, &w.fresh[i])
	}
	return nil
}

// reweigh tries a body with the shapes of a record, but for one if that is not nil, and some more.
func (w *workbench) reweigh(v sim.View, b *Body, r *record, without *collider, with ...Shape) error {
	if err := w.lay(with); err != nil || b.kind == StaticKind {
		return err
	}
	for c := r.first; c != nil; c = c.next {
		if c != without && v.Alive(c.entity) {
			w.parts = append(w.parts, &c.part)
		}
	}
	return b.weigh(w.parts)
}
