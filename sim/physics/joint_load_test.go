package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// Each joint holds 2 kg at (3, 0) still against gravity.
func TestForceAndTorqueAgreeWithStatics(t *testing.T) {
	origin, at := vec(0, 0), vec(3, 0)
	cases := []struct {
		name          string
		force, torque float64
		make          func(e sim.Entity) physics.Joint
	}{
		{"rod", 20, 0, func(e sim.Entity) physics.Joint { return physics.Distance(theWorld, e, vec(3, 2), at) }},
		{"spring", 20, 0, func(e sim.Entity) physics.Joint { return sprung(physics.Distance(theWorld, e, vec(3, 2), at), 4, 1) }},
		{"hinge", 20, 0, func(e sim.Entity) physics.Joint { return physics.Revolute(theWorld, e, vec(3, 1)) }},
		{"hinge on its limit", 20, 60, func(e sim.Entity) physics.Joint { return limited(physics.Revolute(theWorld, e, origin), 0, 1) }},
		{"hinge on its motor", 20, 60, func(e sim.Entity) physics.Joint { return motored(physics.Revolute(e, theWorld, origin), 0, 99) }},
		{"weld", 20, 60, func(e sim.Entity) physics.Joint { return physics.Weld(theWorld, e, origin) }},
		{"level slide", 20, 60, func(e sim.Entity) physics.Joint { return physics.Prismatic(theWorld, e, origin, vec(1, 0)) }},
		{"lift", 20, 60, func(e sim.Entity) physics.Joint {
			return motored(physics.Prismatic(theWorld, e, origin, vec(1, 1)), 0, 99)
		}},
		{"wheel", 20, 0, func(e sim.Entity) physics.Joint { return sprung(physics.Wheel(theWorld, e, at, vec(1, 2)), 4, 1) }},
	}
	atEachTickRate(t, func(t *testing.T, tickRate int) {
		for _, c := range cases {
			r := sleeplessRig(t, tickRate)
			e := r.join(c.make(r.lump(3, 0, 2, 0.5)))
			r.runSeconds(0.75)
			agrees(t, c.name+": force", c.force, r.joint(e).Force().Float64(), 0.01)
			agrees(t, c.name+": torque", c.torque, r.joint(e).Torque().Float64(), 0.03)
		}
	})
}

func TestAWhirledBodyPullsWithItsCentripetalForce(t *testing.T) {
	r := sleeplessRig(t, 60).gravity(0, 0)
	stone := r.lump(2, 0, 3, 0.1)
	e := r.join(physics.Rope(theWorld, stone, vec(0, 0), vec(2, 0), num(2)))
	r.fling(stone, 0, 6, 0)
	r.run(60)
	agreesTo(t, "force", 3*6*6/2, r.joint(e).Force().Float64(), 0.005)
}

func TestAJointBreaksOnlyPastItsStrength(t *testing.T) {
	for _, c := range []struct {
		force, torque float64
		breaks        bool
	}{{0, 0, false}, {21, 63, false}, {19, 0, true}, {0, 57, true}} {
		r := newRig(t)
		beam := r.lump(3, 0, 2, 0.5)
		j := physics.Weld(theWorld, beam, vec(0, 0))
		j.BreakForce, j.BreakTorque = num(c.force), num(c.torque)
		e := r.join(j)
		r.run(60)
		_, y := r.position(beam)
		assert.Equal(t, c.breaks, y < -4, "%+v", c)
		assert.Equal(t, c.breaks, !r.world.Alive(e), "%+v", c)
		if !c.breaks {
			assert.Empty(t, r.broken)
			continue
		}
		require.Len(t, r.broken, 1)
		was := r.broken[0].Joint
		a, b := was.Bodies()
		assert.Equal(t, []sim.Entity{e, theWorld, beam}, []sim.Entity{r.broken[0].Entity, a, b})
		assert.Greater(t, was.Force().Float64(), c.force)
		assert.Greater(t, was.Torque().Float64(), c.torque)
	}
}

// Two free bodies are tied at random and sent tumbling. Each joint must hold what it locks, and
// make neither momentum nor energy.
func TestLocksHoldBetweenTumblingBodies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spread := func(most float64) float64 { return most * float64(random.IntN(2001)-1000) / 1000 }
	var worst struct{ apart, turned, momentum, gained, lost float64 }
	var lost float64
	for i := range 100 {
		r := sleeplessRig(t, 60).gravity(0, 0)
		var ends [2]sim.Entity
		for k := range ends {
			mass := physics.Mass{Amount: num(5.5 + spread(5)), Center: vec(spread(1), spread(1)), Gyration: num(0.6 + spread(0.4))}
			ends[k] = r.spawn(physics.Dynamic(vec(spread(1), spread(1))).Turned(num(spread(20))).Weighing(mass))
			r.fling(ends[k], spread(2), spread(2), spread(2))
		}
		a, b, anchor, axis := ends[0], ends[1], vec(spread(1), spread(1)), vec(spread(1), 1.1+spread(1)).Normalize()
		kind, other := i%5, anchor.Add(axis)
		r.join([]physics.Joint{
			physics.Revolute(a, b, anchor), physics.Weld(a, b, anchor), physics.Prismatic(a, b, anchor, axis),
			physics.Wheel(a, b, anchor, axis), physics.Distance(a, b, other, anchor),
		}[kind])
		onA, otherOnA, onB := r.body(a).ToLocal(anchor), r.body(a).ToLocal(other), r.body(b).ToLocal(anchor)
		momentum := func() fixed.Vec {
			return r.body(a).Velocity.Scale(r.body(a).Mass().Amount).Add(r.body(b).Velocity.Scale(r.body(b).Mass().Amount))
		}
		angle, before := r.turnOf(b)-r.turnOf(a), momentum()
		r.run(5) // the joint takes up the speeds that it forbids
		energy := r.energyOf(a, b)
		r.run(60)

		seen := r.body(a).ToLocal(r.body(b).ToWorld(onB))
		apart := seen.Dist(onA).Float64()
		switch kind {
		case 2, 3:
			apart = math.Abs(seen.Sub(onA).Cross(otherOnA.Sub(onA)).Float64())
		case 4:
			apart = math.Abs(seen.Dist(otherOnA).Float64() - 1)
		}
		if kind == 1 || kind == 2 {
			worst.turned = max(worst.turned, math.Abs(r.turnOf(b)-r.turnOf(a)-angle))
		}
		worst.apart, worst.momentum = max(worst.apart, apart), max(worst.momentum, momentum().Dist(before).Float64())
		lost += 1 - r.energyOf(a, b)/energy
		worst.gained, worst.lost = max(worst.gained, r.energyOf(a, b)/energy-1), max(worst.lost, 1-r.energyOf(a, b)/energy)
	}
	agrees(t, "metres apart", 0, worst.apart, 0.002)
	agrees(t, "radians turned", 0, worst.turned, 0.001)
	agrees(t, "momentum", 0, worst.momentum, 0.005)
	agrees(t, "energy gained", 0, worst.gained, 0.01)
	agrees(t, "energy lost at worst", 0, worst.lost, 0.1) // where a rod whips a body round
	agrees(t, "energy lost on average", 0, lost/100, 0.005)
}

func TestABodyThatCannotTurnStillSwingsAndSlides(t *testing.T) {
	r := sleeplessRig(t, 60)
	upright := func(x, y float64) sim.Entity {
		b := physics.Dynamic(vec(x, y))
		b.FixedRotation = true
		return r.spawn(b, box(0.5, 0.5))
	}
	pinned, slider, bob := upright(10, 0), upright(20, 0), upright(2*math.Sin(0.1)+0.2, -2*math.Cos(0.1))
	r.join(motored(limited(physics.Revolute(theWorld, pinned, vec(9, 0)), 1, 2), 5, 100))
	slide := r.join(physics.Prismatic(theWorld, slider, vec(19, 0), vec(1, -1)))
	r.join(physics.Distance(theWorld, bob, vec(0, 0), vec(2*math.Sin(0.1), -2*math.Cos(0.1))))
	r.run(60)
	agrees(t, "pinned", 0, r.strayOf(pinned, vec(0, 0), vec(10, 0)), 11*jointGive)
	agreesTo(t, "slid", 5/math.Sqrt2*241/240, r.jointAt(slide), 0.001)
	period, _ := r.timeSwings(2, func() float64 { return r.body(bob).Position().X.Float64() - 0.2 })
	agreesTo(t, "period", pendulumPeriod(2, 0.1), period, 0.0002)
	assert.Zero(t, math.Abs(r.turnOf(pinned))+math.Abs(r.turnOf(slider))+math.Abs(r.turnOf(bob)))
}
