package session

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/netpeer"
)

// A peer is what a member knows of another.
type peer struct {
	member
	link *link // nil while there is none to it

	heard       int // the tick on which it last was
	interrupted bool
	expelled    *grounds // why it must go, whatever it does now
	gone        *grounds // why it will not be heard again
	asked       int      // the tick since which a vote of its is awaited, or 0

	ready  bool // it has every founder's hello
	hold   int  // the frame at which it holds the match, or noHold
	window int

	// Inputs and checks pass between two members from start on: the later of their
	// joins, or the last recovery.
	start   int
	acked   int // it holds our inputs up to this frame
	reach   int // its inputs go up to this frame
	claimed int // the latest state that it has confirmed
	matched int // the latest state on which our checks agree
	claims  [ringFrames]claim

	lead
	mispredictions, resimulated, maxRollback int
}

// A claim is a peer's check of a state, kept until we have confirmed that state too.
type claim struct {
	frame int32
	check uint32
}

func (s *Session) addPeer(m member) {
	p := &peer{member: m, heard: s.now, ready: m.ticket != 0, hold: noHold, window: MaxWindow}
	s.peers = append(s.peers, p)
	slices.SortFunc(s.peers, func(a, b *peer) int { return a.seats.lowest() - b.seats.lowest() })
	s.restartStream(p, s.since)
}

// restartStream has inputs and checks pass from a frame on, or from the peer's
// join if that is later.
func (s *Session) restartStream(p *peer, frame int) {
	p.start = max(frame, s.since, p.since)
	p.acked, p.reach, p.claimed, p.matched = p.start, p.start, p.start, p.start
	clear(p.claims[:])
	for seat := range p.seats.all() {
		s.queues[seat].Open(p.start)
	}
}

// peerAt returns the other member that plays a seat, or nil.
func (s *Session) peerAt(seat int) *peer {
	if i := slices.IndexFunc(s.peers, func(p *peer) bool { return p.seats.has(seat) }); i >= 0 {
		return s.peers[i]
	}
	return nil
}

// post sends a message if it can. What matters is sent again when a link is bound.
func (p *peer) post(m message) {
	if p.link != nil {
		p.link.post(m)
	}
}

func (p *peer) expel(c cause, text string) {
	if p.expelled == nil {
		p.expelled = &grounds{c, text}
	}
}

// Connect gives the session a new link to the peer that plays the seats, or means
// to join and play them. It replaces any earlier link for those seats, without
// loss, once that peer's session has its end of it too.
func (s *Session) Connect(to netpeer.Link, seats ...int) error {
	set, err := setOf(seats, s.allSeats.count())
	switch {
	case err != nil:
		return err
	case set == 0:
		return errors.New("a link to a player needs its seats: give a spectator's to AddSpectator")
	case set.overlaps(s.local):
		return fmt.Errorf("%v is played here", set&s.local)
	}
	if err := s.canLink(to); err != nil {
		return err
	}
	for _, l := range s.links {
		if l.peer == nil && l.seats.overlaps(set) {
			s.retire(l, nil)
		}
	}
	s.addLink(to, set)
	return nil
}

// AddSpectator gives a player's session a link to a spectator.
func (s *Session) AddSpectator(to netpeer.Link) error {
	spectators := 0
	for _, l := range s.links {
		if l.seats == 0 && !l.retired {
			spectators++
		}
	}
	switch {
	case s.local == 0:
		return errors.New("a spectator follows a player, and not another spectator")
	case spectators == MaxSpectators:
		return fmt.Errorf("there are %d spectators already, which is the most", MaxSpectators)
	}
	if err := s.canLink(to); err != nil {
		return err
	}
	s.addLink(to, 0)
	return nil
}

func (s *Session) canLink(to netpeer.Link) error {
	switch {
	case to == nil:
		return errors.New("the link is nil")
	case !s.live():
		return ErrOver
	case s.script != nil:
		return errors.New("a match taken over from a log is a local one")
	case slices.ContainsFunc(s.links, func(l *link) bool { return sameLink(l.wire, to) }):
		return errors.New("the session has that link already")
	}
	return s.checkRoom()
}

// bindLinks pairs each member with the newest link that has shown its ticket, and
// gives up on a member whose seat a new process has come for.
func (s *Session) bindLinks() {
	for _, l := range s.links {
		if l.peer != nil || l.retired || !l.greeted {
			continue
		}
		for _, p := range s.peers {
			switch {
			case l.isOf(p.member):
				s.bind(p, l)
			case p.seats.overlaps(l.seats) && (p.ticket == 0 || p.link != nil || l.ticket != 0):
				p.gone = &grounds{disconnected, "it has started again"}
			}
		}
	}
}

// bind repeats what an earlier link may have lost, or what had no link to go by.
func (s *Session) bind(p *peer, l *link) {
	if p.link != nil {
		s.retire(p.link, nil)
	}
	p.link, l.peer, p.window, p.gone = l, p, l.window, nil
	if s.decision != nil {
		l.post(s.decision)
	}
	if s.proposal != nil {
		l.post(s.proposal.request)
	}
	if s.comparison != nil && s.comparison.ours != nil {
		l.post(s.comparison.ours)
	}
	if s.testimony != nil && l.witnessed {
		l.post(s.testimony)
	}
	for frame := p.acked; frame < s.sampled(); frame++ {
		for seat := range s.local.all() {
			if bulk := s.queues[seat].Bulk(frame); bulk != nil {
				l.post(s.commandsMessage(seat, frame, bulk))
			}
		}
	}
}
