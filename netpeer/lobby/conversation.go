package lobby

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
)

// A reading is a message from the socket, or the end of them.
type reading struct {
	signal.Message
	err error
}

// converse says hello on a socket, and uses it until it fails or we are refused. The
// first answer is due within the limit.
func (c *connection) converse(ctx context.Context, s *socket, limit time.Duration) error {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer s.close()
	done := make(chan struct{})
	defer close(done)

	hello := signal.Message{Version: signal.Version, Type: signal.Hello, Request: c.request}.Encode()
	helpers.Go(func() {
		s.write(hello)
		if c.confirmed.Load() { // the last socket may have lost it
			c.send(signal.Message{Type: signal.Confirm})
		}
		c.drain(s, done)
	})
	readings := make(chan reading)
	helpers.Go(func() { c.read(s, readings, done) })

	p := pulse{connection: c, timer: time.NewTimer(limit), limit: limit}
	defer p.timer.Stop()
	for {
		select {
		case r := <-readings:
			if r.err != nil {
				return r.err
			}
			if err := c.take(r.Message); err != nil {
				return err
			}
			if !c.answered || r.Type == signal.Pong {
				c.answered = true
				p.heard()
			}
		case <-c.signalled:
			p.check()
		case <-p.timer.C:
			if p.limit != 0 {
				return c.unreachable(errSilence(p.limit))
			}
			p.check()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *connection) read(s *socket, readings chan<- reading, done <-chan struct{}) {
	for r := (reading{}); r.err == nil; {
		data, err := s.read()
		if errors.Is(err, ErrProtocol) {
			r.err = err
		} else if err != nil {
			r.err = c.unreachable(fmt.Errorf("the connection was lost: %w", err))
		} else if r.Message, err = signal.Decode(data); err != nil {
			r.err = fmt.Errorf("%w: %w", ErrProtocol, err)
		}
		select {
		case readings <- r:
		case <-done:
			return
		}
	}
}

func (c *connection) take(m signal.Message) error {
	switch {
	case m.Type == signal.Refused:
		return refused(m)
	case m.Type == signal.Ping:
		c.send(signal.Message{Type: signal.Pong})
	case m.Type == signal.Pong:
	case m.Type == signal.Waiting, m.Type == signal.Signal:
		c.handle(m)
	case m.Type == signal.Update && m.View != nil:
		if err := m.View.Check(c.request); err != nil {
			return fmt.Errorf("%w: it sent %w", ErrProtocol, err)
		}
		if c.place.Member != 0 && c.place != m.View.Place {
			return fmt.Errorf("%w: it changed our place in the match", ErrProtocol)
		}
		if c.place = m.View.Place; m.View.Entered() {
			c.request.Players = len(m.View.Occupants)
		}
		c.handle(m)
	default:
		return unexpected(m)
	}
	return nil
}

// A pulse finds out a socket that has died in silence, as one does when the network
// changes. It has one ping out at a time.
type pulse struct {
	*connection
	timer *time.Timer
	limit time.Duration // on the answer that is awaited, or 0 if none is
	again bool          // a signal has been sent since the ping
}

func (p *pulse) check() {
	if p.again = p.limit != 0; p.again {
		return
	}
	if p.limit = pingTimeout; p.place.Member == 0 {
		p.limit = serverTimeout
	}
	p.send(signal.Message{Type: signal.Ping})
	p.timer.Reset(p.limit)
}

func (p *pulse) heard() {
	if p.limit = 0; p.again {
		p.check()
	} else {
		p.timer.Reset(pingInterval)
	}
}
