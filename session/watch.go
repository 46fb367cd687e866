package session

import (
	"cmp"
	"fmt"
	"slices"
)

// patience is how many timeouts a match may make no progress for, while every
// peer is still heard.
const patience = 3

// watch ends the session if a peer that it needs is gone, or holds it up for good.
func (s *Session) watch() {
	if !s.live() {
		return
	}
	if s.comparison != nil {
		s.concludeComparison()
		return
	}
	for _, p := range s.peers {
		switch {
		case p.finished:
		case p.closed != nil:
			s.drop(fmt.Errorf("%v %w: %w", p, ErrDisconnected, p.closed))
		case s.stats.Ticks-p.heard <= s.timeout:
		case !p.greeted && p.stats.PacketsReceived > 0:
			s.drop(fmt.Errorf("%v %w: none of its %d packets began this match", p, ErrTimeout, p.stats.PacketsReceived))
		default:
			s.drop(fmt.Errorf("%v %w: nothing came from it for %v", p, ErrTimeout, s.config.Timeout))
		}
	}
	if s.stats.Ticks-s.since > patience*s.timeout && len(s.peers) > 0 {
		slowest := slices.MinFunc(s.peers, func(a, b *peer) int { return cmp.Or(s.held(a)-s.held(b), a.matched-b.matched) })
		s.drop(fmt.Errorf("%v %w: the match has waited for it at frame %d for %v", slowest, ErrTimeout, s.final, patience*s.config.Timeout))
	}
}

// owesNothing reports whether a session that is over may fall silent.
func (s *Session) owesNothing() bool {
	waiting := func(p *peer) bool {
		return p.closed == nil && (len(p.outbox) > 0 || s.status == Finished && !p.finished)
	}
	return s.stats.Ticks-s.since > s.timeout || !slices.ContainsFunc(s.peers, waiting)
}

// saidAll reports whether a peer has sent the last that this match needs of it.
// What follows on its link belongs to the next match, and is left unread.
func (s *Session) saidAll(p *peer) bool {
	return p.finished || p.closed != nil || s.comparison != nil && s.comparison.lists[p.seats[0]].hashes != nil
}
