package simnet

import (
	"time"

	"github.com/retick/retick/netpeer"
)

const (
	// maxUnflushedDatagrams is when SendDatagram begins to return ErrBacklog.
	maxUnflushedDatagrams = 1024

	// maxUnreadDatagrams is when more are lost unseen, as at a full socket.
	maxUnreadDatagrams = 4096

	// maxUnreadMessages bounds what tiny messages cost beyond their bytes.
	maxUnreadMessages = 16384
)

// A Link is one end of a simulated connection. It implements [netpeer.Link].
//
// What is flushed at time t can be received exactly when the network's clock
// reaches t plus the packet's delay.
type Link struct {
	net       *Network
	out, in   *wire
	unflushed []outgoing
	datagrams int    // how many of unflushed are datagrams
	lent      []byte // the Data of the last event
	closed    bool
	reported  bool // Receive has returned Closed
}

type outgoing struct {
	data     []byte
	reliable bool
}

var _ netpeer.Link = (*Link)(nil)

// SendDatagram queues a datagram until the next Flush.
func (l *Link) SendDatagram(data []byte) error {
	if err := netpeer.CheckSend(data, netpeer.MaxDatagram, l.closed); err != nil {
		return err
	}
	if l.datagrams == maxUnflushedDatagrams {
		return netpeer.ErrBacklog
	}
	l.datagrams++
	l.unflushed = append(l.unflushed, outgoing{data: l.out.buffers.copyOf(data)})
	return nil
}

// SendMessage queues a reliable message until the next Flush.
func (l *Link) SendMessage(data []byte) error {
	if err := netpeer.CheckSend(data, netpeer.MaxMessage, l.closed); err != nil {
		return err
	}
	if l.out.backlogBytes+len(data) > netpeer.MaxBacklog || l.out.backlogCount == maxUnreadMessages {
		return netpeer.ErrBacklog
	}
	l.out.backlogBytes += len(data)
	l.out.backlogCount++
	l.unflushed = append(l.unflushed, outgoing{data: l.out.buffers.copyOf(data), reliable: true})
	return nil
}

// Flush sends what is queued, at the network's present time.
func (l *Link) Flush() {
	for i := range l.unflushed {
		o := &l.unflushed[i]
		if o.reliable {
			l.out.sendMessage(l.net.now, o.data)
		} else {
			l.out.sendDatagram(l.net.now, o.data)
		}
		o.data = nil
	}
	l.unflushed, l.datagrams = l.unflushed[:0], 0
}

// Receive returns the event that arrived earliest, or false if none has arrived.
func (l *Link) Receive() (netpeer.Event, bool) {
	if !l.closed {
		kind, data := l.in.next(l.net.now)
		if kind == 0 {
			return netpeer.Event{}, false
		}
		if kind != netpeer.Closed {
			l.in.buffers.put(l.lent)
			l.lent = data
			return netpeer.Event{Kind: kind, Data: data}, true
		}
		l.closed = true
	}
	if l.reported {
		return netpeer.Event{}, false
	}
	l.reported = true
	return netpeer.Event{Kind: netpeer.Closed, Err: netpeer.ErrClosed}, true
}

// MaxDatagram returns [netpeer.MaxDatagram].
func (l *Link) MaxDatagram() int { return netpeer.MaxDatagram }

// Backlog returns the bytes of messages accepted that the peer has not received.
func (l *Link) Backlog() int { return l.out.backlogBytes }

// Close flushes the link and ends it. The news travels like one more message.
func (l *Link) Close() error {
	if !l.closed {
		l.Flush()
		l.out.sendMessage(l.net.now, nil)
		l.closed = true
	}
	return nil
}

// Cut breaks the direction from this end to the other for d from now. Datagrams
// flushed in that time are lost, and messages set out when it ends. What is
// already on its way arrives. A cut never shortens an earlier one.
func (l *Link) Cut(d time.Duration) {
	l.out.cutUntil = max(l.out.cutUntil, later(l.net.now, d))
}
