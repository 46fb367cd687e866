package session

import (
	"slices"
	"sort"

	"github.com/retick/retick/input"
)

// maxHistoryBytes is the most of final frames that a player keeps for others.
const maxHistoryBytes = 64 << 20

// A history is the latest final frames, in the form in which feeds send them.
type history struct {
	oldest     int     // the state from which the first step starts
	steps      message // each a hash, then every seat
	marks      []mark  // for each state from oldest on
	recoveries []*parcel
	trimAt     int // the frame
}

type mark struct {
	offset int // of the step that starts from the state
	chain  uint64
}

func (h *history) begin(frame int, chain uint64) {
	*h = history{oldest: frame, marks: []mark{{0, chain}}}
}

func (h *history) add(seats []input.Seat, hash, chain uint64) {
	h.steps = h.steps.word(hash)
	for i := range seats {
		h.steps = h.steps.seat(&seats[i])
	}
	h.marks = append(h.marks, mark{len(h.steps), chain})
}

func (h *history) mark(frame int) mark { return h.marks[frame-h.oldest] }

// between returns the steps from one state to another.
func (h *history) between(from, to int) []byte { return h.steps[h.mark(from).offset:h.mark(to).offset] }

func (h *history) recoveryAt(frame int) *parcel {
	if i := slices.IndexFunc(h.recoveries, func(p *parcel) bool { return p.frame == frame }); i >= 0 {
		return h.recoveries[i]
	}
	return nil
}

// trim forgets the steps before a state, and more if half the limit is passed.
func (h *history) trim(keep int) {
	fits := sort.Search(len(h.marks), func(i int) bool { return len(h.steps)-h.marks[i].offset <= maxHistoryBytes/2 })
	if excess := len(h.recoveries) - 2*maxRelapses; excess > 0 {
		keep = max(keep, h.recoveries[excess-1].frame)
	}
	drop := max(keep-h.oldest, fits)
	cut := h.marks[drop].offset
	h.oldest += drop
	h.steps = h.steps[:copy(h.steps, h.steps[cut:])]
	h.marks = h.marks[:copy(h.marks, h.marks[drop:])]
	for i := range h.marks {
		h.marks[i].offset -= cut
	}
	h.recoveries = slices.DeleteFunc(h.recoveries, func(p *parcel) bool { return p.frame <= h.oldest })
}

// trimHistory keeps what the feeds have yet to send, and enough for a follower that
// has lost its source to come over.
func (s *Session) trimHistory() {
	h := &s.history
	if s.final < h.trimAt && len(h.steps) < maxHistoryBytes {
		return
	}
	keep := s.final - patience*s.timeout
	for _, l := range s.links {
		if l.feed != nil && l.feed.begun {
			keep = min(keep, l.feed.played)
		}
	}
	h.trim(keep)
	h.trimAt = s.final + s.timeout
	if s.snapshot != nil && s.snapshot.frame < max(h.oldest, s.final-s.interruption) {
		s.snapshot = nil
	}
}
