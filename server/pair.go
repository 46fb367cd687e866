package server

import (
	"cmp"
	"time"

	"github.com/retick/retick/internal/signal"
)

// A pair is two members that have a link, or are making one. Signals are addressed
// to a pair, so none can reach a stranger, or a later holder of the same seat.
type pair struct {
	id       uint64
	ends     [2]end  // the first offers
	ready    bool    // both ends may use the link
	reporter *member // the first end to give up, if one has
	failed   bool    // and the other has since shown that it is alive, so the path is to blame
	way      signal.Way
	route    uint64 // in the relay, or 0
}

type end struct {
	member *member
	up     bool
	spent  signal.Allowance
	line   line // that the route is for
	tab    *tab
}

func everyPair(*pair) bool    { return true }
func unfinished(p *pair) bool { return !p.ready }

// sides returns m's end, and the other.
func (p *pair) sides(m *member) (near, far *end) {
	if p.ends[0].member == m {
		return &p.ends[0], &p.ends[1]
	}
	return &p.ends[1], &p.ends[0]
}

func (p *pair) isUp() bool { return p != nil && p.ends[0].up && p.ends[1].up }

func (p *pair) hasFailed() bool { return p != nil && p.failed }

// pair returns nil for a link that is not m's. That is no offence: it may have been.
func (m *member) pair(id uint64) *pair {
	for _, p := range m.pairs {
		if p.id == id {
			return p
		}
	}
	return nil
}

func (m *member) unpair(which func(*pair) bool) {
	for other, p := range m.pairs {
		if which(p) {
			delete(m.pairs, other)
			delete(other.pairs, m)
		}
	}
}

// report takes a member's word on a ping, its session or a link, and returns whether it was news.
func (m *member) report(said signal.Message) (news bool) {
	switch said.Type {
	case signal.Pong:
		news, m.probed, m.heard = m.isProbed(), time.Time{}, m.room.now
		for other, p := range m.pairs {
			p.failed = p.failed || p.reporter == other
		}
		return news
	case signal.Confirm:
		news, m.novice = m.novice, false
		return news
	case signal.Change:
		if news = m.isKnocking() || m.isQueued(); news {
			m.Ready, m.Data = said.Ready, said.Data
		} else if m.isLinking() {
			m.wish = &wish{said.Ready, said.Data}
		}
		return news
	}
	p := m.pair(said.Link)
	if p == nil || p.reporter != nil {
		return false
	}
	switch near, far := p.sides(m); {
	case near.up:
		return false
	case said.Type == signal.Linked:
		near.up = true
	default:
		p.reporter = m
		far.member.probe()
	}
	return true
}

// pairUp begins every link that is missing.
func (r *room) pairUp() {
	for i, a := range r.members {
		for _, b := range r.members[i+1:] {
			if !r.shouldLink(a, b) || a.pairs[b] != nil {
				continue
			}
			p := &pair{id: r.rooms.newID(), ends: [2]end{{member: a}, {member: b}}, way: r.wayBetween(a, b)}
			if a.Watch || !b.Watch && b.seat < a.seat {
				p.ends[0].member, p.ends[1].member = b, a
			}
			a.pairs[b], b.pairs[a] = p, p
			a.probe()
			b.probe()
		}
	}
}

func (r *room) wayBetween(a, b *member) signal.Way {
	switch {
	case r.rooms.config.NoRelay:
		return signal.Direct
	case a.Path == signal.Relayed || b.Path == signal.Relayed:
		return signal.Relayed
	}
	return cmp.Or(a.Path, b.Path)
}

// shouldLink leaves two latecomers apart until one has entered, so that a failure
// is always that of the one still outside. Nor does a latecomer wait for spectators.
func (r *room) shouldLink(a, b *member) bool {
	if r.stage == connecting {
		return a.isLinking() && b.isLinking()
	}
	wants := func(m *member) bool { return m.isLinking() || m.isPresent() }
	return a.seat != b.seat && (a.isPlaying() && wants(b) || b.isPlaying() && wants(a))
}
