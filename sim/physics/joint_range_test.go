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

func TestTheSmallestAndLargestBodiesSwingAndAreDriven(t *testing.T) {
	for _, size := range []float64{0.05, 100} {
		name, far := fmt.Sprint(size, " m"), vec(10_000, -10_000)
		r := sleeplessRig(t, map[bool]int{true: 240, false: 20}[size < 1])
		at := far.Add(vec(size/2*math.Sin(0.3), -size/2*math.Cos(0.3)))
		square := r.spawn(physics.Dynamic(at).Turned(num(0.3)), box(size, size))
		e := r.join(physics.Revolute(theWorld, square, far))
		period, decay := r.timeSwings(2, func() float64 { return r.jointAt(e) + 0.3 })
		agreesTo(t, name+": period", pendulumPeriod(size*5/6, 0.3), period, 0.003)
		agrees(t, name+": decay", 1, decay, 0.01)

		r.gravity(0, 0).fling(square, 0, 0, 0)
		torque := 0.5 * math.Pow(size, 4) * 5 / 12
		r.editJoint(e, func(j *physics.Joint) { j.Motor = physics.Motor{Speed: num(1), Force: num(torque)} })
		r.runSeconds(1)
		agreesTo(t, name+": spin under a torque", 0.5, r.spinRate(square), 0.005)
		agreesTo(t, name+": torque", torque, r.joint(e).Torque().Float64(), 0.005)
	}
}

func TestTheSmallestBodyRidesOnTheLargest(t *testing.T) {
	at := vec(10_050, 10_000)
	for name, tie := range map[string]func(a, b sim.Entity) physics.Joint{
		"weld": func(a, b sim.Entity) physics.Joint { return physics.Weld(a, b, at) },
		"hinge": func(a, b sim.Entity) physics.Joint {
			return limited(physics.Revolute(a, b, at.Sub(vec(0.02, 0))), 0, 0)
		},
		"prismatic": func(a, b sim.Entity) physics.Joint { return physics.Prismatic(a, b, at, vec(0, 1)) },
	} {
		for _, swapped := range []bool{false, true} {
			r := sleeplessRig(t, 60).gravity(0, 0)
			large, small := r.spawn(physics.Dynamic(vec(10_000, 10_000)), box(99, 100)), r.spawn(physics.Dynamic(at), box(0.05, 0.05))
			j := tie(large, small)
			if swapped {
				j = tie(small, large)
			}
			if name == "prismatic" {
				j = motored(j, 0, 1000)
			}
			e := r.join(j)
			r.fling(large, 0, 0, 0.2)
			r.fling(small, 0, 10, 0.2)
			r.run(120)
			agrees(t, name+": place", 0, r.strayOf(small, vec(0, 0), r.body(large).ToWorld(vec(50, 0))), 0.001)
			agrees(t, name+": angle", 0.4, r.turnOf(small), 0.002)
			agreesTo(t, name+": force", 0.0025*0.2*0.2*50, r.joint(e).Force().Float64(), 0.01)
		}
	}
}

func TestAnAnchorAsFarAsAllowed(t *testing.T) {
	for _, arm := range []float64{0.5, 3, 9.9} { // up to 495 radii of gyration
		hang := func(angle float64, joint func(sim.Entity) physics.Joint) (*rig, sim.Entity, sim.Entity) {
			r := sleeplessRig(t, 60)
			bead := r.lump(arm*math.Sin(angle), -arm*math.Cos(angle), 0.0025, 0.02)
			return r, bead, r.join(joint(bead))
		}
		hinge := func(e sim.Entity) physics.Joint { return physics.Revolute(theWorld, e, vec(0, 0)) }
		name := fmt.Sprint(arm, " m")

		r, _, e := hang(0.5, hinge)
		period, _ := r.timeSwings(2, func() float64 { return r.jointAt(e) + 0.5 })
		agreesTo(t, name+": period", pendulumPeriod(arm+0.02*0.02/arm, 0.5), period, 0.001)

		r, bead, e := hang(1, func(e sim.Entity) physics.Joint { return physics.Weld(theWorld, e, vec(0, 0)) })
		r.run(60)
		agrees(t, name+": welded", 0, r.strayOf(bead, vec(0, 0), vec(arm*math.Sin(1), -arm*math.Cos(1))), 0.001)
		agreesTo(t, name+": torque", 0.025*arm*math.Sin(1), r.joint(e).Torque().Float64(), 0.01)

		r, _, e = hang(0, func(e sim.Entity) physics.Joint { return motored(limited(hinge(e), -1, 1), 0.5, 1) })
		r.run(60)
		agreesTo(t, name+": driven", 0.5, r.jointSpeed(e), 0.005)
		r.run(120)
		agrees(t, name+": stopped", 1, r.jointAt(e), 0.001)
	}
}

func TestTracksAndRopesKilometresLong(t *testing.T) {
	r := sleeplessRig(t, 60)
	// The track belongs to a body that lies far from it, and turned.
	land := r.spawn(physics.Static(vec(-20_000, 0)).Turned(num(1)))
	train, weight := r.lump(0, 0, 1000, 3), r.lump(0, 0, 10, 1)
	track := r.join(motored(physics.Prismatic(land, train, vec(0, 0), vec(3, 4)), 100, 1e6))
	rope := r.join(physics.Rope(theWorld, weight, vec(0, 10_000), vec(0, 0), num(10_001)))
	r.do(func(f *sim.Frame) { require.NoError(t, r.Teleport(f, train, vec(9000, 12_000), fixed.Num{})) })
	r.run(60)
	x, y := r.position(train)
	agrees(t, "travel", math.Hypot(x, y), r.jointAt(track), 0.001)
	agrees(t, "off the track", 0, 0.8*x-0.6*y, 0.001)
	agreesTo(t, "speed", 100, r.jointSpeed(track), 0.0001)
	agrees(t, "rope", 10_001, r.jointAt(rope), 0.001)
}

func TestJointsActAlikeFarFromTheOrigin(t *testing.T) {
	play := func(origin fixed.Vec) fixed.Vec {
		r, last := sleeplessRig(t, 60), theWorld
		for i, kind := range linkers {
			from, to := origin.Add(fixed.V(i, 0)), origin.Add(fixed.V(i+1, 0))
			next := r.spawn(physics.Dynamic(to), circle(0.3))
			r.join(kind.link(last, next, from, to))
			last = next
		}
		r.run(120)
		return r.body(last).Position().Sub(origin)
	}
	assert.Equal(t, play(vec(0, 0)), play(vec(-900_000, 10_000)))
}
