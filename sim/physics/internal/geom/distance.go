package geom

// A Proximity is how near two hulls are.
type Proximity struct {
	Gap    int64 // the distance between them, or less than 0: the least move that parts them
	Normal Vec   // from the first to the second
	At     Vec   // on the surface of the first
}

// Near returns how near a and b are. It takes a link for a plain segment.
func Near(a, b *Hull) Proximity {
	if a.Count|b.Count == 1 {
		return nearCorners(a.Corners[0].At, b.Corners[0].At, a, b)
	}
	var edge int
	gap := int64(-1) << 62
	if a.Count > 1 {
		edge, gap = a.farthestFace(b)
	}
	if b.Count > 1 {
		if other, otherGap := b.farthestFace(a); otherGap > gap {
			p := nearFace(b, other, otherGap, a)
			return Proximity{p.Gap, p.Normal.Neg(), p.At.Add(p.Normal.Times(p.Gap))}
		}
	}
	return nearFace(a, edge, gap, b)
}

func nearCorners(p, q Vec, a, b *Hull) Proximity {
	normal, distance := q.Sub(p).Unit()
	return Proximity{distance - a.Radius - b.Radius, normal, p.Add(normal.Times(a.Radius))}
}

func nearFace(a *Hull, edge int, gap int64, b *Hull) Proximity {
	var f faceOff
	f.set(a, edge, b)
	if gap > -roundingError {
		if p, q, found := f.nearestCorners(); found {
			return nearCorners(p, q, a, b)
		}
	}
	low, high := f.clipped()
	x := (low.X + high.X) / 2
	if low.Y < high.Y-roundingError {
		x = low.X
	} else if high.Y < low.Y-roundingError {
		x = high.X
	}
	return Proximity{gap - a.Radius - b.Radius, f.normal, f.world(Vec{min(max(x, 0), f.length), a.Radius})}
}

// Between makes m the one point midway between a and b, however far apart they are.
func (m *Manifold) Between(a, b *Hull) {
	p := Near(a, b)
	*m = Manifold{Normal: p.Normal, Count: 1, Points: [2]Touch{{p.At.Add(p.Normal.Times(p.Gap / 2)), p.Gap}}}
}

// MeetsBox reports whether h shares a point with an upright box of any size.
func (h *Hull) MeetsBox(low, high Vec) bool {
	least, most := h.Bounds()
	low, high = Vec{max(low.X, least.X), max(low.Y, least.Y)}, Vec{min(high.X, most.X), min(high.Y, most.Y)}
	if low.X > high.X || low.Y > high.Y {
		return false
	}
	box := Hull{Count: 4, Corners: [MaxCorners]Corner{
		{low, Vec{0, -One}}, {Vec{high.X, low.Y}, Vec{One, 0}}, {high, Vec{0, One}}, {Vec{low.X, high.Y}, Vec{-One, 0}},
	}}
	return Near(&box, h).Gap <= 0
}

// Shows reports whether h has a solid surface with some normal. Only a link may not: its back is
// open, and its ends are covered by the next links, but for the outside of a bend.
func (h *Hull) Shows(normal Vec) bool {
	if !h.Link {
		return true
	}
	const hair = One * One >> 12 // a sine
	front := h.Corners[0].Normal
	side, beyond := int64(1), h.Corners[3].Normal
	if front.Cross(normal) < 0 {
		side, beyond = -1, h.Corners[2].Normal
	}
	if side*front.Cross(normal) <= hair {
		return front.Dot(normal) > 0
	}
	return side*front.Cross(beyond) > 0 && side*normal.Cross(beyond) > -hair
}

// Speck returns the hull of a point.
func Speck(at Vec) Hull { return Hull{Count: 1, Corners: [MaxCorners]Corner{{At: at}}} }

// Lowest returns how far h reaches from a point against a direction, as a height along it.
func (h *Hull) Lowest(from, direction Vec) int64 {
	lowest := int64(1) << 62
	for _, c := range h.Core() {
		lowest = min(lowest, c.At.Sub(from).Along(direction))
	}
	return lowest - h.Radius
}
