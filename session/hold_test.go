package session_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

func TestAHoldStopsEveryPeerOnOneStateForAsLongAsItTakes(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 3))
		tb := newTable(t, seed, simnet.Conditions{Delay: lossy.Delay, Jitter: lossy.Jitter, Loss: 0.3}, 0, 1, 2).each(brisk).each(func(m *machine) {
			m.config.Window, m.config.Delay = pick(rng, 1, 8, 30), pick(rng, 0, 5)
		}).start().run(pick(rng, 0, 5, 100))
		holder := rng.IntN(3)
		frame, err := tb.machines[holder].Hold()
		require.NoError(t, err)
		if tb.turns == 0 {
			require.Zero(t, frame)
		}

		for range 500 {
			tb.run(1).each(func(m *machine) { require.LessOrEqual(t, m.Stats().Frame, frame) })
		}
		tb.each(func(m *machine) {
			require.Equal(t, []session.Event{{Kind: session.MatchHeld, Frame: frame, Seat: holder}}, m.heard(session.MatchHeld), "seed %d", seed)
			require.Equal(t, tb.machines[0].game.live, m.game.live)
		})
		tb.machines[holder].Release()
		tb.finish().requireFinishers(0, 1, 2)
		tb.each(func(m *machine) {
			require.Equal(t, []session.Event{{Kind: session.MatchReleased, Frame: frame}}, m.heard(session.MatchReleased))
			require.Len(t, m.Players(), 3)
		})
	}
}

func TestAMatchGoesOnWhenItsLastHolderReleasesItOrIsGone(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 2, nobody).each(brisk).start()
	for _, m := range tb.machines[1:] {
		frame, err := m.HoldAt(100)
		require.NoError(t, err)
		require.Equal(t, 100, frame)
	}
	tb.run(200).machines[1].Release()
	joiner := tb.join(3)
	tb.run(400)
	require.True(t, joiner.Playing())
	require.Equal(t, tb.machines[0].game.live, joiner.game.live)
	require.Equal(t, 100, joiner.Stats().Frame)

	tb.machines[2].frozen = true
	tb.finish().requireFinishers(0, 1, 3)
}

func TestAHolderStepsEveryPeerOneFrameAtATime(t *testing.T) {
	for _, owners := range [][]int{{0, 0}, {0, 1}} {
		tb := newTable(t, 1, clean, owners...).start().run(50)
		holder := tb.machines[0]
		require.NoError(t, holder.Step())
		frame := tb.run(30).machines[0].Stats().Frame
		for step := 1; step <= 5; step++ {
			require.NoError(t, holder.Step())
			require.Equal(t, frame+step, tb.run(1).machines[0].Stats().Frame)
			tb.run(20).each(func(m *machine) { require.Equal(t, holder.game.live, m.game.live) })
		}
		assert.Len(t, holder.heard(session.MatchHeld), 6)
		holder.Release()
		tb.finish().requireFinishers([]int{0, 1}[:len(tb.machines)]...)
		_, err := holder.Hold()
		require.ErrorIs(t, err, session.ErrOver)
	}
}

func TestAHoldAllowsForAPeerWhoseWindowIsFull(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).start().run(50)
	holder, other := tb.machines[0], tb.machines[1]
	holder.frozen = true
	tb.run(30)
	frame, err := holder.Hold()
	require.NoError(t, err)
	assert.Equal(t, other.Stats().Frame, frame)

	holder.frozen = false
	tb.run(30).each(func(m *machine) {
		require.Equal(t, []session.Event{{Kind: session.MatchHeld, Frame: frame}}, m.heard(session.MatchHeld))
	})
}
