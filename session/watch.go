package session

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// patience is how many timeouts a peer waits for what should take less than one.
const patience = 3

// interruptionAfter is the silence that is worth telling a player of.
const interruptionAfter = 500 * time.Millisecond

// watch looks for peers that have fallen silent or hold the match up, and sees to
// the change of the roster that they call for.
func (s *Session) watch() {
	for _, l := range s.links {
		if l.peer == nil && !l.retired && s.now-l.heard > patience*s.timeout {
			s.dismiss(l, fmt.Errorf("%v %w: nothing came over its link for %v", l.seats, ErrTimeout, patience*s.config.Timeout))
		}
	}
	if !s.playing {
		if s.local != 0 {
			s.askToJoin()
		}
		return
	}
	for _, p := range s.peers {
		s.watchSilence(p)
	}
	if s.following {
		s.plead()
	}
	if s.following || s.comparison != nil && !s.config.Recover {
		return
	}
	if s.stuck++; s.isHeld || s.highest != 0 || len(s.peers) == 0 {
		s.stuck = 0
	}
	if s.stuck > patience*s.timeout && !slices.ContainsFunc(s.peers, s.groundsAgainst) {
		s.stuck = 0
		s.slowest().expel(timedOut, fmt.Sprintf("the match has waited for it at frame %d for %v", s.final, patience*s.config.Timeout))
	}
	s.agree()
}

func (s *Session) watchSilence(p *peer) {
	silent := s.now-p.heard > s.interruption && (p.link == nil || !p.link.finished)
	if silent == p.interrupted || s.status != Running {
		return
	}
	kind := PlayerResumed
	if p.interrupted = silent; silent {
		kind = PlayerInterrupted
	}
	for seat := range p.seats.all() {
		s.announce(Event{Kind: kind, Frame: s.current, Seat: seat})
	}
}

// isSilent reports whether a member is suspected of being gone.
func (s *Session) isSilent(p *peer) bool { return p.gone != nil || s.now-p.heard > s.timeout }

func (s *Session) groundsAgainst(p *peer) bool { return p.expelled != nil || s.isSilent(p) }

// grounds says why a member is to be removed.
func (s *Session) grounds(p *peer) grounds {
	switch l := p.link; {
	case p.expelled != nil:
		return *p.expelled
	case p.gone != nil:
		return *p.gone
	case l != nil && !l.greeted && l.stats.PacketsReceived > 0:
		return grounds{timedOut, fmt.Sprintf("none of its %d packets began this match", l.stats.PacketsReceived)}
	case l != nil && l.stats.Malformed > 0:
		return grounds{timedOut, fmt.Sprintf("nothing sound came from it for %v, and %d of its packets were malformed", s.config.Timeout, l.stats.Malformed)}
	}
	return grounds{timedOut, fmt.Sprintf("nothing came from it for %v", s.config.Timeout)}
}

// slowest returns the member that the match is most likely waiting for.
func (s *Session) slowest() *peer {
	progress := func(p *peer) int {
		switch c := s.comparison; {
		case !p.ready, c != nil && !c.answered.overlaps(p.seats):
			return -1
		case c != nil:
			return p.matched
		}
		return min(s.held(p.seats), s.stop(), s.final+2*MaxDelay)
	}
	return slices.MinFunc(s.peers, func(a, b *peer) int { return cmp.Or(progress(a)-progress(b), a.matched-b.matched) })
}

// owesNothing reports whether a session that is over may fall silent. One that has
// finished answers the others until they have too. It gives those who are not members
// less than a timeout, so that it is not late for a rematch.
func (s *Session) owesNothing() bool {
	waiting := func(l *link) bool {
		listens := l.peer != nil || l.greeted && s.now-l.heard <= s.timeout/2 && s.now-s.enteredAt <= s.timeout*3/4
		return !l.broken && len(l.outbox) > 0 || s.awaitsTestimony(l) || s.status == Finished && s.local != 0 && !l.retired && !l.finished && listens
	}
	return s.now-s.enteredAt > s.timeout || !slices.ContainsFunc(s.links, waiting)
}

// saidAll reports whether a peer has sent the last that this match needs of it.
// What follows on its link belongs to the next match, and is left unread.
func (s *Session) saidAll(l *link) bool {
	c := s.comparison
	compared := c != nil && c.ours != nil && l.peer != nil && c.answered.overlaps(l.seats) && (!s.config.Recover || !s.live())
	return l.retired || compared && !l.owesTestimony() || l.finished && (!s.following || !s.live() || s.received >= s.last)
}
