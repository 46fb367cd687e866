package broad

import "github.com/retick/retick/sim/physics/internal/geom"

// A Beam is the room that a box passes through on a straight move.
type Beam struct {
	start  Box
	bounds Box
	x, y   int64 // the move
	width  int64 // of the start, across the move and times its length
}

// NewBeam returns the beam of a move of at most 100 km.
func NewBeam(start Box, by geom.Vec) Beam {
	start = start.Grown(1 << coarseBits) // for what rounding takes from the move
	b := Beam{start: start, bounds: start.Swept(by), x: by.X >> coarseBits, y: by.Y >> coarseBits}
	b.width = b.across(start)
	return b
}

// Shorten ends the beam after a part of its move.
func (b *Beam) Shorten(by geom.Vec) { b.bounds = b.start.Swept(by) }

func (b *Beam) across(c Box) int64 {
	return geom.Abs(b.y)*int64(c.right-c.left) + geom.Abs(b.x)*int64(c.top-c.bottom)
}

// Meets reports whether the beam may share a point with c.
func (b *Beam) Meets(c Box) bool {
	if !b.bounds.Overlaps(c) {
		return false
	}
	x, y := b.offset(c)
	return geom.Abs(b.x*y-b.y*x) <= b.width+b.across(c)
}

// offset returns twice the way from the middle of the start to the middle of c.
func (b *Beam) offset(c Box) (x, y int64) {
	return int64(c.left-b.start.left) + int64(c.right-b.start.right), int64(c.bottom-b.start.bottom) + int64(c.top-b.start.top)
}

// ahead grows with how far along the beam c lies.
func (b *Beam) ahead(c Box) int64 {
	x, y := b.offset(c)
	return b.x*x + b.y*y
}
