package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func TestTheSmallestAndTheLargestBodiesStackAndRollAnywhere(t *testing.T) {
	for _, size := range []float64{0.05, 1, 100} {
		var home []motion
		for _, away := range []float64{0, 10_000, -990_000} {
			name := fmt.Sprintf("%v m, %v m away", size, away)
			r := newRig(t)
			r.spawn(physics.Static(vec(away, away-5)), box(1900, 10))
			for i := range 3 {
				r.spawn(physics.Dynamic(vec(away, away).Add(vec(0.05*size*float64(i), size*(0.5+1.01*float64(i))))), box(size, size))
			}
			r.spawn(thrown(away+3*size, away+size/2, 3, 0), circle(size/2))
			r.run(300)

			ends := motions(r.Space, r.world)
			for i, m := range ends[:3] {
				assert.InDelta(t, 0.05*size*float64(i), m.x-away, 0.02*size, name)
				assert.InDelta(t, size*(0.5+float64(i)), m.y-away, 0.003, name)
				assert.Zero(t, math.Hypot(m.vx, m.vy), name)
			}
			assert.InEpsilon(t, 2, ends[3].vx, 0.001, "%s: a disc keeps two thirds of its speed", name)
			assert.InEpsilon(t, -2/(size/2), ends[3].spin, 0.001, name)
			if home == nil {
				home = ends
			}
			for i := range ends {
				assert.InDelta(t, home[i].x, ends[i].x-away, 1e-5, name)
			}
		}
	}
}

func TestTheSmallestBodyMeetsTheLargest(t *testing.T) {
	r := newRig(t)
	r.spawn(physics.Static(vec(10_000, -5)), box(1000, 10))
	huge := r.spawn(physics.Dynamic(vec(10_000, 50)), box(100, 100))
	grain := r.spawn(physics.Dynamic(vec(10_049, 101)), box(0.05, 0.05))
	pea := r.spawn(thrown(9_940, 80, 30, 0), made(circle(0.025), 0, 1))
	r.run(180)
	assert.InDelta(t, 0, r.body(huge).Position().Dist(vec(10_000, 50)).Float64(), 0.001)
	assert.InDelta(t, 0, r.body(grain).Position().Dist(vec(10_049, 100.025)).Float64(), 0.001)
	assert.InEpsilon(t, -30, r.body(pea).Velocity.X.Float64(), 0.001)
}

func TestSpeedIsClamped(t *testing.T) {
	most := fixed.Vec{X: fixed.MaxNum(), Y: fixed.MinNum()}
	for name, hurl := range map[string]func(*physics.Body){
		"velocity": func(b *physics.Body) { b.Velocity, b.Spin = most, fixed.MinNum() },
		"force": func(b *physics.Body) {
			b.ApplyForce(most, b.Center())
			b.ApplyForce(most, b.Center())
			b.Torque = fixed.MinNum()
		},
		"impulse": func(b *physics.Body) { b.ApplyImpulse(most, b.Center()); b.ApplySpinImpulse(fixed.MinNum()) },
	} {
		for _, size := range []float64{0.05, 100} {
			r := newRig(t)
			e := r.spawn(physics.Dynamic(vec(0, 0)), circle(size/2))
			r.before = func(f *sim.Frame) { hurl(r.Mut(f, e)) }
			r.run(120)
			m := motionOf(r.body(e))
			assert.InDelta(t, physics.MaxSpeed/math.Sqrt2, m.vx, 0.2, name)
			assert.InDelta(t, -physics.MaxSpeed/math.Sqrt2, m.vy, 0.2, name)
			assert.InEpsilon(t, -physics.MaxSpeed, m.spin*size/2, 0.001, name)
			assert.Greater(t, m.x, 300.0, name)
		}
	}
}

func TestABodyThatFallsForEverStopsAtTheEdge(t *testing.T) {
	r := newRigWith(t, 1, physics.Options{})
	stone := physics.Dynamic(vec(0, 0)).Turned(num(999_000_000))
	stone.Spin = num(5000)
	lift := physics.Kinematic(vec(0, 900_000))
	lift.Velocity = vec(1e6, 0)
	falling, flying := r.spawn(stone, circle(0.025)), r.spawn(lift, box(2, 2))
	for last := 0.0; r.world.Frame() < 4200; {
		r.run(1)
		m := motionOf(r.body(falling))
		require.LessOrEqual(t, m.y, last)
		require.LessOrEqual(t, math.Hypot(m.vx, m.vy), float64(physics.MaxSpeed))
		require.Positive(t, m.angle)
		last = m.y
	}
	assert.Equal(t, fixed.V(0, -physics.MaxPosition), r.body(falling).Position())
	assert.Equal(t, fixed.V(physics.MaxPosition, 900_000), r.body(flying).Position())
	assert.Less(t, r.body(falling).Angle().Float64(), 1e8, "it lost whole turns")
}

func TestCoincidentBodiesPartGently(t *testing.T) {
	for _, shape := range []physics.Shape{circle(0.5), box(1, 1), physics.Capsule(vec(-0.5, 0), vec(0.5, 0), num(0.25)), circle(0.025), box(100, 100)} {
		for _, count := range []int{2, 40} {
			r := newRig(t).gravity(0, 0)
			for range count {
				r.spawn(physics.Dynamic(vec(7, 7)), shape)
			}
			for range 120 {
				r.run(1)
				for _, m := range motions(r.Space, r.world) {
					// Each overlap opens at 3 m/s at most, and they may be in a row.
					require.Less(t, math.Hypot(m.vx, m.vy), 3*float64(count)/2)
					require.Less(t, math.Hypot(m.x-7, m.y-7), 3*float64(count))
				}
			}
			if contacts := r.contactsOf(sim.Entity{}); count == 2 && len(contacts) > 0 && shape != box(100, 100) {
				assert.Less(t, contacts[0].Depth.Float64(), 0.001)
			}
			ends := motions(r.Space, r.world)
			assert.NotEqual(t, ends[0], ends[count-1])
		}
	}
}

// The solver's sums have room for 2,048 m/s. If one wrapped, a body would gain energy from nothing.
func TestTheHardestCollisionsMakeNoEnergy(t *testing.T) {
	random := fixed.NewRand(3, 3)
	for trial := range 40 {
		r := newRig(t).gravity(0, 0)
		for i := range 12 {
			way := fixed.RotOf(fixed.TwoPi().MulInt(i).DivInt(12)).Dir()
			b := physics.Dynamic(way.MulInt(20)).Turned(random.Unit().MulInt(6))
			b.Velocity, b.Spin = way.MulInt(-physics.MaxSpeed), num(float64(40*(i%3-1)))
			shape := []physics.Shape{circle(3), box(8, 3), box(6, 6)}[random.IntN(3)]
			shape.Density, shape.Friction = num(math.Pow(10, float64(random.IntN(5)-2))), num(float64(random.IntN(5)))
			r.spawn(b, shape)
		}
		_, _, _, before := totals(r)
		r.run(20)
		_, _, _, after := totals(r)
		assert.Less(t, after, before, "trial %d", trial)
		assert.NotEmpty(t, r.began)
	}
}

func TestABodyAtTheEdgeSleeps(t *testing.T) {
	r := newRig(t)
	e := r.spawn(physics.Dynamic(vec(0, -physics.MaxPosition)), box(1, 1))
	r.run(300)
	assert.False(t, r.Awake(r.world, e))
}
