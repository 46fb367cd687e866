package geom

// A Manifold is where two hulls touch, or are within Margin of it.
type Manifold struct {
	Normal Vec // from the first hull to the second
	Count  int
	Points [2]Touch // in order along Normal.Perp()

	// Rounding is the sum of the radii, if a rounded hull meets a polygon's or a
	// segment's corner. Otherwise it is 0.
	Rounding int64
	// Ahead is how far the second hull has yet to go, as seen from the first, to where the points are.
	Ahead Vec
}

// A Touch is a point midway between two surfaces, and the gap between them.
type Touch struct {
	At  Vec
	Gap int64 // negative where they overlap
}

// Deepest returns the number of the point with the least gap.
func (m *Manifold) Deepest() int {
	if m.Count == 2 && m.Points[1].Gap < m.Points[0].Gap {
		return 1
	}
	return 0
}

// Middle returns the mean of the points.
func (m *Manifold) Middle() Vec {
	first := m.Points[0].At
	return first.Add(m.Points[(m.Count-1)&1].At.Sub(first).Times(One / 2))
}

// Collide reports whether a and b are within Margin of each other, and if so fills in m.
func (m *Manifold) Collide(a, b *Hull) bool {
	m.Rounding, m.Ahead = 0, Vec{}
	switch {
	case a.Count|b.Count == 1:
		return m.corners(a.Corners[0].At, b.Corners[0].At, a.Radius, b.Radius)
	case a.Link:
		return !b.Link && m.link(a, b)
	case b.Link:
		return m.link(b, a) && m.flip()
	case a.Count == 1:
		return m.convex(b, a) && m.flip()
	}
	return m.convex(a, b)
}

func (m *Manifold) flip() bool {
	m.Normal = m.Normal.Neg()
	if m.Count == 2 {
		m.Points[0], m.Points[1] = m.Points[1], m.Points[0]
	}
	return true
}

// corners collides the circles around two points.
func (m *Manifold) corners(a, b Vec, radiusA, radiusB int64) bool {
	offset, reach := b.Sub(a), radiusA+radiusB+Margin
	if uint64(offset.Dot(offset)) > uint64(reach*reach) {
		return false
	}
	normal, distance := offset.Unit()
	gap := distance - radiusA - radiusB
	m.Normal, m.Count, m.Points[0] = normal, 1, Touch{a.Add(normal.Times(radiusA + gap/2)), gap}
	return gap <= Margin
}

// convex collides a hull that has edges with any other.
func (m *Manifold) convex(a, b *Hull) bool {
	reach := a.Radius + b.Radius + Margin
	edge, gap := a.farthestFace(b)
	if gap > reach {
		return false
	}
	if b.Count > 1 {
		other, otherGap := b.farthestFace(a)
		if otherGap > reach {
			return false
		}
		// The bias keeps two faces that lie together from taking turns.
		if otherGap > gap+Slop/16 {
			return m.face(b, other, otherGap, a) && m.flip()
		}
	}
	return m.face(a, edge, gap, b)
}

// face collides b with the edge of a that its core lies farthest outside, by gap.
func (m *Manifold) face(a *Hull, edge int, gap int64, b *Hull) bool {
	var f faceOff
	f.set(a, edge, b)
	if radii := a.Radius + b.Radius; radii > 0 && gap > -roundingError && !f.alongside() {
		if p, q, found := f.nearestCorners(); found {
			m.Rounding = radii
			return m.corners(p, q, a.Radius, b.Radius)
		}
	}
	return m.clip(&f, a, b)
}

// clip finds the points at which the part of b's edge that is over a's edge begins and ends.
func (m *Manifold) clip(f *faceOff, a, b *Hull) bool {
	radii := a.Radius + b.Radius
	if f.high.X < 0 || f.low.X > f.length || radii == 0 && f.grazes(b) {
		return false
	}
	m.Normal, m.Count = f.normal, 0
	if b.Count == 1 {
		// Measured from the centre, the normal passes exactly through it.
		gap := f.low.Y - radii
		m.Count, m.Points[0] = 1, Touch{f.lowAt.Sub(f.normal.Times(b.Radius + gap/2)), gap}
		return gap <= Margin
	}
	low, high := f.clipped()
	m.add(f, low, a.Radius, radii)
	m.add(f, high, a.Radius, radii)
	return m.Count > 0
}

func (m *Manifold) add(f *faceOff, p Vec, radius, radii int64) {
	if gap := p.Y - radii; gap <= Margin {
		m.Points[m.Count&1] = Touch{f.world(Vec{p.X, radius + gap/2}), gap}
		m.Count++
	}
}

// link collides a link of a chain with a hull. It allows only the normals that the
// chain as a whole has there, so that nothing catches where two links meet.
func (m *Manifold) link(a, b *Hull) bool {
	front := a.Corners[0].Normal
	if b.Middle().Sub(a.Corners[0].At).Dot(front) < 0 || !m.convex(a, b) {
		return false
	}
	if m.Normal == front {
		return true
	}
	side, beyond := int64(1), a.Corners[3].Normal
	if front.Cross(m.Normal) < 0 {
		side, beyond = -1, a.Corners[2].Normal
	}
	const hair = One * One >> 12 // a sine
	if ridge := side*front.Cross(beyond) > hair; ridge {
		// Past the next link's normal, the contact is that link's.
		return side*m.Normal.Cross(beyond) > -hair
	}
	var f faceOff
	f.set(a, 0, b)
	m.Rounding = 0
	return m.clip(&f, a, b)
}

// Grazes reports whether the hulls would pass each other's corners with next to no
// overlap, if the second kept up a velocity relative to the first. A ball that rolls
// toward the seam between two tiles does.
func (m *Manifold) Grazes(velocity Vec) bool {
	if m.Rounding == 0 || velocity.Span() < Metre/8 || velocity.Dot(m.Normal) > 0 {
		return false
	}
	// What is fast may be turned aside before it gets there, as by the tile that it lands on.
	if m.Points[0].Gap > 0 && velocity.Span() > 4*Metre {
		return true
	}
	heading, _ := velocity.Unit()
	clearance := Round((m.Rounding + m.Points[0].Gap) * Abs(Round(heading.Cross(m.Normal))))
	return clearance > m.Rounding-min(Slop, m.Rounding/16)
}
