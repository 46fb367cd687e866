package harness

import (
	"math"
	"time"
)

// A silence is the latest time for which one peer could send another nothing.
type silence struct{ from, to time.Duration }

// doubtOf returns the longest that a working link is likely to deliver nothing: the
// delay, and a run of losses that comes once in a million.
func doubtOf(s Scenario, tick time.Duration) time.Duration {
	const longestRun = 10_000
	again := s.Net.Loss
	if s.Net.Burst > 1 {
		again = math.Max(again, 1-1/s.Net.Burst)
	}
	run := time.Duration(2)
	for chance := s.Net.Loss; chance > 1e-6 && run < longestRun; chance *= again {
		run++
	}
	return s.Net.Delay + 2*s.Net.Jitter + run*tick
}

func (u *umpire) blocked(from, to *simPeer) bool {
	gone := !from.live() && (!from.finished() || from.vanished)
	return gone || u.now < from.frozenUntil || u.now < from.cutUntil[to.seat]
}

// open reports whether a direction has worked for long enough that the listener knows.
func (u *umpire) open(from, to *simPeer) bool {
	return u.now-u.silences[from.seat][to.seat].to > u.doubt
}

// mayTimeOut reports whether a listener may have heard nothing for so many timeouts.
func (u *umpire) mayTimeOut(listener, from *simPeer, timeouts time.Duration) bool {
	s := u.silences[from.seat][listener.seat]
	return !u.open(from, listener) && s.to-max(s.from, from.bornAt, listener.bornAt)+2*u.doubt >= timeouts*u.short
}

// young reports whether a silence holds things up, as no timeout need have ended it.
func (u *umpire) young(from, to *simPeer) bool {
	s := u.silences[from.seat][to.seat]
	return !u.open(from, to) && (s.to < u.now || u.now-s.from < u.long+u.doubt)
}

// reach returns the members with which a peer can talk both ways now.
func (u *umpire) reach(p *simPeer) (seats seatSet) {
	for _, other := range u.players() {
		if other.member() && (other == p || !u.blocked(p, other) && !u.blocked(other, p)) {
			seats |= setOf(other.seat)
		}
	}
	return seats
}
