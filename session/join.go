package session

import (
	"fmt"
	"slices"
)

// A joiner follows the match as a spectator does. Once it has caught up it asks
// every member to admit it, and when all are willing its source calls the vote.

// joining is a joiner's side of its request.
type joining struct {
	ticket  uint64 // from its first source; 0 for a founder
	askedOf uint64 // stands for the roster that its request is about, or is 0
	askedAt int    // the tick since which it has waited, or 0
}

// A request shows which roster and which state a joiner has.
type request struct {
	digest uint64
	frame  int
	chain  uint64
}

// askToJoin sends a request, again for each new roster or link.
func (s *Session) askToJoin() {
	caughtUp := s.status == Running && !s.astray && s.source != nil && s.source.head-s.final <= s.interruption+s.source.roundTripTicks()
	if about := s.roster.digest | 1; caughtUp && s.askedOf != about {
		s.askedOf = about
		for _, l := range s.links {
			if l.seats != 0 {
				l.post(s.newMessage(kindRequest).word(s.ticket).word(s.roster.digest).numbers(s.final).word(s.at(s.final).chain))
			}
		}
	}
	if s.askedAt == 0 && s.askedOf != 0 {
		s.askedAt = s.now
	}
	if s.askedAt != 0 && s.now-s.askedAt > patience*s.timeout {
		err := fmt.Errorf("this peer %w: it was not admitted within %v", ErrTimeout, patience*s.config.Timeout)
		if unwilling := s.unwilling(); unwilling != 0 {
			err = fmt.Errorf("%w, for want of word from %v", err, unwilling)
		}
		s.drop(err)
	}
}

// unwilling returns the members that have not said that they would admit this peer.
func (s *Session) unwilling() (seats seatSet) {
	for _, m := range s.roster.members {
		if !slices.ContainsFunc(s.links, func(l *link) bool { return l.isOf(m) && l.willing && !l.retired }) {
			seats |= m.seats
		}
	}
	return seats
}

func (s *Session) isWelcome() bool { return !s.playing && s.askedOf != 0 && s.unwilling() == 0 }

func (s *Session) readRequest(l *link, r *reader) verdict {
	ticket, asked := r.Word(), &request{r.Word(), r.frame(), r.Word()}
	if !r.Done() || l.role != joiner || ticket == 0 || l.ticket != 0 && l.ticket != ticket {
		return malformed
	}
	l.ticket, l.request = ticket, asked
	s.bindLinks()
	return accepted
}

// vouchesFor reports whether this member would have a link's peer join now. A state
// that is older than the history here is left to the others to check.
func (s *Session) vouchesFor(l *link) bool {
	r := l.request
	return r != nil && s.playing && l.peer == nil && !l.retired && s.now-l.heard <= s.interruption &&
		r.digest == s.roster.digest && !l.seats.overlaps(s.roster.seats()) &&
		r.frame <= s.final && (r.frame < s.history.oldest || r.chain == s.history.mark(r.frame).chain)
}

// sponsors reports whether it is for this member to propose a link's join.
func (s *Session) sponsors(l *link) bool {
	return l.willing && s.vouchesFor(l) && s.comparison == nil && s.leaving == staying
}
