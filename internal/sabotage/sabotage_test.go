package sabotage

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

func TestLaterStatesFollowFromAFlipAndSnapshotsAreSpared(t *testing.T) {
	world, err := sim.NewWorld(rollcall.Game, sim.Config{Players: 2})
	require.NoError(t, err)
	s, seats := New(world, &Plan{Rand: fixed.NewRand(1, 1), Armed: 1}), world.Input().NewSeats(2)
	for frame := 1; frame <= 7; frame++ {
		if s.Advance(seats); frame%3 == 0 {
			require.NoError(t, s.Save(frame/3))
		}
	}
	require.NoError(t, s.Decode(3, s.Encode(1)))
	clean := s.Hash(3)
	require.Empty(t, s.Flipped)
	require.NotEqual(t, clean, s.Hash(1))
	assert.Equal(t, []int{3, 7}, []int{s.Flipped[0].Frame, s.Frame()})

	world.Load(1)
	for range 3 {
		world.Advance(seats)
	}
	require.NoError(t, world.Save(0))
	assert.Equal(t, world.Hash(0), world.Hash(2))
}
