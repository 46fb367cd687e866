package session

import (
	"fmt"
	"slices"
)

// Of two members, the one with the lowest seat is a quorum, and can admit a joiner
// without the other's hearing of it. If the other then went on alone, two sides
// would each hold a quorum. So a member that has offered to admit a joiner, and
// loses its partner before the decision, asks the joiner which way it went.

// canvass asks each joiner that this member has offered to admit for a pledge to
// take no decision from the lost member. One that has been admitted says so instead,
// and canvass then reports that it has taken that decision.
func (s *Session) canvass() (decided bool) {
	if c, err := s.parseChange(s.voter.reported); err == nil && s.admitsOffered(c) {
		s.decide(c)
		return true
	}
	for _, l := range s.links {
		if !l.canvassed && slices.ContainsFunc(s.voter.offered, l.isOf) {
			l.canvassed = true
			l.post(s.newMessage(kindCanvass).word(s.roster.digest))
		}
	}
	return false
}

// admitsOffered reports whether a change does nothing but what this member offered.
func (s *Session) admitsOffered(c *change) bool {
	return len(c.joins) > 0 && !slices.ContainsFunc(c.joins, func(m member) bool { return !slices.ContainsFunc(s.voter.offered, m.is) })
}

func (s *Session) offer(joiners []member) {
	s.voter.offered = append(slices.DeleteFunc(s.voter.offered, func(m member) bool { return slices.ContainsFunc(joiners, m.is) }), joiners...)
}

func (s *Session) readCanvass(from *link, kind byte, r *reader) verdict {
	switch digest := r.Word(); {
	case !r.Done():
		return malformed
	case digest != s.roster.digest:
		return stale
	case kind == kindPledge && from.canvassed:
		// Whatever was put to the vote can no longer give the other side a quorum.
		s.voter.offered = slices.DeleteFunc(s.voter.offered, from.isOf)
		s.voter.accepted, s.voter.value, s.proposal = 0, nil, nil
	case kind == kindCanvass && !s.playing && slices.ContainsFunc(s.roster.members, from.isOf):
		for _, l := range s.links {
			if l.seats != from.seats && l.seats.overlaps(s.roster.seats()) {
				s.retire(l, fmt.Errorf("%v %w: %v has lost it", l.seats, ErrTimeout, from.seats))
			}
		}
		from.post(s.newMessage(kindPledge).word(digest))
	default:
		return stale
	}
	return accepted
}
