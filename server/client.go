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

// maxQueued is how many bytes may wait for one client. It holds all that 15 peers
// are allowed to signal, so no player can get another cut off by flooding.
const maxQueued = 16 * signalAllowance

// A client is one WebSocket connection. Sending to it never blocks, so a slow
// client delays nobody else.
type client struct {
	conn    *websocket.Conn
	socket  net.Conn
	timeout time.Duration
	log     *slog.Logger
	wake    chan struct{}

	mu        sync.Mutex
	queue     [][]byte
	queued    int  // bytes
	dismissed bool // hang up once the queue is written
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

func (c *client) send(m signal.Message) { c.sendEncoded(m.Encode()) }

func (c *client) sendEncoded(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dismissed {
		return
	}
	if c.queued+len(data) > maxQueued {
		c.queue, c.dismissed = nil, true
		go c.cutOff() // closing a TLS socket can block
	} else {
		c.queue = append(c.queue, data)
		c.queued += len(data)
	}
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

// next returns the oldest queued message, or nil and whether to hang up.
func (c *client) next() (data []byte, dismissed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) == 0 {
		c.queue = nil
		return nil, c.dismissed
	}
	data, c.queue = c.queue[0], c.queue[1:]
	c.queued -= len(data)
	return data, false
}

func (c *client) write(ctx context.Context) {
	defer c.hangUp()
	for {
		switch data, dismissed := c.next(); {
		case dismissed:
			return
		case data == nil:
			<-c.wake
		default:
			limited, cancel := context.WithTimeout(ctx, c.timeout)
			err := c.conn.Write(limited, websocket.MessageText, data)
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
