package geom

import "github.com/retick/retick/fixed"

// Foresee reports whether two circles that are apart will meet, or come within Margin of it,
// when the second makes a move relative to the first. If so m is where they will, with the
// gap that is left along that normal.
//
// The normal between two circles turns as they close. Taken as they lie, it would send a
// billiard ball off by many degrees.
func (m *Manifold) Foresee(a, b *Hull, move Vec) bool {
	offset, radii := b.Corners[0].At.Sub(a.Corners[0].At), a.Radius+b.Radius
	heading, length := move.Unit()
	ahead, aside := -offset.Along(heading), Round(heading.Cross(offset))
	if ahead <= 0 || Abs(aside) >= radii {
		return false
	}
	const extraBits = 16 // that a Num's root has
	inside := fixed.FromRaw((radii-aside)*(radii+aside)).Sqrt().Raw() >> extraBits
	distance := max(ahead-inside, 0)
	if distance > length+Margin {
		return false
	}
	by := heading.Times(distance)
	normal, _ := offset.Add(by).Unit()
	*m = Manifold{Normal: normal, Count: 1, Ahead: by}
	m.Points[0] = Touch{a.Corners[0].At.Add(normal.Times(a.Radius)), -by.Along(normal)}
	return true
}
