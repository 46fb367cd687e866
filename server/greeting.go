package server

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/retick/retick/internal/signal"
)

// greet takes a client's first message, and returns its member, if that is what comes of it.
func (s *Server) greet(ctx context.Context, c *client, first signal.Message) (m *member, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	request := first.Request
	if request.Resume == 0 || first.Type == signal.List {
		if request.Name, err = s.authenticate(ctx, c, request); err != nil {
			return nil, err
		}
	}
	request.Credential = ""
	switch {
	case first.Type == signal.List:
		c.send(signal.Message{Type: signal.Rooms, Rooms: s.rooms.list(request.Game, request.Mode)})
		return nil, nil
	case request.Path == signal.Relayed && s.config.NoRelay:
		return nil, refuse(signal.NoPath, "this server relays nothing")
	case request.NeedsTURN && (s.offer == "" || request.Watch):
		return nil, refuse(signal.NoPath, "a relay-only link needs a TURN server, and this one has none for you")
	}
	m, err = s.rooms.enter(c, request, c.from)
	if errors.Is(err, errUnknownCode) {
		return nil, s.rooms.findCode(ctx, request.Join)
	}
	return m, err
}

func readFirst(c *client) (signal.Message, error) {
	defer time.AfterFunc(c.timeout, c.wire.Close).Stop()
	record, err := c.read()
	if err != nil {
		return signal.Message{}, err
	}
	m, err := signal.Decode(record)
	switch {
	case m.Version != 0 && m.Version != signal.Version:
		return m, refuse(signal.BadVersion, "it speaks version %d of the protocol, not %d", signal.Version, m.Version)
	case err != nil:
		return m, refuse(signal.BadMessage, "%v", err)
	case m.Type != signal.Hello && m.Type != signal.List && m.Type != signal.Visit || m.Version == 0:
		return m, refuse(signal.BadMessage, "the first message must be a hello with a version")
	case m.Type == signal.List:
		m.Request = signal.Request{Game: m.Game, Mode: m.Mode, Credential: m.Credential}
		return m, nil
	case m.Type == signal.Visit:
		m.Request = signal.Request{Room: m.Room, Game: m.Game, Name: m.Name, Credential: m.Credential, Token: m.Token}
	}
	if err := m.CheckNames(); err != nil {
		return m, refuse(signal.BadName, "%v", err)
	}
	if err := m.CheckSettings(); err != nil && m.Type != signal.Visit {
		return m, refuse(signal.BadMessage, "%v", err)
	}
	return m, nil
}

// authenticate returns the name that the player is to have.
func (s *Server) authenticate(ctx context.Context, c *client, r signal.Request) (string, error) {
	if s.config.Authenticate == nil {
		return r.Name, nil
	}
	name, err := s.config.Authenticate(ctx, Visitor{c.from.Addr, r.Credential, r.Name, r.Game, r.Room})
	if err != nil {
		return "", refuse(signal.Denied, "%.300s", err.Error())
	}
	if err := (signal.Request{Queue: true, Name: name}).CheckNames(); err != nil {
		return "", refuse(signal.BadName, "on this server's record, %v", err)
	}
	return cmp.Or(name, r.Name), nil
}
