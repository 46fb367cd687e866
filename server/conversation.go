package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/coder/websocket"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

// A refusal is an error that the client is told.
type refusal struct {
	code        signal.Code
	text        string
	fingerprint string // of the server that a move leads to
}

func refuse(code signal.Code, format string, args ...any) *refusal {
	return &refusal{code: code, text: fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return r.text }

// converse handles a client's messages. It returns nil if the client left in good order.
func (s *Server) converse(ctx context.Context, c *client) error {
	first, err := readFirst(c)
	if err != nil {
		return err
	}
	defer s.depart(c.from)
	if why := s.arrive(c.from); why != nil {
		return why
	}
	if first.Type == signal.Visit {
		return s.visitShared(ctx, c, first.Request)
	}
	m, err := s.greet(ctx, c, first)
	if m == nil {
		return err
	}
	out := &sender{member: m, line: c, rates: &s.rates, meters: c.meters}
	if c.wire.Via() == socket.ViaQUIC {
		go s.listenForDatagrams(c, out)
	}

	err = s.listen(c, out)
	if _, refused := errors.AsType[*refusal](err); err == nil || refused {
		s.rooms.leave(m, c)
	} else {
		// A browser says that it is going away when it unloads a page, links and all.
		s.rooms.lose(m, c, websocket.CloseStatus(err) != websocket.StatusGoingAway)
	}
	return err
}

func (s *Server) listen(c *client, out *sender) error {
	var spent signal.Allowance
	for {
		record, err := c.read()
		if err != nil {
			return err
		}
		cost, relayed := max(len(record), leastCost), false
		switch {
		case !signal.IsRelayed(record):
			var said signal.Message
			if said, err = signal.Decode(record); err != nil {
				return refuse(signal.BadMessage, "%v", err)
			} else if said.Type == signal.Leave {
				return nil
			} else if said.Type == signal.Change {
				cost = max(cost, changeCost)
			}
			err = s.hear(c, out.member, said)
		case record[0] == signal.Bundle:
			relayed, err = true, out.relayBundle(record)
		case record[0] == signal.Frame:
			relayed, err = out.relayFrame(record)
		default:
			return refuse(signal.BadMessage, "credit is for the server to give")
		}
		if err != nil {
			return err
		}
		if !relayed && !spent.Take(s.rates.messages, cost, time.Now()) {
			return refuse(signal.BadMessage, "it takes no more than %d bytes a second from one peer", s.rates.messages.PerSecond)
		}
	}
}

func (c *client) read() ([]byte, error) {
	record, err := c.wire.Read()
	if errors.Is(err, socket.ErrTooBig) {
		return nil, refuse(signal.BadMessage, "it takes no message of more than %d bytes", signal.MaxMessage)
	}
	return record, err
}

func (s *Server) hear(c *client, m *member, said signal.Message) error {
	switch said.Type {
	case signal.Ping:
		c.send(signal.Message{Type: signal.Pong})
	case signal.Signal:
		s.rooms.forward(m, c, said)
	case signal.Pong, signal.Linked, signal.Unreachable, signal.Confirm, signal.Change:
		if err := signal.CheckData(said.Data); err != nil {
			return refuse(signal.BadMessage, "%v", err)
		}
		s.rooms.report(m, c, said)
	default:
		return refuse(signal.BadMessage, "an unexpected %.20q message", said.Type)
	}
	return nil
}

func (s *Server) listenForDatagrams(c *client, out *sender) {
	for {
		record, err := c.wire.ReadDatagram()
		if err != nil {
			return
		}
		if why, refused := errors.AsType[*refusal](out.relayBundle(record)); refused {
			c.log.Info("refused", "from", c.from, "code", why.code, "reason", why.text)
			s.rooms.leave(out.member, c)
			c.dismiss(why)
			return
		}
	}
}
