package physics_test

import (
	"cmp"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics"
)

// The oracle works in floats, with a point as a complex number, and by another method than the
// engine's: two shapes meet where their Minkowski difference holds the origin.

func pointOf(v fixed.Vec) complex128 { return complex(floats(v)) }

func vecOf(p complex128) fixed.Vec { return vec(real(p), imag(p)) }

func inner(a, b complex128) float64 { return real(a)*real(b) + imag(a)*imag(b) }

func outer(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }

func scaled(p complex128, k float64) complex128 { return complex(real(p)*k, imag(p)*k) }

func norm(p complex128) float64 { return math.Sqrt(inner(p, p)) }

// A blob is all that is within a radius of some points' convex hull.
type blob struct {
	points []complex128
	radius float64
}

func blobOf(shape physics.Shape, body physics.Body) blob {
	b := blob{radius: shape.Radius().Float64()}
	for _, p := range shape.Points() {
		b.points = append(b.points, pointOf(body.Position())+pointOf(p)*cmplx.Rect(1, body.Angle().Float64()))
	}
	return b
}

// minus returns the places at which the origin of c makes it meet b, with its corners in order.
func (b blob) minus(c blob) blob {
	var all, hull []complex128
	for _, p := range b.points {
		for _, q := range c.points {
			all = append(all, p-q)
		}
	}
	slices.SortFunc(all, func(p, q complex128) int { return cmp.Or(cmp.Compare(real(p), real(q)), cmp.Compare(imag(p), imag(q))) })
	if len(all) == 1 {
		return blob{all, b.radius + c.radius}
	}
	for range 2 {
		floor := len(hull)
		for _, p := range all {
			for n := len(hull); n >= floor+2 && outer(hull[n-1]-hull[n-2], p-hull[n-1]) <= 0; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(all)
	}
	return blob{hull, b.radius + c.radius}
}

// gap returns the signed distance to a point, and the way out. The corners must be in order.
func (b blob) gap(p complex128) (gap float64, normal complex128) {
	inside, least := len(b.points) > 2, math.Inf(1)
	for i, from := range b.points {
		edge, offset := b.points[(i+1)%len(b.points)]-from, p-from
		inside = inside && outer(edge, offset) > 0
		if edge != 0 {
			offset -= scaled(edge, min(max(inner(offset, edge)/inner(edge, edge), 0), 1))
		}
		if square := inner(offset, offset); square < least {
			least, normal = square, offset
		}
	}
	if gap = math.Sqrt(least); inside {
		gap = -gap
	}
	return gap - b.radius, scaled(normal, 1/gap)
}

// reached returns how far a point goes in a direction before its gap is down to some level, or
// infinity. The gap is convex along a line, so Newton's method comes at that from one side.
func (b blob) reached(from, direction complex128, level float64) float64 {
	for distance := 0.0; distance < 1e8; {
		gap, normal := b.gap(from + scaled(direction, distance))
		if gap <= level+1e-7 {
			return distance
		}
		rate := -inner(normal, direction)
		if !(rate > 0) {
			break
		}
		distance += (gap - level - 5e-8) / rate
	}
	return math.Inf(1)
}

// luck makes the random parts of a scene.
type luck struct{ *rand.Rand }

func luckOf(seed int) luck { return luck{rand.New(rand.NewPCG(uint64(seed), 7))} }

func (d luck) within(least, most float64) float64 { return least + (most-least)*d.Float64() }

func (d luck) angle() float64 { return d.within(-math.Pi, math.Pi) }

func (d luck) point(reach float64) complex128 {
	return complex(d.within(-reach, reach), d.within(-reach, reach))
}

func (d luck) shape(size float64) physics.Shape {
	end := vecOf(cmplx.Rect(size, d.angle()))
	switch d.IntN(6) {
	case 0:
		return circle(size).Moved(end)
	case 1:
		return physics.Segment(end, end.Neg())
	case 2:
		return physics.Capsule(end, end.Neg(), num(size*d.within(0.2, 1)))
	case 3:
		return box(size, size*d.within(0.5, 3))
	}
	corners := make([]fixed.Vec, 3+d.IntN(6))
	for i := range corners {
		corners[i] = vecOf(cmplx.Rect(size, (float64(i)+d.within(0, 0.6))*2*math.Pi/float64(len(corners))))
	}
	return physics.Polygon(corners...).Rounded(num(size * float64(d.IntN(2)) / 4))
}
