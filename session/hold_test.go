package session_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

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

// heldLobby returns a match that seat 0 holds, and a joiner that has been admitted since.
func heldLobby(t *testing.T, owners ...int) (*table, *machine) {
	tb := newTable(t, 1, clean, owners...).each(brisk).start().run(30)
	_, err := tb.machines[0].Hold()
	require.NoError(t, err)
	joiner := tb.run(30).join(len(owners) - 1)
	tb.runUntil(joiner.Playing)
	return tb.run(30), joiner
}

func TestAJoinerMayLeaveDuringAHold(t *testing.T) {
	tb, joiner := heldLobby(t, 0, 1, nobody)
	joiner.Leave()
	tb.run(200)
	require.Equal(t, session.Left, joiner.Status())
}

func TestAJoinerMayKickTheHolder(t *testing.T) {
	tb, joiner := heldLobby(t, 0, 1, nobody)
	require.NoError(t, joiner.Kick(0, "it never lets go"))
	tb.run(200)
	require.Equal(t, session.Dropped, tb.machines[0].Status())
}

func TestALeaverDoesNotWaitForAJoinerThatAHoldKeepsBack(t *testing.T) {
	tb, _ := heldLobby(t, 0, 1, nobody)
	before := tb.turns
	tb.machines[1].Leave()
	tb.runUntil(tb.machines[1].Done)
	require.Less(t, tb.turns-before, 60)
}

func TestPeersComeAndGoDuringAHold(t *testing.T) {
	tb, joiner := heldLobby(t, 0, 1, nobody)
	for round := range 40 {
		require.NoError(t, tb.machines[0].Kick(2, ""))
		tb.runUntil(joiner.Done)
		joiner = tb.run(20).join(2)
		tb.runUntil(func() bool { return joiner.Playing() || joiner.Done() })
		require.NoError(t, joiner.Err(), "round %d", round)
		tb.run(20)
	}
}

func TestAHolderThatLeavesSeesAJoinerToItsFirstFrame(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody).each(brisk).each(func(m *machine) { m.config.Delay = 2 }).start().run(30)
	_, err := tb.machines[0].Hold()
	require.NoError(t, err)
	joiner := tb.run(30).join(1)
	tb.runUntil(joiner.Playing)
	tb.run(30).machines[0].Leave()
	tb.finish()
	require.Equal(t, session.Finished, joiner.Status())
}

func TestAHoldStopsAJoinerAtAnyPoint(t *testing.T) {
	for at := 20; at < 110; at += 6 {
		t.Run(fmt.Sprint(at), func(t *testing.T) {
			tb := newTable(t, uint64(at), lossy, 0, 1, nobody).each(lasting(600)).start().run(50)
			joiner := tb.arrive(2)
			joiner.config.Window = 64
			tb.boot(joiner)
			frame, err := tb.run(at).machines[0].Hold()
			require.NoError(t, err)
			tb.cut(time.Second, []int{0}, []int{2})
			tb.run(400).each(func(m *machine) {
				require.Equal(t, frame, m.Stats().Frame)
				require.Len(t, m.heard(session.MatchHeld), 1)
			})
		})
	}
}
