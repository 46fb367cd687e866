package harness

import (
	"slices"
	"time"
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

// A standing is what the umpire knows of an incarnation.
type standing struct {
	members   seatSet       // its roster
	calm      time.Duration // for how long it has been so
	calmAt    time.Duration // when that was last a whole timeout, or 0
	accusedAt time.Duration // when it last might have been voted out, or 0
	doomed    bool          // by a leaver, which does not stay to tell of the removal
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

// behind reports whether a member has yet to get the state of its join, or of a
// recovery that it lost. Only a member that has it can help.
func (l *incarnation) behind() bool {
	frame, _ := l.session.Final()
	return frame < l.since || len(l.recoveries) > 0 && frame < l.recoveries[len(l.recoveries)-1]
}

// isQuorum reports whether some seats may decide for a roster.
func isQuorum(seats, roster seatSet) bool {
	votes, lowest := 2*(seats&roster).size(), roster&-roster
	return votes > roster.size() || votes == roster.size() && (seats&lowest != 0 || roster.size() == 2)
}

func (u *umpire) assess(p *simPeer, elapsed time.Duration) {
	remaining, fed := seatSet(0), !p.behind()
	for _, other := range u.players() {
		if other == p || !other.member() {
			continue
		}
		unheard, unhearing := u.mayTimeOut(other, p, 1), u.mayTimeOut(p, other, 1)
		if p.members.has(other.seat) && (unheard && u.quorate.has(other.seat) || unhearing && !u.quorate.has(p.seat)) {
			p.accusedAt = u.now
			p.doomed = p.doomed || unheard && other.leaving
		}
		// Nobody need wait over a timeout for a spectator or after finishing, or three for a joiner.
		if (unheard || unhearing) && (p.spectator || other.finished()) || !p.admitted && u.mayTimeOut(other, p, joinTimeouts) {
			p.severed |= setOf(other.seat)
		}
		if !p.severed.has(other.seat) {
			remaining |= setOf(other.seat)
			fed = fed || p.members.has(other.seat) && !other.behind()
		}
	}
	if p.stranded = remaining == 0; p.member() && !p.spectator {
		p.stranded = !fed || !isQuorum(remaining|setOf(p.seat), p.members)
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
		feeds := func(other *simPeer) bool { return (u.reach(p) & p.members).has(other.seat) && !other.behind() }
		return u.settled(p) && (!p.behind() || slices.ContainsFunc(u.players(), feeds))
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
