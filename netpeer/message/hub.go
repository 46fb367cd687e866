package message

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/retick/retick/netpeer"
)

// Everyone stands for every peer, where one is to be named.
const Everyone = math.MinInt32

const maxRegistries = 64

// Errors of sending, beside those of netpeer.Link, and reasons for Hub.Refused. Test with errors.Is.
var (
	ErrNoPeer    = errors.New("there is no such peer")
	ErrUnknown   = errors.New("the receiver does not know the message")
	ErrWrongSide = errors.New("the receiver may not handle the message")
	ErrMalformed = errors.New("the message does not decode")
)

// A Hub sends and receives messages for one peer. One goroutine at a time may use it and its links.
type Hub struct {
	// Refused, if set, is called by Dispatch for each message that it will not give to a handler.
	// That is grounds for a kick, but for ErrWrongSide: a hub that has yet to hear our side sends us all.
	Refused func(from int, err error)

	// Ended, if set, is called by Dispatch after a peer's last message, with the Err of its link's
	// Closed event. If the registries differ, that wraps snapshot.ErrMismatch and says how.
	Ended func(peer int, err error)

	registries []*Registry
	hello      hello
	greeting   []byte // the same, encoded

	peers       []*peer // oldest first
	boxes       map[*kind]dispatcher
	encoded     []byte // the message being sent
	reader      reader
	dispatching bool
}

// NewHub returns a hub for a Client or a Server. It panics if two registries have one name.
func NewHub(side Side, registries ...*Registry) *Hub {
	if side != Client && side != Server || len(registries) > maxRegistries {
		panic(fmt.Sprintf("message: a hub is a Client or a Server, with up to %d registries", maxRegistries))
	}
	h := &Hub{registries: slices.Clone(registries), hello: hello{Version: protocolVersion, Side: side}, boxes: map[*kind]dispatcher{}}
	for i, r := range registries {
		if slices.ContainsFunc(registries[:i], func(other *Registry) bool { return other.name == r.name }) {
			panic(fmt.Sprintf("message: a hub is given two registries for %s: merge them, or use NewLibrary for one", describe(r.name)))
		}
		h.hello.Registries = append(h.hello.Registries, r.freeze())
	}
	body, _ := json.Marshal(h.hello) // it holds only numbers and text
	h.greeting = append([]byte{markHello}, body...)
	return h
}

// Attach gives the hub a new link, which Dispatch reads and flushes. The number is the caller's
// for that peer, such as its seat. If an earlier link has it, sends go to the new one.
// Closing a link is left to the caller.
func (h *Hub) Attach(number int, link netpeer.Link) { h.add(number, link).sole = true }

// Share is Attach, for a link that another uses too. Give the result to that other, such as a
// session: it gets all but the hub's traffic, and the hub gets that as the other reads.
func (h *Hub) Share(number int, link netpeer.Link) netpeer.Link { return h.add(number, link) }

// Detach has the hub let go of a link that Share returned, as closing that would. The link
// beneath can then be closed on any goroutine.
func (h *Hub) Detach(shared netpeer.Link) {
	if p, ok := shared.(*peer); ok && p.hub == h {
		p.end = cmp.Or(p.end, netpeer.ErrClosed)
	}
}

// Renumber gives another number to the peer of a link that Share returned.
func (h *Hub) Renumber(shared netpeer.Link, number int) {
	for _, p := range h.peers {
		if p == shared {
			p.number, p.replaced = number, false
		} else if p.number == number {
			p.replaced = true
		}
	}
}

func (h *Hub) add(number int, link netpeer.Link) *peer {
	p := &peer{Link: link, hub: h, number: number}
	if err := link.SendMessage(h.greeting); err != nil && !errors.Is(err, netpeer.ErrClosed) {
		p.failure = fmt.Errorf("sending the list of messages: %w", err)
	}
	for _, earlier := range h.peers {
		earlier.replaced = earlier.replaced || earlier.number == number
	}
	h.peers = append(h.peers, p)
	return p
}

// Dispatch runs the handlers of the messages that have arrived, in order for each peer. Call it
// once a tick. A message without a handler is dropped. Called from a handler, it does nothing.
func (h *Hub) Dispatch() {
	if h.dispatching {
		return
	}
	h.dispatching = true
	defer func() { h.dispatching = false }()
	for _, p := range h.peers {
		for n := 0; p.sole && n < maxUnhandled; n++ {
			if _, ok := p.Receive(); !ok {
				break
			}
		}
		p.handleAll()
	}
	for _, p := range h.peers {
		if p.sole {
			p.Flush()
		}
	}
	h.peers = slices.DeleteFunc(h.peers, func(p *peer) bool { return p.forgotten })
}

// send hands the encoded message to one peer, or to all that can take it.
func (h *Hub) send(k *kind, to int, reliably bool) (err error) {
	found := false
	for _, p := range h.peers {
		if p.replaced || p.end != nil || to != Everyone && to != p.number {
			continue
		}
		found = true
		failure := p.accepts(k)
		switch {
		case failure != nil && to == Everyone:
			continue
		case failure != nil:
		case reliably:
			failure = p.SendMessage(h.encoded)
		default:
			failure = p.SendDatagram(h.encoded)
		}
		if failure != nil && (to != Everyone || !errors.Is(failure, netpeer.ErrClosed)) {
			err = errors.Join(err, fmt.Errorf("sending %s to peer %d: %w", k.Name, p.number, failure))
		}
	}
	if !found && to != Everyone {
		return fmt.Errorf("sending %s to peer %d: %w", k.Name, to, ErrNoPeer)
	}
	return err
}

// receive checks who may handle a message before it looks at the body.
func (h *Hub) receive(k *kind, from int, body []byte) error {
	if k.HandledBy&h.hello.Side == 0 {
		return fmt.Errorf("%w: %s is for %v", ErrWrongSide, k.Name, k.HandledBy)
	}
	if box := h.boxes[k]; box != nil {
		return box.dispatch(h, from, body)
	}
	return nil
}
