package geom

// roundingError is more than rounding can add to a length.
const roundingError = 4

// A faceOff is an edge of one hull, and the edge of another that faces it. The
// second is given as seen from the first: X runs along that, and Y out of it.
type faceOff struct {
	start, end Vec
	normal     Vec
	length     int64

	low, high     Vec // the second edge's ends, in order of X
	lowAt, highAt Vec // and the same in the world
}

func (f *faceOff) set(a *Hull, edge int, b *Hull) {
	from, to := a.edge(edge)
	f.start, f.end, f.normal = from.At, to, from.Normal
	f.length = to.Sub(from.At).Along(f.normal.Perp())
	if b.Count == 1 {
		f.lowAt = b.Corners[0].At
		f.low = f.local(f.lowAt)
		f.high, f.highAt = f.low, f.lowAt
		return
	}
	// Edges that face each other run opposite ways.
	from, to = b.edge(b.facing(f.normal))
	f.lowAt, f.highAt = to, from.At
	f.low, f.high = f.local(f.lowAt), f.local(f.highAt)
}

func (f *faceOff) local(p Vec) Vec {
	p = p.Sub(f.start)
	return Vec{Round(f.normal.Cross(p)), Round(f.normal.Dot(p))}
}

func (f *faceOff) world(p Vec) Vec { return f.start.Add(Vec{p.Y, p.X}.Turned(f.normal)) }

// nearestCorners returns an end of each edge, if those are the edges' nearest points.
func (f *faceOff) nearestCorners() (a, b Vec, found bool) {
	if f.low.X >= 0 && f.high.X <= f.length {
		return a, b, false
	}
	along, end := f.high.Sub(f.low), Vec{f.length, 0}
	switch {
	case f.high.X < 0 && f.high.Dot(along) <= 0:
		return f.start, f.highAt, true
	case f.low.X < 0 && f.low.Dot(along) >= 0:
		return f.start, f.lowAt, true
	case f.low.X > f.length && f.low.Sub(end).Dot(along) >= 0:
		return f.end, f.lowAt, true
	case f.high.X > f.length && f.high.Sub(end).Dot(along) <= 0:
		return f.end, f.highAt, true
	}
	return a, b, false
}

// alongside reports whether the edges lie along each other, and so need two points even if
// their ends are what is nearest.
func (f *faceOff) alongside() bool {
	along := f.high.Sub(f.low)
	return f.high.X > Slop && f.low.X < f.length-Slop && Abs(along.Y) < min(Margin, along.X/32)
}

// clipped returns the ends of the part of the second edge that is over the first.
func (f *faceOff) clipped() (low, high Vec) {
	low, high = f.low, f.high
	if along := high.Sub(low); along.X > 0 {
		if low.X < 0 {
			low = Vec{0, low.Y - along.Y*low.X/along.X}
		}
		if high.X > f.length {
			high = Vec{f.length, high.Y - along.Y*(high.X-f.length)/along.X}
		}
	}
	return low, high
}

// grazes reports whether b is over no more than the very end of the first edge. A box
// that has sunk a hair into one tile is so to the side of the next, and must slide on.
func (f *faceOff) grazes(b *Hull) bool {
	if f.high.X >= Slop && f.low.X <= f.length-Slop {
		return false
	}
	low, high := b.extent(f.start, f.normal.Perp())
	return min(high, f.length-low) < min(Slop, f.length/4, (high-low)/4)
}
