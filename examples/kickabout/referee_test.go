package kickabout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

func TestAGoalCountsOnceAndTheOtherTeamKicksOff(t *testing.T) {
	for _, rate := range []int{20, 60, 120} {
		for _, speed := range []int{4, 20, 60} {
			r := scripted(t, rate, 2, Setup{})
			r.put(r.ball, fixed.V(11, 1), fixed.V(speed, 0))
			r.until(Cheering)
			r.put(r.ball, fixed.V(-11, 0), fixed.V(-speed, 0))
			r.until(LiningUp)
			assert.Equal(t, Score{Left: 1}, r.match().Score)
			assert.Zero(t, r.body(r.ball).Position())
			assert.Zero(t, r.speed(r.ball))
			assert.Equal(t, takerSpot.Neg(), r.body(r.players[1]).Position())
			assert.Equal(t, waiterSpot, r.body(r.players[0]).Position())
		}
	}
}

func TestTheWholeBallMustCrossTheLine(t *testing.T) {
	for x, want := range map[string]Score{"-12.3": {}, "-12.4": {Right: 1}} {
		r := scripted(t, 60, 2, Setup{})
		r.put(r.ball, vec(x, "0"), still)
		r.wait(100)
		assert.Equal(t, want, r.match().Score, x)
	}
}

func TestTheLastAttackerToTouchItScores(t *testing.T) {
	r := scripted(t, 60, 4, Setup{})
	for _, seat := range []int{0, 2, 1} {
		r.put(r.ball, r.body(r.players[seat]).Position().Sub(fixed.V(0, 1)), fixed.V(0, 5))
		r.wait(100)
	}
	assert.Equal(t, [2]sim.Entity{r.players[2], r.players[1]}, r.match().Touched)
	r.score(Left)
	r.score(Left) // untouched, so nobody's
	for seat, want := range []int32{0, 0, 1, 0} {
		assert.Equal(t, want, r.player(seat).Scored, seat)
	}
}

func TestTheNetBulgesAndHoldsAShot(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	r.put(r.ball, vec("11", "0.4"), fixed.V(17, 0))
	deepest := func() (x float64) {
		for e := range Nets.All(r) {
			x = max(x, r.body(e).Position().X.Float64())
		}
		return x
	}
	rest, bulge := deepest(), 0.0
	for range 60 {
		r.step()
		bulge = max(bulge, deepest()-rest)
	}
	assert.Greater(t, bulge, 0.2)
	assert.Less(t, r.body(r.ball).Position().X.Float64(), deepest())
}

func TestSpinnersTurnInPlace(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	require.Equal(t, 2, Spinners.Count(r))
	for e := range Spinners.All(r) {
		assert.InDelta(t, 3, r.body(e).Spin.Float64(), 0.1)
		assert.Less(t, r.body(e).Position().Abs().Dist(spinnerSpot).Float64(), 0.01)
	}
}

func TestAStuckBallIsKickedOffAgain(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	taker := r.match().Taker
	r.wait(1000)
	r.put(r.ball, fixed.V(5, 0), still)
	r.wait(stuckTime - 100)
	assert.Equal(t, Playing, r.match().Phase)
	r.wait(200)
	assert.Equal(t, LiningUp, r.match().Phase)
	assert.Equal(t, taker.other(), r.match().Taker)
}

func TestTheLimitsEndAMatch(t *testing.T) {
	result := func(r *rig) Result {
		result, ended := Ending.Result(r)
		require.True(t, ended)
		return result
	}
	r := scripted(t, 60, 2, Setup{ScoreLimit: 2})
	r.score(Right)
	r.score(Left)
	r.score(Right)
	assert.Equal(t, Result{Right, Score{1, 2}}, result(r))

	r = scripted(t, 60, 2, Setup{TimeLimit: 2})
	r.score(Left)
	r.wait(lineUpTime + 1500)
	assert.False(t, r.Ended(), "the clock runs only in play")
	r.wait(500)
	assert.Equal(t, Result{Left, Score{1, 0}}, result(r))

	r = scripted(t, 60, 2, Setup{TimeLimit: 1})
	r.wait(2000)
	r.score(Right)
	assert.Equal(t, Result{Right, Score{0, 1}}, result(r), "a level match goes to the next goal")
}

func TestRefusalsNameTheCause(t *testing.T) {
	for want, setup := range map[string]Setup{"the score limit is -1": {ScoreLimit: -1}, "the time limit is -5": {TimeLimit: -5}} {
		_, err := sim.NewWorld(Game, sim.Config{Players: 2, Setup: TheSetup.Value(setup)})
		assert.ErrorContains(t, err, want)
	}
}

func TestTheInvariantsCanFail(t *testing.T) {
	for _, at := range []fixed.Vec{fixed.V(0, 8), fixed.V(13, 4), fixed.V(-15, 0), vec("-11.5", "6.5")} {
		r := scripted(t, 60, 2, Setup{})
		r.put(r.players[1], at, still)
		require.ErrorContains(t, r.Check(), "seat 1 is through a wall")
		r.put(r.ball, at, still)
		require.ErrorContains(t, r.Check(), "the ball is through a wall")
	}
	r := scripted(t, 60, 2, Setup{})
	r.put(r.ball, fixed.V(14, 0), still)
	require.ErrorContains(t, r.Check(), "no goal was given")
}
