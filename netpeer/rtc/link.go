package rtc

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netpeer"
)

// ErrLost is wrapped by the Err of a Closed event when the link failed.
var ErrLost = errors.New("the connection was lost")

// errHungUp is a failure, except as the answer to our goodbye.
var errHungUp = fmt.Errorf("%w: the peer hung up without a goodbye", ErrLost)

// Close waits for the peer while data moves, within these limits.
const (
	maxStall  = 5 * time.Second
	maxLinger = 30 * time.Second
)

// A Link is a WebRTC connection to one peer. It implements [netpeer.Link].
type Link struct {
	conn                 *webrtc.PeerConnection
	unreliable, reliable *webrtc.DataChannel

	in  inbox
	out outbox

	wake     bell // the pump has work
	progress bell // the pump sent a frame

	opened   chan struct{} // both channels are open
	ended    chan struct{} // the link is over
	released chan struct{} // its sockets are closed
	endOnce  sync.Once
	cause    error // why it ended; set before the inbox is sealed

	closing  atomic.Bool // Close was called
	reported bool        // Receive has returned Closed
}

var _ netpeer.Link = (*Link)(nil)

// SendDatagram queues a datagram, or drops it if 128 KiB of them are unacknowledged.
func (l *Link) SendDatagram(data []byte) error {
	return l.out.putDatagram(data, l.unreliable.BufferedAmount())
}

// SendMessage queues a reliable message.
func (l *Link) SendMessage(data []byte) error { return l.out.putMessage(data) }

// Flush sends what is queued.
func (l *Link) Flush() { l.wake.ring() }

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
		return netpeer.Event{Kind: kind, Err: l.cause}, true
	case netpeer.Message:
		l.wake.ring() // the peer is owed a receipt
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
// message may have been lost.
func (l *Link) Close() error {
	l.out.seal()
	if l.closing.Swap(true) {
		return nil
	}
	defer l.release()
	select {
	case <-l.ended:
		return nil
	default:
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
		case <-l.ended:
			return errors.Is(l.cause, errHungUp) || errors.Is(l.cause, netpeer.ErrClosed)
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
	<-l.released
}

// end may be called from any goroutine. The first cause stands.
func (l *Link) end(cause error) {
	l.endOnce.Do(func() {
		l.cause = cause
		l.out.seal()
		l.in.seal()
		close(l.ended)
	})
}
