package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

func TestAMemoKeepsItsLatestValuesAcrossRollbacks(t *testing.T) {
	rules := sim.NewRules("memo", 1)
	factor := sim.Asset(rules, "factor", int32(10))
	var computed []int32
	times := sim.Memo(rules, factor, 2, func(factor *int32, n int32) int32 {
		computed = append(computed, n)
		return *factor * n
	})
	world, err := sim.NewWorld(&sim.Game{Rules: rules}, sim.Config{Players: 1, Assets: []snapshot.Asset{factor.Value(7)}})
	require.NoError(t, err)
	require.NoError(t, world.Save(0))

	for _, n := range []int32{1, 2, 1, 3, 2, 1} {
		assert.Equal(t, 7*n, times.Get(world, n))
		world.Load(0)
	}
	backstage.Of(world).DropCaches()
	times.Get(world, 1)
	assert.Equal(t, []int32{1, 2, 3, 1, 1}, computed)
	assert.Equal(t, int32(10), times.Get(newWorld(t, &sim.Game{Rules: rules}, 1), 1))
}

func TestEachBotHasItsOwnMemoryAndCountsItsTurns(t *testing.T) {
	type plan struct{ sum int }
	var sums []int
	world := newWorld(t, &sim.Game{Rules: sim.NewRules("bots", 1), Bot: func(b *sim.Bot) {
		*sim.Memory[string](b) += "x"
		sim.Memory[plan](b).sum += b.Turn + int(b.Seat)
		sums = append(sums, sim.Memory[plan](b).sum)
	}}, 2)
	seats := world.Input().NewSeats(2)
	first, second := world.NewBot(0, 1, &seats[0]), world.NewBot(1, 1, &seats[1])
	for range 3 {
		first.Play()
		second.Play()
	}
	assert.Equal(t, []int{0, 1, 1, 3, 3, 6}, sums)
	assert.Equal(t, "xxx", *sim.Memory[string](first))
}
