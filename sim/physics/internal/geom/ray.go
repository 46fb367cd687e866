package geom

import (
	"math/bits"

	"github.com/retick/retick/fixed"
)

// A Line goes through a point, and on for ever both ways.
type Line struct {
	From, By  Vec // By is at most 1 km long
	Direction Vec
	Length    int64 // of By
}

// LineOf returns the line of a move.
func LineOf(from, by Vec) Line {
	direction, length := by.Unit()
	return Line{from, by, direction, length}
}

// An Entry is where a line goes into a hull.
type Entry struct {
	At, Normal Vec
	Distance   int64 // from the line's point, negative if it is behind that
}

// Enter returns where the line goes into a hull, if it does. A link has only its solid side.
//
// Which side of the line a corner lies on is found exactly, so no line slips between two
// edges that share one.
func (l *Line) Enter(h *Hull) (first Entry, found bool) {
	consider := func(at, normal Vec) {
		if !h.Shows(normal) {
			return
		}
		e := Entry{at, normal, at.Sub(l.From).Along(l.Direction)}
		// At a corner, the edge that is met more squarely speaks for both.
		if !found || e.Distance < first.Distance || e.Distance == first.Distance && normal.Dot(l.Direction) < first.Normal.Dot(l.Direction) {
			first, found = e, true
		}
	}
	for i := range h.Core() {
		corner, next := h.edge(i)
		if h.Count > 1 {
			out := corner.Normal.Times(h.Radius)
			if at, ok := l.cross(corner.At.Add(out), next.Add(out)); ok {
				consider(at, corner.Normal)
			}
		}
		if h.Radius > 0 {
			if offset, ok := l.pierce(corner.At, h.Radius); ok {
				normal, _ := offset.Unit()
				consider(corner.At.Add(offset), normal)
			}
		}
	}
	return first, found
}

// cross returns where the line crosses the edge from a to b, from its outside.
func (l *Line) cross(a, b Vec) (at Vec, found bool) {
	left, right := l.By.Cross(a.Sub(l.From)), -l.By.Cross(b.Sub(l.From))
	if left < 0 || right < 0 || left+right <= 0 {
		return at, false
	}
	return Vec{between(a.X, b.X, left, right), between(a.Y, b.Y, left, right)}, true
}

// between returns the number that divides the way from a to b as p is to q. It rounds the same
// whichever end comes first, so edges that lie together are met at one point.
func between(a, b, p, q int64) int64 {
	if b < a {
		a, b, p, q = b, a, q, p
	}
	hi, lo := bits.Mul64(uint64(b-a), uint64(p))
	lo, carry := bits.Add64(lo, uint64(p+q)/2, 0)
	part, _ := bits.Div64(hi+carry, lo, uint64(p+q))
	return a + int64(part)
}

// pierce returns where the line goes into a circle, from its centre.
func (l *Line) pierce(centre Vec, radius int64) (offset Vec, found bool) {
	aside := Round(l.Direction.Cross(l.From.Sub(centre)))
	if Abs(aside) > radius {
		return offset, false
	}
	return Vec{-root(radius*radius - aside*aside), aside}.Turned(l.Direction), true
}

// root returns the length whose square is given.
func root(square int64) int64 { return (fixed.FromRaw(square).Sqrt().Raw() + 1<<15) >> 16 }

// StartsOn reports whether h is a bare segment, and the line's point is on it as nearly as
// rounding can tell. Then there is no saying which side it is on.
func (l *Line) StartsOn(h *Hull) bool {
	edge := &h.Corners[0]
	return h.Count == 2 && h.Radius == 0 && !h.Link && Abs(l.From.Sub(edge.At).Along(edge.Normal)) <= roundingError
}
