package server

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

// A wire is the server's end of a socket.
type wire interface {
	socket.Socket
	// open waits until the stream can be used.
	open() error
	// hangUp closes politely, because a reset could destroy a refusal before it is read.
	hangUp()
}

// A client is one connection, and a member's line. Sending to it never blocks, so a slow
// client delays nobody else. While it has nothing to write it has no goroutine for that.
type client struct {
	wire    wire
	from    origin
	timeout time.Duration
	log     *slog.Logger
	meters  *meters
	stall   *time.Timer   // cuts it off
	ended   chan struct{} // closed once it has hung up

	mu        sync.Mutex
	queue     queue
	writing   bool // a goroutine is, or none may yet
	dismissed bool // hang up once the queue is written

	courier courier
}

func newClient(w wire, c Config, m *meters) *client {
	return &client{wire: w, timeout: c.Timeout, log: c.Logger, meters: m, ended: make(chan struct{}), writing: true}
}

// run keeps the connection while converse reads from it, then ends it. A refusal
// from converse is the last thing that the client is sent.
func (c *client) run(ctx context.Context, converse func() error) {
	defer c.courier.close()
	defer c.wire.Close()
	defer context.AfterFunc(ctx, c.wire.Close)()
	c.stall = time.AfterFunc(c.timeout, c.wire.Close)
	if err := c.wire.open(); !c.stall.Stop() || err != nil {
		return
	}
	c.writing = false

	var r *refusal
	if err := converse(); errors.As(err, &r) {
		c.log.Info("refused", "from", c.from, "code", r.code, "reason", r.text)
	} else if err != nil {
		c.log.Debug("connection lost", "from", c.from, "error", err)
		c.wire.Close()
	}
	c.dismiss(r)
	<-c.ended
}

func (c *client) send(m signal.Message) { c.post(&parcel{data: m.Encode()}) }

func (c *client) post(p *parcel) {
	c.change(func(q *queue) { q.add(p) })
}

func (c *client) pass(data []byte) {
	c.change(func(q *queue) { q.addSignal(data) })
}

func (c *client) show(v *signal.View) {
	c.change(func(q *queue) { q.addView(v) })
}

func (c *client) tell(g *signal.Gathering) {
	c.change(func(q *queue) { q.addGathering(g) })
}

func (c *client) change(add func(*queue)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dismissed {
		return
	}
	if add(&c.queue); c.queue.overflows() {
		c.meters.stalled.Add(1)
		c.abort()
	}
	c.wakeWriter()
}

func (c *client) drop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.abort()
	c.wakeWriter()
}

func (c *client) abort() {
	c.queue = queue{}
	c.part()
	go c.wire.Close() // QUIC waits for its own goroutine
}

// dismiss hangs up after what is queued, and after the refusal if there is one.
func (c *client) dismiss(r *refusal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r != nil && !c.dismissed {
		c.meters.refuse(r.code)
		c.queue.add(&parcel{data: signal.Message{Type: signal.Refused, Code: r.code, Text: r.text, Fingerprint: r.fingerprint}.Encode()})
	}
	c.part()
	c.wakeWriter()
}

func (c *client) part() {
	if !c.dismissed {
		c.dismissed = true
		c.meters.parting.Add(1)
	}
}

func (c *client) wakeWriter() {
	if !c.writing {
		c.writing = true
		go c.write()
	}
}

// next returns the oldest parcel, or nil and whether to hang up.
func (c *client) next() (p *parcel, dismissed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p = c.queue.take()
	c.writing = p != nil || c.dismissed
	return p, c.dismissed
}

func (c *client) write() {
	p, dismissed := c.next()
	for ; p != nil; p, dismissed = c.next() {
		c.stall.Reset(c.timeout)
		err := c.wire.Write(p.encode())
		if !c.stall.Stop() {
			c.meters.stalled.Add(1)
		}
		if err != nil {
			c.drop()
		} else if p.tab != nil {
			p.tab.pay(p.cost)
		}
	}
	if dismissed {
		c.stall.Reset(c.timeout)
		c.wire.hangUp()
		c.stall.Stop()
		c.meters.parting.Add(-1)
		close(c.ended)
	}
}
