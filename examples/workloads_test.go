package examples_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/meadow"
	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/examples/swarm"
	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/sim"
)

// play has bots play two seats, and calls after with each new state.
func play(t *testing.T, game *sim.Game, frames int, after func(*sim.World, []*sim.Bot)) *sim.World {
	world, err := sim.NewWorld(game, sim.Config{Players: 2, Seed: 1})
	require.NoError(t, err)
	seats := world.Input().NewSeats(2)
	bots := []*sim.Bot{world.NewBot(0, 1, &seats[0]), world.NewBot(1, 1, &seats[1])}
	for range frames {
		bots[0].Play()
		bots[1].Play()
		world.Advance(seats)
		if after != nil {
			after(world, bots)
		}
	}
	return world
}

// The figures in docs/benchmarks.md mean something only for these workloads.

func TestEveryEntityOfTheSwarmMoves(t *testing.T) {
	world, moved := play(t, swarm.Game, 100, nil), 0
	for _, p := range swarm.Positions.All(world) {
		if p.Now != p.Before {
			moved++
		}
	}
	assert.Equal(t, 10_000, moved)
	assert.Equal(t, 64+4, world.Size()/10_000, "bytes an entity, with its generation")
}

func TestOnlyTheLastThousandOfTheMeadowMove(t *testing.T) {
	world := play(t, meadow.Game, 100, nil)
	for e, tip := range meadow.Tips.All(world) {
		if moved := tip.Now != tip.Before; moved != (e.Index() >= 99_000) {
			t.Fatalf("entity %v: moved is %v", e, moved)
		}
	}
	assert.Equal(t, 100_000, world.Population())
	assert.Equal(t, 64+4, world.Size()/100_000, "bytes an entity, with its generation")
}

func TestTallyFlipsOneButtonInTenFrames(t *testing.T) {
	var last uint16
	flips := 0
	world := play(t, tally.Game, 20_000, func(_ *sim.World, bots []*sim.Bot) {
		now := tally.Inputs.Get(bots[0].Out).Buttons
		if changed := now ^ last; changed != 0 {
			require.Zero(t, changed&(changed-1))
			flips++
		}
		last = now
	})
	assert.InDelta(t, 2000, flips, 150)
	assert.Equal(t, uint64(20_000), tally.Total.Get(world).Steps)
	assert.Len(t, world.Input().Neutral().Data, 2)
}

func TestPongBotsRallyAndScore(t *testing.T) {
	returns, heading := 0, 1
	world := play(t, pong.Game, 20_000, func(world *sim.World, _ []*sim.Bot) {
		ball := pong.TheBall.Get(world)
		require.Less(t, ball.Pos.Y.Abs().Float64(), 6.0)
		if ball.Vel.X.Sign() != heading && !ball.Pos.IsZero() {
			returns++
		}
		heading = ball.Vel.X.Sign()
	})
	score := pong.Scores.Get(world)
	assert.Positive(t, min(score[0], score[1]))
	assert.Greater(t, returns, int(score[0]+score[1]))
}
