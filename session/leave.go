package session

import (
	"fmt"
	"slices"

	"github.com/retick/retick/input"
)

// The stages of a member's leaving.
type leaveStage uint8

const (
	staying leaveStage = iota
	idling             // it gives neutral input, until no member may need its feed
	parted             // it has given its last input
)

// leaver is a member's side of its own departure.
type leaver struct {
	leaving leaveStage
	leftAt  int          // the tick on which that stage began
	parting []input.Seat // what its seats give meanwhile
}

// Leave takes this peer out of the match. Go on ticking until Done: a player's seats
// stand idle for a few round trips, in which the others agree on the frame from
// which they are absent. Commands that are waiting are still given.
func (s *Session) Leave() {
	switch {
	case !s.live() || s.leaving != staying:
	case !s.playing:
		s.end(Left, Event{Kind: MatchLeft, Frame: s.final}, "it has left")
	default:
		s.leaver = leaver{idling, s.now, s.game.Input().NewSeats(len(s.staged))}
		for seat := range s.local.all() {
			s.parting[seat].Commands, s.staged[seat].Commands = s.staged[seat].Commands, nil
		}
	}
}

// readyToLeave gives a leaver's last inputs, which are enough for the others to play
// on through the vote, and reports whether they have arrived.
func (s *Session) readyToLeave() bool {
	if s.leaving == staying {
		return false
	}
	waitsFor := func(holdsUp func(p *peer) bool) bool {
		return s.now-s.leftAt <= s.timeout && slices.ContainsFunc(s.peers, func(p *peer) bool { return holdsUp(p) && !s.groundsAgainst(p) })
	}
	follows := func(p *peer) bool { return p.link == nil || p.link.unfit && p.ready }
	if s.leaving == idling && !waitsFor(follows) {
		s.sampleUpTo(s.sampled() + max(s.agreementTicks(), 1))
		s.leaving, s.leftAt = parted, s.now
	}
	return s.leaving == parted && !waitsFor(func(p *peer) bool { return p.acked < s.sampled() || follows(p) })
}

// Kick removes the peer that plays a seat, with all its seats, and tells everyone
// the reason. One member's word is enough, so a game that wants a vote holds it first.
func (s *Session) Kick(seat int, reason string) error {
	p := s.peerAt(seat)
	switch {
	case !s.live():
		return ErrOver
	case !s.playing:
		return ErrNotPlaying
	case p == nil:
		return fmt.Errorf("no other peer plays seat %d", seat)
	}
	p.expel(kicked, reason)
	return nil
}
