package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/retick/retick/internal/signal"
)

const (
	// maxQueued is how many bytes may wait for one client before it is cut off.
	maxQueued = 512 << 10

	// maxQueuedSignals is the point past which signals for it are lost instead, so
	// that no peer can get another cut off by flooding.
	maxQueuedSignals = maxQueued - 2*signal.MaxMessage
)

// A parcel waits to be written: an encoded message, or else a view.
type parcel struct {
	data []byte
	view *signal.View
}

// cost is what it counts for in a queue. Even the smallest takes memory to keep.
func (p *parcel) cost() int { return max(len(p.data), leastCost) }

func (p *parcel) encode() []byte {
	if p.view != nil {
		return signal.Message{Type: signal.Update, View: p.view}.Encode()
	}
	return p.data
}

// A client is one WebSocket connection, and a member's line. Sending to it never
// blocks, so a slow client delays nobody else.
type client struct {
	conn    *websocket.Conn
	socket  net.Conn
	timeout time.Duration
	log     *slog.Logger
	wake    chan struct{}

	mu        sync.Mutex
	queue     []*parcel
	queued    int     // bytes
	unsent    *parcel // a view in the queue that a newer one may replace
	entered   bool    // it has been shown its place
	dismissed bool    // hang up once the queue is written
}

func newClient(conn *websocket.Conn, socket net.Conn, c Config) *client {
	return &client{
		conn:    conn,
		socket:  socket,
		timeout: c.Timeout,
		log:     c.Logger.With("from", socket.RemoteAddr().String()),
		wake:    make(chan struct{}, 1),
	}
}

// run keeps the connection while converse reads from it, then ends it. A refusal
// from converse is the last thing that the client is sent.
func (c *client) run(ctx context.Context, converse func() error) {
	defer context.AfterFunc(ctx, c.cutOff)()
	alive, stop := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	helpers.Go(func() { c.ping(alive) })
	helpers.Go(func() {
		defer stop()
		c.write(alive)
	})

	var r *refusal
	if err := converse(); errors.As(err, &r) {
		c.log.Info("refused", "code", r.code, "reason", r.text)
	} else if err != nil {
		c.log.Debug("connection lost", "error", err)
		c.cutOff()
	}
	c.dismiss(r)
	helpers.Wait()
}

// cutOff closes the socket itself, which interrupts whatever is waiting on it.
func (c *client) cutOff() { _ = c.socket.Close() }

func (c *client) send(m signal.Message) {
	data := m.Encode()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.enqueue(&parcel{data: data})
}

func (c *client) pass(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := (&parcel{data: data}); c.queued+p.cost() <= maxQueuedSignals {
		c.enqueue(p)
	}
}

// show lets a view take the turn of one that is still queued, so a busy room costs
// a slow client nothing. The first with a place is kept, because it has the links
// with which the match began.
func (c *client) show(v *signal.View) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unsent == nil {
		c.unsent = &parcel{}
		c.enqueue(c.unsent)
	}
	c.unsent.view = v
	if v.Entered() && !c.entered {
		c.entered, c.unsent = true, nil
	}
}

func (c *client) enqueue(p *parcel) {
	switch {
	case c.dismissed:
	case c.queued+p.cost() > maxQueued:
		c.abort()
	default:
		c.queue = append(c.queue, p)
		c.queued += p.cost()
		c.wakeWriter()
	}
}

func (c *client) drop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.abort()
}

func (c *client) abort() {
	c.queue, c.dismissed = nil, true
	go c.cutOff() // closing a TLS socket can block
	c.wakeWriter()
}

// dismiss hangs up after what is queued, and after the refusal if there is one.
func (c *client) dismiss(r *refusal) {
	if r != nil {
		c.send(signal.Message{Type: signal.Refused, Code: r.code, Text: r.text})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dismissed = true
	c.wakeWriter()
}

func (c *client) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// next returns the oldest parcel, or nil and whether to hang up.
func (c *client) next() (p *parcel, dismissed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) == 0 {
		c.queue = nil
		return nil, c.dismissed
	}
	p, c.queue = c.queue[0], c.queue[1:]
	c.queued -= p.cost()
	if p == c.unsent {
		c.unsent = nil
	}
	return p, false
}

func (c *client) write(ctx context.Context) {
	defer c.hangUp()
	for {
		switch p, dismissed := c.next(); {
		case dismissed:
			return
		case p == nil:
			<-c.wake
		default:
			limited, cancel := context.WithTimeout(ctx, c.timeout)
			err := c.conn.Write(limited, websocket.MessageText, p.encode())
			cancel()
			if err != nil {
				return
			}
		}
	}
}

// hangUp closes politely, because a reset could destroy a refusal before it is read.
func (c *client) hangUp() {
	defer time.AfterFunc(c.timeout, c.cutOff).Stop()
	_ = c.conn.Close(websocket.StatusNormalClosure, "") // either way it is closed
}

// ping finds clients that have vanished or stopped reading, and keeps proxies
// from closing a quiet connection.
func (c *client) ping(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(c.timeout):
		}
		limited, cancel := context.WithTimeout(ctx, c.timeout)
		err := c.conn.Ping(limited)
		cancel()
		if err != nil {
			c.cutOff()
			return
		}
	}
}
