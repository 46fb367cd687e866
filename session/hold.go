package session

import "math"

// noHold is the frame at which a peer holds a match that it does not hold.
const noHold = math.MaxInt32

// A hold travels in every datagram, beside the inputs. No peer can have the inputs
// with which to pass it and not know of it, so it needs no vote.
type holding struct {
	hold   int  // this peer's
	isHeld bool // MatchHeld has been announced
	heldAt int
}

// Hold stops the match for everyone, to pause or to load, at the first saved state that
// no peer can have passed, and returns it. Before the first tick, that is the first
// state. Go on ticking: a hold has no time limit, but silence has.
func (s *Session) Hold() (frame int, err error) { return s.HoldAt(0) }

// HoldAt is like Hold, for a frame that may be further on. It replaces this peer's
// earlier hold.
func (s *Session) HoldAt(frame int) (int, error) {
	switch {
	case !s.live():
		return 0, ErrOver
	case !s.playing:
		return 0, ErrNotPlaying
	}
	earliest := s.current
	for _, p := range s.peers {
		if s.ready {
			earliest = max(earliest, s.savedFrom(s.sampled()+p.window))
		}
	}
	s.hold = min(max(frame, min(earliest, s.hold)), maxFrame)
	return s.hold, nil
}

// Step moves this peer's hold one frame on, so that the next tick takes one step.
// If it had none, it holds the match.
func (s *Session) Step() error {
	next := 0
	if s.hold != noHold {
		next = s.hold + 1
	}
	_, err := s.HoldAt(next)
	return err
}

// Release ends this peer's hold. The match goes on when no member holds it.
func (s *Session) Release() { s.hold = noHold }

func (s *Session) holdFrame() int {
	frame := s.hold
	for _, p := range s.peers {
		frame = min(frame, p.hold)
	}
	return frame
}

// announceHold says when the live state is a held one, and the same on every peer.
func (s *Session) announceHold() {
	frame := s.holdFrame()
	held := s.confirmed >= frame
	if s.isHeld && (!held || s.heldAt != s.confirmed) {
		s.isHeld = false
		s.announce(Event{Kind: MatchReleased, Frame: s.heldAt})
	}
	if held && !s.isHeld {
		holder := s.local
		for _, p := range s.peers {
			if p.hold == frame && (s.hold != frame && holder == s.local || p.seats.lowest() < holder.lowest()) {
				holder = p.seats
			}
		}
		s.isHeld, s.heldAt = true, s.confirmed
		s.announce(Event{Kind: MatchHeld, Frame: s.confirmed, Seat: holder.lowest()})
	}
}
