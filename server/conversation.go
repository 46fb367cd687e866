package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/coder/websocket"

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
	request, err := readHello(ctx, c)
	if err != nil {
		return err
	}
	m, err := s.rooms.enter(c, request)
	if err != nil {
		return err
	}
	err = s.listen(ctx, c, m)
	if r := new(refusal); err == nil || errors.As(err, &r) {
		s.rooms.leave(m, c)
	} else {
		// A browser says that it is going away when it unloads a page, links and all.
		s.rooms.lose(m, c, websocket.CloseStatus(err) != websocket.StatusGoingAway)
	}
	return err
}

func (s *Server) listen(ctx context.Context, c *client, m *member) error {
	var spent allowance
	for {
		_, data, err := c.conn.Read(ctx)
		if err != nil {
			return err
		}
		if !spent.take(s.rate, max(len(data), leastCost), time.Now()) {
			return refuse(signal.BadMessage, "it takes no more than %d bytes a second from one peer", s.rate.perSecond)
		}
		switch said, err := signal.Decode(data); {
		case err != nil:
			return refuse(signal.BadMessage, "%v", err)
		case said.Type == signal.Leave:
			return nil
		case said.Type == signal.Ping:
			c.send(signal.Message{Type: signal.Pong})
		case said.Type == signal.Signal:
			s.rooms.forward(m, c, said)
		case said.Type == signal.Pong, said.Type == signal.Linked, said.Type == signal.Unreachable, said.Type == signal.Confirm:
			s.rooms.report(m, c, said)
		default:
			return refuse(signal.BadMessage, "an unexpected %.20q message", said.Type)
		}
	}
}

func readHello(ctx context.Context, c *client) (none signal.Request, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	_, data, err := c.conn.Read(ctx)
	if err != nil {
		return none, err
	}
	m, err := signal.Decode(data)
	switch {
	case m.Version != 0 && m.Version != signal.Version:
		return none, refuse(signal.BadVersion, "it speaks version %d of the protocol, not %d", signal.Version, m.Version)
	case err != nil:
		return none, refuse(signal.BadMessage, "%v", err)
	case m.Type != signal.Hello || m.Version == 0:
		return none, refuse(signal.BadMessage, "the first message must be a hello with a version")
	}
	if err := m.CheckNames(); err != nil {
		return none, refuse(signal.BadName, "%v", err)
	}
	if err := m.CheckSettings(); err != nil {
		return none, refuse(signal.BadMessage, "%v", err)
	}
	return m.Request, nil
}
