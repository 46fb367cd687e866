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

// theWorld is the null entity, as one end of a joint.
var theWorld sim.Entity

// jointGive is how far a joint gives, in metres, for each m/s² that it holds back from the
// reduced mass of its bodies: it is a spring of about 60 Hz.
const jointGive = 1.0 / 15 * 16 / 3 / (240 * 240)

// sleeplessRig returns a rig in which a slow swing is not cut short by sleep.
func sleeplessRig(t testing.TB, tickRate int) *rig {
	return newRigWith(t, tickRate, physics.Options{NoSleep: true})
}

func atEachTickRate(t *testing.T, test func(t *testing.T, tickRate int)) {
	for _, tickRate := range []int{20, 60, 240} {
		t.Run(fmt.Sprint(tickRate, " Hz"), func(t *testing.T) { test(t, tickRate) })
	}
}

// lump adds a body that has a mass and no shape.
func (r *rig) lump(x, y, mass, gyration float64) sim.Entity {
	return r.spawn(physics.Dynamic(vec(x, y)).Weighing(physics.Mass{Amount: num(mass), Gyration: num(gyration)}))
}

func (r *rig) runSeconds(seconds float64) {
	r.run(int(math.Round(seconds * float64(r.world.TickRate()))))
}

func (r *rig) joint(e sim.Entity) physics.Joint {
	r.t.Helper()
	j, ok := r.Joint(r.world, e)
	require.True(r.t, ok, "entity %v is not a joint", e)
	return j
}

func (r *rig) jointAt(e sim.Entity) float64 { return r.joint(e).Position().Float64() }

func (r *rig) editJoint(e sim.Entity, edit func(*physics.Joint)) {
	r.do(func(f *sim.Frame) { edit(r.MutJoint(f, e)) })
}

func (r *rig) fling(e sim.Entity, vx, vy, spin float64) {
	r.do(func(f *sim.Frame) {
		b := r.Mut(f, e)
		b.Velocity, b.Spin = vec(vx, vy), num(spin)
	})
}

// twistEachStep keeps a torque on a body.
func (r *rig) twistEachStep(e sim.Entity, torque float64) {
	r.before = func(f *sim.Frame) { r.Mut(f, e).Torque = num(torque) }
}

func (r *rig) turnOf(e sim.Entity) float64 { return r.body(e).Angle().Float64() }

func (r *rig) spinRate(e sim.Entity) float64 { return r.body(e).Spin.Float64() }

// strayOf returns how far a point of a body's frame is from a place.
func (r *rig) strayOf(e sim.Entity, local, place fixed.Vec) float64 {
	return r.body(e).ToWorld(local).Dist(place).Float64()
}

// energyOf returns the kinetic energy of some bodies, and what they have by their height.
func (r *rig) energyOf(bodies ...sim.Entity) (energy float64) {
	for _, e := range bodies {
		b := r.body(e)
		v, rim := b.Velocity.Len().Float64(), b.Spin.Float64()*b.Mass().Gyration.Float64()
		energy += b.Mass().Amount.Float64() * ((v*v+rim*rim)/2 - r.Gravity(r.world).Y.Float64()*b.Center().Y.Float64())
	}
	return energy
}

// timeSwings runs until some signal has risen through 0 and swung a number of times more. It
// returns the mean period, and the ratio of each swing's peak to the last one's.
func (r *rig) timeSwings(swings int, signal func() float64) (period, decay float64) {
	r.t.Helper()
	var times, peaks []float64
	for step, was := 0, signal(); len(times) <= swings; step++ {
		require.Less(r.t, step, 10_000, "it does not swing")
		r.run(1)
		now := signal()
		if was < 0 && now >= 0 {
			times, peaks = append(times, float64(step)+was/(was-now)), append(peaks, 0)
		}
		if was = now; len(peaks) > 0 {
			peaks[len(peaks)-1] = max(peaks[len(peaks)-1], now)
		}
	}
	return (times[swings] - times[0]) / float64(swings*r.world.TickRate()), math.Pow(peaks[swings-1]/peaks[0], 1/float64(swings-1))
}

// agrees checks a figure to a tolerance, and logs it, so that -v shows how much room there is.
func agrees(t testing.TB, what string, want, got, tolerance float64) {
	t.Helper()
	t.Logf("%s: %.6g for %.6g, off by %.2g of %.2g", what, got, want, math.Abs(got-want), tolerance)
	assert.InDelta(t, want, got, tolerance, what)
}

// agreesTo is agrees with the tolerance as a share of what is wanted.
func agreesTo(t testing.TB, what string, want, got, share float64) {
	t.Helper()
	agrees(t, what, want, got, math.Abs(want)*share)
}

func sprung(j physics.Joint, hertz, damping float64) physics.Joint {
	j.Spring = physics.Spring{Hertz: num(hertz), Damping: num(damping)}
	return j
}

func motored(j physics.Joint, speed, force float64) physics.Joint {
	j.Motor = physics.Motor{Speed: num(speed), Force: num(force)}
	return j
}

func limited(j physics.Joint, least, most float64) physics.Joint {
	j.Limit = physics.Between(num(least), num(most))
	return j
}

// A freedom is a joint that leaves a body of 2 kg at the origin one way to move.
type freedom struct {
	name    string
	inertia float64 // in that motion
	make    func(body sim.Entity) physics.Joint
}

const freedomGyration = 0.5

func (r *rig) freeBody() sim.Entity { return r.gravity(0, 0).lump(0, 0, 2, freedomGyration) }

var freedoms = []freedom{
	{"distance", 2, func(e sim.Entity) physics.Joint { return physics.Distance(theWorld, e, vec(-30, -40), vec(0, 0)) }},
	{"prismatic", 2, func(e sim.Entity) physics.Joint { return physics.Prismatic(theWorld, e, vec(1, 2), vec(3, -4)) }},
	{"prismatic, reversed", 2, func(e sim.Entity) physics.Joint { return physics.Prismatic(e, theWorld, vec(1, 2), vec(3, -4)) }},
	{"revolute", 0.5, func(e sim.Entity) physics.Joint { return physics.Revolute(theWorld, e, vec(0, 0)) }},
	{"revolute, off centre", 8.5, func(e sim.Entity) physics.Joint { return physics.Revolute(theWorld, e, vec(0, 2)) }},
	{"revolute, reversed", 8.5, func(e sim.Entity) physics.Joint { return physics.Revolute(e, theWorld, vec(2, 0)) }},
	{"rotary", 0.5, func(e sim.Entity) physics.Joint { return physics.Rotary(theWorld, e) }},
}

// suspension is a freedom for a spring or a limit, but not for a motor.
var suspension = freedom{"wheel", 2, func(e sim.Entity) physics.Joint { return physics.Wheel(theWorld, e, vec(0, 0), vec(1, 1)) }}

// jointSpeed runs a step, and returns the mean speed of a joint's position in it.
func (r *rig) jointSpeed(e sim.Entity) float64 {
	was := r.jointAt(e)
	r.run(1)
	return (r.jointAt(e) - was) * float64(r.world.TickRate())
}
