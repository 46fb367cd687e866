package rtc

import (
	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/netpeer"
)

// A Link is a WebRTC connection to one peer. It implements [netpeer.Link].
type Link struct {
	core   *conduit.Link
	keeper *keeper
}

var _ netpeer.Link = (*Link)(nil)

// SendDatagram queues a datagram, or drops it if it would have to wait behind others.
func (l *Link) SendDatagram(data []byte) error { return l.core.SendDatagram(data) }

// SendMessage queues a reliable message.
func (l *Link) SendMessage(data []byte) error { return l.core.SendMessage(data) }

// Flush sends what is queued. In a browser it has done so when it returns.
func (l *Link) Flush() { l.core.Flush() }

// Receive returns the next event, or false if none is waiting.
func (l *Link) Receive() (netpeer.Event, bool) { return l.core.Receive() }

// MaxDatagram returns [netpeer.MaxDatagram], which fits one UDP packet.
func (l *Link) MaxDatagram() int { return l.core.MaxDatagram() }

// Backlog returns the bytes of messages accepted that the peer is not yet known
// to have received.
func (l *Link) Backlog() int { return l.core.Backlog() }

// Close delivers the messages already accepted, and ends the link. It gives up
// after 5 s without progress or 30 s in all, and then returns an error if a
// message may have been lost. It blocks, so in a browser call it from a goroutine
// and not from a callback.
func (l *Link) Close() error { return l.core.Close() }
