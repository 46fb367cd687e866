package session_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

func TestAFlippedBitIsReportedByEveryPeerWithItsFrame(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 1))
		conditions := simnet.Conditions{Delay: 70 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.25, Burst: 3}
		tb := newTable(t, seed, conditions, pick(rng, []int{0, 1}, []int{0, 1, 2, 3})...)
		culprit, frame := rng.IntN(len(tb.machines)), pick(rng, 1, 300, 1+rng.IntN(300), 1+rng.IntN(300))
		tb.machines[culprit].game.flipAt = frame
		tb.start().finish()

		tb.each(func(m *machine) {
			require.Equal(t, session.Desynced, m.Status(), "seed %d", seed)
			require.ErrorIs(t, m.Err(), session.ErrDesync)
			desync, _ := errors.AsType[*session.Desync](m.Err())
			require.Equal(t, frame, desync.Frame, "seed %d", seed)
			require.True(t, desync.Exact)
			require.Equal(t, session.Event{Kind: session.MatchDesynced, Frame: frame, Err: desync}, m.events[len(m.events)-1])
			require.LessOrEqual(t, len(m.recorded), frame, "the bad state is never final")

			wrong := desync.Hashes[culprit]
			require.NotZero(t, wrong)
			for seat, hash := range desync.Hashes {
				require.True(t, seat == culprit || hash == 0 || hash == wrong^1<<40)
			}
			if own := desync.Hashes[m.seats[0]]; own != 0 {
				require.Equal(t, (&mixer{slots: []mix{{frame: frame, digest: own}}}).Encode(0), desync.State)
			}
		})
	}
}

func TestADifferenceOfOneFrameIsFoundThoughItsChecksAreLost(t *testing.T) {
	for frame := 100; frame < 130; frame++ {
		tb := newTable(t, uint64(frame), simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.4, Burst: 4}, 0, 1)
		tb.machines[1].game.blipAt = frame
		tb.start().finish().each(func(m *machine) {
			require.ErrorContains(t, m.Err(), fmt.Sprint("first differ at frame ", frame))
		})
	}
}

func TestADesyncIsStillReportedWhenThePeerNeverAnswers(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1)
	silent := &tap{Link: tb.machines[1].config.Links[0]}
	tb.machines[1].config.Links[0], tb.machines[1].game.flipAt = silent, 100
	tb.start().run(50)
	silent.backedUp = true
	tb.finish()
	require.EqualError(t, tb.machines[0].Err(), "desync: the peers' states differ at frame 100 or shortly before")
	require.EqualError(t, tb.machines[1].Err(), "desync: the peers' states first differ at frame 100")
}
