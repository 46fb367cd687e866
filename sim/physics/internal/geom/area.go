package geom

import "github.com/retick/retick/fixed"

// An Area is how much of the plane a hull covers, and how that is spread.
type Area struct {
	Size   fixed.Num
	Center fixed.Vec
	Spread fixed.Num // the mean squared distance from Center
}

// moments are the integrals of 1, of p and of p·p over some region.
type moments struct {
	area   fixed.Num
	first  fixed.Vec
	second fixed.Num
}

// add adds a region, whose own moments are taken about a point.
func (m *moments) add(about fixed.Vec, part moments) {
	m.area = m.area.Add(part.area)
	m.first = m.first.Add(part.first).Add(about.Scale(part.area))
	m.second = m.second.Add(part.second).Add(about.Dot(part.first).MulInt(2)).Add(about.LenSq().Mul(part.area))
}

// Area measures the hull: the core, a slab on each edge and a sector at each corner.
func (h *Hull) Area() Area {
	// Fourth powers of lengths fit a Num only if the hull is scaled to a handy size.
	middle := h.Middle()
	scale := Metres(h.Reach(middle) + h.Radius).DivInt(16).Max(fixed.Epsilon())
	point := func(p Vec) fixed.Vec { return p.Sub(middle).Metres().Div(scale) }
	radius := Metres(h.Radius).Div(scale)
	square := radius.Mul(radius)

	var m moments
	for i := range h.Core() {
		corner, next := h.edge(i)
		p, q, normal := point(corner.At), point(next), corner.Normal.Normal()

		triangle := p.Cross(q).DivInt(2)
		m.add(fixed.Vec{}, moments{triangle, p.Add(q).Scale(triangle).DivInt(3), p.LenSq().Add(p.Dot(q)).Add(q.LenSq()).Mul(triangle).DivInt(6)})

		slab := p.Dist(q).Mul(radius)
		m.add(p.Add(q).Add(normal.Scale(radius)).DivInt(2), moments{area: slab, second: q.Sub(p).LenSq().Add(square).Mul(slab).DivInt(12)})

		onward := h.Corners[(i+1)%int(h.Count)].Normal.Normal()
		angle := fixed.TwoPi().DivInt(int(h.Count))
		if h.Count > 2 {
			angle = fixed.Atan2(normal.Cross(onward), normal.Dot(onward)).Abs()
		}
		sector := angle.Mul(square).DivInt(2)
		m.add(q, moments{sector, normal.Sub(onward).Perp().Scale(square.Mul(radius)).DivInt(3), sector.Mul(square).DivInt(2)})
	}
	if m.area.Sign() <= 0 {
		return Area{Center: middle.Metres()}
	}
	center := m.first.Div(m.area)
	return Area{
		Size:   m.area.Mul(scale).Mul(scale),
		Center: Point(middle.Metres().Add(center.Scale(scale))).Metres(),
		Spread: m.second.Div(m.area).Sub(center.LenSq()).Mul(scale).Mul(scale),
	}
}
