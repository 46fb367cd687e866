package session

import (
	"math"
	"slices"

	"github.com/retick/retick/session/internal/queue"
)

// readDecision takes the next decision from whoever brings it first. Everyone
// passes each one on before it says anything of the new roster, and links keep
// their order, so no later message can arrive too early.
func (s *Session) readDecision(l *link, r *reader) verdict {
	parent := r.Word()
	switch {
	case r.Failed || l.seats == 0:
		return malformed
	case !s.knowsRoster || parent != s.roster.digest:
		return stale
	case s.playing && l.peer == nil:
		l.early = true // a member takes no stranger's word for it, while it has another's to wait for
		if slices.ContainsFunc(s.voter.offered, l.isOf) {
			s.voter.reported = slices.Clone(r.Rest)
		}
		return accepted
	}
	c, err := s.parseChange(r.Rest)
	if err == nil && !s.canTakeSeat(c) {
		err = errBadChange
	}
	if err != nil {
		return s.convictLink(l, err)
	}
	s.decide(c)
	return accepted
}

// canTakeSeat reports whether a joiner, if a change admits it, has a state to go on from.
func (s *Session) canTakeSeat(c *change) bool {
	for _, m := range slices.Concat(s.roster.members, c.joins) {
		if !s.playing && s.ticket != 0 && m.seats == s.local && m.ticket == s.ticket {
			return s.status == Running && m.since >= s.final && s.isSaved(m.since)
		}
	}
	return true
}

// decide applies a change on which the members have agreed.
func (s *Session) decide(c *change) {
	before := s.roster
	s.roster = before.after(c, calmSeconds*s.manifest.TickRate)
	s.voter, s.proposer = voter{ceiling: math.MaxInt32}, proposer{}
	for _, l := range s.links {
		l.willing, l.early, l.canvassed = false, false, false
	}
	for _, p := range s.peers {
		p.asked = 0
	}
	if !c.isEmpty() {
		s.stuck, s.askedAt = 0, 0
	}

	admitted := !s.playing && s.local != 0 && s.ticket != 0 && s.roster.holds(s.local, s.ticket)
	if s.playing || admitted {
		s.decision = append(s.newMessage(kindDecision).word(before.digest), c.encoded...)
		s.broadcast(s.decision)
	}
	if d := c.removes(s.local); d != nil && s.playing {
		s.depart(d)
		return
	}
	for i := range c.departures {
		m, _ := before.find(c.departures[i].seats)
		s.remove(m, &c.departures[i])
	}
	if admitted {
		s.takeSeat()
	}
	for _, m := range c.joins {
		s.admit(m)
	}
	if s.config.Recover {
		s.comparison = nil // if the states still differ, the next checks will say so
	}
	if c.recovery != nil {
		s.recover(c.recovery)
	}
	s.bindLinks()
}

// depart ends the session of a member that is out of the roster.
func (s *Session) depart(d *departure) {
	s.playing = false
	if err := d.against(s.local); err != nil {
		s.drop(err)
		return
	}
	s.end(Left, Event{Kind: MatchLeft, Frame: d.end()}, "it has left")
}

// remove takes another member out of the match.
func (s *Session) remove(m member, d *departure) {
	err := d.against(m.seats)
	for seat := range m.seats.all() {
		s.announce(Event{Kind: PlayerLeft, Frame: d.end(), Seat: seat, Err: err})
	}
	for _, l := range s.links {
		if l.peer != nil && l.peer.seats == m.seats || l.isOf(m) {
			s.retire(l, err)
		}
	}
	if !s.playing {
		return
	}
	s.peers = slices.DeleteFunc(s.peers, func(p *peer) bool { return p.seats == m.seats })

	// The tail replaces whatever of it is held here and not confirmed, be that less or more.
	from := max(d.first, s.base())
	for i, seat := range m.seats.list() {
		queue := s.queues[seat]
		queue.Rewind(from)
		for frame := from; frame < d.end(); frame++ {
			queue.Put(&d.steps[frame-d.first][i])
		}
		queue.Close()
	}
	s.wrong = min(s.wrong, from)
}

// admit puts a joiner in the match.
func (s *Session) admit(m member) {
	for seat := range m.seats.all() {
		s.announce(Event{Kind: PlayerJoined, Frame: m.since, Seat: seat})
	}
	if s.playing && s.peerAt(m.seats.lowest()) == nil && m.seats != s.local {
		s.addPeer(m)
		s.wrong = min(s.wrong, m.since)
	}
}

// takeSeat makes this peer a member of the roster that it holds. It gives and
// takes inputs from its first frame on; earlier frames reach it as final ones.
func (s *Session) takeSeat() {
	self, _ := s.roster.find(s.local)
	s.playing, s.since, s.until = true, self.since, self.since
	s.queues = nil
	for seat := range s.allSeats.all() {
		s.queues = append(s.queues, queue.New(s.game.Input(), self.since))
		if !s.local.has(seat) {
			s.queues[seat].Close()
		}
	}
	for _, m := range s.roster.members {
		if m.seats != s.local {
			s.addPeer(m)
		}
	}
}
