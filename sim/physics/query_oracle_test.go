package physics_test

import (
	"flag"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

var breadth = flag.Int("breadth", 1, "multiplies the seeds of the tests of queries, fast bodies and characters")

// queryError is how far a query may misplace a surface, in metres.
const queryError = 8e-6

// A clutter is a random scene, and the same as the oracle sees it.
type clutter struct {
	*rig
	luck
	middle complex128
	size   float64
	pieces []piece
}

type piece struct {
	physics.Shape
	blob
	entity    sim.Entity
	up, front complex128 // front is 0 but for a link
}

func newClutter(t testing.TB, seed int) *clutter {
	c := &clutter{rig: newRig(t), luck: luckOf(seed)}
	c.size, c.middle = []float64{0.05, 1, 50}[seed%3], c.point([]float64{0, 1e4, 9.9e5, 10}[seed%4])
	for i := range 24 {
		body := physics.Kinematic(vecOf(c.middle + c.point(8*c.size))).Turned(num(c.angle() * float64(c.IntN(2))))
		shapes := []physics.Shape{c.shape(c.size * c.within(0.5, 2))}
		if i%8 == 0 {
			corner := func(x float64) fixed.Vec { return vec(x*c.size, c.within(-1, 1)*c.size) }
			shapes = physics.Chain(corner(-3), corner(-1), corner(1), corner(3))
		}
		for k := range shapes {
			s := &shapes[k]
			s.Layers, s.Group, s.Sensor, s.OneWay = 1<<c.IntN(3), uint32(c.IntN(4)), c.IntN(8) == 0, c.IntN(8) == 0
		}
		e := c.spawn(body, shapes...)
		for entity, shape := range c.Shapes(c.world, e) {
			p := piece{Shape: shape, blob: blobOf(shape, body), entity: entity, up: cmplx.Rect(1, body.Angle().Float64()) * 1i}
			if i%8 == 0 {
				p.front = cmplx.Rect(1, cmplx.Phase(p.points[1]-p.points[0])) * 1i
			}
			c.pieces = append(c.pieces, p)
		}
	}
	return c
}

func (c *clutter) somewhere() fixed.Vec { return vecOf(c.middle + c.point(10*c.size)) }

// filter returns a random one, and the pieces that it lets a query find.
func (c *clutter) filter() (physics.Filter, []piece) {
	f := physics.Filter{Ignores: uint32(c.IntN(2) << c.IntN(3)), Group: uint32(c.IntN(6)), Sensors: c.IntN(2) == 0, Except: c.pieces[c.IntN(len(c.pieces))].Body()}
	return f, slices.DeleteFunc(slices.Clone(c.pieces), func(p piece) bool {
		return p.Layers&f.Ignores != 0 || p.Group == f.Group && p.Group != 0 || p.Sensor && !f.Sensors || p.Body() == f.Except
	})
}

var speck = blob{points: []complex128{0}}

// checkOverlaps compares hits with the pieces that a blob overlaps at a place.
func (c *clutter) checkOverlaps(hits []physics.Hit, pieces []piece, b blob, at complex128, measured bool) (count int) {
	for _, p := range pieces {
		room := p.minus(b)
		gap, _ := room.gap(at)
		if len(hits) == 0 || hits[0].Shape != p.entity {
			require.Greater(c.t, gap, -queryError, "it missed %v", p.entity)
			continue
		}
		hit := hits[0]
		require.Less(c.t, gap, queryError)
		require.Equal(c.t, p.Body(), hit.Body)
		if measured {
			require.InDelta(c.t, gap, hit.Distance.Float64(), queryError)
			left, _ := room.gap(at - scaled(pointOf(hit.Normal), gap))
			require.InDelta(c.t, 0, left, 2*queryError, "the normal leads out")
		}
		hits, count = hits[1:], count+1
	}
	require.Empty(c.t, hits, "these are filtered out, or out of order")
	return count
}

func TestOverlapQueriesAgreeWithTheOracle(t *testing.T) {
	var points, shapes, boxes, nearests int
	for seed := range 12 * *breadth {
		c := newClutter(t, seed)
		for range 15 {
			filter, pieces := c.filter()
			at, shape := c.somewhere(), c.shape(2*c.size)
			points += c.checkOverlaps(slices.Collect(c.At(c.world, at, filter)), pieces, speck, pointOf(at), true)
			shapes += c.checkOverlaps(slices.Collect(c.Overlapping(c.world, shape, at, filter)), pieces, blobOf(shape, physics.Body{}), pointOf(at), true)
			w, h := c.within(0.1, 6)*c.size, c.within(0.1, 6)*c.size
			boxes += c.checkOverlaps(slices.Collect(c.InBox(c.world, fixed.BoxAround(at, vec(w/2, h/2)), filter)), pieces, blobOf(box(w, h), physics.Body{}), pointOf(at), false)

			least, within := math.Inf(1), 3*c.size
			for _, p := range pieces {
				gap, _ := p.minus(speck).gap(pointOf(at))
				least = min(least, gap)
			}
			if hit, found := c.Nearest(c.world, at, num(within), filter); found {
				nearests++
				require.InDelta(t, least, hit.Distance.Float64(), queryError)
				require.InDelta(t, 0, norm(pointOf(hit.Point)+scaled(pointOf(hit.Normal), least)-pointOf(at)), queryError)
			} else {
				require.Greater(t, least, within-queryError)
			}
		}
	}
	require.Greater(t, min(points, shapes, boxes, nearests), 10, "the scenes are too empty to test much")
}

// bracket returns the earliest that a moving blob may hit a piece, and the latest that it must.
func (p *piece) bracket(b blob, from, direction complex128, ray bool, slack float64) (may, must float64) {
	room, never := p.minus(b), math.Inf(1)
	may, must = room.reached(from, direction, slack), room.reached(from, direction, -slack)
	if may == never {
		return never, never
	}
	if len(room.points) == 2 && room.radius == 0 { // it has no inside to reach
		edge := room.points[1] - room.points[0]
		if share := outer(from-room.points[0], direction) / outer(edge, direction); min(share, 1-share)*math.Abs(outer(edge, direction)) > slack {
			must = may + 2*slack*norm(edge)/math.Abs(outer(edge, direction))
		}
	}
	gap, normal := room.gap(from + scaled(direction, may))
	if may == 0 {
		if gap < -slack && ray {
			return never, never
		}
		if gap > -slack || p.OneWay || p.front != 0 || inner(normal, direction) > -0.01 {
			must = never
		}
		return may, must
	}
	if _, later := room.gap(from + scaled(direction, may-100*slack)); (p.OneWay || p.front != 0) && norm(later-normal) > 0.01 {
		return may, never // at a corner the normal could be that of either side
	}
	switch {
	case p.OneWay && inner(normal, p.up) < 0.48, ray && inner(normal, p.front) < -0.1, inner(normal, p.front) < -0.999:
		return never, never
	case p.OneWay && inner(normal, p.up) < 0.52, p.front != 0 && norm(normal-p.front) > 1e-4:
		must = never
	}
	return may, must
}

// checkCast compares hits with the oracle. Unless they are all of them, they are the first.
func (c *clutter) checkCast(hits []physics.Hit, all bool, pieces []piece, b blob, from, to fixed.Vec) {
	length := norm(pointOf(to) - pointOf(from))
	direction, ray := scaled(pointOf(to)-pointOf(from), 1/length), len(b.points) == 1 && b.radius == 0
	if !all && len(hits) > 0 {
		length = hits[0].Distance.Float64()
	}
	known := 0
	for _, p := range pieces {
		may, must := p.bracket(b, pointOf(from), direction, ray, queryError)
		i := slices.IndexFunc(hits, func(hit physics.Hit) bool { return hit.Shape == p.entity })
		if i < 0 {
			require.GreaterOrEqual(c.t, must, length, "it missed %v", p.entity)
			continue
		}
		known++
		distance := hits[i].Distance.Float64()
		require.True(c.t, may <= distance && distance <= must, "%v is not from %v to %v", distance, may, must)
		require.Negative(c.t, inner(pointOf(hits[i].Normal), direction)-1e-3)
		require.InDelta(c.t, 1, hits[i].Normal.Len().Float64(), 1e-4)
		if distance > 0 {
			onPiece, _ := p.minus(speck).gap(pointOf(hits[i].Point))
			onCast, _ := b.minus(speck).gap(pointOf(hits[i].Point) - pointOf(from) - scaled(direction, distance))
			require.InDelta(c.t, 0, onPiece, queryError)
			require.InDelta(c.t, 0, onCast, 2*queryError)
		}
	}
	require.Len(c.t, hits, known, "some are filtered out, or repeated")
}

func listed(hit physics.Hit, found bool) []physics.Hit {
	if !found {
		return nil
	}
	return []physics.Hit{hit}
}

func TestRaysAndCastsAgreeWithTheOracle(t *testing.T) {
	var rays, casts int
	for seed := range 12 * *breadth {
		c := newClutter(t, seed)
		for i := range 20 {
			filter, pieces := c.filter()
			from, to, shape := c.somewhere(), c.somewhere(), c.shape(c.size)
			if i%4 == 0 { // from up to 5 km away
				from = vecOf(pointOf(from) + c.point(3500))
			}
			all := slices.Collect(c.RayAll(c.world, from, to, filter))
			c.checkCast(all, true, pieces, speck, from, to)
			require.True(t, slices.IsSortedFunc(all, func(a, b physics.Hit) int { return a.Distance.Cmp(b.Distance) }))
			require.Equal(t, all[:min(len(all), 1)], listed(c.Ray(c.world, from, to, filter)))

			first := listed(c.Cast(c.world, shape, from, to, filter))
			c.checkCast(first, false, pieces, blobOf(shape, physics.Body{}), from, to)
			rays, casts = rays+len(all), casts+len(first)
		}
	}
	require.Greater(t, min(rays, casts), 100, "the scenes are too empty to test much")
}
