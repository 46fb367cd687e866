package broad

import "github.com/retick/retick/sim/physics/internal/geom"

// coarseBits is how many bits of a length a Box drops. That leaves about a
// millimetre, and room for 2,000 km either way.
const coarseBits = 10

// A Box is an upright rectangle that includes its edges.
type Box struct{ left, bottom, right, top int32 }

// Around returns a box that holds two points, low to the left of and below high, with
// a margin on every side.
func Around(low, high geom.Vec, margin int64) Box {
	return Box{
		int32((low.X - margin) >> coarseBits), int32((low.Y - margin) >> coarseBits),
		int32((high.X+margin)>>coarseBits + 1), int32((high.Y+margin)>>coarseBits + 1),
	}
}

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool { return b.overlap(c) != 0 }

// overlap is Overlaps as 1 or 0.
func (b Box) overlap(c Box) int {
	return int(^uint32((c.right-b.left)|(b.right-c.left)|(c.top-b.bottom)|(b.top-c.bottom)) >> 31)
}

// nowhere is inside out by so much that it overlaps no box in the world.
var nowhere = Box{1 << 30, 1 << 30, -1 << 30, -1 << 30}

func (b Box) holds(c Box) bool {
	return (c.left-b.left)|(b.right-c.right)|(c.bottom-b.bottom)|(b.top-c.top) >= 0
}

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{min(b.left, c.left), min(b.bottom, c.bottom), max(b.right, c.right), max(b.top, c.top)}
}

// Grown returns b with a margin on every side.
func (b Box) Grown(margin int64) Box {
	by := int32(margin>>coarseBits) + 1
	return Box{b.left - by, b.bottom - by, b.right + by, b.top + by}
}

// Swept returns a box that holds b all along a move.
func (b Box) Swept(by geom.Vec) Box {
	x, y := int32(by.X>>coarseBits), int32(by.Y>>coarseBits)
	return Box{b.left + min(x, 0), b.bottom + min(y, 0), b.right + max(x+1, 0), b.top + max(y+1, 0)}
}

// girth is the cost of a box in the tree: the chance of meeting it grows with it.
func (b Box) girth() int64 { return int64(b.right-b.left) + int64(b.top-b.bottom) }
