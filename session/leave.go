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
// which they are absent. Commands that are waiting are still given, and a hold ends.
func (s *Session) Leave() {
	switch {
	case !s.live() || s.leaving != staying:
	case !s.playing:
		s.end(Left, Event{Kind: MatchLeft, Frame: s.final}, "it has left")
	default:
		s.Release()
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
	// In a hold a follower may stay one for ever, so any other feed must do for it.
	relieved := s.isHeld && slices.ContainsFunc(s.peers, func(p *peer) bool { return p.link != nil && !p.link.adrift && !s.groundsAgainst(p) })
	follows := func(p *peer) bool { return !relieved && (p.link == nil || p.link.unfit && p.ready) }
	full := s.sampled() >= s.base()+maxLead // so there is no frame for its commands
	if s.leaving == idling && !waitsFor(func(p *peer) bool { return full || follows(p) }) {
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

// plead asks the others to propose the departures that this member wants. While it
// follows, which may be for all of a hold, it lacks the inputs to propose them itself.
func (s *Session) plead() {
	leaves := s.readyToLeave()
	if s.now%s.interruption != 0 {
		return
	}
	if leaves {
		s.sendPlea(s.local, "")
	}
	for _, p := range s.peers {
		if p.expelled != nil && p.expelled.cause == kicked {
			s.sendPlea(p.seats, p.expelled.text)
		}
	}
}

func (s *Session) sendPlea(against seatSet, reason string) {
	m := s.newMessage(kindPlea).word(s.roster.digest).numbers(against.lowest()).text(reason)
	for _, p := range s.peers {
		if p.seats != against {
			p.post(m)
		}
	}
}

func (s *Session) readPlea(from *peer, r *reader) verdict {
	digest, against, reason := r.Word(), s.peerAt(r.Number()), r.Text()
	switch {
	case !r.Done():
		return malformed
	case digest != s.roster.digest || against == nil || from.expelled != nil:
		return stale
	case against == from:
		from.expel(left, "")
	default:
		against.expel(kicked, reason)
	}
	return accepted
}
