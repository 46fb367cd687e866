package picture

import (
	"image"
	"image/color"
	"math"
)

// A mark is the one thing that pictures are made of: all that lies within a radius of a point,
// a line or a convex polygon. It is in pixels, and its corners are anticlockwise as seen.
type mark struct {
	points     []point
	radius     float64
	fill, edge color.NRGBA
	edgeWidth  float64 // half inside the outline, and half outside
}

// area returns the pixels of a picture that the mark may touch.
func (m *mark) area(width, height int) image.Rectangle {
	b := noBox()
	for _, p := range m.points {
		b = b.with(p, m.radius+m.edgeWidth/2+1)
	}
	// Far from a close view, a coordinate would not fit an int.
	within := func(x float64, most int) int { return int(min(max(x, 0), float64(most))) }
	return image.Rect(within(b.low.x, width), within(b.low.y, height), within(b.high.x+1, width), within(b.high.y+1, height))
}

// distance returns how far a point is outside the mark's outline, or less than 0 inside it.
func (m *mark) distance(to point) float64 {
	nearest, inside := math.Inf(1), len(m.points) > 2
	from := m.points[len(m.points)-1]
	for _, corner := range m.points {
		edge, offset := corner.minus(from), to.minus(from)
		inside = inside && offset.dot(edge.right()) < 0
		if square := edge.dot(edge); square > 0 {
			offset = offset.minus(edge.times(min(max(offset.dot(edge)/square, 0), 1)))
		}
		nearest, from = min(nearest, offset.dot(offset)), corner
	}
	if inside {
		return -math.Sqrt(nearest) - m.radius
	}
	return math.Sqrt(nearest) - m.radius
}
