package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// These tests compare with closed forms. docs/physics.md quotes their tolerances.

func TestFreeFall(t *testing.T) {
	for _, rate := range []int{20, 60, 120} {
		r := newRigWith(t, rate, physics.Options{})
		stone := r.spawn(thrown(0, 0, 3, 5), circle(0.5))
		r.run(4 * rate)
		x, y := r.position(stone)
		vx, vy := r.velocity(stone)
		assert.InDelta(t, 3, vx, 1e-6)
		assert.InDelta(t, 5-10*4, vy, 1e-3)
		assert.InDelta(t, 3*4, x, 1e-5)
		// Each substep moves at the speed of its end, which is half a substep early.
		assert.InDelta(t, 5*4-10*4*4/2.0, y, 10*4/240.0/2+1e-3, "at %d Hz", rate)
	}
}

func TestGravityScaleAndDamping(t *testing.T) {
	r := newRig(t)
	balloon, puck := physics.Dynamic(vec(0, 0)), thrown(10, 0, 8, 0)
	balloon.GravityScale = num(-0.5)
	puck.GravityScale, puck.Damping, puck.Spin, puck.SpinDamping = fixed.Num{}, num(0.5), num(6), num(1)
	a, b := r.spawn(balloon, circle(0.5)), r.spawn(puck, circle(0.5))
	r.run(120)
	assert.InDelta(t, 10, r.body(a).Velocity.Y.Float64(), 1e-3)
	assert.InEpsilon(t, 8*math.Exp(-1), r.body(b).Velocity.X.Float64(), 0.005)
	assert.InEpsilon(t, 6*math.Exp(-2), r.body(b).Spin.Float64(), 0.02)
	assert.Zero(t, r.body(b).Position().Y)
}

func TestMassComesFromDensity(t *testing.T) {
	const disc, slab = math.Pi * 0.25 * 0.25, 1 * 0.5
	halves := disc * (0.25*0.25/2 + 0.5*0.5 + 2*0.5*4*0.25/(3*math.Pi))
	dense := box(1, 1).Moved(vec(3, 0))
	dense.Density = num(3)
	sensor := circle(9)
	sensor.Sensor = true
	for name, c := range map[string]struct {
		shapes              []physics.Shape
		mass, x, y, inertia float64
	}{
		"disc":     {[]physics.Shape{circle(2), sensor}, 4 * math.Pi, 0, 0, 4 * math.Pi * 2},
		"tiny":     {[]physics.Shape{circle(0.025)}, math.Pi * 0.025 * 0.025, 0, 0, math.Pi * math.Pow(0.025, 4) / 2},
		"huge":     {[]physics.Shape{box(100, 100)}, 1e4, 0, 0, 1e8 / 6},
		"turned":   {[]physics.Shape{box(4, 1).Turned(num(1)).Moved(vec(2, -5))}, 4, 2, -5, 4 * 17.0 / 12},
		"triangle": {[]physics.Shape{physics.Polygon(vec(0, 0), vec(0, 3), vec(6, 0))}, 9, 2, 1, 9 * 45.0 / 18},
		"capsule":  {[]physics.Shape{physics.Capsule(vec(-0.5, 0), vec(0.5, 0), num(0.25))}, disc + slab, 0, 0, slab*1.25/12 + halves},
		// A square, four slabs, and four quarters of a disc.
		"rounded": {[]physics.Shape{box(2, 2).Rounded(num(1))}, 12 + math.Pi, 0, 0, 16.0/6 + 8*(5.0/12+2.25) + math.Pi*(0.5+2) + 16.0/3},
		"two":     {[]physics.Shape{box(1, 1).Moved(vec(-1, 0)), dense}, 4, 2, 0, 4.0/6 + 9 + 3},
	} {
		r := newRig(t)
		m := r.body(r.spawn(physics.Dynamic(vec(0, 0)), c.shapes...)).Mass()
		assert.InEpsilon(t, c.mass, m.Amount.Float64(), 1e-4, name)
		assert.InEpsilon(t, c.inertia, m.Amount.Float64()*math.Pow(m.Gyration.Float64(), 2), 1e-4, name)
		assert.InDelta(t, c.x, m.Center.X.Float64(), 1e-5, name)
		assert.InDelta(t, c.y, m.Center.Y.Float64(), 1e-5, name)
	}
}

func TestForcesAndImpulses(t *testing.T) {
	r := newRig(t).gravity(0, 0)
	const mass, inertia = 8, 8 * (16 + 4) / 12.0
	pushed, struck := r.spawn(physics.Dynamic(vec(0, 0)), box(4, 2)), r.spawn(physics.Dynamic(vec(0, 50)), box(4, 2).Moved(vec(1, 0)))
	r.do(func(f *sim.Frame) {
		r.Mut(f, struck).ApplyImpulse(vec(0, 4), vec(3, 50))
		r.Mut(f, struck).ApplySpinImpulse(num(2))
	})
	r.before = func(f *sim.Frame) {
		b := r.Mut(f, pushed)
		b.ApplyForce(vec(16, 0), b.Center().Add(vec(0, -0.5)))
	}
	r.run(60)
	r.before = nil
	r.run(60)

	assert.InEpsilon(t, 16/mass, r.body(pushed).Velocity.X.Float64(), 1e-3, "a force lasts for one step")
	assert.InEpsilon(t, 8/inertia, r.body(pushed).Spin.Float64(), 1e-3)
	b := r.body(struck)
	assert.InEpsilon(t, (8+2)/inertia*2, b.Angle().Float64(), 1e-5)
	assert.InDelta(t, 0, b.Center().Dist(vec(1, 50+2*4.0/mass)).Float64(), 1e-5, "it turns about its centre of mass")
}

// onSlope puts a shape on a slope, and returns how fast it goes down it after two seconds.
func onSlope(t *testing.T, shape physics.Shape, friction, degrees float64) float64 {
	r := newRigWith(t, 60, physics.Options{NoSleep: true})
	angle := num(degrees * math.Pi / 180)
	up := fixed.RotOf(angle).Dir().Perp()
	r.spawn(physics.Static(up.Neg()).Turned(angle), made(box(200, 2), friction, 0))
	e := r.spawn(physics.Dynamic(up.DivInt(4)).Turned(angle), made(shape, friction, 0))
	r.run(120)
	return r.body(e).Velocity.Dot(up.Perp()).Float64()
}

func TestABoxSlidesPastTheAngleOfItsFriction(t *testing.T) {
	for _, friction := range []float64{0.1, 0.6, 1} {
		critical := math.Atan(friction) * 180 / math.Pi
		assert.InDelta(t, 0, onSlope(t, box(1, 0.5), friction, critical-0.1), 1e-4, "friction %v", friction)
		assert.Greater(t, onSlope(t, box(1, 0.5), friction, critical+0.1), 0.02, "friction %v", friction)
		sin, cos := math.Sincos((critical + 10) * math.Pi / 180)
		assert.InEpsilon(t, 2*10*(sin-friction*cos), onSlope(t, box(1, 0.5), friction, critical+10), 0.005, "friction %v", friction)
	}
}

func TestADiscRollsAtTwoThirdsOfTheRateOfASlide(t *testing.T) {
	assert.InEpsilon(t, 2*10*0.5*2/3, onSlope(t, circle(0.25), 0.6, 30), 0.005)
	assert.InEpsilon(t, 2*10*0.5, onSlope(t, circle(0.25), 0, 30), 0.005)
}

func TestAConveyorCarriesWhatLiesOnIt(t *testing.T) {
	r := newRig(t)
	early := r.spawn(physics.Dynamic(vec(-20, 0.5)), box(1, 1))
	belt := box(200, 2)
	belt.SurfaceSpeed = num(3)
	ground := r.spawn(physics.Static(vec(0, -1)), belt)
	late := r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
	r.run(15)
	assert.InEpsilon(t, 0.6*10/4, r.body(late).Velocity.X.Float64(), 0.02)
	r.run(60)
	assert.InDelta(t, 3, r.body(early).Velocity.X.Float64(), 1e-3)
	assert.InDelta(t, 3, r.body(late).Velocity.X.Float64(), 1e-3)

	belt.SurfaceSpeed = num(0.02)
	r.do(func(f *sim.Frame) { assert.NoError(t, r.SetShape(f, ground, belt)) })
	r.run(120)
	assert.InDelta(t, 0.02, r.body(late).Velocity.X.Float64(), 1e-4, "a slow one too")
}

func TestAKinematicBodyCarriesAndIsNotPushed(t *testing.T) {
	r := newRig(t)
	lift := physics.Kinematic(vec(0, -0.5))
	lift.Velocity = vec(0.5, 1)
	platform, crate := r.spawn(lift, box(10, 1)), r.spawn(thrown(0, 0.5, 0.5, 1), box(1, 1))
	r.run(600)
	assert.InDelta(t, 0, r.body(platform).Position().Dist(vec(5, 9.5)).Float64(), 1e-6)
	assert.InDelta(t, 0, r.body(crate).Position().Dist(vec(5, 10.5)).Float64(), 2e-3)
}

func TestFixedRotationKeepsABodyUpright(t *testing.T) {
	r := newRig(t)
	r.ground()
	post := thrown(0, 2, 5, 0).Turned(num(0.3))
	post.FixedRotation, post.Spin = true, num(3)
	e := r.spawn(post, box(0.5, 3))
	r.run(180)
	assert.Equal(t, num(0.3), r.body(e).Angle())
	assert.InDelta(t, 1.5*math.Cos(0.3)+0.25*math.Sin(0.3), r.body(e).Position().Y.Float64(), 1e-3)
}
