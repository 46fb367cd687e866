package harness

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/sim"
)

const (
	sessionTurn     = 600 // ticks of each peer
	minSessionTurns = 7
	sessionBudget   = time.Second / 2
)

// timeSession times whole ticks of peers on a clean simulated link, with their
// bots, and counts what they allocate. Both are of the median turn, which leaves
// out the turns in which buffers grow to their size.
func (r *benchReport) timeSession(ctx context.Context, game *sim.Game, scenario Scenario) error {
	scenario.Frames = maxFrames
	m, err := newMatch(game, scenario, nil)
	if err != nil {
		return err
	}
	ticks := sessionTurn * len(m.peers)
	var times samples
	var allocated []uint64
	for began := time.Now(); len(times) < minSessionTurns || time.Since(began) < sessionBudget; {
		before, start, played := allocations(), time.Now(), 0
		for played < ticks && m.tick() {
			played++
		}
		took, after := time.Since(start), allocations()
		if ctx.Err() != nil {
			return errInterrupted
		}
		if played < ticks {
			break
		}
		times, allocated = append(times, took), append(allocated, after-before)
	}
	if len(times) == 0 {
		return errors.Join(errors.New("the match is over too soon to time its ticks"), m.peers[0].session.Err())
	}
	slices.Sort(allocated)
	r.SessionTick = math.Round(times.median() / float64(ticks))
	r.Allocations = float64(allocated[len(allocated)/2]) / float64(ticks)
	return nil
}
