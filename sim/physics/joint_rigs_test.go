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

// hingedChain hangs links of 0.5 by 0.1 m from the origin, laid out in a direction.
func (r *rig) hingedChain(count int, dx, dy float64) (links, hinges []sim.Entity) {
	last := theWorld
	for i := range count {
		at := float64(i) / 2
		b := physics.Dynamic(vec(dx*(at+0.25), dy*(at+0.25))).Turned(num(math.Atan2(dy, dx)))
		link := r.spawn(b.Weighing(physics.Mass{Amount: num(1), Gyration: num(0.147)}))
		links, hinges, last = append(links, link), append(hinges, r.join(physics.Revolute(last, link, vec(dx*at, dy*at)))), link
	}
	return links, hinges
}

// widestHinge returns the greatest gap between the links of a hingedChain.
func (r *rig) widestHinge(links []sim.Entity) (widest float64) {
	var end fixed.Vec
	for _, link := range links {
		widest, end = max(widest, r.strayOf(link, vec(-0.25, 0), end)), r.body(link).ToWorld(vec(0.25, 0))
	}
	return widest
}

// A chain that takes up its weight all at once rings along its length. A long one still does after
// 10 s, so it is measured as a mean.
func TestAHangingChainStretchesAsItsJointsGive(t *testing.T) {
	for _, count := range []int{30, 100} {
		r, n := newRig(t), float64(count)
		links, hinges := r.hingedChain(count, 0, -1)
		r.run(300)
		var stretch, force float64
		for range 300 {
			r.run(1)
			_, y := r.position(links[count-1])
			stretch, force = stretch+(0.25-n/2-y)/300, force+r.joint(hinges[0]).Force().Float64()/300
		}
		// Each joint bears the links below it, with the reduced mass of two.
		agreesTo(t, "stretch", 10*jointGive*n*n, stretch, 0.03)
		agreesTo(t, "force at the top", 10*n, force, 0.03)
		assert.True(t, count > 30 || !r.Awake(r.world, links[0]), "the short one sleeps")
	}
}

func TestTwiceTheSubstepsMakeAJointFourTimesAsStiff(t *testing.T) {
	for _, substeps := range []int{4, 8, 16} {
		r := newRigWith(t, 60, physics.Options{Substeps: substeps})
		links, _ := r.hingedChain(5, 0, -1)
		r.run(30)
		_, y := r.position(links[4])
		agreesTo(t, "stretch", 10*jointGive*25*16/float64(substeps*substeps), -2.25-y, 0.03)
	}
}

// The widest gap comes as the end cracks like a whip. No theory gives it, so the bounds are
// about twice what is measured.
func TestAChainDroppedFromLevelHoldsTogether(t *testing.T) {
	for _, c := range []struct {
		links       int
		weight, gap float64
	}{{30, 1, 0.1}, {100, 1, 0.16}, {30, 100, 0.15}} {
		r := newRig(t)
		links, _ := r.hingedChain(c.links, 1, 0)
		r.do(func(f *sim.Frame) {
			require.NoError(t, r.SetMass(f, links[c.links-1], physics.Mass{Amount: num(c.weight), Gyration: num(0.147)}))
		})
		var widest, energy float64
		for range 400 {
			r.run(1)
			widest, energy = max(widest, r.widestHinge(links)), max(energy, r.energyOf(links...))
		}
		name := fmt.Sprintf("%d links and %v kg", c.links, c.weight)
		agrees(t, name+": widest gap", 0, widest, c.gap)
		agrees(t, name+": energy gained", 0, energy, 0.01)
	}
}

// Links that are pulled this taut would thrash, were they not made harder to turn.
func TestAnOverloadedChainStretchesButStaysCalm(t *testing.T) {
	const count = 10
	for _, c := range []struct{ link, weight, tolerance float64 }{{0.5, 1000, 0.1}, {0.05, 100, 0.1}, {0.5, 5000, 0.25}} {
		r, last := sleeplessRig(t, 60), theWorld
		var links []sim.Entity
		for i := range count {
			mass := map[bool]float64{false: 1, true: c.weight}[i == count-1]
			link := r.lump((float64(i)+0.5)*c.link, 0, mass, 0.294*c.link)
			r.join(physics.Revolute(last, link, vec(float64(i)*c.link, 0)))
			links, last = append(links, link), link
		}
		var farthest float64
		for range 600 {
			r.run(1)
			farthest = max(farthest, r.body(last).Position().Len().Float64())
		}
		// At the bottom of its swing the weight pulls with three times itself, or less once the
		// stretch is longer than the chain.
		stretch := 3 * 10 * jointGive * c.weight * 2 * (count - 1)
		agreesTo(t, "greatest stretch", stretch, farthest-(count-0.5)*c.link, c.tolerance)
		assert.Negative(t, r.energyOf(links...))
	}
}

func TestARopeTakesAWeightThatAChainCannot(t *testing.T) {
	r := newRig(t)
	links, _ := r.hingedChain(30, 1, 0)
	ball := r.lump(15, 0, 10_000, 1)
	r.join(physics.Revolute(links[29], ball, vec(15, 0)))
	r.join(physics.Rope(theWorld, ball, vec(0, 0), vec(15, 0), num(15)))
	var farthest, widest float64
	for range 100 {
		r.run(5)
		farthest, widest = max(farthest, r.body(ball).Position().Len().Float64()), max(widest, r.widestHinge(links))
	}
	agrees(t, "farthest", 15, farthest, 0.002)
	agrees(t, "widest gap", 0, widest, 0.02)
}

func TestABridgeBearsACrateAndSleeps(t *testing.T) {
	const planks = 40
	r := newRig(t)
	var hinges []sim.Entity
	last := theWorld
	sag := func(i int) fixed.Vec { return vec(float64(i)/2, float64(i*(i-planks))/200) }
	for i := range planks {
		from, to := sag(i), sag(i+1)
		b := physics.Dynamic(from.Lerp(to, fixed.Half())).Turned(to.Sub(from).Angle())
		b.Damping = num(1)
		plank := r.spawn(b, physics.Box(from.Dist(to), num(0.2)))
		hinges, last = append(hinges, r.join(physics.Revolute(last, plank, from))), plank
	}
	hinges = append(hinges, r.join(physics.Revolute(last, theWorld, sag(planks))))
	crate := r.spawn(physics.Dynamic(vec(10, 0)), box(1, 1))
	r.run(720)
	assert.False(t, r.Awake(r.world, crate))
	_, y := r.position(crate)
	// It lies on the deck, which it has pulled down from 2 m toward a V.
	assert.True(t, y < -1.4 && y > -2.4, "the crate is at height %v", y)

	// Each bank bears half the weight, along its plank, but for half of that plank's own.
	weight := -5 * r.body(last).Mass().Amount.Float64()
	for _, b := range r.Bodies(r.world) {
		weight += 5 * b.Mass().Amount.Float64()
	}
	agreesTo(t, "pull on the bank", weight/math.Sin(r.turnOf(last)), r.joint(hinges[planks]).Force().Float64(), 0.03)
}

func TestARagdollLandsWithinItsLimitsAndSleeps(t *testing.T) {
	atEachTickRate(t, func(t *testing.T, tickRate int) {
		r := newRigWith(t, tickRate, physics.Options{})
		r.ground()
		var limbs, joints []sim.Entity
		limb := func(parent int, top, length, width, least, most float64) int {
			shape := box(width, math.Abs(length))
			shape.Group = 1
			limbs = append(limbs, r.spawn(thrown(0, 2+top-length/2, 4, 0), shape))
			if parent >= 0 {
				hinge := physics.Revolute(limbs[parent], limbs[len(limbs)-1], vec(0, 2+top))
				joints = append(joints, r.join(motored(limited(hinge, least, most), 0, 0.005)))
			}
			return len(limbs) - 1
		}
		chest := limb(-1, 1.5, 0.35, 0.25, 0, 0)
		limb(chest, 1.5, -0.25, 0.18, -0.5, 0.5)
		hips := limb(chest, 1.15, 0.25, 0.22, -0.3, 0.6)
		for _, spread := range []float64{0, 0.3} {
			limb(limb(hips, 0.9, 0.45, 0.13, spread-0.4, 1.5), 0.45, 0.45, 0.1, -2, 0)
			limb(limb(chest, 1.45, 0.3, 0.08, spread-1, 2.5), 1.15, 0.3, 0.06, 0, 2.2)
		}
		past := func() (most float64) {
			for _, e := range joints {
				j := r.joint(e)
				most = max(most, j.Position().Sub(j.Position().Clamp(j.Limit.Min, j.Limit.Max)).Abs().Float64())
			}
			return most
		}
		var worst float64
		for range 5 * tickRate {
			r.run(1)
			worst = max(worst, past())
		}
		agrees(t, "past a limit as it lands", 0, worst, 0.2)
		agrees(t, "past a limit at rest", 0, past(), 0.01)
		for _, e := range limbs {
			_, y := r.position(e)
			assert.True(t, y > 0 && y < 0.7 && !r.Awake(r.world, e), "a limb is at height %v", y)
		}
	})
}

func TestACarSettlesDrivesAndBrakes(t *testing.T) {
	atEachTickRate(t, func(t *testing.T, tickRate int) {
		r := newRigWith(t, tickRate, physics.Options{})
		r.ground()
		chassis := r.spawn(physics.Dynamic(vec(-50, 1)), box(4, 1))
		var axles []sim.Entity
		for _, x := range []float64{-51.5, -48.5} {
			wheel := r.spawn(physics.Dynamic(vec(x, 0.4)), made(circle(0.4), 1, 0))
			axles = append(axles, r.join(limited(sprung(physics.Wheel(chassis, wheel, vec(x, 0.4), vec(0, 1)), 5, 0.7), -0.25, 0.25)))
		}
		drive := func(speed, torque, seconds float64) {
			for _, e := range axles {
				r.editJoint(e, func(j *physics.Joint) { j.Motor = physics.Motor{Speed: num(speed), Force: num(torque)} })
			}
			r.runSeconds(seconds)
		}
		drive(0, 0, 2)
		agreesTo(t, "load on an axle", 20, r.joint(axles[0]).Force().Float64(), 0.01)
		assert.False(t, r.Awake(r.world, chassis))

		// A disc that rolls counts for one and a half times its mass.
		drive(-25, 3, 2)
		vx, _ := r.velocity(chassis)
		agreesTo(t, "speed after 2 s", 2*(2*3/0.4)/(4+2*1.5*math.Pi*0.16), vx, 0.02)
		drive(-25, 3, 3)
		vx, _ = r.velocity(chassis)
		agreesTo(t, "top speed", 10, vx, 0.02)
		drive(0, 5, 4)
		assert.False(t, r.Awake(r.world, chassis))
		agrees(t, "tilt", 0, r.turnOf(chassis), 0.005)
	})
}
