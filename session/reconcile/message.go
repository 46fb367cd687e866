package reconcile

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/retick/retick/internal/fifo"
	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
)

const protocolVersion = versions.Host

// A packet begins with its kind. These are apart from those of a session and of a message.Hub.
const (
	kindHello    = 0x30 + iota // from a client
	kindBatch                  // its inputs, as a datagram
	kindCommands               // its commands for one frame
	kindLeave

	kindWelcome // from the host
	kindResult  // as a datagram, if it fits in one
	kindNotice  // a player has joined or left
	kindDismiss
	kindPart // of a message that is too long for a link
	kindLastPart
)

// none stands for no frame, no seat or no slot. On the wire each of those is one more than it is.
const none = -1

// causes are the reasons for a departure, as they are numbered on the wire.
var causes = [...]error{nil, session.ErrRefused, session.ErrTimeout, session.ErrDisconnected, session.ErrKicked, session.ErrProtocol}

// A departure is an error that reads the same at the host and at its clients.
type departure struct {
	cause error
	text  string
}

func (d departure) Error() string { return d.text }
func (d departure) Unwrap() error { return d.cause }

func because(cause error, format string, args ...any) error {
	return departure{cause, cause.Error() + ": " + fmt.Sprintf(format, args...)}
}

func appendDeparture(dst []byte, err error) []byte {
	if err == nil {
		return wire.Text(append(dst, 0), "")
	}
	return wire.Text(wire.Numbers(dst, slices.Index(causes[:], errors.Unwrap(err))), err.Error())
}

func readDeparture(r *wire.Reader) error {
	if cause, text := causes[r.UpTo(len(causes)-1)], r.Text(); cause != nil {
		return departure{cause, text}
	}
	return nil
}

// Traffic counts the datagrams and messages that were handed to a link.
type Traffic struct{ PacketsSent, BytesSent int64 }

func (t *Traffic) send(link netpeer.Link, data []byte, reliably bool) (err error) {
	if reliably {
		err = link.SendMessage(data)
	} else {
		err = link.SendDatagram(data)
	}
	if err == nil {
		t.PacketsSent, t.BytesSent = t.PacketsSent+1, t.BytesSent+int64(len(data))
	}
	return err
}

type news struct{ events fifo.Queue[session.Event] }

func (n *news) announce(event session.Event) { n.events.Push(event) }

// Events yields each event once, oldest first.
func (n *news) Events() iter.Seq[session.Event] { return n.events.Drain() }
