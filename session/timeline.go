package session

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// maxLead is how far a peer's inputs can be ahead of its confirmed state. A
// packet that goes further is dropped, which keeps every frame that a session
// still needs within a span of 4*maxLead, and so within its rings.
const maxLead = MaxWindow + MaxDelay + 1

const ringFrames = input.QueueFrames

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
	hash  uint64 // once confirmed
	chain uint64 // of this hash and all before it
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

func (t *timeline) releaseSlot(frame int) { t.freeSlots = append(t.freeSlots, t.at(frame).slot) }

func chained(chain, hash uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], chain)
	binary.LittleEndian.PutUint64(both[8:], hash)
	return xxhash.Sum64(both[:])
}

// begin takes the game's live state as the first.
func (s *Session) begin(first, last int) error {
	s.first, s.final, s.confirmed, s.current, s.wrong, s.last = first, first, first, first, first, last
	s.seats = make([]input.Seat, len(s.queues))
	state := s.at(first)
	state.slot = s.takeSlot()
	if err := s.game.Save(state.slot); err != nil {
		return err
	}
	state.hash = s.game.Hash(state.slot)
	state.chain = state.hash
	if s.ender != nil && s.ender.Ended() {
		s.last = first
	}
	return nil
}

// play does the simulating part of a tick, and reports whether it took input.
func (s *Session) play() (tookInput bool) {
	// A stalled tick rolls back too: the correction may be what confirms a state.
	if s.wrong < s.current {
		s.rollBack()
	}
	if s.current < s.last && !s.skips() {
		if tookInput = s.sampled() <= s.current+s.config.Delay; tookInput {
			s.sample()
		}
		s.step()
	}
	s.wrong = s.current
	if s.status == Running {
		s.confirm()
		s.finalize()
	}
	return tookInput
}

// sampled returns the first frame for which local input has not been taken.
func (s *Session) sampled() int { return s.queues[s.local[0]].End() }

func (s *Session) sample() {
	for _, seat := range s.local {
		queue, staged := s.queues[seat], &s.staged[seat]
		if bulk := queue.Push(staged, s.room); bulk != nil {
			s.broadcastCommands(seat, queue.End()-1, bulk)
		}
		staged.ClearCommands()
	}
}

// known returns the first frame for which some seat's input is missing.
func (s *Session) known() int {
	known := s.queues[0].End()
	for _, queue := range s.queues[1:] {
		known = min(known, queue.End())
	}
	return known
}

func (s *Session) step() {
	if s.current >= s.known()+s.config.Window {
		s.stats.StalledTicks++
		s.stalled()
		return
	}
	s.at(s.current + 1).slot = s.takeSlot()
	s.simulate(s.current)
	s.current++
}

func (s *Session) rollBack() {
	depth := s.current - s.wrong
	s.stats.Rollbacks++
	s.stats.Resimulated += depth
	s.stats.MaxRollback = max(s.stats.MaxRollback, depth)

	s.game.Load(s.at(s.wrong).slot)
	for frame := s.wrong; frame < s.current; frame++ {
		s.simulate(frame)
	}
}

// simulate takes the live state, which is that of frame, one step on.
func (s *Session) simulate(frame int) {
	s.game.Advance(s.inputs(frame))
	next := s.at(frame + 1)
	next.ended = s.ender != nil && s.ender.Ended()
	if err := s.game.Save(next.slot); err != nil {
		s.drop(err)
	}
}

func (s *Session) inputs(frame int) []input.Seat {
	for seat, queue := range s.queues {
		s.seats[seat] = queue.Use(frame)
	}
	return s.seats
}

// confirm hashes the states whose inputs have all arrived. No rollback may be pending.
func (s *Session) confirm() {
	for known := s.known(); s.confirmed < min(known, s.current); {
		chain := s.at(s.confirmed).chain
		s.confirmed++
		state := s.at(s.confirmed)
		state.hash = s.game.Hash(state.slot)
		state.chain = chained(chain, state.hash)
		for _, p := range s.peers {
			s.verify(p, s.confirmed)
		}
		if state.ended {
			s.endAt(s.confirmed)
		}
	}
}

// endAt makes a frame the last, and takes back the steps predicted past it.
func (s *Session) endAt(frame int) {
	for ; s.current > frame; s.current-- {
		s.releaseSlot(s.current)
	}
	s.game.Load(s.at(frame).slot)
	s.last, s.wrong = frame, frame
}

// finalize records and lets go of the states that every peer has matched.
func (s *Session) finalize() {
	final := s.confirmed
	for _, p := range s.peers {
		final = min(final, p.matched)
	}
	for ; s.final < final; s.final++ {
		s.since = s.stats.Ticks
		if recorder := s.config.Recorder; recorder != nil {
			next := s.at(s.final + 1)
			recorder.Record(s.inputs(s.final), next.hash, next.slot)
		}
		s.releaseSlot(s.final)
		for _, queue := range s.queues {
			queue.Forget(s.final)
		}
	}
	if s.final == s.last {
		s.finish()
	}
}

func (s *Session) finish() {
	s.enter(Finished, Event{Kind: MatchFinished, Frame: s.last})
	s.broadcast(s.newMessage(kindFinished))
	if s.config.Recorder != nil {
		var result snapshot.Value
		if s.ender != nil {
			result = s.ender.Result()
		}
		s.config.Recorder.Finish(result)
	}
}
