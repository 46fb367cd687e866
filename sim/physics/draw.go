package physics

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A Drawer is shown a world's physics by Space.Draw. All is in metres, in the world's frame.
// Package picture has one that writes PNG and SVG.
type Drawer interface {
	Shape(DrawnShape)
	Joint(DrawnJoint)
	Contact(Contact)
}

// A DrawnShape is a shape where it lies: all that is within Radius of its Points' outline.
type DrawnShape struct {
	Body, Shape sim.Entity
	Radius      fixed.Num
	Angle       fixed.Num // of its body
	Kind        Kind      // of its body
	Awake       bool      // as Space.Awake says of its body, so never if that is static

	Sensor bool
	OneWay bool // what comes from above it, turned by Angle, is stopped
	Link   bool // of a chain: what comes from its left is stopped

	count  int
	points [MaxPoints]fixed.Vec
}

// Points returns a circle's centre, the ends of a segment, a capsule or a link, or a
// polygon's corners, anticlockwise.
func (s *DrawnShape) Points() []fixed.Vec { return s.points[:s.count] }

// A DrawnJoint is a joint where it lies.
type DrawnJoint struct {
	Joint sim.Entity
	// Name is "distance" (as for Rope and Elastic too), "revolute", "prismatic", "weld",
	// "wheel", "rotary", "gear" or "ratchet".
	Name string
	A, B JointEnd
	// Axis is the direction in which B can slide, of length 1, or zero if it cannot.
	Axis fixed.Vec
}

// A JointEnd is where a joint holds a body. A joint that acts only on angles is anchored at
// the centre, and the world's centre is at the anchor.
type JointEnd struct {
	Body           sim.Entity // or null, for the world
	Center, Anchor fixed.Vec
}

// Draw shows d every shape, then every joint, each by ascending index, and then every
// contact. It changes nothing and allocates nothing.
func (s *Space) Draw(v sim.View, d Drawer) {
	for e, shape := range s.allShapes.All(v) {
		if body, ok := s.Body(v, shape.body); ok && shape.count > 0 {
			drawn := shape.drawn(body.drawable())
			drawn.Shape, drawn.Awake = e, s.Awake(v, shape.body)
			d.Shape(drawn)
		}
	}
	for e, j := range s.allJoints.All(v) {
		a, okA := s.Body(v, j.a)
		b, okB := s.Body(v, j.b)
		if (okA || j.a.IsNull()) && (okB || j.b.IsNull()) { // or else the next step breaks it
			drawn := j.drawn(a.drawable(), b.drawable())
			drawn.Joint = e
			d.Joint(drawn)
		}
	}
	for c := range s.Contacts(v, sim.Entity{}) {
		d.Contact(c)
	}
}

// drawable bounds what is drawn of a body, since the state may have come from a file or a peer.
func (b Body) drawable() Body {
	b.position, b.mass.Center = positions.clampVec(b.position), offsets.clampVec(b.mass.Center)
	b.kind = min(b.kind, DynamicKind)
	return b
}

func (s *Shape) drawn(body Body) DrawnShape {
	d := DrawnShape{
		Body: s.body, Radius: radii.clamp(s.radius), Angle: body.angle, Kind: body.kind,
		Sensor: s.Sensor, OneWay: s.OneWay, Link: s.link,
	}
	d.count = copy(d.points[:], s.Points())
	points, rotation := d.Points(), fixed.RotOf(body.angle)
	var area fixed.Num
	for i, p := range points {
		points[i] = body.position.Add(rotation.Apply(offsets.clampVec(p)))
		if i >= 2 {
			area = area.Add(points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0])))
		}
	}
	if area.Sign() < 0 {
		slices.Reverse(points)
	}
	return d
}

func (j *Joint) drawn(a, b Body) DrawnJoint {
	d := DrawnJoint{Name: j.layout().name, A: j.end(j.a, a, j.anchorA, b), B: j.end(j.b, b, j.anchorB, a)}
	if j.kind == prismatic || j.kind == wheel {
		d.Axis = fixed.RotOf(a.angle).Apply(offsets.clampVec(j.axis))
	}
	return d
}

func (j *Joint) end(e sim.Entity, body Body, anchor fixed.Vec, other Body) JointEnd {
	end := JointEnd{Body: e, Center: body.Center()}
	switch {
	case j.anchored():
		end.Anchor = body.ToWorld(positions.clampVec(anchor))
	case e.IsNull():
		end.Anchor = other.Center()
	default:
		end.Anchor = end.Center
	}
	if e.IsNull() {
		end.Center = end.Anchor
	}
	return end
}
