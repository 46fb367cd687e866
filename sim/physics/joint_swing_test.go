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

// pendulumPeriod is exact for any amplitude, by the arithmetic-geometric mean.
func pendulumPeriod(length, amplitude float64) float64 {
	a, b := 1.0, math.Cos(amplitude/2)
	for range 8 {
		a, b = (a+b)/2, math.Sqrt(a*b)
	}
	return 2 * math.Pi * math.Sqrt(length/10) / a
}

// A pendulum hangs a body from the origin, out at an angle. It returns the length of the simple
// pendulum that keeps time with it.
type pendulum func(r *rig, angle float64) (bob sim.Entity, length float64)

var pendulums = []struct {
	name string
	hang pendulum
}{
	{"bob on a rod", func(r *rig, angle float64) (sim.Entity, float64) {
		at := vec(2*math.Sin(angle), -2*math.Cos(angle))
		bob := r.spawn(physics.Dynamic(at), circle(0.1))
		r.join(physics.Distance(theWorld, bob, vec(0, 0), at))
		return bob, 2
	}},
	{"hinged plank", func(r *rig, angle float64) (sim.Entity, float64) {
		plank := r.spawn(physics.Dynamic(vec(math.Sin(angle), -math.Cos(angle))).Turned(num(angle)), box(0.2, 2))
		r.join(physics.Revolute(theWorld, plank, vec(0, 0)))
		return plank, 1 + (0.2*0.2+2*2)/12
	}},
	{"mass off centre", func(r *rig, angle float64) (sim.Entity, float64) {
		mass := physics.Mass{Amount: num(3), Center: vec(0, -1.5), Gyration: num(0.6)}
		body := r.spawn(physics.Dynamic(vec(0, 0)).Turned(num(angle)).Weighing(mass))
		r.join(physics.Revolute(body, theWorld, vec(0, 0)))
		return body, 1.5 + 0.6*0.6/1.5
	}},
}

// A swing that loses energy also quickens, so a wide one has the wider tolerance.
func TestAPendulumKeepsTimeAndEnergy(t *testing.T) {
	atEachTickRate(t, func(t *testing.T, tickRate int) {
		for _, p := range pendulums {
			for _, c := range []struct{ amplitude, period, loss float64 }{{0.1, 0.0002, 0.002}, {math.Pi / 2, 0.0005, 0.002}} {
				r := sleeplessRig(t, tickRate)
				bob, length := p.hang(r, c.amplitude)
				centre := r.body(bob).Center()
				swing := 10 * r.body(bob).Mass().Amount.Float64() * (centre.Len().Float64() + centre.Y.Float64())

				period, _ := r.timeSwings(2, func() float64 { return r.body(bob).Center().X.Float64() })
				name := fmt.Sprintf("%s, %.1f rad", p.name, c.amplitude)
				agreesTo(t, name+": period", pendulumPeriod(length, c.amplitude), period, c.period)
				// The energy ripples within a swing, so it is compared at the bottom of two.
				start := r.energyOf(bob)
				r.runSeconds(2 * period)
				agrees(t, name+": energy lost in a period", 0, (start-r.energyOf(bob))/swing/2, c.loss)
			}
		}
	})
}

// stretched lets a spring go from 0.2 off its rest, and times it.
func stretched(r *rig, free freedom, hertz, damping float64, swings int) (period, decay float64) {
	j := sprung(free.make(r.freeBody()), hertz, damping)
	j.Rest = j.Rest.Add(num(0.2))
	e := r.join(j)
	r.run(1)
	return r.timeSwings(swings, func() float64 { return r.jointAt(e) - j.Rest.Float64() })
}

func dampingOf(decay float64) float64 {
	return -math.Log(decay) / math.Hypot(2*math.Pi, math.Log(decay))
}

// Damping is implicit, which slows a spring by its ratio times the phase of a substep: 0.5% here.
func TestASpringHasItsFrequencyAndDamping(t *testing.T) {
	for _, free := range append([]freedom{suspension}, freedoms...) {
		period, decay := stretched(sleeplessRig(t, 60), free, 1, 0, 4)
		agreesTo(t, free.name+": frequency", 1, 1/period, 0.001)
		agrees(t, free.name+": damping", 0, dampingOf(decay), 0.001)

		period, decay = stretched(sleeplessRig(t, 60), free, 1, 0.2, 2)
		agreesTo(t, free.name+": damped frequency", math.Sqrt(1-0.2*0.2), 1/period, 0.005)
		agreesTo(t, free.name+": damping", 0.2, dampingOf(decay), 0.01)
	}
}

func TestSpringsFromSlowToFast(t *testing.T) {
	atEachTickRate(t, func(t *testing.T, tickRate int) {
		period, _ := stretched(sleeplessRig(t, tickRate), suspension, 2, 0, 8)
		agreesTo(t, "2 Hz", 2, 1/period, 0.001)
	})
	period, _ := stretched(sleeplessRig(t, 20), suspension, 0.1, 0, 2)
	agreesTo(t, "0.1 Hz", 0.1, 1/period, 0.002)
	for _, c := range []struct{ hertz, off, damping float64 }{{5, 0.002, 0.006}, {10, 0.01, 0.04}} {
		period, decay := stretched(sleeplessRig(t, 240), suspension, c.hertz, 0, 8)
		agreesTo(t, "frequency", c.hertz, 1/period, c.off)
		agrees(t, "damping of its own", 0, dampingOf(decay), c.damping)
	}
}

func TestACriticallyDampedSpringSagsWithoutOvershoot(t *testing.T) {
	r := sleeplessRig(t, 60)
	e := r.join(physics.Elastic(theWorld, r.lump(0, -1, 7, 1), vec(0, 0), vec(0, -1), physics.Spring{Hertz: num(1), Damping: num(1)}))
	sag := 10 / (4 * math.Pi * math.Pi)
	for range 180 {
		r.run(1)
		assert.Less(t, r.jointAt(e), 1+sag+1e-4)
	}
	agrees(t, "length", 1+sag, r.jointAt(e), 1e-4)
}

func TestASpringBetweenFreeBodiesKeepsTheirMomentum(t *testing.T) {
	r := sleeplessRig(t, 60).gravity(0, 0)
	a, b := r.lump(0, 0, 1, 1), r.lump(2, 0, 9, 1)
	e := r.join(physics.Elastic(a, b, vec(0, 0), vec(2, 0), physics.Spring{Hertz: num(2)}))
	r.fling(a, 3, 0, 0)
	r.run(1)
	period, _ := r.timeSwings(6, func() float64 { return r.jointAt(e) - 2 })
	agreesTo(t, "frequency", 2, 1/period, 0.001)
	va, _ := r.velocity(a)
	vb, _ := r.velocity(b)
	agrees(t, "momentum", 3, va+9*vb, 0.001)
}

func TestANetOfSpringsNeverGainsEnergy(t *testing.T) {
	for _, hertz := range []float64{5, 15, 20, 60, 10_000} {
		r := sleeplessRig(t, 60)
		knots, _ := hangNet(r, 10, func(a, b sim.Entity, from, to fixed.Vec) physics.Joint {
			return sprung(physics.Distance(a, b, from, to), hertz, 0)
		})
		start := r.energyOf(knots...)
		for range 60 {
			r.run(3)
			require.Less(t, r.energyOf(knots...), start+0.01, "at %v Hz", hertz)
		}
	}
}
