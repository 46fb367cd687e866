package arena_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/allocs"
)

func TestSteadyPlayDoesNotAllocate(t *testing.T) {
	m := botMatch(t, 60, 4, 1)
	// allocs.PerRun rounds down, so the one run is ten minutes of play. The run
	// before it lets the engine's buffers grow to fit rare steps, such as one with
	// two knockouts.
	assert.Zero(t, allocs.PerRun(1, func() {
		for range 36_000 {
			m.advance()
		}
	}))
}

// BenchmarkStep replays the inputs of a match of bots, so as to time the step alone.
func BenchmarkStep(b *testing.B) {
	for _, players := range []int{4, 16, 64} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			m := botMatch(b, 60, players, 1)
			require.NoError(b, m.Save(0))
			log := make([][]input.Seat, 3600)
			for frame := range log {
				log[frame] = m.Input().NewSeats(players)
				for seat, bot := range m.bots {
					bot.Play()
					log[frame][seat].CopyFrom(&m.seats[seat])
				}
				m.Advance(m.seats)
				m.clearCommands()
			}
			b.ReportAllocs()
			for frame := 0; b.Loop(); frame = (frame + 1) % len(log) {
				if frame == 0 {
					m.Load(0)
				}
				m.Advance(log[frame])
			}
		})
	}
}

func BenchmarkStepWithFourBots(b *testing.B) {
	m := botMatch(b, 60, 4, 1)
	b.ReportAllocs()
	for b.Loop() {
		m.advance()
	}
}
