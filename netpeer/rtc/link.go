package rtc

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/netpeer"
)

// ErrLost is wrapped by the Err of a Closed event when the link failed.
var ErrLost = errors.New("the connection was lost")

// Close waits for the peer while data moves, within these limits.
const (
	maxStall  = 5 * time.Second
	maxLinger = 30 * time.Second
)

// A Link is a WebRTC connection to one peer. It implements [netpeer.Link].
type Link struct {
	stack *stack
	path  atomic.Pointer[path] // the one that sends

	in   inbox
	out  outbox
	pump pump

	wake     bell // the pump has work
	progress bell // the pump sent part of a message

	oweReceipt, owePing atomic.Bool
	busy                atomic.Bool // the game has sent or received since the last ping

	life    context.Context // its cause is why the link ended
	cancel  context.CancelCauseFunc
	workers sync.WaitGroup

	closing  atomic.Bool // Close was called
	reported bool        // Receive has returned Closed
}

var _ netpeer.Link = (*Link)(nil)

// newLink returns a link that has no path yet. It keeps only the values of ctx.
func newLink(ctx context.Context, s *stack) *Link {
	l := &Link{stack: s, wake: newBell(), progress: newBell()}
	l.life, l.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	l.pump.link = l
	return l
}

// SendDatagram queues a datagram, or drops it if it would have to wait behind others.
func (l *Link) SendDatagram(data []byte) error {
	l.busy.Store(true)
	return l.out.putDatagram(data, l.path.Load().datagramRoom())
}

// SendMessage queues a reliable message.
func (l *Link) SendMessage(data []byte) error {
	l.busy.Store(true)
	return l.out.putMessage(data)
}

// Flush sends what is queued. In a browser it has done so when it returns.
func (l *Link) Flush() {
	if runtime.GOOS == "js" {
		l.pump.send() // there is no other thread to leave it to
		return
	}
	l.wake.ring()
}

// Receive returns the next event, or false if none is waiting.
func (l *Link) Receive() (netpeer.Event, bool) {
	if l.reported {
		return netpeer.Event{}, false
	}
	if l.closing.Load() {
		l.reported = true
		return netpeer.Event{Kind: netpeer.Closed, Err: netpeer.ErrClosed}, true
	}
	kind, data := l.in.take()
	switch kind {
	case netpeer.Closed:
		l.reported = true
		return netpeer.Event{Kind: kind, Err: context.Cause(l.life)}, true
	case netpeer.Message:
		l.busy.Store(true)
		l.oweReceipt.Store(true)
		l.wake.ring()
	case netpeer.Datagram:
		l.busy.Store(true)
	}
	return netpeer.Event{Kind: kind, Data: data}, kind != 0
}

// MaxDatagram returns [netpeer.MaxDatagram], which fits one UDP packet.
func (l *Link) MaxDatagram() int { return netpeer.MaxDatagram }

// Backlog returns the bytes of messages accepted that the peer is not yet known
// to have received.
func (l *Link) Backlog() int { return l.out.backlog() }

// Close delivers the messages already accepted, and ends the link. It gives up
// after 5 s without progress or 30 s in all, and then returns an error if a
// message may have been lost. It blocks, so in a browser call it from a goroutine
// and not from a callback.
func (l *Link) Close() error {
	l.out.seal()
	if l.closing.Swap(true) {
		return nil
	}
	defer l.release()
	if l.life.Err() != nil {
		return nil
	}
	l.Flush()
	if !l.linger() && l.Backlog() > 0 {
		return fmt.Errorf("%w: the peer did not confirm the last %d bytes of messages", ErrLost, l.Backlog())
	}
	return nil
}

// linger waits for the peer to hang up, which it does when it has our goodbye.
func (l *Link) linger() (confirmed bool) {
	deadline := time.After(maxLinger)
	for {
		select {
		case <-l.progress:
		case <-l.life.Done():
			cause := context.Cause(l.life)
			return errors.Is(cause, errHungUp) || errors.Is(cause, netpeer.ErrClosed)
		case <-time.After(maxStall):
			return false
		case <-deadline:
			return false
		}
	}
}

// release ends the link at once, and waits until its sockets are closed.
func (l *Link) release() {
	l.end(netpeer.ErrClosed)
	l.workers.Wait()
}

// end may be called from any goroutine. The first cause stands.
func (l *Link) end(cause error) {
	l.out.seal()
	l.cancel(cause)
	l.in.seal()
}
