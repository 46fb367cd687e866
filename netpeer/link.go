// Package netpeer defines Link, the connection between two peers that every
// network model in retick runs over.
//
// The links are in the packages below this one: simnet simulates a network from
// a seed, and rtc uses WebRTC data channels. Package lobby joins a room and
// hands back ready links. To write a link of your own, implement Link and run
// package linktest on it.
package netpeer

import "errors"

const (
	// MaxDatagram is the size in bytes of the largest datagram that retick
	// sends. Every link carries at least this much.
	MaxDatagram = 1100

	// MaxMessage is the size in bytes of the largest reliable message.
	MaxMessage = 1 << 20

	// MaxBacklog is how many bytes of reliable messages a link holds for a peer
	// that has not taken them, before SendMessage returns ErrBacklog. A link may
	// also limit their number, to no fewer than a thousand.
	MaxBacklog = 4 << 20
)

// ErrLost is wrapped by the Err of a Closed event when a link has failed.
var ErrLost = errors.New("the connection was lost")

// Errors of the send methods. A link may wrap them; test with errors.Is.
var (
	ErrEmpty    = errors.New("nothing to send")
	ErrTooLarge = errors.New("too large for the link")
	ErrBacklog  = errors.New("the link is backed up")
	ErrClosed   = errors.New("the link is closed")
)

// A Link carries unreliable datagrams and reliable ordered messages to one peer.
//
// No method but Close ever blocks. One goroutine at a time may use a link. A
// link copies what it is given, and delivers it intact or not at all.
type Link interface {
	// SendDatagram queues 1 to MaxDatagram() bytes, which may be lost, repeated
	// or overtaken. A link that is backed up drops the datagram and returns
	// ErrBacklog, because a late datagram is worth less than the next one.
	SendDatagram(data []byte) error

	// SendMessage queues 1 to MaxMessage bytes, which arrive once and in order
	// unless the link fails. After ErrBacklog nothing was queued: try again on a
	// later tick.
	SendMessage(data []byte) error

	// Flush sends what is queued. Call it once a tick, after the sends. A link
	// may send sooner, and need not keep datagrams in order with messages.
	Flush()

	// Receive returns the next event, or false if none is waiting.
	Receive() (Event, bool)

	// MaxDatagram returns the size of the largest datagram that the link takes.
	MaxDatagram() int

	// Backlog returns how many bytes of messages the link has accepted and still
	// holds. It falls to zero once the peer has received them all.
	Backlog() int

	// Close ends the link. Messages already accepted are delivered first, if the
	// peer can be reached within a few seconds; the peer then receives Closed.
	// This end receives Closed too, and may miss what it had not yet read. After
	// Close or Closed, sends return ErrClosed. Closing twice is harmless.
	Close() error
}

// Kind says what an Event is.
type Kind uint8

// The kinds of Event.
const (
	Datagram Kind = iota + 1 // Data is a datagram
	Message                  // Data is a reliable message
	Closed                   // the link is over; Err says why, and no event follows
)

// An Event is something that arrived on a link, or happened to it.
type Event struct {
	Kind Kind
	// Data is valid until the next call of Receive.
	Data []byte
	// Err is ErrClosed if either end closed the link, and otherwise the failure.
	Err error
}

// CheckSend is for a Link of your own. It returns the error that a send must give whatever is queued.
func CheckSend(data []byte, limit int, closed bool) error {
	switch {
	case closed:
		return ErrClosed
	case len(data) == 0:
		return ErrEmpty
	case len(data) > limit:
		return ErrTooLarge
	}
	return nil
}
