package server

import (
	"cmp"
	"slices"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/server/internal/traversal"
)

// showViews tells each member what has changed for it.
func (r *room) showViews() {
	occupants, spectators := make([]signal.Occupant, r.size), 0
	for _, m := range r.members {
		if m.standing == entered && !m.Watch {
			occupants[m.seat] = m.occupant()
		} else if m.isPresent() {
			spectators++
		}
	}
	// No frame may reach a peer before the view that has its route.
	r.switchboard.Lock()
	defer r.switchboard.Unlock()
	for _, m := range r.members {
		v := &signal.View{Links: m.links(), ICE: m.renewICE()}
		if m.copyRoutes(); m.line == nil {
			continue
		}
		if m.standing == entered {
			v.Occupants, v.Spectators, v.Founding = occupants, spectators, r.founding
			v.Place = signal.Place{
				Member: m.id, Token: m.token, Room: r.name, Seat: m.seat, Seed: r.seed, Terms: r.terms, Late: m.late,
				GraceMS: int(r.rooms.config.Grace.Milliseconds()),
			}
		}
		if v.Equal(m.shown) && m.answered {
			continue
		}
		m.shown, m.answered = v, true
		m.line.show(v)
	}
}

func (m *member) occupant() signal.Occupant {
	return signal.Occupant{Name: m.Name, Present: m.line != nil, StandIn: m.StandIn, Ready: m.Ready && m.standing != entered, Data: m.Data}
}

// renewICE gives STUN to one who makes links, and TURN too if it has a seat or a host.
func (m *member) renewICE() signal.ICE {
	r, rs := m.room, m.room.rooms
	if rs.traversal == nil || !m.isLinking() && m.standing != entered || m.Path == signal.Relayed {
		return signal.ICE{}
	}
	m.ice.Address = rs.iceAddress
	if (m.isSeated() || r.hosted) && (m.pass == nil || r.elapsed(m.issued, traversal.Lifetime/2)) {
		if m.pass == nil {
			m.pass = rs.traversal.Admit(r.name)
		}
		m.ice.Username, m.ice.Password = m.pass.Issue(r.now)
		m.issued = r.now
		r.elapsed(m.issued, traversal.Lifetime/2) // sets the alarm
	}
	return m.ice
}

func (m *member) revokePass() {
	if m.pass != nil {
		m.room.rooms.deferred = append(m.room.rooms.deferred, m.pass.Revoke)
		m.pass, m.ice = nil, signal.ICE{}
	}
}

// links lists m's pairs, and declares ready those that have become so.
func (m *member) links() []signal.Link {
	var links []signal.Link
	for other, p := range m.pairs {
		p.ready = p.isUp() && m.standing == entered && other.standing == entered
		m.room.reroute(p)
		// A link that has failed is left out, so that its other end stops trying.
		if !p.hasFailed() {
			links = append(links, signal.Link{ID: p.id, Seat: other.seat, Offer: p.ends[0].member == m, Ready: p.ready, Way: p.way, Route: p.route})
		}
	}
	slices.SortFunc(links, func(a, b signal.Link) int { return cmp.Compare(a.ID, b.ID) })
	return links
}
