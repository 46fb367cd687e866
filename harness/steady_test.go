package harness

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/internal/allocs"
)

// TestASteadyTickAllocatesNothing counts over whole ticks of two peers: bots, lossy
// links, rollbacks, saves and hashes. Buffers grow only when a match sets a new
// record, such as its first shot or its deepest rollback, so the match is first
// played for a minute, with outages.
func TestASteadyTickAllocatesNothing(t *testing.T) {
	for _, game := range examples.Games() {
		scenario := DefaultScenario()
		scenario.Frames, scenario.Net.Loss = maxFrames, 0.05
		for at := 100; at < 500; at += 50 {
			scenario.Faults = append(scenario.Faults, Fault{At: at, Do: Cut, Peer: at / 50 % 2, To: new(1 - at/50%2), For: 400 * time.Millisecond})
		}
		m, err := newMatch(game, scenario, nil)
		require.NoError(t, err)
		tenSeconds := func() {
			for range 2 * 600 {
				m.tick()
			}
		}
		for range 5 {
			tenSeconds()
		}
		// A single run, so that no rare allocation is averaged away.
		assert.Zero(t, allocs.PerRun(1, tenSeconds), game.Name())
		assert.Greater(t, m.peers[0].session.Stats().Rollbacks, 20, game.Name())
		frame, _ := m.progress()
		assert.Greater(t, frame, 3600, game.Name())
	}
}
