package session

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/input"
	"github.com/retick/retick/session/internal/queue"
	"github.com/retick/retick/snapshot"
)

// Every frame that a session still needs must lie within the span of its rings.
// Its own live state is at most 2*maxLead past its final one.
const (
	ringFrames = queue.Frames

	// maxLead is how far a member's inputs can be ahead of its confirmed state.
	maxLead = MaxWindow + MaxDelay + 1

	// maxJoinLead is how far ahead of its confirmed state a member will put a join.
	maxJoinLead = 2 * maxLead
)

// noSlot is the slot of a state that is not saved.
const noSlot = -1

// A timeline is the states that a session holds, from the final one to the live
// one. Always first <= final <= confirmed <= current <= last.
type timeline struct {
	first, final, confirmed, current, last int

	wrong  int // the first frame simulated with a wrong prediction, or current
	states [ringFrames]heldState

	slots     int   // how many the game has been given
	freeSlots []int // a stack, so that the slots in use stay few and warm
	seats     []input.Seat
}

type heldState struct {
	slot  int
	ended bool

	// Once it is confirmed:
	hash   uint64 // 0 if it is not saved
	before uint64 // the chain up to it
	chain  uint64 // of this hash and all before it
}

func (t *timeline) at(frame int) *heldState { return &t.states[frame&(ringFrames-1)] }

func (t *timeline) takeSlot() int {
	if n := len(t.freeSlots); n > 0 {
		slot := t.freeSlots[n-1]
		t.freeSlots = t.freeSlots[:n-1]
		return slot
	}
	t.slots++
	return t.slots - 1
}

func (t *timeline) releaseSlot(slot int) {
	if slot != noSlot {
		t.freeSlots = append(t.freeSlots, slot)
	}
}

func chained(chain, hash uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], chain)
	binary.LittleEndian.PutUint64(both[8:], hash)
	return xxhash.Sum64(both[:])
}

func (h *heldState) seal(before, hash uint64) {
	if h.hash, h.before, h.chain = hash, before, before; h.slot != noSlot {
		h.chain = chained(before, hash)
	}
}

// isSaved reports whether the state of a frame is saved and hashed, as it is by
// every peer alike. Only such a state is final, ends the match, or begins a join.
func (s *Session) isSaved(frame int) bool {
	return s.config.SaveEvery == 1 || frame%s.config.SaveEvery == 0 || frame == s.config.lastFrame()
}

// savedBy returns the latest saved state up to a frame.
func (s *Session) savedBy(frame int) int {
	if s.isSaved(frame) {
		return frame
	}
	return max(frame-frame%s.config.SaveEvery, s.final)
}

// savedFrom returns the first frame from one on that is a multiple of Config.SaveEvery.
func (s *Session) savedFrom(frame int) int {
	every := s.config.SaveEvery
	return (frame + every - 1) / every * every
}

// begin takes the state in a slot, which is also the live one, as the first.
func (s *Session) begin(frame, slot int, before, hash uint64) {
	s.first, s.final, s.confirmed, s.current, s.wrong, s.last = frame, frame, frame, frame, frame, s.config.lastFrame()
	state := s.at(frame)
	*state = heldState{slot: slot, ended: s.hasEnded()}
	if state.seal(before, hash); state.ended {
		s.last = frame
	}
	s.history.begin(frame, state.chain)
	s.settle()
}

func (s *Session) hasEnded() bool { return s.ender != nil && s.ender.Ended() }

func (s *Session) settle() {
	if s.settler != nil {
		s.settler.Settle(s.final)
	}
}

// advance takes one step past every step so far.
func (s *Session) advance(seats []input.Seat) {
	next := s.at(s.current + 1)
	if next.slot = noSlot; s.isSaved(s.current + 1) {
		next.slot = s.takeSlot()
	}
	s.simulate(s.current, seats)
	s.current++
}

// simulate takes the live state, which is that of frame, one step on.
func (s *Session) simulate(frame int, seats []input.Seat) {
	s.game.Advance(seats)
	next := s.at(frame + 1)
	if next.ended = false; next.slot != noSlot {
		next.ended = s.hasEnded()
		if err := s.game.Save(next.slot); err != nil {
			s.drop(err)
		}
	}
}

// retreat takes back every step past a saved state.
func (s *Session) retreat(frame int) {
	for ; s.current > frame; s.current-- {
		s.releaseSlot(s.at(s.current).slot)
	}
	s.game.Load(s.at(frame).slot)
	s.confirmed, s.wrong = min(s.confirmed, frame), frame
}

// finalizeStep makes the next state final, given the inputs that led to it.
// trusted is false if the state in its slot is not the one that has its hash.
func (s *Session) finalizeStep(seats []input.Seat, trusted bool) {
	next := s.at(s.final + 1)
	for _, recorder := range s.recorders {
		slot := next.slot
		if !trusted {
			slot = noSlot
		}
		recorder.Record(seats, next.hash, slot)
	}
	if s.local != 0 {
		s.history.add(seats, next.hash, next.chain)
	}
	s.releaseSlot(s.at(s.final).slot)
	if s.playing && s.final >= s.since {
		for _, queue := range s.queues {
			queue.Forget(s.final)
		}
	}
	s.final++
	s.stuck = 0
}

func (s *Session) finishIfOver() {
	if s.final != s.last || s.status != Running {
		return
	}
	s.enter(Finished, Event{Kind: MatchFinished, Frame: s.last})
	for _, recorder := range s.recorders {
		var result snapshot.Value
		if s.ender != nil {
			result = s.ender.Result()
		}
		recorder.Finish(result)
	}
}
