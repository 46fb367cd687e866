package harness

import (
	"math"
	"time"

	"github.com/retick/retick/session"
)

// An umpire watches the faults and the rosters, and says which peers had to finish.
// It knows the rules of membership, and nothing of how a session keeps them:
//
//   - A member may be removed only if it was kicked, went unheard for a timeout by one
//     that could reach a quorum, or for as long could reach no quorum itself.
//   - A peer may give up only after three timeouts without a calm one: a timeout in
//     which it could reach a quorum, and no silence was too young to be acted on.
//   - A joiner or a spectator must get in, given one calm timeout.
//
// Where jitter, loss or drift leaves it open whether a timeout ran out, the peer has
// the benefit of the doubt.
type umpire struct {
	*match
	now, next   time.Duration // of this look and the next
	doubt       time.Duration // how long the network alone may hold up news
	short, long time.Duration // a timeout, on the fastest and the slowest clock
	silences    [][]silence   // by sender and listener
	quorate     seatSet       // the members that can reach a quorum
}

// A silence is the latest time for which one peer could send another nothing.
type silence struct{ from, to time.Duration }

// A standing is what the umpire knows of an incarnation.
type standing struct {
	members   seatSet       // its roster
	calm      time.Duration // for how long it has been so
	calmAt    time.Duration // when that was last a whole timeout, or 0
	accusedAt time.Duration // when it last might have been voted out, or 0
	stranded  bool          // those that it needs are gone for good
	severed   seatSet       // the players that it may have lost touch with for good
}

func newUmpire(m *match) *umpire {
	slowest, fastest := time.Duration(million), time.Duration(million)
	for _, f := range m.scenario.Faults {
		if f.Do == Drift {
			slowest, fastest = min(slowest, f.speed()), max(fastest, f.speed())
		}
	}
	u := &umpire{
		match: m, doubt: doubtOf(m.scenario, m.tickLength*million/slowest),
		short: m.timeout / 100 * 95 * million / fastest, long: m.timeout / 100 * 105 * million / slowest,
	}
	for range m.peers {
		row := make([]silence, len(m.peers))
		for i := range row {
			row[i].to = -time.Hour
		}
		u.silences = append(u.silences, row)
	}
	return u
}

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

// look takes stock, once in the time of a tick.
func (u *umpire) look() {
	now := u.network.Now()
	if now < u.next {
		return
	}
	elapsed := now - u.now
	u.now, u.next = now, now+u.tickLength
	for _, from := range u.peers {
		for _, to := range u.peers {
			if s := &u.silences[from.seat][to.seat]; from != to && u.blocked(from, to) {
				if now-s.to > u.doubt {
					s.from = now
				}
				s.to = now
			}
		}
	}
	u.quorate = 0
	for _, p := range u.players() {
		if p.live() {
			if p.members = rosterOf(p.session); p.member() && isQuorum(u.reach(p), p.members) {
				u.quorate |= setOf(p.seat)
			}
		}
	}
	for _, p := range u.peers {
		if p.live() {
			u.assess(p, elapsed)
		}
	}
}

// member reports whether a peer can answer for its seat.
func (p *simPeer) member() bool {
	return p.finished() && p.admitted && !p.vanished || p.live() && p.admitted
}

func (u *umpire) blocked(from, to *simPeer) bool {
	gone := !from.live() && (!from.finished() || from.vanished)
	return gone || u.now < from.frozenUntil || u.now < from.cutUntil[to.seat]
}

// open reports whether a direction has worked for long enough that the listener knows.
func (u *umpire) open(from, to *simPeer) bool {
	return u.now-u.silences[from.seat][to.seat].to > u.doubt
}

// maySuspect reports whether a listener's timeout may have run out.
func (u *umpire) maySuspect(listener, from *simPeer) bool {
	s := u.silences[from.seat][listener.seat]
	return !u.open(from, listener) && s.to-max(s.from, from.bornAt, listener.bornAt)+2*u.doubt >= u.short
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

// isQuorum reports whether some seats may decide for a roster.
func isQuorum(seats, roster seatSet) bool {
	votes, lowest := 2*(seats&roster).size(), roster&-roster
	return votes > roster.size() || votes == roster.size() && (seats&lowest != 0 || roster.size() == 2)
}

func (u *umpire) assess(p *simPeer, elapsed time.Duration) {
	var remaining seatSet
	for _, other := range u.players() {
		if other == p || !other.member() {
			continue
		}
		unheard, unhearing := u.maySuspect(other, p), u.maySuspect(p, other)
		if p.members.has(other.seat) && (unheard && u.quorate.has(other.seat) || unhearing && !u.quorate.has(p.seat)) {
			p.accusedAt = u.now
		}
		// Nobody waits more than a timeout for a spectator, or after finishing.
		if (unheard || unhearing) && (p.spectator || other.finished()) {
			p.severed |= setOf(other.seat)
		}
		if !p.severed.has(other.seat) {
			remaining |= setOf(other.seat)
		}
	}
	if p.stranded = remaining == 0; p.member() && !p.spectator {
		p.stranded = !isQuorum(remaining|setOf(p.seat), p.members)
	}

	if p.calm += elapsed; p.stranded || !u.calmFor(p) {
		p.calm = 0
	}
	if p.calm >= u.long {
		p.calmAt = u.now
	}
}

// calmFor reports whether nothing keeps a peer from getting on with the match.
func (u *umpire) calmFor(p *simPeer) bool {
	if u.now < p.frozenUntil {
		return false
	}
	if p.member() && !p.spectator {
		return u.settled(p)
	}
	// An outsider depends on the members, and a joiner on every one of them.
	reach, served := u.reach(p)&^p.severed, false
	for _, other := range u.players() {
		if other == p || !other.member() {
			continue
		}
		if u.young(p, other) || u.young(other, p) {
			return false
		}
		needs := setOf(other.seat)
		if !p.spectator {
			needs = other.members &^ setOf(p.seat)
		}
		served = served || needs&^reach == 0 && (other.live() || p.admitted) && u.settled(other)
	}
	return served
}

// settled reports whether a member can reach a quorum, and has only to wait for peers
// that will answer.
func (u *umpire) settled(p *simPeer) bool {
	if p.live() && !u.quorate.has(p.seat) {
		return false
	}
	for _, a := range u.players() {
		if !p.members.has(a.seat) {
			continue
		}
		deaf := a.live() && !u.quorate.has(a.seat) && u.open(a, p)
		if holding := a.live() && a.releaseAt != never; holding || deaf {
			return false
		}
		for _, b := range u.players() {
			if p.members.has(b.seat) && u.young(a, b) {
				return false
			}
		}
	}
	return true
}

// rule adds a failure for each desync and each loss that the faults do not explain.
func (u *umpire) rule(r *Report) {
	if r.Desync != nil && (r.Corrupted == nil || r.Desync.Frame < r.Corrupted.Frame) {
		r.fail(falseAlarm, "nothing had been corrupted, and the peers desynced at %v", r.Desync)
		return
	}
	halted := false // by a desync among the players
	for _, life := range u.lives {
		halted = halted || !u.scenario.Recover && !life.peer.spectator && life.session.Status() == session.Desynced
	}
	for _, life := range u.lives {
		if complaint := u.complaint(life); complaint != "" && !halted {
			r.fail(needlessLoss, "%v should have finished, since %s, and it ended %v: %v", life, complaint, life.session.Status(), life.session.Err())
		}
	}
}

// complaint says why an incarnation that did not finish should have, if it should.
func (u *umpire) complaint(l *incarnation) string {
	switch status := l.session.Status(); {
	case status == session.Finished, status == session.Connecting, status == session.Running: // or it vanished
	case status == session.Left && l.leaving, l.kicked:
	case status == session.Desynced && !u.scenario.Recover:
	case l.removedAt != never:
		if !l.leaving && (l.accusedAt == 0 || l.removedAt-l.accusedAt > 3*u.long) {
			return "no member with a quorum had missed it for a timeout"
		}
	case l.stranded, l.calmAt == 0:
	case !l.admitted:
		return "it had a calm timeout in which to join"
	case l.endedAt-l.calmAt < 3*u.short-u.long-u.doubt:
		return "one of its last three timeouts was calm"
	}
	return ""
}
