// Package lobby joins a named room on a server, and returns a ready link to each
// other player in it. The server is `retick serve`, or package server.
package lobby

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
)

// A Room is a match whose players are all connected. The links do not depend on
// the server.
type Room struct {
	// Seat is ours. Seats count from 0, in order of arrival.
	Seat int
	// Seed is random, and the same for every player.
	Seed uint64
	// Links has the link to each player by seat, and nil at our own.
	Links []netpeer.Link

	server *connection
}

// Join waits until the room is full, for as long as ctx allows, and then connects
// to every other player. The first to arrive creates the room. Once Join has
// returned, ctx no longer matters.
func Join(ctx context.Context, c Config) (*Room, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	server, err := dial(ctx, c.Server)
	if err != nil {
		return nil, err
	}
	seated, err := awaitSeat(ctx, c, server)
	if err != nil {
		server.leave()
		return nil, err
	}
	room := &Room{Seat: seated.Seat, Seed: seated.Seed, Links: make([]netpeer.Link, c.Players), server: server}
	if err := room.connect(ctx, c.RTC); err != nil {
		_ = room.Close() // the links have carried nothing
		return nil, err
	}
	server.ignore()
	return room, nil
}

func awaitSeat(ctx context.Context, c Config, server *connection) (signal.Message, error) {
	server.send(signal.Message{Version: signal.Version, Type: signal.Hello, Room: c.Room, Game: c.Game, Players: c.Players})

	// Only the first answer is due at once; players may take any time to come.
	limited, cancel := context.WithTimeoutCause(ctx, serverTimeout, errNoAnswer)
	defer cancel()
	m, err := server.receive(limited)
	for ; err == nil && m.Type == signal.Waiting; m, err = server.receive(ctx) {
		if c.Waiting != nil {
			c.Waiting(m.Joined, m.Players)
		}
	}
	if err == nil && (m.Type != signal.Seated || m.Seat < 0 || m.Seat >= c.Players) {
		err = unexpected(m)
	}
	return m, err
}

// Close closes every link, all at once, and leaves the room, whose name is free
// again when all its players have left. Closing twice is harmless.
func (r *Room) Close() error {
	errs := make([]error, len(r.Links))
	var closing sync.WaitGroup
	for seat, link := range r.Links {
		if link == nil {
			continue
		}
		closing.Go(func() {
			if err := link.Close(); err != nil {
				errs[seat] = fmt.Errorf("the link to seat %d: %w", seat, err)
			}
		})
	}
	if r.server != nil {
		r.server.leave()
	}
	closing.Wait()
	return errors.Join(errs...)
}
