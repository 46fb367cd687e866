package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A Shape is a convex piece of a body, and what it is made of. Its points are in the
// body's own frame, in metres.
//
// Start from Circle, Box or another function that returns one. Those check nothing: a
// shape that cannot be used is refused when it is attached.
type Shape struct {
	// Density is in kilograms a square metre: 1 by default.
	Density fixed.Num
	// Friction is from 0 to 4: 0.6 by default. A contact has the geometric mean of its
	// two shapes'.
	Friction fixed.Num
	// Restitution is the share of its speed that a bounce gives back: 0 by default. A
	// contact has the greater of its two shapes'. A bounce that gravity would undo in a tenth
	// of a second is left out, as is one below 5 cm/s.
	Restitution fixed.Num
	// SurfaceSpeed makes a conveyor belt. It runs clockwise round the shape, so the top
	// of one with a positive speed carries things to the right.
	SurfaceSpeed fixed.Num

	radius fixed.Num
	points [MaxPoints]fixed.Vec
	body   sim.Entity

	// Layers has a bit for each layer that the shape is in: 1 by default. Two shapes
	// pass through each other if either Ignores a layer of the other.
	Layers, Ignores uint32
	// Shapes with the same Group, other than 0, pass through each other.
	Group uint32

	// A Sensor reports what overlaps it, stops nothing, and weighs nothing. It does not
	// sense other sensors.
	Sensor bool
	// A OneWay shape is solid only to what comes from above it, in its body's frame.
	OneWay bool

	link  bool // the points are those of a link, and one more of its chain at each end
	count uint8
}

// Polygon returns a convex polygon of 3 to MaxPoints corners, in order either way round.
// With two it is a Segment.
func Polygon(corners ...fixed.Vec) Shape {
	s := Shape{Density: fixed.One(), Friction: fixed.Ratio(6, 10), Layers: 1, count: uint8(min(len(corners), 255))}
	copy(s.points[:], corners)
	return s
}

// Circle returns a disc about the origin.
func Circle(radius fixed.Num) Shape { return Polygon(fixed.Vec{}).Rounded(radius) }

// Box returns a rectangle about the origin.
func Box(width, height fixed.Num) Shape {
	x, y := width.Max(fixed.Num{}).DivInt(2), height.Max(fixed.Num{}).DivInt(2)
	return Polygon(fixed.Vec{X: x.Neg(), Y: y.Neg()}, fixed.Vec{X: x, Y: y.Neg()}, fixed.Vec{X: x, Y: y}, fixed.Vec{X: x.Neg(), Y: y})
}

// Segment returns a line that is solid on both sides. It has no area, so no mass.
func Segment(a, b fixed.Vec) Shape { return Polygon(a, b) }

// Capsule returns all that lies within a radius of the line from a to b.
func Capsule(a, b fixed.Vec, radius fixed.Num) Shape { return Segment(a, b).Rounded(radius) }

// Chain returns the links of a line through some points, for terrain. Nothing catches
// where two of them meet. They are solid on their left side only, so ground runs from
// left to right. They have no mass.
func Chain(points ...fixed.Vec) []Shape {
	last := len(points) - 1
	return links(last, func(i int) fixed.Vec { return points[min(max(i, 0), last)] })
}

// Loop returns a Chain that comes back to its first point. Anticlockwise it keeps
// things in, and clockwise it keeps them out.
func Loop(points ...fixed.Vec) []Shape {
	return links(len(points), func(i int) fixed.Vec { return points[(i+len(points))%len(points)] })
}

func links(count int, point func(int) fixed.Vec) []Shape {
	if count < 1 {
		return []Shape{{link: true}} // to be refused
	}
	shapes := make([]Shape, count)
	for i := range shapes {
		shapes[i] = Polygon(point(i-1), point(i), point(i+1), point(i+2))
		shapes[i].link = true
	}
	return shapes
}

// Rounded returns the shape with all that lies within a radius of its points' outline.
// That makes a polygon larger.
func (s Shape) Rounded(radius fixed.Num) Shape {
	s.radius = radius
	return s
}

// Moved returns the shape at an offset.
func (s Shape) Moved(offset fixed.Vec) Shape {
	for i := range s.used() {
		s.points[i] = s.points[i].Add(offset)
	}
	return s
}

// Turned returns the shape turned anticlockwise about the origin.
func (s Shape) Turned(radians fixed.Num) Shape {
	rotation := fixed.RotOf(radians)
	for i := range s.used() {
		s.points[i] = rotation.Apply(s.points[i])
	}
	return s
}

func (s *Shape) used() []fixed.Vec { return s.points[:min(s.count, MaxPoints)] }

// Points returns a circle's centre, the ends of a segment or a link, or a polygon's corners.
func (s Shape) Points() []fixed.Vec {
	if s.link {
		return s.points[1:3]
	}
	return s.used()
}

// Radius returns how far the shape reaches beyond its points.
func (s Shape) Radius() fixed.Num { return s.radius }

// Body returns the body that the shape is attached to, or null.
func (s Shape) Body() sim.Entity { return s.body }
