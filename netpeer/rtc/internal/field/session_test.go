//go:build !js

package field

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// playThroughOutage plays a match at a round trip of 100 ms and 10% loss, with an outage
// of 2 s in which signals still pass. It returns how long after that both peers had stepped,
// by the clock and in the game's ticks.
func playThroughOutage(t testing.TB) (resumed time.Duration, waited int) {
	const lastFrame, cutAt, outage = 180, 60, 2 * time.Second
	n := newNetwork(t, loopback, 50*time.Millisecond)
	near, far := n.pipes()
	n.loss.Store(10)
	a, b := connect(t, n.config(), near, far)
	var peers [2]*session.Session
	for seat, links := range [][]netpeer.Link{{nil, a}, {b, nil}} {
		world, err := sim.NewWorld(tally.Game, sim.Config{Players: 2, Seed: 7})
		require.NoError(t, err)
		peers[seat], err = session.New(world, session.Config{Links: links, LastFrame: lastFrame})
		require.NoError(t, err)
	}

	var mended time.Time
	var stalled, stepped [2]bool
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	for count := 0; !peers[0].Done() || !peers[1].Done(); count++ {
		<-ticks.C
		require.Less(t, count, int(patience/tick), "the match does not end")
		if frame, _ := peers[0].Final(); frame >= cutAt && mended.IsZero() {
			n.loss.Store(100)
			mended = time.Now().Add(outage)
			time.AfterFunc(outage, func() { n.loss.Store(10) })
		}
		over := !mended.IsZero() && time.Now().After(mended)
		if over && stepped != [2]bool{true, true} {
			waited++
		}
		for seat, peer := range peers {
			tally.Inputs.Set(peer.Input(seat), tally.Input{Buttons: uint16(count / (7 + seat))})
			switch took := peer.Tick(); {
			case !mended.IsZero() && !over:
				stalled[seat] = !took
			case took && over && !stepped[seat]:
				stepped[seat], resumed = true, time.Since(mended)
			}
		}
	}
	n.loss.Store(0)

	_, want := peers[0].Final()
	for _, peer := range peers {
		frame, hash := peer.Final()
		assert.Equal(t, lastFrame, frame, peer.Status())
		assert.Equal(t, want, hash)
		assert.Positive(t, peer.Stats().Rollbacks)
	}
	assert.Equal(t, [2]bool{true, true}, stalled, "the outage did not stop the match")
	assert.Equal(t, [2]bool{true, true}, stepped)
	return resumed, waited
}

// testSessions counts ticks, because a machine that stalls skips them.
func testSessions(t *testing.T) {
	_, waited := playThroughOutage(t)
	assert.LessOrEqual(t, waited, int(300*time.Millisecond/tick))
}

// BenchmarkOutage plays a match an iteration. The worst should resume within 300 ms.
func BenchmarkOutage(b *testing.B) {
	var resumed []time.Duration
	for b.Loop() {
		took, _ := playThroughOutage(b)
		resumed = append(resumed, took)
	}
	report(b, "resume", resumed)
}
