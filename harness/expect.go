package harness

import "slices"

// compareWith adds a failure for each way in which the run is not as expected.
func (r *Report) compareWith(expect *Expect) {
	finished := []int{}
	var depths []float64
	for _, p := range r.Peers {
		if p.finished() {
			finished = append(finished, p.Peer)
		}
		if !p.Spectator {
			depths = append(depths, p.MeanRollback)
		}
	}

	if expect == nil {
		switch {
		case r.Desync != nil:
			r.fail(unexpected, "the peers desynced at %v", r.Desync)
		case !r.playerFinished():
			r.fail(unexpected, "no player finished")
		case !r.OK && len(r.Failures) == 0:
			r.fail(unexpected, "a corrupted peer finished with no witness left, so its log does not verify")
		}
		return
	}

	if want := slices.Compact(slices.Sorted(slices.Values(expect.Finished))); expect.Finished != nil && !slices.Equal(finished, want) {
		r.fail(unexpected, "peers %v finished, and %v should", finished, want)
	}
	if want := expect.Desync; want != nil && *want && r.Desync == nil {
		r.fail(unexpected, "there was no desync, and there should be one")
	} else if want != nil && !*want && r.Desync != nil {
		r.fail(unexpected, "the peers desynced at %v", r.Desync)
	}
	for _, p := range r.Peers {
		if stalled := p.stalledShare(); expect.MaxStalled != nil && stalled > *expect.MaxStalled {
			r.fail(unexpected, "peer %d stalled on %.2f%% of its ticks, and may on %.2f%%", p.Peer, 100*stalled, 100**expect.MaxStalled)
		}
	}
	if gap := slices.Max(depths) - slices.Min(depths); expect.MaxRollbackGap != nil && gap > *expect.MaxRollbackGap {
		r.fail(unexpected, "the players' mean rollback depths are %.2f apart, and may be %v", gap, *expect.MaxRollbackGap)
	}
}

func (p PeerReport) stalledShare() float64 { return float64(p.StalledTicks) / float64(max(p.Ticks, 1)) }
