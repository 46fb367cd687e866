package kickabout

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

func (r *rig) withBots(seed uint64, seats ...int) *rig {
	for _, seat := range seats {
		r.bots = append(r.bots, r.NewBot(seat, seed, &r.seats[seat]))
	}
	return r
}

func TestEachSideWinsAndTheBallRarelySticks(t *testing.T) {
	for players := 2; players <= 4; players++ {
		var wins [2]int
		matches, stuck := 0, 0
		for ; matches < 3 || min(wins[Left], wins[Right]) == 0 && matches < 20; matches++ {
			config := sim.Config{Players: players, Seed: uint64(matches), Setup: TheSetup.Value(Setup{ScoreLimit: 1})}
			r := newRig(t, 60, config).withBots(config.Seed, []int{0, 1, 2, 3}[:players]...)
			for !r.Ended() && r.Frame() < 6*60*60 {
				before := r.match().Phase
				if r.step(); before == Playing && r.match().Phase == LiningUp {
					stuck++
				}
			}
			if result, ended := Ending.Result(r); assert.True(t, ended, "%d players, seed %d", players, config.Seed) {
				wins[result.Winner]++
			}
		}
		assert.Positive(t, min(wins[Left], wins[Right]), "%d players", players)
		assert.Less(t, stuck, matches, "%d players", players)
	}
}

func TestABotAloneScoresFromAnywhere(t *testing.T) {
	for i, at := range []fixed.Vec{fixed.V(-10, 0), fixed.V(-11, -5), fixed.V(3, -6), fixed.V(11, 4), fixed.V(6, 0)} {
		r := scripted(t, 60, 2, Setup{ScoreLimit: 1}).withBots(1, i%2)
		r.put(r.ball, Team(i%2).turn(at), still)
		for !r.Ended() && r.Frame() < 60*60 {
			r.step()
		}
		var want Score
		want[i%2] = 1
		assert.Equal(t, want, r.match().Score, at)
	}
}

func TestABotSavesShots(t *testing.T) {
	conceded := func(keepers ...int) (goals int32) {
		for y := -2; y <= 2; y++ {
			r := scripted(t, 60, 2, Setup{}).withBots(1, keepers...)
			r.put(r.players[0], fixed.V(-10, -4), still)
			r.put(r.ball, fixed.V(2, 0), fixed.V(-14, y))
			r.wait(2500)
			goals += r.match().Score[Right]
		}
		return goals
	}
	assert.Equal(t, int32(5), conceded())
	assert.LessOrEqual(t, conceded(0), int32(2))
}

// Players who all dash and kick at the ball squeeze it against the walls as hard as it can be.
func TestAScrumPushesNothingThroughAWall(t *testing.T) {
	for _, rate := range []int{20, 60, 120} {
		r, rand := scripted(t, rate, 4, Setup{}), fixed.NewRand(uint64(rate), 0)
		farthest := 0.0
		for range 30 * rate {
			ball := r.body(r.ball).Position()
			for seat, e := range r.players {
				way := ball.Sub(r.body(e).Position()).Normalize().MulInt(FullTilt)
				r.hold(seat, Input{X: int8(way.X.Int()), Y: int8(way.Y.Int()), Kick: rand.Chance(1, 8), Dash: true})
			}
			r.step()
			farthest = max(farthest, ball.Y.Abs().Float64())
		}
		assert.Greater(t, farthest, 6.0, "the ball never came near a wall")
	}
}
