package server

import (
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
)

// The relay runs beside the rooms' lock, on a copy of each member's ready links that its
// room's switchboard guards. So one match's traffic never waits for another's.

// A route is one direction of a link, for as long as both ends keep their lines.
type route struct {
	id   uint64
	seat int // of the other end
	to   line
	tab  *tab
}

// reroute gives a pair a new route if either end has a new line, on which frames may have been lost.
func (r *room) reroute(p *pair) {
	a, b := &p.ends[0], &p.ends[1]
	switch {
	case !p.ready || a.member.line == nil || b.member.line == nil || p.way == signal.Direct:
		p.route, a.line, b.line = 0, nil, nil
	case a.line != a.member.line || b.line != b.member.line:
		r.lastRoute++
		p.route, a.line, b.line, a.tab, b.tab = r.lastRoute, a.member.line, b.member.line, new(tab), new(tab)
	}
}

// copyRoutes needs both locks.
func (m *member) copyRoutes() {
	m.routed, m.routes = m.line, m.routes[:0]
	for other, p := range m.pairs {
		if near, far := p.sides(m); p.route != 0 {
			m.routes = append(m.routes, route{p.route, other.seat, far.line, near.tab})
		}
	}
}

// A sender relays what one connection sends. Whose it is follows from the connection, so
// nothing in a record can make it pass for another's, or reach beyond the member's own links.
type sender struct {
	member *member
	line   line
	rates  *rates
	meters *meters

	// These need the switchboard.
	datagrams, frames signal.Allowance
}

// routes needs the switchboard.
func (s *sender) routes() []route {
	if s.member.routed != s.line {
		return nil
	}
	return s.member.routes
}

func (s *sender) relayBundle(record []byte) error {
	board := &s.member.room.switchboard
	board.Lock()
	defer board.Unlock()
	cost, now := 0, time.Now()
	err := signal.ReadBundle(record, func(newest uint64, to signal.Address, datagram []byte) {
		recipients := 0
		for _, r := range s.routes() {
			if r.id == to.Route || r.seat != signal.Spectator && to.Seats&(1<<r.seat) != 0 && r.id <= newest {
				r.to.carry(r.id, datagram, now)
				recipients++
			}
		}
		cost += max(recipients, 1) * signal.Cost(datagram)
	})
	switch {
	case err != nil:
		return refuse(signal.BadMessage, "%v", err)
	case !s.datagrams.Take(s.rates.datagrams, max(cost, signal.Cost(nil)), now):
		return refuse(signal.BadMessage, "it relays no more than %d bytes of datagrams a second from one peer", s.rates.datagrams.PerSecond)
	}
	return nil
}

// relayFrame reports whether the frame had a route. One that has just been replaced is no offence.
func (s *sender) relayFrame(record []byte) (routed bool, err error) {
	id, frame, err := signal.ReadFrame(record)
	if err != nil {
		return false, refuse(signal.BadMessage, "%v", err)
	}
	board := &s.member.room.switchboard
	board.Lock()
	defer board.Unlock()
	i := slices.IndexFunc(s.routes(), func(r route) bool { return r.id == id })
	if i < 0 {
		return false, nil
	}
	r, cost, now := s.routes()[i], signal.Cost(frame), time.Now()
	if !r.tab.charge(s.line, id, cost, now.Add(s.frames.Borrow(s.rates.frames, cost, now))) {
		return false, refuse(signal.BadMessage, "it holds no more than %d bytes of one link's messages, and gave no credit for more", signal.Window)
	}
	s.meters.relayedBytes.Add(int64(len(frame)))
	r.to.post(&parcel{data: signal.EncodeFrame(id, frame), cost: cost, tab: r.tab})
	return true, nil
}

// A tab counts the frames that a sender has on a route. It gets credit as they are written to
// the recipient, so one that reads slowly holds up its senders, and costs the server no more.
type tab struct {
	mu      sync.Mutex
	sender  line
	route   uint64
	unpaid  int
	written int       // of that
	due     time.Time // when the sender's rate allows more
}

func (t *tab) charge(sender line, route uint64, cost int, due time.Time) (allowed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sender, t.route, t.due = sender, route, due
	t.unpaid += cost
	return t.unpaid <= signal.Window+signal.MaxMessage
}

func (t *tab) pay(cost int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.written += cost; t.written < signal.Window/4 {
		return
	}
	credit := t.written
	t.written = 0
	time.AfterFunc(time.Until(t.due), func() {
		t.mu.Lock()
		t.unpaid -= credit
		sender, route := t.sender, t.route
		t.mu.Unlock()
		sender.post(&parcel{data: signal.EncodeCredit(route, credit)})
	})
}
