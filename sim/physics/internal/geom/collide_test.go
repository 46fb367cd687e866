package geom

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
)

func TestUnitIsAccurateAtEveryLength(t *testing.T) {
	random := fixed.NewRand(1, 0)
	for range 5000 {
		shift := 22 + random.IntN(41)
		v := Vec{int64(random.Uint64()) >> shift, int64(random.Uint64()) >> shift}
		want := math.Hypot(float64(v.X), float64(v.Y))
		if want == 0 {
			continue
		}
		direction, length := v.Unit()
		// The root has 16 more bits than the length, and a vector over 2 km first loses 8.
		require.InDelta(t, want, length, 0.51+want*5e-7, "%v", v)
		require.InDelta(t, float64(v.X)/want, float64(direction.X)/One, 1e-5/want+3e-7, "%v", v)
		require.InDelta(t, float64(v.Y)/want, float64(direction.Y)/One, 1e-5/want+3e-7, "%v", v)
	}
}

// someHull returns a circle, a capsule, a box or a polygon of about a size, placed near a point.
func someHull(random *fixed.Rand, size int64, near Vec) *Hull {
	length := func() int64 { return size/8 + int64(random.IntN(int(size))) }
	turn := func() Vec { return Rotation(random.Unit().Mul(fixed.TwoPi())) }
	x, y := length(), length()
	points, radius := [][]Vec{{{}}, {{-x, 0}, {x, 0}}, {{-x, -y}, {x, -y}, {x, y}, {-x, y}}, nil}[random.IntN(4)], int64(0)
	if points == nil {
		count := 3 + random.IntN(6)
		for i := range count {
			around := Rotation(fixed.TwoPi().MulInt(i).DivInt(count))
			points = append(points, Vec{Round(around.X * x), Round(around.Y * y)})
		}
	}
	if len(points) == 1 || random.IntN(2) == 0 {
		radius = length() / 2
	}
	var local, placed Hull
	local.Shape(points, radius)
	placed.Place(&local, near.Add(turn().Times(length()*3/2)), turn())
	return &placed
}

// gapAlong returns the gap between two hulls in a direction, by floats.
func gapAlong(a, b *Hull, x, y float64) float64 {
	reach := func(h *Hull, way float64) float64 {
		most := math.Inf(-1)
		for _, c := range h.Core() {
			p := c.At.Sub(a.Corners[0].At)
			most = max(most, way*(float64(p.X)*x+float64(p.Y)*y))
		}
		return most + float64(h.Radius)
	}
	return -reach(b, -1) - reach(a, 1)
}

// widestGap tries every direction in which the gap can be greatest.
func widestGap(a, b *Hull) float64 {
	corners := slices.Concat(a.Core(), b.Core())
	widest := math.Inf(-1)
	for _, p := range corners {
		for _, q := range corners {
			if d := q.At.Sub(p.At); d != (Vec{}) {
				x, y := float64(d.X), float64(d.Y)
				length := math.Hypot(x, y)
				widest = max(widest, gapAlong(a, b, x/length, y/length), gapAlong(a, b, -y/length, x/length))
			}
		}
	}
	return widest
}

func TestAManifoldHasTheTrueGapAndNormal(t *testing.T) {
	random := fixed.NewRand(2, 0)
	shallow := 0
	for trial := range 6000 {
		size := []int64{Metre / 20, Metre, 100 * Metre}[trial%3]
		near := Vec{int64(random.IntN(2e6)-1e6) * Metre, 0}
		a, b := someHull(&random, size, near), someHull(&random, size, near)
		if trial%2 == 0 { // bring it to where it matters
			p := Near(a, b)
			by := p.Normal.Times(int64(random.IntN(2*Margin)) - Margin/2 - p.Gap)
			for i := range b.Corners {
				b.Corners[i].At = b.Corners[i].At.Add(by)
			}
		}
		want := widestGap(a, b)
		var m, back Manifold
		if !m.Collide(a, b) {
			// Sharp corners meet only once they overlap by the slop. Apart, a face may measure too much.
			require.Greater(t, want, float64(-Slop), "trial %d", trial)
			require.True(t, a.Radius+b.Radius == 0 || want > Margin-Slop, "trial %d: %v", trial, want)
			continue
		}
		require.Less(t, want, float64(Margin+roundingError), "trial %d", trial)
		require.InDelta(t, want, gapAlong(a, b, float64(m.Normal.X)/One, float64(m.Normal.Y)/One), Slop/8, "trial %d", trial)
		if m.Count == 2 {
			require.GreaterOrEqual(t, m.Normal.Cross(m.Points[1].At.Sub(m.Points[0].At)), int64(-2*One), "trial %d", trial)
		}
		if want < -Slop || want > 0 && a.Radius+b.Radius == 0 {
			continue
		}
		shallow++
		deepest := m.Points[m.Deepest()]
		if a.Radius+b.Radius > 0 {
			require.InDelta(t, want, deepest.Gap, Slop/4, "trial %d", trial)
			require.True(t, back.Collide(b, a) || want > Margin-Slop, "trial %d", trial)
		}
		point := Hull{Count: 1, Corners: [MaxCorners]Corner{{At: deepest.At}}}
		require.Less(t, max(widestGap(a, &point), widestGap(b, &point)), float64(Margin/2+Slop), "trial %d", trial)
	}
	require.Greater(t, shallow, 1500)
}
