// Package picture draws one frame of a game's physics, as PNG or SVG.
//
//	p, err := picture.New(physics.Of(game), world, picture.Options{})
//	...
//	err = p.WritePNG(file)
//
// Static bodies are grey and kinematic ones blue. Each dynamic body has a colour by its
// entity, which fades while it sleeps. A spoke shows how a circle has turned. Sensors are
// a see-through yellow, a one-way shape has an arrow to its solid side, and a chain is
// hatched behind its own. Joints are white, and contacts red.
package picture

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// MaxSide is the most pixels that a picture can be wide or high.
const MaxSide = 4096

const (
	defaultSide = 1024
	margin      = 0.03  // around a scene, as a share of its longer side
	minView     = 0.001 // in metres
)

// Options adjust a picture. The zero value shows the whole scene, in 1,024 pixels on its
// longer side.
type Options struct {
	// Width and Height are in pixels. One that is 0 follows from the view's proportions.
	Width, Height int
	// View is the part of the world to show, in metres. It is centred in the picture, and
	// never stretched. The zero box means all the shapes and joints.
	View fixed.Box
	// Contacts marks each place where solid shapes touch.
	Contacts bool
}

// Validate returns the error with which New would refuse the options.
func (o Options) Validate() error {
	if min(o.Width, o.Height) < 0 || max(o.Width, o.Height) > MaxSide {
		return fmt.Errorf("picture: its size is %d by %d pixels, and neither can be negative or over %d", o.Width, o.Height, MaxSide)
	}
	if size := boxOf(o.View).size(); o.View != (fixed.Box{}) && min(size.x, size.y) < minView {
		return fmt.Errorf("picture: its view is from %v to %v, and must reach at least 1 mm to the right and upward", o.View.Min, o.View.Max)
	}
	return nil
}

// A Picture is a frame, ready to be written. It keeps nothing of the world.
type Picture struct {
	width, height int
	marks         []mark // from back to front
}

// New draws the physics of a world as it is now.
func New(space *physics.Space, v sim.View, options Options) (*Picture, error) {
	if space == nil {
		return nil, errors.New("picture: the game has no physics")
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	var all scene
	space.Draw(v, &all)
	view := boxOf(options.View)
	if options.View == (fixed.Box{}) {
		view = all.bounds()
	}

	size, p := view.size(), new(Picture)
	p.width, p.height = options.pixels(size)
	brush := brush{Picture: p, center: view.low.plus(size.times(0.5)), scale: min(float64(p.width)/size.x, float64(p.height)/size.y)}
	brush.paint(&all, options.Contacts)
	return p, nil
}

// Size returns the picture's size in pixels.
func (p *Picture) Size() (width, height int) { return p.width, p.height }

// pixels returns the size of a picture of a view.
func (o Options) pixels(view point) (width, height int) {
	scale := defaultSide / max(view.x, view.y)
	if o.Width > 0 || o.Height > 0 {
		scale = max(float64(o.Width)/view.x, float64(o.Height)/view.y)
	}
	side := func(metres float64) int { return int(min(max(math.Round(metres*scale), 1), MaxSide)) }
	return cmp.Or(o.Width, side(view.x)), cmp.Or(o.Height, side(view.y))
}

// A scene is all that there is to draw. It is kept, since the view depends on the whole of it.
type scene struct {
	shapes   []physics.DrawnShape
	joints   []physics.DrawnJoint
	contacts []physics.Contact
}

func (s *scene) Shape(shape physics.DrawnShape)  { s.shapes = append(s.shapes, shape) }
func (s *scene) Joint(joint physics.DrawnJoint)  { s.joints = append(s.joints, joint) }
func (s *scene) Contact(contact physics.Contact) { s.contacts = append(s.contacts, contact) }

func (s *scene) bounds() box {
	if len(s.shapes)+len(s.joints) == 0 {
		return box{point{-1, -1}, point{1, 1}}
	}
	all := noBox()
	for i := range s.shapes {
		for _, p := range s.shapes[i].Points() {
			all = all.with(pointOf(p), s.shapes[i].Radius.Float64())
		}
	}
	for _, j := range s.joints {
		all = all.with(pointOf(j.A.Anchor), 0).with(pointOf(j.B.Anchor), 0)
	}
	return all.grown(max(margin*all.size().x, margin*all.size().y, minView))
}
