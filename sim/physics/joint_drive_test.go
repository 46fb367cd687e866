package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/sim/physics"
)

func TestAMotorGivesItsForceUntilItHasItsSpeed(t *testing.T) {
	atEachTickRate(t, func(t *testing.T, tickRate int) {
		for _, free := range freedoms {
			for _, speed := range []float64{1.5, -1.5} {
				r := sleeplessRig(t, tickRate)
				e := r.join(motored(free.make(r.freeBody()), speed, 2*free.inertia))
				r.runSeconds(0.5)
				// A substep moves at the speed with which it ends.
				middle := 0.5 + 0.5/float64(tickRate) + 0.5/240
				agreesTo(t, free.name+": gathering speed", math.Copysign(2*middle, speed), r.jointSpeed(e), 0.001)
				r.runSeconds(0.5)
				agreesTo(t, free.name+": at speed", speed, r.jointSpeed(e), 0.001)
			}
		}
	})
}

func TestAWheelsMotorTurnsItAndLeavesItsTravelFree(t *testing.T) {
	r := sleeplessRig(t, 60)
	wheel := r.freeBody()
	e := r.join(motored(suspension.make(wheel), -8, 5))
	r.fling(wheel, 2, 0, 0)
	r.run(30)
	agreesTo(t, "spin under the torque", -5/0.5*0.5, r.spinRate(wheel), 0.001)
	agreesTo(t, "torque", 5, r.joint(e).Torque().Float64(), 0.001)
	r.run(30)
	agreesTo(t, "spin", -8, r.spinRate(wheel), 0.0001)
	agreesTo(t, "travel", math.Sqrt2, r.jointAt(e), 0.0001)
	x, y := r.position(wheel)
	agrees(t, "off its axis", 0, x-y, 1e-5)
}

func TestAMotorWithNoSpeedIsFriction(t *testing.T) {
	for _, c := range []struct{ torque, spin float64 }{{20.2, 0}, {19, -1 / 2.5 * 0.25}} {
		r := sleeplessRig(t, 60)
		arm := r.lump(1, 0, 2, 0.5) // its weight makes 20 N m
		r.join(motored(physics.Revolute(theWorld, arm, vec(0, 0)), 0, c.torque))
		r.run(15)
		agrees(t, "spin", c.spin, r.spinRate(arm), 0.001)
	}
}

func TestAMotorTurnsBothBodies(t *testing.T) {
	r := sleeplessRig(t, 60).gravity(0, 0)
	a, b := r.lump(0, 0, 3, 1), r.lump(0, 0, 4, 0.5)
	r.join(motored(physics.Revolute(a, b, vec(0, 0)), 4, 1000))
	r.run(5)
	agreesTo(t, "A", -1, r.spinRate(a), 0.0001)
	agreesTo(t, "B", 3, r.spinRate(b), 0.0001)
}

func TestALimitStopsABodyDead(t *testing.T) {
	atEachTickRate(t, func(t *testing.T, tickRate int) {
		for _, free := range append([]freedom{suspension}, freedoms...) {
			for _, side := range []float64{-0.3, 0.5} {
				r := sleeplessRig(t, tickRate)
				j := free.make(r.freeBody())
				start := j.Rest.Float64()
				// A spring launches it, and is gone before it gets to the limit.
				j.Rest = num(start + side*20)
				e := r.join(sprung(limited(j, start-0.3, start+0.5), 0.5, 0))
				r.runSeconds(0.05)
				r.editJoint(e, func(j *physics.Joint) { j.Spring = physics.Spring{} })
				var farthest float64
				for range tickRate / 2 {
					r.run(1)
					farthest = max(farthest, (r.jointAt(e)-start)/side)
				}
				agrees(t, free.name+": farthest", side, farthest*side, 0.001)
				agrees(t, free.name+": at the end", side, r.jointAt(e)-start, 0.001)
			}
		}
	})
}

func TestTheStrongestMotorStopsAtALimitAndCanLeaveIt(t *testing.T) {
	for _, free := range freedoms {
		r := sleeplessRig(t, 60)
		j := free.make(r.freeBody())
		start := j.Rest.Float64()
		e := r.join(motored(limited(j, start-0.3, start+0.5), 2, 1e9))
		r.run(60)
		agrees(t, free.name+": upper", start+0.5, r.jointAt(e), 1e-4)
		r.editJoint(e, func(j *physics.Joint) { j.Motor.Speed = num(-2) })
		r.run(60)
		agrees(t, free.name+": lower", start-0.3, r.jointAt(e), 1e-4)
	}
}

// It is brought at up to 40 radians a second, and under 1% of that may stay with it.
func TestALimitThatIsMovedBringsItsBodyAlongWithoutThrowingIt(t *testing.T) {
	for _, free := range freedoms {
		r := sleeplessRig(t, 60)
		j := free.make(r.freeBody())
		start := j.Rest.Float64()
		e := r.join(limited(j, start+1, start+9))
		r.run(10)
		assert.Greater(t, r.jointAt(e), start+0.999, free.name)
		agrees(t, free.name+": speed", 0, r.jointSpeed(e), 0.4)
	}
}

func TestARopeIsSlackUntilItIsTaut(t *testing.T) {
	r := sleeplessRig(t, 60)
	weight := r.lump(0, 1, 3, 1)
	e := r.join(physics.Rope(theWorld, weight, vec(0, 0), vec(0, 1), num(4)))
	r.run(54) // it falls through its own anchor
	_, vy := r.velocity(weight)
	agrees(t, "speed while slack", -9, vy, 0.001)
	assert.Zero(t, r.joint(e).Force())
	for range 30 {
		r.run(1)
		assert.Less(t, r.jointAt(e), 4.001)
	}
	agrees(t, "length", 4, r.jointAt(e), 10*jointGive)
	agreesTo(t, "tension", 30, r.joint(e).Force().Float64(), 0.001)

	r.fling(weight, 0, 5, 0)
	r.run(30)
	agrees(t, "length when thrown up", 4-1.25+5.0/480, r.jointAt(e), 1e-4) // with half a substep's travel
}

func TestGearsKeepTheirRatioOverManyTurns(t *testing.T) {
	for _, ratio := range []float64{1, 2.5, -3, -0.1, 40} {
		r := sleeplessRig(t, 60).gravity(0, 0)
		a := r.spawn(physics.Dynamic(vec(0, 0)).Turned(num(1e6)), circle(1))
		b := r.spawn(physics.Dynamic(vec(5, 0)).Turned(num(-2)), circle(0.1))
		r.join(physics.Gear(a, b, num(ratio)))
		r.twistEachStep(a, 10)
		r.run(600)
		name := fmt.Sprint("ratio ", ratio)
		inertia := math.Pi / 2 * (1 + 1e-4*ratio*ratio)
		agreesTo(t, name+": spin", 10*10/inertia, r.spinRate(a), 0.001)
		agrees(t, name+": angle", ratio*(r.turnOf(a)-1e6), r.turnOf(b)+2, 0.002)
	}
}

func TestAGearTradesSpeedForTorque(t *testing.T) {
	r := sleeplessRig(t, 60).gravity(0, 0)
	a, b := r.lump(0, 0, 1, 0.2), r.lump(1, 0, 5, 0.6)
	gear := r.join(physics.Gear(a, b, num(-0.25)))
	brake := r.join(motored(physics.Rotary(theWorld, b), 0, 100))
	r.twistEachStep(a, 3)
	r.run(30)
	agreesTo(t, "torque on B", 12, r.joint(gear).Torque().Float64(), 0.001)
	agreesTo(t, "torque of the brake", 12, r.joint(brake).Torque().Float64(), 0.001)
}

func TestARatchetTurnsOneWayAndSlipsBackToItsLastTooth(t *testing.T) {
	for _, way := range []float64{1, -1} {
		r := sleeplessRig(t, 60)
		wheel := r.freeBody()
		e := r.join(physics.Ratchet(theWorld, wheel, num(0.5*way)))
		r.fling(wheel, 0, 0, -5*way)
		r.run(10)
		agrees(t, "held at the start", 0, r.turnOf(wheel), 1e-4)

		r.fling(wheel, 0, 0, 10.3*way)
		r.run(60)
		agrees(t, "free forward", 10.3*way, r.turnOf(wheel), 0.001)
		r.fling(wheel, 0, 0, 0)
		r.twistEachStep(wheel, -4*way)
		r.run(60)
		agrees(t, "held at a tooth", 10*way, r.turnOf(wheel), 1e-4)
		agreesTo(t, "torque", 4, r.joint(e).Torque().Float64(), 0.001)
	}
}
