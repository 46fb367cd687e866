package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/rtc"
)

// Join waits until the match can start, and then connects to every other player. With
// Config.Open, it may instead enter a match that is under way. To stop waiting, end ctx.
// Once Join has returned, ctx no longer matters.
func Join(ctx context.Context, c Config) (*Room, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	r := &Room{}
	c.RTC.RelayOnly = c.way() == signal.ThroughTURN
	r.mesh = mesh{config: c.RTC, server: &r.server.outbox, news: conduit.NewBell(), peers: map[uint64]*peer{}, open: map[*link]int{}}
	r.server.target, _ = c.target() // it is valid
	r.server.request, r.server.mesh = c.request(), &r.mesh
	r.server.wishes.ready, r.server.wishes.data = c.Ready, c.Data
	if err := r.server.open(ctx); err != nil {
		return nil, err
	}
	if err := r.awaitEntry(ctx, c); err != nil {
		// The server is told first. Otherwise the others could see their links fail,
		// and blame the network.
		r.server.leave()
		_ = r.mesh.close() // the links have carried nothing
		return nil, err
	}
	return r, nil
}

func (r *Room) awaitEntry(ctx context.Context, c Config) error {
	// Our attempts time out by themselves. This bounds the wait for the others'.
	limit := 2 * cmp.Or(c.RTC.ConnectTimeout, rtc.DefaultConnectTimeout)
	var deadline <-chan time.Time
	var begun int
	for {
		var err error
		select {
		case <-r.mesh.news:
		case <-r.server.ended:
			err = r.server.err
		case <-deadline:
			err = fmt.Errorf("%w: the other players had not all connected after %v; join again", ErrNoPath, limit)
		case <-ctx.Done():
			return context.Cause(ctx)
		}

		m := &r.mesh
		m.mu.Lock()
		gatherings, entered, failure := m.gatherings, m.view.Entered(), m.failure
		if m.gatherings = nil; len(m.peers) == 0 {
			deadline = nil
		} else if m.begun != begun {
			deadline, begun = time.After(limit), m.begun
		}
		m.mu.Unlock()

		for _, g := range gatherings {
			if c.Waiting != nil {
				c.Waiting(Gathering{g.Room, g.Code, g.Players, g.MinPlayers, occupants(g.Occupants), g.Self, &r.server})
			}
		}
		switch {
		case entered:
			return r.enter()
		case errors.Is(err, ErrNoPath):
			return cmp.Or(failure, err) // our own attempt knows more
		case err != nil:
			return err
		}
	}
}

// enter fills in what the caller sees.
func (r *Room) enter() error {
	m := &r.mesh
	m.mu.Lock()
	defer m.mu.Unlock()
	place := m.view.Place
	r.Seat, r.Seed, r.Terms, r.Late, r.Token = place.Seat, place.Seed, place.Terms, place.Late, place.Token
	founding := cmp.Or(m.view.Founding, new(signal.Founding))
	r.Name, r.Setup, r.SeatData = place.Room, founding.Setup, make([][]byte, len(m.view.Occupants))
	copy(r.SeatData, founding.Data)
	r.Links = make([]netpeer.Link, len(m.view.Occupants))
	for _, p := range m.founding {
		r.Links[p.seat] = p.link
	}
	m.founding = nil
	for seat, link := range r.Links {
		if link == nil && seat != r.Seat && !r.Late && !slices.Contains(founding.Vacant, seat) {
			return fmt.Errorf("%w: it began the match before we had a link to seat %d", ErrProtocol, seat)
		}
	}
	return nil
}
