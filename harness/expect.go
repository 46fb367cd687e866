package harness

import (
	"slices"

	"github.com/retick/retick/session"
)

// compareWith adds a failure for each way in which the run is not as expected.
func (r *Report) compareWith(expect *Expect) {
	finished := []int{}
	var depths []float64
	for _, p := range r.Peers {
		if p.State == session.Finished.String() {
			finished = append(finished, p.Peer)
		}
		depths = append(depths, p.MeanRollback)
	}

	if expect == nil {
		if r.Desync != nil {
			r.fail("the peers desynced at %v", r.Desync)
		} else if len(finished) == 0 {
			r.fail("no peer finished")
		}
		return
	}

	if want := slices.Compact(slices.Sorted(slices.Values(expect.Finished))); expect.Finished != nil && !slices.Equal(finished, want) {
		r.fail("peers %v finished, and %v should", finished, want)
	}
	if want := expect.Desync; want != nil && *want && r.Desync == nil {
		r.fail("there was no desync, and there should be one")
	} else if want != nil && !*want && r.Desync != nil {
		r.fail("the peers desynced at %v", r.Desync)
	}
	for _, p := range r.Peers {
		if stalled := p.stalledShare(); expect.MaxStalled != nil && stalled > *expect.MaxStalled {
			r.fail("peer %d stalled on %.2f%% of its ticks, and may on %.2f%%", p.Peer, 100*stalled, 100**expect.MaxStalled)
		}
	}
	if gap := slices.Max(depths) - slices.Min(depths); expect.MaxRollbackGap != nil && gap > *expect.MaxRollbackGap {
		r.fail("the peers' mean rollback depths are %.2f apart, and may be %v", gap, *expect.MaxRollbackGap)
	}
}

func (p PeerReport) stalledShare() float64 { return float64(p.StalledTicks) / float64(max(p.Ticks, 1)) }
