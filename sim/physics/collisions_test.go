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

// totals returns momentum, angular momentum about the origin, and kinetic energy.
func totals(r *rig) (px, py, angular, energy float64) {
	for _, b := range r.Bodies(r.world) {
		mass, k, spin := b.Mass().Amount.Float64(), b.Mass().Gyration.Float64(), b.Spin.Float64()
		x, y := floats(b.Center())
		vx, vy := floats(b.Velocity)
		px, py, angular = px+mass*vx, py+mass*vy, angular+mass*(x*vy-y*vx+k*k*spin)
		energy += mass * (vx*vx + vy*vy + k*k*spin*spin) / 2
	}
	return px, py, angular, energy
}

func TestHeadOnCollisions(t *testing.T) {
	for _, shape := range []physics.Shape{circle(0.5), box(1, 1)} {
		for _, e := range []float64{0, 0.5, 1} {
			for _, ratio := range []float64{1, 3, 100} {
				r := newRig(t).gravity(0, 0)
				heavy := made(shape, 0, e)
				heavy.Density = num(ratio)
				a, b := r.spawn(thrown(-2, 0, 5, 0), heavy), r.spawn(thrown(2, 0, -1, 0), made(shape, 0, e))
				r.run(60)
				common := (5*ratio - 1) / (ratio + 1)
				name := fmt.Sprintf("%d points, restitution %v, %v to 1", len(shape.Points()), e, ratio)
				assert.InDelta(t, common-e*6/(ratio+1), r.body(a).Velocity.X.Float64(), 0.01, name)
				assert.InDelta(t, common+e*6*ratio/(ratio+1), r.body(b).Velocity.X.Float64(), 0.01, name)
				assert.InDelta(t, 0, r.body(b).Spin.Float64(), 0.01, name)
			}
		}
	}
}

func TestGlancingCollisionsKeepMomentumAndEnergy(t *testing.T) {
	shapes := []physics.Shape{circle(0.5), box(1.5, 0.6), physics.Capsule(vec(-0.4, 0), vec(0.4, 0), num(0.3))}
	random := fixed.NewRand(1, 1)
	for i := range 90 {
		friction, restitution := float64(i%2)*0.6, float64(1-i%2)
		r := newRig(t).gravity(0, 0)
		for side, shape := range []physics.Shape{shapes[i%3], shapes[i/3%3]} {
			way := float64(1 - 2*side)
			r.spawn(thrown(-2*way, random.Unit().Float64()/2, (4+float64(side))*way, 0).Turned(random.Unit().MulInt(6)), made(shape, friction, restitution))
		}
		px, py, angular, energy := totals(r)
		r.run(60)
		require.NotEmpty(t, r.began)
		px2, py2, angular2, energy2 := totals(r)
		assert.InDelta(t, px, px2, 3e-4, "case %d", i)
		assert.InDelta(t, py, py2, 3e-4, "case %d", i)
		// A contact stays put for a step, while the bodies slide past each other.
		var impulse float64
		for _, c := range r.began {
			impulse += c.Impulse.Float64()
		}
		assert.InDelta(t, angular, angular2, impulse*9/60, "case %d", i)
		if restitution == 1 {
			assert.InEpsilon(t, energy, energy2, 0.01, "case %d", i)
		} else {
			assert.Less(t, energy2, energy, "case %d", i)
		}
	}
}

func TestABallBouncesToTheSquareOfItsRestitution(t *testing.T) {
	for _, rate := range []int{20, 60, 120} {
		for _, e := range []float64{0.8, 0.97, 1} {
			r := newRigWith(t, rate, physics.Options{})
			r.ground()
			ball := r.spawn(physics.Dynamic(vec(0, 5.1)), made(circle(0.1), 0.6, e))
			for len(r.ended) < 3 {
				r.run(1)
			}
			m := motionOf(r.body(ball))
			speed := m.vy - 10/240.0/2 // a velocity is that of half a substep ago
			assert.InEpsilon(t, 5*math.Pow(e, 2*3), m.y-0.1+speed*speed/(2*10), 0.02, "restitution %v at %d Hz", e, rate)

			r.run(110 * rate)
			assert.Equal(t, e == 1, r.Awake(r.world, ball), "restitution %v at %d Hz", e, rate)
		}
	}
}

func TestABounceHasFriction(t *testing.T) {
	r := newRig(t).gravity(0, 0)
	r.spawn(physics.Static(vec(0, -1)), made(box(200, 2), 0.2, 0))
	ball := r.spawn(thrown(0, 1, 10, -3), made(circle(0.5), 0.2, 0.9))
	r.run(30)
	assert.InDelta(t, 0.9*3, r.body(ball).Velocity.Y.Float64(), 0.001)
	assert.InDelta(t, 10-0.2*1.9*3, r.body(ball).Velocity.X.Float64(), 0.001)
}

const billiardRadius = 0.0285

func TestBilliardBallsPartAtTheAngleOfTheCut(t *testing.T) {
	for _, speed := range []float64{0.3, 2, 10} {
		for _, cut := range []float64{0, 0.5, 0.9, 1.05} { // the sine of it, or a miss
			for phase := range 5 {
				r := newRig(t).gravity(0, 0)
				r.spawn(thrown(-0.2-speed*float64(phase)/300, 0, speed, 0), made(circle(billiardRadius), 0, 1))
				object := r.spawn(physics.Dynamic(vec(0, 2*billiardRadius*cut)), made(circle(billiardRadius), 0, 1))
				r.run(60)
				vx, vy := r.velocity(object)
				cos := math.Sqrt(max(1-cut*cut, 0))
				assert.InDelta(t, cos*cos, vx/speed, 0.001, "%v m/s, cut %v", speed, cut)
				assert.InDelta(t, cos*cut, vy/speed, 0.001, "%v m/s, cut %v", speed, cut)
				assert.Equal(t, cut < 1, len(r.began) == 1)
			}
		}
	}
}

func TestABlowPassesAlongARowOfBalls(t *testing.T) {
	for _, way := range []float64{1, -1} {
		for _, gap := range []float64{0, 0.01, 0.1} {
			r := newRig(t).gravity(0, 0)
			var row []sim.Entity
			for i := range 6 {
				row = append(row, r.spawn(physics.Dynamic(vec(float64(i)*(1+gap), 0)), made(circle(0.5), 0, 1)))
			}
			r.spawn(thrown(2.5-5*way, 0, 3*way, 0), made(circle(0.5), 0, 1))
			r.run(90)
			_, _, _, energy := totals(r)
			last, _ := r.velocity(row[int(2.5+2.5*way)])
			assert.InDelta(t, 3*way, last, 0.001, "gap %v", gap)
			assert.InEpsilon(t, math.Pi/4*9/2, energy, 0.001, "gap %v", gap)
		}
	}
}

func TestABallHitsOnlyTheBrickThatItReaches(t *testing.T) {
	for shot := range 20 {
		r := newRig(t).gravity(0, 0)
		for x := range 12 {
			r.spawn(physics.Static(vec(float64(x), 0.5)), made(box(1, 1), 0, 1))
		}
		start := 0.05 * float64(shot)
		ball := r.spawn(thrown(start, -3.1, 30, 20), made(circle(0.1), 0, 1))
		r.run(20)
		require.NotEmpty(t, r.began)
		for _, c := range r.began {
			assert.InDelta(t, start+4.5, r.body(c.A).Position().X.Float64(), 0.5+0.1)
		}
		assert.InDelta(t, 0, r.body(ball).Velocity.Dist(vec(30, -20)).Float64(), 0.01)
	}
}
