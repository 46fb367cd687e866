package session

import (
	"github.com/retick/retick/input"
)

// maxStepsBehind is how many steps a tick takes while its peer catches up.
const maxStepsBehind = 8

// play does the simulating part of a member's tick.
func (s *Session) play() {
	// A stalled tick rolls back too: the correction may be what confirms a state.
	if s.wrong < s.current {
		s.rollBack()
	}
	stop := s.stop()
	if s.current < stop && !s.skips() {
		s.sampleUpTo(s.current + s.delay + 1)
		if s.canStep() {
			s.advance(s.inputs(s.current))
		} else {
			s.stats.StalledTicks++
		}
	}
	if s.catchingUp {
		s.catchUp(stop)
	}
	s.wrong = s.current
	if s.status == Running {
		s.confirm()
		s.finalize()
	}
}

// stop returns the state past which no step is wanted for now.
func (s *Session) stop() int {
	stop := min(s.last, s.holdFrame())
	if s.comparison != nil {
		stop = min(stop, s.comparison.suspect)
	}
	return stop
}

// canStep also bounds the states that are held for a peer that gives no checks.
func (s *Session) canStep() bool {
	return s.current-s.config.Window < s.known() && s.current-s.final < 2*(s.config.Window+MaxDelay)
}

// catchUp steps on towards the frame that this member's inputs have reached.
func (s *Session) catchUp(stop int) {
	s.keepUp()
	behind := func() bool { return s.current < stop && s.current+s.delay < s.sampled() }
	for steps := 1; steps < maxStepsBehind && behind() && s.canStep(); steps++ {
		s.advance(s.inputs(s.current))
	}
	s.catchingUp = behind()
}

// keepUp gives input as fast as the others play, so that they need not wait for a
// member whose own state is behind.
func (s *Session) keepUp() {
	for _, p := range s.peers {
		if p.link != nil && !p.link.adrift {
			s.sampleUpTo(p.reach + p.roundTripTicks()/2)
		}
	}
}

// adrift reports whether this peer is out of step with the match, or not in it.
func (s *Session) adrift() bool {
	return s.following || s.catchingUp || s.leaving == parted || s.status == Connecting
}

// base returns the latest state that this member needs no input for.
func (s *Session) base() int { return max(s.confirmed, s.until) }

// sampled returns the first frame for which local input has not been taken.
func (s *Session) sampled() int { return s.queues[s.local.lowest()].End() }

// sampleUpTo takes local input for the frames before end. If they are several,
// they have the same input, and the first has the commands.
func (s *Session) sampleUpTo(end int) {
	for end = min(end, s.base()+maxLead); s.sampled() < end && s.leaving != parted; {
		for seat := range s.local.all() {
			s.sample(seat)
		}
		if s.script != nil {
			s.playScript()
		}
		s.tookInput = s.leaving == staying
	}
}

func (s *Session) sample(seat int) {
	queue, staged := s.queues[seat], &s.staged[seat]
	if s.leaving != staying {
		staged = &s.parting[seat]
	}
	if bulk := queue.Push(staged, s.room); bulk != nil {
		m := s.commandsMessage(seat, queue.End()-1, bulk)
		for _, p := range s.peers {
			p.post(m)
		}
	}
	staged.ClearCommands()
}

// held returns the first frame for which the input of one of the seats is missing.
func (s *Session) held(seats seatSet) int {
	end := s.queues[seats.lowest()].End()
	for seat := range (seats & (seats - 1)).all() {
		end = min(end, s.queues[seat].End())
	}
	return end
}

// known returns the first frame whose inputs are missing, or may yet be changed.
func (s *Session) known() int {
	known := s.voter.ceiling
	for _, queue := range s.queues {
		if !queue.Closed() {
			known = min(known, queue.End())
		}
	}
	return known
}

func (s *Session) rollBack() {
	from := s.savedBy(s.wrong)
	depth := s.current - from
	s.stats.Rollbacks++
	s.stats.Resimulated += depth
	s.stats.MaxRollback = max(s.stats.MaxRollback, depth)

	s.game.Load(s.at(from).slot)
	for frame := from; frame < s.current; frame++ {
		s.simulate(frame, s.inputs(frame))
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
		before, hash := s.at(s.confirmed).chain, uint64(0)
		s.confirmed++
		state := s.at(s.confirmed)
		if state.slot != noSlot {
			hash = s.game.Hash(state.slot)
		}
		state.seal(before, hash)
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
	s.retreat(frame)
	s.last = frame
}

// finalize records and lets go of the states that every member has matched.
func (s *Session) finalize() {
	final := s.confirmed
	for _, p := range s.peers {
		final = min(final, p.matched)
	}
	for final = s.savedBy(final); s.final < final; {
		s.finalizeStep(s.inputs(s.final), true)
	}
	s.finishIfOver()
}
