package screen

import (
	"math"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// An extent is a box in metres.
type extent struct{ left, bottom, right, top float64 }

var nowhere, everywhere = extent{}.grown(math.Inf(-1)), extent{}.grown(math.Inf(1))

func (e extent) empty() bool   { return e.left > e.right || e.bottom > e.top }
func (e extent) size() float64 { return max(e.right-e.left, e.top-e.bottom) }

func (e extent) grown(by float64) extent {
	return extent{e.left - by, e.bottom - by, e.right + by, e.top + by}
}

func (e extent) with(o extent) extent {
	if o.empty() {
		return e
	}
	return extent{min(e.left, o.left), min(e.bottom, o.bottom), max(e.right, o.right), max(e.top, o.top)}
}

func (e extent) cutTo(o extent) extent {
	return extent{max(e.left, o.left), max(e.bottom, o.bottom), min(e.right, o.right), min(e.top, o.top)}
}

// A framer is the default camera. It shows what moves and the scenery near that, and stays
// where it is until something is about to leave the picture, or all fits in half of it.
type framer struct {
	goal, shown extent

	scenery, moving extent // as Shape has measured them
	followed        extent // what moves outside this has fallen off, and is not measured
}

const (
	nearScenery = 12  // metres from what moves
	glide       = 0.3 // seconds in which the camera goes half of its way
)

// aim goes by the shapes that were measured since it was last called, which spares a pass over them.
func (f *framer) aim(c *Canvas, v sim.View, space *physics.Space) {
	if c.Fresh {
		f.scenery, f.moving, f.followed = nowhere, nowhere, everywhere
		space.Draw(v, f)
	}
	want := f.moving.with(f.scenery.cutTo(f.moving.grown(nearScenery)))
	if f.moving.empty() {
		want = f.scenery
	}
	if want.empty() {
		want = extent{}.grown(nearScenery)
	}
	want = want.grown(0.06*want.size() + 0.1)
	switch {
	case c.Fresh:
		f.goal, f.shown = want, want
	case f.goal.with(f.moving.grown(0.03*want.size())) != f.goal: // something nears the edge, so get ahead of it
		f.goal = want.with(f.moving.grown(0.25 * want.size()))
	case f.moving.empty() || want.size() < f.goal.size()/2:
		f.goal = want
	}
	left := math.Exp2(-c.Elapsed / glide)
	ease := func(from, to float64) float64 { return to + (from-to)*left }
	s, g := f.shown, f.goal
	f.shown = extent{ease(s.left, g.left), ease(s.bottom, g.bottom), ease(s.right, g.right), ease(s.top, g.top)}.with(f.moving)
	c.Fit(f.shown.left, f.shown.bottom, f.shown.right, f.shown.top)

	if f.followed = f.scenery.grown(f.scenery.size() + nearScenery); f.scenery.empty() {
		f.followed = everywhere
	}
	f.scenery, f.moving = nowhere, nowhere
}

func (f *framer) Shape(shape physics.DrawnShape) {
	box := nowhere
	for _, p := range shape.Points() {
		at := pointOf(p)
		box = box.with(extent{at.X, at.Y, at.X, at.Y})
	}
	box = box.grown(shape.Radius.Float64())
	if shape.Kind == physics.StaticKind {
		f.scenery = f.scenery.with(box)
	} else if !box.cutTo(f.followed).empty() {
		f.moving = f.moving.with(box)
	}
}

func (*framer) Joint(physics.DrawnJoint) {}
func (*framer) Contact(physics.Contact)  {}
