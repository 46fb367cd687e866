package kickabout

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

var still fixed.Vec

func TestNoStickIsFasterThanFullTilt(t *testing.T) {
	for _, rate := range []int{20, 60, 120} {
		for in, want := range map[Input]float64{
			{X: FullTilt}: 7, {X: 127}: 7, {X: 127, Y: -128}: 7, {X: FullTilt / 2}: 3.5, {X: FullTilt, Kick: true}: 5.5, {Dash: true}: 0,
		} {
			r := scripted(t, rate, 2, Setup{})
			r.put(r.players[0], fixed.V(-10, 3), still)
			r.hold(0, in)
			r.wait(1000)
			assert.InDelta(t, want, r.speed(r.players[0]), 0.3, "%+v at %d Hz", in, rate)
		}
	}
	assert.Equal(t, Input{X: FullTilt, Y: -FullTilt}, legal(Input{X: 127, Y: -128}))
}

func TestNobodyMovesWhileLiningUp(t *testing.T) {
	r := newRig(t, 60, sim.Config{Players: 2})
	before := r.body(r.players[0]).Position()
	r.hold(0, Input{Y: FullTilt, Dash: true})
	r.until(Playing)
	assert.Equal(t, before, r.body(r.players[0]).Position())
	r.step()
	assert.NotEqual(t, before, r.body(r.players[0]).Position())
}

func TestADashBargesAndThenMustWait(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	r.put(r.players[0], fixed.V(-10, 2), still)
	r.put(r.players[1], fixed.V(-8, 2), still)
	r.hold(0, Input{X: FullTilt, Dash: true})
	r.step()
	assert.Greater(t, r.speed(r.players[0]), 10.0)
	r.wait(200)
	assert.Greater(t, r.speed(r.players[1]), 3.0)
	r.wait(800)
	assert.Less(t, r.speed(r.players[0]), 7.0)
}

func TestAKickNeedsTheBallInReachAndTheStickBendsIt(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	r.put(r.players[0], vec("-1.3", "0"), still)
	r.hold(0, Input{Kick: true})
	r.wait(100)
	assert.Zero(t, r.speed(r.ball))

	r.put(r.players[0], vec("-1.1", "0"), still)
	r.hold(0, Input{Y: FullTilt, Kick: true})
	r.step()
	ball := r.body(r.ball)
	assert.InDelta(t, 17, r.speed(r.ball), 0.5)
	assert.InDelta(t, 0.5, ball.Velocity.Y.Div(ball.Velocity.X).Float64(), 0.01)
	assert.Negative(t, ball.Spin.Sign())
	assert.Equal(t, [2]sim.Entity{Left: r.players[0]}, r.match().Touched)

	r.put(r.ball, still, still)
	r.step()
	assert.Zero(t, r.speed(r.ball), "the boot must wait")
}

func TestKicksInOneStepFavourNoSeat(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	for seat, e := range r.players {
		r.put(e, Team(seat).turn(vec("-1.1", "0")), still)
		r.hold(seat, Input{Kick: true})
	}
	r.step()
	assert.Less(t, r.speed(r.ball), 0.01)
	assert.Equal(t, [2]sim.Entity(r.players), r.match().Touched)
}

func TestOneAgainstTwoIsFasterAndHasTheNarrowerGoal(t *testing.T) {
	r := scripted(t, 60, 3, Setup{})
	r.hold(0, Input{Y: -FullTilt})
	r.hold(1, Input{Y: -FullTilt})
	r.put(r.ball, fixed.V(10, 2), fixed.V(10, 0))
	r.wait(500)
	assert.Greater(t, r.speed(r.players[1]), 1.1*r.speed(r.players[0]))
	r.put(r.ball, fixed.V(-10, 2), fixed.V(-10, 0))
	r.wait(500)
	assert.Equal(t, Score{Right: 1}, r.match().Score)
}
