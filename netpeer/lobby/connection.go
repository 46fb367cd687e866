package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

const (
	// serverTimeout is how long the server may take over what it should do at once. A
	// browser holds a socket back for up to 5 s after many have failed.
	serverTimeout = 6 * time.Second

	// pingTimeout is shorter, because in a match a false alarm costs only a new socket.
	pingTimeout = 2 * time.Second

	// pingInterval is the time between pings when there is no signal to send. It is shorter
	// while the socket carries a link, which must have a new one before its session gives up.
	// Before the match it is just short enough to spare the server pings of its own.
	pingInterval, relayPingInterval, waitingPingInterval = 5 * time.Second, time.Second, 9 * time.Second

	// leaveTimeout is short because someone is waiting to quit.
	leaveTimeout = 2 * time.Second

	// The pause between attempts to resume grows from the first to the longest.
	firstPause, longestPause = 100 * time.Millisecond, time.Second
)

// A connection is our line to the server: one socket until we are in the match, and
// after that as many as it takes.
type connection struct {
	outbox
	target  socket.Target
	request signal.Request
	wishes  wishes
	mesh    *mesh

	place     signal.Place // zero until we are in the match
	answered  bool         // the server has spoken on the latest socket
	confirmed atomic.Bool  // Room.Confirm has been called

	stop    context.CancelFunc
	leaving chan struct{}
	leave   func() // returns when the seat is free, or the server has had its chance
	ended   chan struct{}
	err     error // why it ended
}

// open dials and says hello. After that, ctx does not matter.
func (c *connection) open(ctx context.Context) error {
	s, err := c.dial(ctx, serverTimeout)
	if err != nil {
		return err
	}
	c.filled, c.signalled = conduit.NewBell(), conduit.NewBell()
	c.leaving, c.ended = make(chan struct{}), make(chan struct{})
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	c.leave = sync.OnceFunc(func() {
		close(c.leaving)
		c.send(signal.Message{Type: signal.Leave})
		defer time.AfterFunc(leaveTimeout, c.stop).Stop()
		<-c.ended
	})
	go func() {
		defer close(c.ended)
		defer c.stop()
		c.err = c.keep(ctx, s)
		c.mesh.loseServer(c.err)
	}()
	return nil
}

func (c *connection) dial(ctx context.Context, limit time.Duration) (socket.Socket, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s, err := socket.Dial(limited, c.target)
	switch {
	case err == nil:
		return s, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, socket.ErrUntrusted):
		return nil, fmt.Errorf("%w at %s: %w", ErrUntrusted, c.target.URL.Host, err)
	case limited.Err() != nil && c.target.Via != socket.ViaQUIC:
		err = errSilence(limit)
	}
	return nil, c.unreachable(err)
}

func errSilence(limit time.Duration) error { return fmt.Errorf("no answer within %v", limit) }

func (c *connection) unreachable(cause error) error {
	return fmt.Errorf("%w at %s: %w; check the address, and that the server is running", ErrNoServer, c.target.URL.Host, cause)
}

// keep converses until there is no use in resuming, and returns why.
func (c *connection) keep(ctx context.Context, s socket.Socket) error {
	err := c.seek(ctx, s)
	var giveUp time.Time
	var pause, limit time.Duration
	for c.place.Member != 0 && (errors.Is(err, ErrNoServer) || errors.Is(err, ErrBusy)) && !c.isLeaving() {
		switch {
		case c.answered:
			giveUp = time.Now().Add(time.Duration(c.place.GraceMS) * time.Millisecond)
			c.answered, pause, limit = false, firstPause, pingTimeout
		case time.Now().After(giveUp):
			if errors.Is(err, ErrBusy) {
				return fmt.Errorf("%w at %s: %w", ErrNoServer, c.target.URL.Host, err)
			}
			return err
		default:
			pause, limit = min(2*pause, longestPause), min(limit+time.Second, serverTimeout)
		}
		c.pause(pause) // if we are leaving, one more try says so
		c.request.Room, c.request.Join, c.request.Queue = cmp.Or(c.place.Room, c.request.Room), "", false
		c.request.Token, c.request.Resume, c.request.Seed = c.place.Token, c.place.Member, c.place.Seed
		if s, err = c.dial(ctx, limit); err == nil {
			err = c.converse(ctx, s, limit)
		}
	}
	if c.isLeaving() {
		return errLeft
	}
	return err
}

func (c *connection) pause(d time.Duration) {
	select {
	case <-time.After(d):
	case <-c.leaving:
	}
}

func (c *connection) isLeaving() bool {
	select {
	case <-c.leaving:
		return true
	default:
		return false
	}
}

// failure returns why the connection has ended, or nil if it has not or we left.
func (c *connection) failure() error {
	select {
	case <-c.ended:
		if !errors.Is(c.err, errLeft) {
			return c.err
		}
	default:
	}
	return nil
}
