package message

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/retick/retick/netpeer"
)

// With so many messages or bytes waiting for Dispatch, a link is read no further. So nothing is
// lost, and a flood holds up only its sender.
const maxUnhandled, maxUnhandledBytes = 1024, netpeer.MaxMessage

// maxIdleBuffer is how many bytes an empty buffer may keep for reuse.
const maxIdleBuffer = 64 << 10

// A peer is a link, with the hub's traffic taken out.
type peer struct {
	netpeer.Link
	hub    *Hub
	number int

	sole      bool // nobody else reads it
	replaced  bool
	failure   error // to report as the link's end
	end       error // why it has ended
	forgotten bool

	side       Side        // 0 until its hello
	registries []*Registry // ours, in the order of its own

	unhandled []byte // messages, end to end
	ends      []int
	handled   int // how many of them
}

func (p *peer) Receive() (netpeer.Event, bool) {
	for len(p.ends) < maxUnhandled && len(p.unhandled) < maxUnhandledBytes {
		if p.failure != nil {
			news := p.end == nil
			p.end = p.failure
			return netpeer.Event{Kind: netpeer.Closed, Err: p.failure}, news
		}
		event, ok := p.Link.Receive()
		switch {
		case !ok:
			return event, false
		case event.Kind == netpeer.Closed:
			p.end = cmp.Or(p.end, event.Err, netpeer.ErrClosed)
			return event, true
		case len(event.Data) == 0, event.Data[0] != markHello && event.Data[0] != markMessage:
			return event, true
		case event.Data[0] == markHello && event.Kind == netpeer.Message && p.side == 0:
			p.failure = p.hub.greet(p, event.Data[1:])
		case event.Kind == netpeer.Datagram && p.side == 0:
			return netpeer.Event{}, false // it has overtaken the hello, and is lost
		default:
			p.unhandled = append(p.unhandled, event.Data...)
			p.ends = append(p.ends, len(p.unhandled))
		}
	}
	return netpeer.Event{}, false
}

func (p *peer) Close() error {
	p.hub.Detach(p)
	return p.Link.Close()
}

// accepts says why a message is not for this peer, if its hello has shown that.
func (p *peer) accepts(k *kind) error {
	switch {
	case p.side == 0:
		return nil
	case !slices.Contains(p.registries, k.registry):
		return ErrUnknown
	case k.HandledBy&p.side == 0:
		return ErrWrongSide
	}
	return nil
}

// handleAll keeps its place, so that a handler's panic costs only that message.
func (p *peer) handleAll() {
	h := p.hub
	for p.handled < len(p.ends) {
		start := 0
		if p.handled > 0 {
			start = p.ends[p.handled-1]
		}
		p.handled++
		if err := p.handle(p.unhandled[start:p.ends[p.handled-1]]); err != nil && h.Refused != nil {
			h.Refused(p.number, err)
		}
	}
	if p.unhandled, p.ends, p.handled = p.unhandled[:0], p.ends[:0], 0; cap(p.unhandled) > maxIdleBuffer {
		p.unhandled = nil
	}
	if p.end != nil && !p.forgotten {
		if p.forgotten = true; h.Ended != nil && !p.replaced {
			h.Ended(p.number, p.end)
		}
	}
}

func (p *peer) handle(message []byte) error {
	r := reader{rest: message[1:]}
	index, code := r.number(), r.number()
	switch {
	case r.err != nil || message[0] != markMessage || index >= uint64(len(p.registries)) || code > math.MaxUint16:
		return fmt.Errorf("%w: its header is not a possible one", ErrMalformed)
	case p.registries[index] == nil:
		return nil // it was sent before our hello said that we lack that registry
	case p.registries[index].kinds[Code(code)] == nil:
		return fmt.Errorf("%w: %s has no code %d", ErrUnknown, describe(p.registries[index].name), code)
	}
	return p.hub.receive(p.registries[index].kinds[Code(code)], p.number, r.rest)
}
