package fixed

// Box is an axis-aligned rectangle that includes its edges. Its methods expect
// Min to be at most Max on both axes.
type Box struct{ Min, Max Vec }

// BoxAround returns the box that reaches half to each side of center.
func BoxAround(center, half Vec) Box { return Box{center.Sub(half), center.Add(half)} }

// BoxBetween returns the box with two opposite corners, in any order.
func BoxBetween(a, b Vec) Box { return Box{a.Min(b), a.Max(b)} }

// Center returns the middle of b, rounded toward zero. It cannot overflow.
func (b Box) Center() Vec { return Vec{midpoint(b.Min.X, b.Max.X), midpoint(b.Min.Y, b.Max.Y)} }

func midpoint(a, b Num) Num {
	odd := a.raw ^ b.raw
	floor := a.raw&b.raw + odd>>1
	return Num{floor + floor>>63&odd&1}
}

// Size returns the width and height of b.
func (b Box) Size() Vec { return b.Max.Sub(b.Min) }

// Overlaps reports whether b and c share a point. Boxes that touch do.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X.raw <= c.Max.X.raw && c.Min.X.raw <= b.Max.X.raw &&
		b.Min.Y.raw <= c.Max.Y.raw && c.Min.Y.raw <= b.Max.Y.raw
}

// Contains reports whether p is inside b or on its edge.
func (b Box) Contains(p Vec) bool { return b.Overlaps(Box{p, p}) }

// ContainsBox reports whether every point of c is in b.
func (b Box) ContainsBox(c Box) bool { return b.Overlaps(Box{c.Max, c.Min}) }

// Union returns the smallest box that contains b and c.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Intersect returns the points that b and c share, and whether there are any.
func (b Box) Intersect(c Box) (Box, bool) {
	if !b.Overlaps(c) {
		return Box{}, false
	}
	return Box{b.Min.Max(c.Min), b.Max.Min(c.Max)}, true
}

// Clamp returns the point of b that is nearest to p.
func (b Box) Clamp(p Vec) Vec { return p.Max(b.Min).Min(b.Max) }

// Translate returns b moved by offset.
func (b Box) Translate(offset Vec) Box { return Box{b.Min.Add(offset), b.Max.Add(offset)} }

// Grow returns b with each edge moved outward by margin.
func (b Box) Grow(margin Num) Box {
	by := Vec{margin, margin}
	return Box{b.Min.Sub(by), b.Max.Add(by)}
}
