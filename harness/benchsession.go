package harness

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

const (
	sessionTurn     = 600 // ticks of each peer, unless matches are shorter
	minSessionTurns = 7
	sessionBudget   = time.Second / 2
)

var errLostMatch = errors.New("the match that was being timed failed")

// timeSession times whole ticks of peers on a clean simulated link, with their
// bots, and counts what they allocate. Both are of the median turn, which leaves
// out the turns in which buffers grow to their size.
func (r *benchReport) timeSession(ctx context.Context, game *sim.Game, scenario Scenario) error {
	var times, allocated []float64 // for each tick
	began, turn := time.Now(), sessionTurn
	enough := func() bool { return len(times) >= minSessionTurns && time.Since(began) >= sessionBudget }

	for scenario.Frames = maxFrames; !enough(); scenario.Seed++ {
		m, err := newMatch(game, scenario, nil)
		if err != nil {
			return err
		}
		first, ticks := m.peers[0].session, turn*len(m.peers)
		for turns := 0; !enough(); turns++ {
			before, start := allocations(), time.Now()
			for range ticks {
				m.tick()
			}
			took, after := time.Since(start), allocations()
			if ctx.Err() != nil {
				return errInterrupted
			}
			if err := first.Err(); err != nil {
				return fmt.Errorf("%w: %w", errLostMatch, err)
			}
			if first.Status() == session.Finished {
				if turns < minSessionTurns {
					turn = max(turn/2, 1)
				}
				break
			}
			times, allocated = append(times, float64(took)/float64(ticks)), append(allocated, float64(after-before)/float64(ticks))
		}
	}
	slices.Sort(times)
	slices.Sort(allocated)
	r.SessionTick, r.Allocations = math.Round(times[len(times)/2]), allocated[len(allocated)/2]
	return nil
}
