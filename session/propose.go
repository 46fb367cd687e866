package session

import (
	"errors"
	"fmt"
	"slices"
)

// A proposer is a member's attempts at the next decision.
type proposer struct {
	proposal *proposal // its own ballot, until that is outbid
	highest  ballot    // that it has seen
	seenAt   int       // the tick on which it first did

	undecided int     // ticks for which a decision has been needed
	counted   seatSet // the members whose loss has restarted that count
	quietTill int     // a member that was cut off first listens for who is still there
}

// A proposal is one ballot, on its way through both phases.
type proposal struct {
	ballot   ballot
	named    seatSet // the members that it may remove
	promises [MaxPlayers]*promise
	voters   seatSet // who has answered in this phase
	value    []byte  // nil in the first phase
	request  message // of this phase
}

func (s *Session) noteBallot(b ballot) {
	if b > s.highest {
		s.highest, s.seenAt, s.proposal = b, s.now, nil
	}
}

// agree proposes a change if one is needed, and drives the proposal on.
func (s *Session) agree() {
	var lost seatSet
	for _, p := range s.peers {
		if s.groundsAgainst(p) {
			lost |= p.seats
		}
	}
	named := lost
	if s.readyToLeave() {
		named |= s.local
	}
	if named == 0 && s.highest == 0 && s.dueRecovery() == nil && !slices.ContainsFunc(s.links, s.sponsors) {
		s.undecided, s.counted = 0, 0
		return
	}

	if len(s.peers) == 1 && lost != 0 && !s.roster.isQuorum(s.local) && s.canvass() {
		return
	}
	s.undecided++
	switch hearsQuorum := s.carries(s.heard(), lost); {
	case !hearsQuorum:
		s.quietTill = s.now + s.interruption
	case lost&^s.counted != 0:
		s.undecided, s.counted = 0, s.counted|lost
		fallthrough
	default:
		if s.now >= s.quietTill {
			s.propose(named, lost)
		}
	}
	if s.undecided > patience*s.timeout {
		s.drop(fmt.Errorf("this peer %w: for %v it could not agree with enough others on who is in the match", ErrTimeout, patience*s.config.Timeout))
	}
}

// heard returns the members that could vote: this one, and those not fallen silent.
func (s *Session) heard() seatSet {
	heard := s.local
	for _, p := range s.peers {
		if !s.isSilent(p) {
			heard |= p.seats
		}
	}
	return heard
}

// carries reports whether voters can decide. Between two members a death and a
// partition look alike, so each may decide alone once it has lost the other, unless
// a joiner may have made them three.
func (s *Session) carries(voters, lost seatSet) bool {
	return s.roster.isQuorum(voters) || len(s.peers) == 1 && lost != 0 && len(s.voter.offered) == 0
}

func (s *Session) propose(named, lost seatSet) {
	p := s.proposal
	if p == nil && s.now-s.seenAt < s.backoff(lost) {
		return
	}
	if p == nil || p.value == nil && named&^p.named != 0 {
		p = s.prepare(named)
	}
	if p.value == nil {
		s.expelMutes(p)
		if s.roster.seats()&^(p.voters|lost) != 0 || !s.carries(p.voters, lost) {
			return
		}
		p.value, p.voters = s.chooseValue(p), s.local
		s.acceptValue(p.ballot, p.value)
		s.ask(p, append(s.ballotMessage(kindAccept, p.ballot), p.value...))
	}
	if s.carries(p.voters, lost) {
		c, err := s.parseChange(p.value)
		if err != nil {
			s.drop(fmt.Errorf("a member %w: %w", ErrProtocol, err))
			return
		}
		s.decide(c)
	}
}

// backoff returns how long to leave the highest ballot to its owner. One that is
// heard will see it through; against one that is not, two proposers take turns
// at random until one has had time enough.
func (s *Session) backoff(lost seatSet) int {
	if s.highest == 0 {
		return 0
	}
	random := chained(chained(s.manifest.Seed, s.roster.digest), uint64(s.highest)*MaxPlayers+uint64(s.local.lowest()))
	roundTrip := s.longestRoundTrip() + 1
	wait := roundTrip + int(random%uint64(4*roundTrip*min(s.highest.round(), MaxPlayers)))
	if !lost.has(s.highest.owner()) {
		wait += s.timeout
	}
	return wait
}

func (s *Session) prepare(named seatSet) *proposal {
	b := ballot((s.highest.round()+1)*MaxPlayers + s.local.lowest())
	p := &proposal{ballot: b, named: named, voters: s.local}
	p.promises[s.local.lowest()] = s.promise(b, named)
	s.proposal = p
	s.ask(p, s.ballotMessage(kindPrepare, b).numbers(int(named)))
	return p
}

func (s *Session) ask(p *proposal, request message) {
	p.request = request
	for _, voter := range s.peers {
		voter.post(request)
		if voter.asked == 0 {
			voter.asked = s.now
		}
	}
}

// expelMutes gives up on members whose datagrams come, but not their promises.
func (s *Session) expelMutes(p *proposal) {
	for _, voter := range s.peers {
		if !p.voters.overlaps(voter.seats) && voter.asked != 0 && s.now-voter.asked > 2*s.timeout {
			voter.expel(timedOut, fmt.Sprintf("it gave no vote for %v", 2*s.config.Timeout))
		}
	}
}

var errBadPromise = errors.New("its vote is not a possible one")

func (s *Session) readVote(from *peer, kind byte, b ballot, r *reader) verdict {
	p := s.proposal
	switch {
	case kind != kindPromise && !r.Done():
		return malformed
	case kind == kindOutbid:
		s.noteBallot(b)
		return accepted
	case p == nil || p.ballot != b || (kind == kindPromise) != (p.value == nil):
		return stale
	case kind == kindPromise:
		promise, ok := s.parsePromise(r)
		if !ok {
			return s.convict(from, errBadPromise)
		}
		p.promises[from.seats.lowest()] = promise
	}
	p.voters |= from.seats
	return accepted
}

// chooseValue returns the change to put to the vote. One that a voter has accepted
// may already be decided somewhere, and so comes before any of our own.
func (s *Session) chooseValue(p *proposal) []byte {
	latest := new(promise)
	for _, promise := range p.promises {
		if promise != nil && promise.accepted > latest.accepted {
			latest = promise
		}
	}
	if latest.accepted != 0 {
		return latest.value
	}
	c := change{departures: s.chooseDepartures(p)}
	if len(c.departures) == 0 {
		c.recovery = s.dueRecovery()
	}
	if c.isEmpty() && s.comparison == nil {
		c.joins = s.chooseJoin(p)
		s.offer(c.joins)
	}
	return c.encode()
}

// chooseDepartures removes the expelled, those who did not answer, and this member
// if it is leaving. Each goes after the last of its inputs that anyone else holds.
func (s *Session) chooseDepartures(p *proposal) (departures []departure) {
	reports := p.promises
	for _, t := range reports[s.local.lowest()].tails {
		switch leaver := s.peerAt(t.seats.lowest()); {
		case leaver == nil:
			if departures = append(departures, departure{tail: t}); p.voters == s.local {
				// Alone, it has no cause to end the match of one that it merely cannot hear.
				return departures[len(departures)-1:]
			}
		case leaver.expelled != nil || !p.voters.overlaps(t.seats):
			departures = append(departures, departure{s.grounds(leaver), t})
			reports[t.seats.lowest()] = nil
		}
	}
	for i := range departures {
		ours := &departures[i].tail
		for _, report := range reports {
			if report != nil {
				ours.extend(report.tails)
			}
		}
	}
	return departures
}

func (t *tail) extend(others []tail) {
	for _, other := range others {
		if end := t.end(); other.seats == t.seats && other.first <= end && other.end() > end {
			t.steps = append(t.steps, other.steps[end-other.first:]...)
		}
	}
}

// chooseJoin admits a joiner that every member hears, and that has told this one that it hears
// every member. It takes one at a time, since nothing shows that two can hear each other.
func (s *Session) chooseJoin(p *proposal) []member {
	for _, joiner := range p.promises[s.local.lowest()].joiners {
		welcome := slices.ContainsFunc(s.links, func(l *link) bool { return l.isOf(joiner) && l.willing })
		for _, promise := range p.promises {
			if promise == nil {
				continue
			}
			if i := slices.IndexFunc(promise.joiners, joiner.is); i >= 0 {
				joiner.since = max(joiner.since, promise.joiners[i].since)
			} else {
				welcome = false
			}
		}
		if joins := []member{joiner}; welcome && s.canApply(&change{joins: joins}) {
			return joins
		}
	}
	return nil
}
