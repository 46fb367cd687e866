package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/retick/retick/internal/signal"
)

// A refusal is an error that the client is told.
type refusal struct {
	code signal.Code
	text string
}

func refuse(code signal.Code, format string, args ...any) *refusal {
	return &refusal{code, fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return r.text }

// converse handles a client's messages. It returns nil if the client left in good order.
func (s *Server) converse(ctx context.Context, c *client) error {
	hello, err := readHello(ctx, c)
	if err != nil {
		return err
	}
	p, err := s.rooms.join(c, hello)
	if err != nil {
		return err
	}
	defer s.rooms.leave(p)

	for {
		m, err := signal.Read(ctx, c.conn)
		switch {
		case errors.Is(err, signal.ErrMalformed):
			return refuse(signal.BadMessage, "%v", err)
		case err != nil:
			return err
		case m.Type == signal.Leave:
			return nil
		}
		if err := s.rooms.handle(p, m); err != nil {
			return err
		}
	}
}

func readHello(ctx context.Context, c *client) (signal.Message, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	m, err := signal.Read(ctx, c.conn)
	switch {
	case m.Version != 0 && m.Version != signal.Version:
		return m, refuse(signal.BadVersion, "it speaks version %d of the protocol, not %d", signal.Version, m.Version)
	case errors.Is(err, signal.ErrMalformed):
		return m, refuse(signal.BadMessage, "%v", err)
	case err != nil:
		return m, err
	case m.Type != signal.Hello || m.Version == 0:
		return m, refuse(signal.BadMessage, "the first message must be a hello with a version")
	}
	if err := signal.CheckNames(m.Room, m.Game); err != nil {
		return m, refuse(signal.BadName, "%v", err)
	}
	if err := signal.CheckPlayers(m.Players); err != nil {
		return m, refuse(signal.BadMessage, "%v", err)
	}
	return m, nil
}
