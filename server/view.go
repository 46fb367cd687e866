package server

import (
	"cmp"
	"slices"

	"github.com/retick/retick/internal/signal"
)

// showViews tells each member what has changed for it.
func (r *room) showViews() {
	occupants, spectators := make([]signal.Occupant, r.size), 0
	for _, m := range r.members {
		if m.standing == entered && !m.Watch {
			occupants[m.seat] = signal.Occupant{Name: m.Name, Present: m.isPresent(), StandIn: m.StandIn}
		} else if m.isPresent() {
			spectators++
		}
	}
	for _, m := range r.members {
		if m.line == nil {
			continue
		}
		v := &signal.View{Links: m.links()}
		if m.standing == entered {
			v.Occupants, v.Spectators = occupants, spectators
			v.Place = signal.Place{
				Member: m.id, Token: m.token, Seat: m.seat, Seed: r.seed, Terms: r.terms, Late: m.late,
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

// links lists m's pairs, and declares ready those that have become so.
func (m *member) links() []signal.Link {
	var links []signal.Link
	for other, p := range m.pairs {
		p.ready = p.isUp() && m.standing == entered && other.standing == entered
		// A link that has failed is left out, so that its other end stops trying.
		if !p.hasFailed() {
			links = append(links, signal.Link{ID: p.id, Seat: other.seat, Offer: p.ends[0].member == m, Ready: p.ready})
		}
	}
	slices.SortFunc(links, func(a, b signal.Link) int { return cmp.Compare(a.ID, b.ID) })
	return links
}
