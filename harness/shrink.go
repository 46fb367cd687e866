package harness

import (
	"iter"
	"slices"
	"time"

	"github.com/retick/retick/session/reconcile"
)

// maxShrinkRuns bounds the time that one failure takes.
const maxShrinkRuns = 1500

// shrink returns the simplest scenario that it can find for which fails still holds.
func shrink(s Scenario, fails func(Scenario) bool) Scenario {
	tried := map[string]bool{string(s.Encode()): true}
	for shrunk := true; shrunk; {
		shrunk = false
		for simpler := range simplifications(s) {
			text := string(simpler.Encode())
			if tried[text] || len(tried) > maxShrinkRuns {
				continue
			}
			if tried[text] = true; fails(simpler) {
				s, shrunk = simpler, true
				break
			}
		}
	}
	return s
}

// simplifications yields scenarios that are a step simpler, the boldest first.
func simplifications(s Scenario) iter.Seq[Scenario] {
	return func(yield func(Scenario) bool) {
		for _, edit := range slices.Concat(omissions(s), defaults, shortenings(s)) {
			simpler := s
			simpler.Faults = slices.Clone(s.Faults)
			if edit(&simpler); !yield(simpler) {
				return
			}
		}
	}
}

type edit func(*Scenario)

// omissions leave out runs of faults, and peers.
func omissions(s Scenario) (edits []edit) {
	for run := len(s.Faults); run > 0; run /= 2 {
		for i := 0; i < len(s.Faults); i += run {
			edits = append(edits, func(s *Scenario) { s.Faults = slices.Delete(s.Faults, i, min(i+run, len(s.Faults))) })
		}
	}
	for peer := s.Players + s.Spectators - 1; peer >= 0; peer-- {
		if peer >= s.Players || s.Players > 1 {
			edits = append(edits, func(s *Scenario) { s.omitPeer(peer) })
		}
	}
	return edits
}

// omitPeer takes out a peer and its faults, and renumbers those after it.
func (s *Scenario) omitPeer(peer int) {
	if peer < s.Players {
		s.Players--
	} else {
		s.Spectators--
	}
	s.Faults = slices.DeleteFunc(s.Faults, func(f Fault) bool { return f.Peer == peer || f.To != nil && *f.To == peer })
	for i := range s.Faults {
		f := &s.Faults[i]
		if f.Peer > peer {
			f.Peer--
		}
		if f.To != nil && *f.To > peer {
			f.To = new(*f.To - 1)
		}
	}
}

// defaults each put one key back. The timeout stays, and the network only gets better:
// a timeout too short for its network would be a failure of another kind.
var defaults = []edit{
	func(s *Scenario) { s.Net.Loss, s.Net.Burst = 0, 0 },
	func(s *Scenario) { s.Net.Burst = 0 },
	func(s *Scenario) { s.Net.Jitter = 0 },
	func(s *Scenario) { s.Net.Duplicate = 0 },
	func(s *Scenario) { s.Net.Reorder = 0 },
	func(s *Scenario) { s.Net.Delay = min(s.Net.Delay, DefaultScenario().Net.Delay) },
	func(s *Scenario) { s.Window = DefaultScenario().Window },
	func(s *Scenario) { s.Delay = 0 },
	func(s *Scenario) { s.AutoDelay = 0 },
	func(s *Scenario) { s.SaveEvery = 0 },
	func(s *Scenario) { s.Recover = false },
	func(s *Scenario) { s.Batch = min(s.Batch, reconcile.DefaultBatch) },
	func(s *Scenario) { s.Interval = 0 },
	func(s *Scenario) { s.Lead = 0 },
}

// shortenings cut the match at either end, and the faults that last.
func shortenings(s Scenario) (edits []edit) {
	for by := s.Frames / 2; by > 0; by /= 2 {
		edits = append(edits, func(s *Scenario) { s.Frames -= by })
		if len(s.Faults) > 0 && inOrder(s.Faults)[0].At >= by {
			edits = append(edits, func(s *Scenario) {
				s.Frames -= by
				for i := range s.Faults {
					s.Faults[i].At -= by
				}
			})
		}
	}
	for i, f := range s.Faults {
		if f.For > 100*time.Millisecond {
			edits = append(edits, func(s *Scenario) { s.Faults[i].For = (f.For / 2).Round(time.Millisecond) })
		}
	}
	return edits
}
