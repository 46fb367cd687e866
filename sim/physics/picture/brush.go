package picture

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics"
)

var (
	background     = rgb(0x161a23)
	staticColor    = rgb(0x8b95a9)
	kinematicColor = rgb(0x5b8cff)
	sensorColor    = rgb(0xf5e663)
	jointColor     = rgb(0xf4f6fb)
	contactColor   = rgb(0xff3347)
	// Warm and cool alternate, so that bodies made one after another stand apart.
	dynamicColors = [...]color.NRGBA{rgb(0xff8a65), rgb(0x4dd0c4), rgb(0xffc15e), rgb(0x7cc4ff), rgb(0xf78fb3), rgb(0x9bd96b), rgb(0xc3a1ff)}
)

// In pixels.
const (
	lineWidth    = 1.5
	hatchSpacing = 9
	hatchLength  = 4
	arrowSize    = 5
	pinRadius    = 3
	railLength   = 22 // each way from the anchor
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// toward returns a colour that is some of the way to another.
func toward(c, other color.NRGBA, t float64) color.NRGBA {
	return color.NRGBA{mix(c.R, other.R, t), mix(c.G, other.G, t), mix(c.B, other.B, t), c.A}
}

func translucent(c color.NRGBA, alpha float64) color.NRGBA {
	c.A = mix(0, 255, alpha)
	return c
}

// A brush turns a scene into the marks of a picture.
type brush struct {
	*Picture
	center point   // of the view, in metres
	scale  float64 // in pixels a metre
}

func (b *brush) paint(s *scene, contacts bool) {
	// What moves is in front of what does not, and sensors are behind it all.
	depth := func(shape *physics.DrawnShape) int {
		if shape.Sensor {
			return -1
		}
		return int(shape.Kind)
	}
	slices.SortStableFunc(s.shapes, func(a, b physics.DrawnShape) int { return cmp.Compare(depth(&a), depth(&b)) })
	for i := range s.shapes {
		b.shape(&s.shapes[i])
	}
	for _, joint := range s.joints {
		b.joint(joint)
	}
	for _, c := range s.contacts {
		if contacts && !c.Sensor {
			b.add(mark{points: []point{b.place(c.Point)}, radius: min(max(b.scale/10, 1), pinRadius), fill: contactColor})
		}
	}
}

func (b *brush) place(world fixed.Vec) point {
	offset := pointOf(world).minus(b.center).times(b.scale)
	return point{float64(b.width)/2 + offset.x, float64(b.height)/2 - offset.y}
}

func (b *brush) add(m mark) {
	if !m.area(b.width, b.height).Empty() {
		b.marks = append(b.marks, m)
	}
}

func (b *brush) line(from, to point, c color.NRGBA) {
	if to.minus(from).length() > 0.1 {
		b.add(mark{points: []point{from, to}, edge: c, edgeWidth: lineWidth})
	}
}

func colorOf(s *physics.DrawnShape) color.NRGBA {
	switch {
	case s.Sensor:
		return sensorColor
	case s.Kind == physics.StaticKind:
		return staticColor
	case s.Kind == physics.KinematicKind:
		return kinematicColor
	}
	c := dynamicColors[uint(s.Body.Index())%uint(len(dynamicColors))]
	if !s.Awake {
		return toward(toward(c, staticColor, 0.6), background, 0.3)
	}
	return c
}

func (b *brush) shape(s *physics.DrawnShape) {
	c := colorOf(s)
	m := mark{radius: s.Radius.Float64() * b.scale, fill: toward(c, background, 0.5), edge: c, edgeWidth: lineWidth}
	if s.Sensor {
		m.fill, m.edge = translucent(c, 0.12), translucent(c, 0.5)
	} else if s.Kind == physics.StaticKind {
		m.fill = toward(c, background, 0.7)
	}
	var middle point
	for _, p := range s.Points() {
		m.points = append(m.points, b.place(p))
		middle = middle.plus(b.place(p).times(1 / float64(len(s.Points()))))
	}
	b.add(m)

	sin, cos := math.Sincos(s.Angle.Float64())
	ahead := point{cos, -sin}
	switch {
	case s.Link:
		b.hatch(m.points[0], m.points[1], translucent(c, 0.5))
	case s.OneWay:
		tip, side := middle.minus(ahead.right().times(arrowSize/2.0)), ahead.times(arrowSize)
		b.line(tip.plus(side).plus(side.right()), tip, c)
		b.line(tip.minus(side).plus(side.right()), tip, c)
	case len(m.points) == 1 && s.Kind != physics.StaticKind:
		b.line(middle, middle.plus(ahead.times(m.radius)), m.edge)
	}
}

// hatch shades the back of a link.
func (b *brush) hatch(from, to point, c color.NRGBA) {
	along, length := to.minus(from).unit(), to.minus(from).length()
	slant := along.right().minus(along).times(hatchLength)
	// In a close view a link can be a billion pixels long, so only those near the picture are walked.
	center := point{float64(b.width), float64(b.height)}.times(0.5)
	nearest, reach := center.minus(from).dot(along), center.length()+hatchSpacing
	for at := max(nearest-reach, 0) + hatchSpacing/2.0; at < min(nearest+reach, length); at += hatchSpacing {
		foot := from.plus(along.times(at))
		b.line(foot, foot.plus(slant), c)
	}
}

func (b *brush) joint(j physics.DrawnJoint) {
	faint := translucent(jointColor, 0.35)
	anchorA, anchorB := b.place(j.A.Anchor), b.place(j.B.Anchor)
	rail := point{j.Axis.X.Float64(), -j.Axis.Y.Float64()}.times(railLength)
	b.line(anchorA.minus(rail), anchorA.plus(rail), faint)
	b.line(b.place(j.A.Center), anchorA, faint)
	b.line(b.place(j.B.Center), anchorB, faint)
	b.line(anchorA, anchorB, translucent(jointColor, 0.8))
	for _, anchor := range []point{anchorA, anchorB} {
		b.add(mark{points: []point{anchor}, radius: pinRadius, fill: background, edge: jointColor, edgeWidth: lineWidth})
	}
}
