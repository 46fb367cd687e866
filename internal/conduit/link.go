// Package conduit is the part of a link that does not depend on what carries it: its
// queues, and the frames by which no message is lost when one path replaces another.
//
// A link has a direct path, which package rtc makes, and a detour through the server,
// which package relay makes. Either may be missing.
package conduit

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

// ErrHungUp is a failure, except as the answer to our goodbye.
var ErrHungUp = fmt.Errorf("%w: the peer hung up without a goodbye", netpeer.ErrLost)

// Close waits for the peer while data moves, within these limits.
const (
	maxStall  = 5 * time.Second
	maxLinger = 30 * time.Second
)

// A Link implements netpeer.Link. Its other methods are for those who give it paths.
type Link struct {
	paths
	in   inbox
	out  outbox
	pump pump

	wake     Bell // the pump has work
	progress Bell // the pump sent part of a message

	oweReceipt atomic.Bool
	busy       atomic.Bool // the game has sent or received since the last ping

	life    context.Context // its cause is why the link ended
	cancel  context.CancelCauseFunc
	workers sync.WaitGroup

	closing  atomic.Bool // Close was called
	reported bool        // Receive has returned Closed
}

// New returns a link that has no path yet. It keeps only the values of ctx.
func New(ctx context.Context) *Link {
	l := &Link{wake: NewBell(), progress: NewBell()}
	l.life, l.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	l.pump.link = l
	l.workers.Go(l.pump.run)
	return l
}

// SendDatagram queues a datagram, or drops it if it would have to wait behind others.
func (l *Link) SendDatagram(data []byte) error {
	l.busy.Store(true)
	room := 0
	if p := l.sending(); p != nil {
		room = p.carrier.DatagramRoom()
	}
	return l.out.putDatagram(data, room)
}

// SendMessage queues a reliable message.
func (l *Link) SendMessage(data []byte) error {
	l.busy.Store(true)
	return l.out.putMessage(data)
}

// Flush sends what is queued. A browser has no other thread to leave that to, and a
// detour only takes a copy.
func (l *Link) Flush() {
	if runtime.GOOS == "js" || l.direct.Load() == nil && l.detour.Load() != nil {
		l.pump.send()
		return
	}
	l.wake.Ring()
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
		l.wake.Ring()
	case netpeer.Datagram:
		l.busy.Store(true)
	}
	return netpeer.Event{Kind: kind, Data: data}, kind != 0
}

// MaxDatagram returns netpeer.MaxDatagram, which fits one UDP packet on any path.
func (l *Link) MaxDatagram() int { return netpeer.MaxDatagram }

// Backlog returns the bytes of messages accepted that the peer is not yet known
// to have received.
func (l *Link) Backlog() int { return l.out.backlog() }

// Close delivers the messages already accepted, and ends the link. If it gives up
// on that, it returns an error.
func (l *Link) Close() error {
	l.out.seal()
	if l.closing.Swap(true) {
		return nil
	}
	defer l.Release()
	if l.life.Err() != nil {
		return nil
	}
	l.Flush()
	if !l.linger() && l.Backlog() > 0 {
		return fmt.Errorf("%w: the peer did not confirm the last %d bytes of messages", netpeer.ErrLost, l.Backlog())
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
			return errors.Is(cause, ErrHungUp) || errors.Is(cause, netpeer.ErrClosed)
		case <-time.After(maxStall):
			return false
		case <-deadline:
			return false
		}
	}
}

// Life returns a context that ends with the link, and has the reason as its cause.
func (l *Link) Life() context.Context { return l.life }

// Go runs work that must return once the link has ended.
func (l *Link) Go(work func()) { l.workers.Go(work) }

// Release ends the link at once, and waits for its workers.
func (l *Link) Release() {
	l.End(netpeer.ErrClosed)
	l.workers.Wait()
}

// End may be called from any goroutine. The first cause stands.
func (l *Link) End(cause error) {
	l.out.seal()
	l.cancel(cause)
	l.in.seal()
}
