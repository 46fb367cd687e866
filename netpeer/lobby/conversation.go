package lobby

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
	"github.com/retick/retick/netpeer/internal/relay"
)

// A reading is a message from the socket, or the end of them.
type reading struct {
	signal.Message
	err error
}

// converse says hello on a socket, and uses it until it fails or we are refused. The
// first answer is due within the limit.
func (c *connection) converse(ctx context.Context, s socket.Socket, limit time.Duration) error {
	exchange := relay.New(s.Via(), c.post)
	c.mesh.connect(exchange, c.target.URL.Hostname(), s.Via())
	defer c.mesh.disconnect()
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer s.Close()
	done := make(chan struct{})
	defer close(done)

	hello := signal.Message{Version: signal.Version, Type: signal.Hello, Request: c.wishes.addTo(c.request)}.Encode()
	helpers.Go(func() {
		_ = s.Write(hello)      // the reader has the better story, such as a refusal that came first
		if c.confirmed.Load() { // the last socket may have lost it
			c.send(signal.Message{Type: signal.Confirm})
		}
		c.drain(s, done)
	})
	helpers.Go(func() { exchange.Send(s.WriteDatagram, done) })
	helpers.Go(func() {
		for record, err := s.ReadDatagram(); err == nil; record, err = s.ReadDatagram() {
			if len(record) > 0 && record[0] == signal.Bundle {
				_ = exchange.Deliver(record) // one that is flawed is one more loss
			}
		}
	})
	// The reader waits for each message to be taken, since the records after a view depend on it.
	readings, taken := make(chan reading, 1), conduit.NewBell()
	helpers.Go(func() {
		for r := (reading{}); r.err == nil; {
			r = c.read(s, exchange)
			readings <- r
			select {
			case <-taken:
			case <-done:
				return
			}
		}
	})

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
			if taken.Ring(); !c.answered || r.Type == signal.Pong {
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

// read returns the next message, and meanwhile delivers what is relayed.
func (c *connection) read(s socket.Socket, exchange *relay.Exchange) (r reading) {
	for {
		record, err := s.Read()
		switch {
		case errors.Is(err, socket.ErrTooBig):
		case err != nil:
			return reading{err: c.unreachable(fmt.Errorf("the connection was lost: %w", socket.Cause(err)))}
		case exchange == nil || !signal.IsRelayed(record):
			if r.Message, err = signal.Decode(record); err == nil {
				return r
			}
		default:
			err = exchange.Deliver(record)
		}
		if err != nil {
			return reading{err: fmt.Errorf("%w: %w", ErrProtocol, err)}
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
	case m.Type == signal.Signal:
		c.mesh.handle(m)
	case m.Type == signal.Waiting && m.Gathering != nil:
		if err := m.Gathering.Check(); err != nil {
			return fmt.Errorf("%w: it sent %w", ErrProtocol, err)
		}
		if c.request.Join != "" { // a room that moves to another server keeps its name, but not its code
			c.request.Join, c.request.Room = "", m.Gathering.Room
			c.request.Players, c.request.MinPlayers = m.Gathering.Players, m.Gathering.MinPlayers
		}
		c.mesh.handle(m)
	case m.Type == signal.Update && m.View != nil:
		if err := m.View.Check(c.request); err != nil {
			return fmt.Errorf("%w: it sent %w", ErrProtocol, err)
		}
		if c.place.Member != 0 && c.place != m.View.Place {
			return fmt.Errorf("%w: it changed our place in the match", ErrProtocol)
		}
		if c.place = m.View.Place; m.View.Entered() {
			c.request.Players, c.request.MinPlayers = len(m.View.Occupants), 0 // which must not exceed it
		}
		c.mesh.handle(m)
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
	switch p.limit = 0; {
	case p.again:
		p.check()
	case p.place.Member == 0:
		p.timer.Reset(waitingPingInterval)
	case p.mesh.needsServer():
		p.timer.Reset(relayPingInterval)
	default:
		p.timer.Reset(pingInterval)
	}
}
