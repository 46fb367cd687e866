package physics_test

import (
	"iter"
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

var anything physics.Filter

func shapesOf(hits iter.Seq[physics.Hit]) (shapes []sim.Entity) {
	for hit := range hits {
		shapes = append(shapes, hit.Shape)
	}
	return shapes
}

func TestATieGoesToTheLowerIndex(t *testing.T) {
	for seed := range 20 {
		r, d := newRig(t), luckOf(seed)
		var walls []sim.Entity
		for range 9 { // all with one face at x = 5
			walls = append(walls, r.block(5, -float64(4+d.IntN(9)), float64(6+d.IntN(9)), float64(4+d.IntN(9))))
		}
		from, to := vecOf(d.point(1)), vecOf(10+d.point(1))
		assert.Equal(t, walls, shapesOf(r.RayAll(r.world, from, to, anything)))
		assert.Equal(t, walls, shapesOf(r.At(r.world, vec(5, 0), anything)))
		ray, _ := r.Ray(r.world, from, to, anything)
		cast, _ := r.Cast(r.world, circle(0.5), from, to, anything)
		nearest, _ := r.Nearest(r.world, from, num(9), anything)
		assert.Equal(t, []sim.Entity{walls[0], walls[0], walls[0]}, []sim.Entity{ray.Shape, cast.Shape, nearest.Shape})
	}
}

func TestNoRayOrCastSlipsThroughAJointOfAChain(t *testing.T) {
	for seed := range 10 * *breadth {
		r, d := newRig(t), luckOf(seed)
		var points []fixed.Vec
		for i := range 24 {
			points = append(points, vecOf(cmplx.Rect(d.within(8, 9), float64(i)*math.Pi/12)))
		}
		body := physics.Static(vecOf(d.point(1e4))).Turned(num(d.angle()))
		r.spawn(body, physics.Loop(points...)...)
		for _, p := range points {
			from := body.ToWorld(vecOf(d.point(0.5)))
			outside := body.ToWorld(p).MulInt(2).Sub(from)
			hit, found := r.Ray(r.world, from, outside, anything)
			require.True(t, found)
			require.InDelta(t, 0, hit.Point.Dist(body.ToWorld(p)).Float64(), 2*queryError)
			_, found = r.Cast(r.world, d.shape(0.1), from, outside, anything)
			require.True(t, found)
			_, found = r.Ray(r.world, from.Lerp(outside, num(0.51)), from, anything)
			require.False(t, found, "the back is open")
		}
	}
}

func TestARayFromWhereAnotherHitLeavesTheSurface(t *testing.T) {
	for seed := range 100 * *breadth {
		r, d := newRig(t), luckOf(seed)
		r.spawn(physics.Static(vec(0, 0)).Turned(num(d.angle())), d.shape(1))
		from := vecOf(cmplx.Rect(5, d.angle()))
		if hit, found := r.Ray(r.world, from, from.Neg(), anything); found && hit.Normal.Dot(from).Greater(num(0.01)) { // a tangent is not turned away
			_, again := r.Ray(r.world, hit.Point, hit.Point.Add(from.Neg().Reflect(hit.Normal)), anything)
			require.False(t, again, "seed %d", seed)
		}
	}
}

func TestQueriesTakeAnyCoordinates(t *testing.T) {
	r := newRig(t)
	ball := r.spawn(physics.Static(vec(0, 0)), circle(100))
	r.spawn(physics.Static(fixed.V(physics.MaxPosition, -physics.MaxPosition+5000)), box(1400, 1400))
	most, least := fixed.MaxNum(), fixed.MinNum()
	for _, c := range []struct {
		from, to fixed.Vec
		hits     bool
		at       complex128
		distance float64
	}{
		{vec(-200, 0), fixed.Vec{X: most}, true, -100, 100},
		{vec(0, 2e9), vec(0, 0), true, 100i, 2e9 - 100},
		{fixed.Vec{X: least}, fixed.Vec{X: most}, true, -100, 1<<31 - 100},
		{fixed.Vec{X: most, Y: most}, fixed.Vec{X: least, Y: least}, true, cmplx.Rect(100, math.Pi/4), most.Float64()},
		{vec(3e6, 0), vec(101, 0), false, 0, 0},
		{fixed.Vec{X: least, Y: most}, fixed.Vec{X: most, Y: most}, false, 0, 0},
		{vec(-200, 0), vec(-200, 0), false, 0, 0},
	} {
		hit, found := r.Ray(r.world, c.from, c.to, anything)
		require.Equal(t, c.hits, found, "%v", c)
		assert.InDelta(t, 0, norm(pointOf(hit.Point)-c.at), 0.01, "%v", c)
		assert.InDelta(t, c.distance, hit.Distance.Float64(), 0.01, "%v", c)
		_, found = r.Cast(r.world, circle(0.5), c.from, c.to, anything)
		assert.Equal(t, c.hits, found, "%v", c)
	}
	far := fixed.Vec{X: most, Y: least}
	assert.Empty(t, shapesOf(r.At(r.world, far, anything)))
	assert.Empty(t, shapesOf(r.Overlapping(r.world, circle(physics.MaxReach), far, anything)))
	assert.Len(t, shapesOf(r.InBox(r.world, fixed.Box{Min: fixed.Vec{X: least, Y: least}, Max: fixed.Vec{X: most, Y: most}}, anything)), 2)
	assert.Empty(t, shapesOf(r.InBox(r.world, fixed.Box{Min: vec(1, 1), Max: vec(-1, -1)}, anything)))
	hit, _ := r.Nearest(r.world, vec(0, 900), most, anything)
	assert.Equal(t, ball, hit.Shape)
}

func TestWhatIsFarOutsideTheWorldFindsNothingAtItsEdge(t *testing.T) {
	r := newRig(t)
	r.spawn(physics.Static(fixed.V(physics.MaxPosition, 0)), circle(physics.MaxReach))
	assert.Empty(t, shapesOf(r.Overlapping(r.world, circle(physics.MaxReach), vec(2e9, 0), anything)))
	_, found := r.Nearest(r.world, vec(2e9, 0), fixed.MaxNum(), anything)
	assert.False(t, found)
}

func TestAQueryRefusesAShapeThatCannotBe(t *testing.T) {
	r := newRig(t)
	assert.PanicsWithError(t, "physics: the shape of a query: it has no points: make it with Circle, Box, Polygon or the like", func() {
		r.Cast(r.world, physics.Shape{}, vec(0, 0), vec(1, 0), anything)
	})
}

func TestAQuerysLoopMayQueryAndDespawn(t *testing.T) {
	r := newRig(t)
	var row []sim.Entity
	for i := range 40 {
		row = append(row, r.spawn(physics.Static(vec(float64(i), 0)), circle(0.4)))
	}
	r.do(func(f *sim.Frame) {
		var seen []sim.Entity
		for hit := range r.RayAll(f, vec(-1, 0), vec(50, 0), anything) {
			require.Equal(t, row[len(seen):], shapesOf(r.InBox(f, fixed.BoxAround(vec(0, 0), vec(99, 1)), anything)))
			for inner := range r.RayAll(f, vec(50, 0), vec(-1, 0), anything) {
				require.Equal(t, row[39], inner.Body)
				break
			}
			seen = append(seen, hit.Body)
			f.Despawn(hit.Body)
		}
		assert.Equal(t, row, seen)
	})
}

func TestAQueryPassesOverWhatHasJustBeenDespawned(t *testing.T) {
	r := newRig(t)
	body := r.spawn(physics.Static(vec(0, 0)), circle(1), box(1, 1), circle(0.5))
	all := shapesOf(r.At(r.world, vec(0, 0), anything))
	for _, c := range []struct {
		gone sim.Entity
		left []sim.Entity
	}{{all[2], all[:2]}, {body, nil}} {
		r.do(func(f *sim.Frame) {
			f.Despawn(c.gone)
			assert.Equal(t, c.left, shapesOf(r.At(f, vec(0, 0), anything)))
			assert.Equal(t, c.left, shapesOf(r.RayAll(f, vec(-3, 0), vec(3, 0), anything)))
			_, cast := r.Cast(f, circle(1), vec(-3, 0), vec(3, 0), anything)
			_, near := r.Nearest(f, vec(0, 0), num(1), anything)
			assert.Equal(t, []bool{c.left != nil, c.left != nil}, []bool{cast, near})
		})
	}
}

// askEverything adds the answers to each kind of query.
func (r *rig) askEverything(hits []physics.Hit, from, to fixed.Vec, shape physics.Shape) []physics.Hit {
	filter := physics.Filter{Sensors: true}
	for hit := range r.RayAll(r.world, from, to, filter) {
		hits = append(hits, hit)
	}
	for hit := range r.At(r.world, from, filter) {
		hits = append(hits, hit)
	}
	for hit := range r.Overlapping(r.world, shape, from, filter) {
		hits = append(hits, hit)
	}
	for hit := range r.InBox(r.world, fixed.Box{Min: from.Min(to), Max: from.Max(to)}, filter) {
		hits = append(hits, hit)
	}
	ray, _ := r.Ray(r.world, from, to, filter)
	cast, _ := r.Cast(r.world, shape, from, to, filter)
	nearest, _ := r.Nearest(r.world, from, num(3), filter)
	return append(hits, ray, cast, nearest)
}

func BenchmarkQueries(b *testing.B) {
	r, d := newRig(b), luckOf(1)
	r.do(func(f *sim.Frame) {
		for range 2000 {
			physics.Must(r.Spawn(f, physics.Static(vecOf(d.point(100))), d.shape(d.within(0.3, 1))))
		}
	})
	var from, to [1024]fixed.Vec
	for i := range from {
		from[i] = vecOf(d.point(100))
		to[i] = from[i].Add(vecOf(cmplx.Rect(50, d.angle())))
	}
	ball, crate := circle(0.5), box(1, 1)
	for _, query := range []struct {
		name string
		ask  func(from, to fixed.Vec)
	}{
		{"Ray", func(from, to fixed.Vec) { r.Ray(r.world, from, to, anything) }},
		{"CastCircle", func(from, to fixed.Vec) { r.Cast(r.world, ball, from, to, anything) }},
		{"CastBox", func(from, to fixed.Vec) { r.Cast(r.world, crate, from, to, anything) }},
		{"Nearest", func(from, _ fixed.Vec) { r.Nearest(r.world, from, fixed.Int(5), anything) }},
	} {
		b.Run(query.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				query.ask(from[i%len(from)], to[i%len(to)])
			}
		})
	}
}
