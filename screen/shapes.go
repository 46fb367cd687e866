package screen

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/sim/view"
)

func defaultDraw(world *sim.World) func(*Canvas) {
	space := physics.Of(world.Game())
	if space == nil {
		return advise
	}
	s := &shapes{world: world, space: space, bodies: view.NewLayer(world, space.Read(), view.Options[physics.Body]{
		Position: (*physics.Body).Position, Angle: (*physics.Body).Angle,
		// A body whose place of birth is corrected is still the same body.
		Key: func(sim.Entity, *physics.Body) uint64 { return 0 },
	})}
	return s.draw
}

// advise stands in for a picture of a game whose state means nothing to this package.
func advise(c *Canvas) {
	em, middle := c.Em(), c.Height/2
	c.HUD.TextIn(em, c.Width-em, middle-1.5*em, 2*em, Center, White, c.world.Game().Name())
	c.HUD.TextIn(em, c.Width-em, middle+em, em, Center, Mist, "This game has no physics to show. Give it a look with screen.Attach.")
}

// shapes is the default Draw, and the physics.Drawer of that.
type shapes struct {
	world  *sim.World
	space  *physics.Space
	bodies *view.Layer
	framer framer
	canvas *Canvas
	xy     []float64
}

func (s *shapes) draw(c *Canvas) {
	s.canvas = c
	s.framer.aim(c, s.world, s.space)
	s.space.Draw(s.world, s)
}

// penOf returns a pen that moves what the state has of a body to where it is shown.
func (s *shapes) penOf(e sim.Entity) Pen {
	sprite, shown := s.bodies.Find(e, s.canvas.Blend)
	body, ok := s.space.Body(s.world, e)
	if !shown || !ok {
		return s.canvas.Pen
	}
	at := pointOf(body.Position())
	return s.canvas.At(sprite.X, sprite.Y).Turned(sprite.Angle-body.Angle().Float64()).At(-at.X, -at.Y)
}

func pointOf(v fixed.Vec) Point { return Point{v.X.Float64(), v.Y.Float64()} }

func (s *shapes) Shape(shape physics.DrawnShape) {
	s.framer.Shape(shape)
	pen, color := s.penOf(shape.Body), SeatColor(sim.Seat(shape.Body.Index()))
	switch {
	case shape.Sensor:
		color = Mist.Alpha(0.15)
	case shape.Kind == physics.StaticKind:
		color = Slate
	case shape.Kind == physics.KinematicKind:
		color = Mist
	case !shape.Awake:
		color = color.Mix(Slate, 0.4)
	}
	s.xy = s.xy[:0]
	for _, p := range shape.Points() {
		s.xy = append(s.xy, p.X.Float64(), p.Y.Float64())
	}
	switch xy, radius, thin := s.xy, shape.Radius.Float64(), 2/pen.Scale(); len(shape.Points()) {
	case 1:
		pen.Disc(xy[0], xy[1], radius, color)
		if shape.Kind != physics.StaticKind && radius > 5*thin { // a spot shows how it turns
			pen.At(xy[0], xy[1]).Turned(shape.Angle.Float64()).Disc(0.55*radius, 0, 0.2*radius, Night.Alpha(0.35))
		}
	case 2:
		pen.Line(xy[0], xy[1], xy[2], xy[3], max(2*radius, thin), color)
	default:
		pen.Polygon(color, xy...)
		xy = append(xy, xy[0], xy[1])
		pen.Path(2*radius, color, xy...)
		s.xy = xy
	}
}

func (s *shapes) Joint(joint physics.DrawnJoint) {
	hud, color := s.canvas.HUD, White.Alpha(0.7)
	var anchors [2]Point
	for i, end := range [...]physics.JointEnd{joint.A, joint.B} {
		pen, anchor, center := s.penOf(end.Body), pointOf(end.Anchor), pointOf(end.Center)
		anchor, center = pen.Pixel(anchor.X, anchor.Y), pen.Pixel(center.X, center.Y)
		hud.Line(center.X, center.Y, anchor.X, anchor.Y, 1, color.Alpha(0.4))
		hud.Disc(anchor.X, anchor.Y, 2.5, color)
		anchors[i] = anchor
	}
	hud.Line(anchors[0].X, anchors[0].Y, anchors[1].X, anchors[1].Y, 1.5, color)
}

func (*shapes) Contact(physics.Contact) {}
