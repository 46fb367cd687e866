package session

import "slices"

// A game that desyncs again and again is broken, and recovering would only hide
// that. After maxRelapses, each within calmSeconds of the last, the match ends.
const (
	maxRelapses = 8
	calmSeconds = 5
)

// A recovery makes one of the states of a frame final, by decree.
type recovery struct {
	frame  int
	hashes []uint64 // by seat, with 0 for those who had none
}

// winner returns the hash that the most members have, or in a tie the lowest seat.
func (r *recovery) winner(members []member) (hash uint64) {
	most := 0
	for _, m := range members {
		theirs, votes := r.hashes[m.seats.lowest()], 0
		for _, other := range members {
			if r.hashes[other.seats.lowest()] == theirs {
				votes++
			}
		}
		if theirs != 0 && votes > most {
			hash, most = theirs, votes
		}
	}
	return hash
}

func (s *Session) isHopeless(frame int) bool {
	return s.roster.relapsesAt(frame, calmSeconds*s.manifest.TickRate) > maxRelapses
}

// dueRecovery returns the recovery to propose, once every member has sent its
// hashes. If they show no difference some check was false, and the match waits
// until the member whose checks matched least is removed for holding it up.
func (s *Session) dueRecovery() *recovery {
	c := s.comparison
	if c == nil || s.roster.seats()&^c.answered != 0 {
		return nil
	}
	frame, found := c.firstDifference()
	r := &recovery{frame, s.hashesAt(c, frame)}
	if !found || !s.isSaved(frame) || s.isHopeless(frame) || !s.canApply(&change{recovery: r}) {
		return nil
	}
	return r
}

// recover starts a new chain at the winning state. Its holders play on from it.
// The others go back to their final state, and follow a winner up to it.
func (s *Session) recover(r *recovery) {
	d := s.describeDesync(r.frame, true, slices.Clone(r.hashes))
	s.announce(Event{Kind: MatchRecovered, Frame: r.frame, Err: d})
	if !s.playing {
		return
	}
	s.testify(d)
	for _, p := range s.peers {
		s.restartStream(p, r.frame)
	}
	s.last = s.config.lastFrame()

	state := s.at(r.frame)
	if s.following || d.State == nil || state.hash != r.winner(s.roster.members) {
		if !s.following {
			s.retreat(s.final)
			s.beginFollowing()
		}
		s.until = max(s.until, r.frame)
		return
	}

	state.seal(uint64(s.roster.recoveries), state.hash)
	for s.final+1 < r.frame {
		s.finalizeStep(s.inputs(s.final), true)
	}
	s.recordRecovery(d.State)
	s.finalizeStep(s.inputs(s.final), true)
	if s.confirmed, s.wrong = r.frame, r.frame; state.ended {
		s.endAt(r.frame)
	}
}

// recordRecovery notes that the next state to be final is a recovered one.
func (s *Session) recordRecovery(encoded []byte) {
	state := s.at(s.final + 1)
	if s.local != 0 {
		s.history.recoveries = append(s.history.recoveries, newParcel(s.final+1, state, true, encoded))
	}
	for _, recorder := range s.recorders {
		recorder.Recover(state.slot)
	}
}
