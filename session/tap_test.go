package session_test

import (
	"bytes"
	"slices"

	"github.com/retick/retick/netpeer"
)

// A tap passes on all that a link carries, and adds what a test injects.
type tap struct {
	netpeer.Link
	injected []netpeer.Event
	heard    []netpeer.Event
	backedUp bool
	rewrite  func(event netpeer.Event) netpeer.Event // changes what is heard; Kind 0 loses it
}

func (t *tap) Receive() (netpeer.Event, bool) {
	if len(t.injected) > 0 {
		event := t.injected[0]
		t.injected = t.injected[1:]
		return event, true
	}
	event, ok := t.Link.Receive()
	if !ok {
		return event, false
	}
	t.heard = append(t.heard, netpeer.Event{Kind: event.Kind, Data: bytes.Clone(event.Data)})
	if t.rewrite != nil {
		if event = t.rewrite(event); event.Kind == 0 {
			return t.Receive()
		}
	}
	return event, true
}

func (t *tap) SendMessage(data []byte) error {
	if t.backedUp {
		return netpeer.ErrBacklog
	}
	return t.Link.SendMessage(data)
}

func (t *tap) inject(kind netpeer.Kind, data ...byte) {
	t.injected = append(t.injected, netpeer.Event{Kind: kind, Data: data})
}

// lastDatagram returns a copy of the newest datagram heard.
func (t *tap) lastDatagram() []byte {
	for _, event := range slices.Backward(t.heard) {
		if event.Kind == netpeer.Datagram {
			return bytes.Clone(event.Data)
		}
	}
	return nil
}

// tapped puts a tap on machine 0's link to seat 1.
func (tb *table) tapped() *tap { return tb.machines[0].tap(1) }

// tap puts one on the link to a seat, before the machine boots.
func (m *machine) tap(seat int) *tap {
	t := &tap{Link: m.config.Links[seat]}
	m.config.Links[seat] = t
	return t
}

// The kinds of message that tests forge or look for, as docs/protocol.md numbers them.
const (
	kindHello, kindCommands, kindPart                                = 1, 2, 6
	kindPrepare, kindPromise, kindAccept, kindAccepted, kindDecision = 7, 8, 9, 10, 12
	kindRequest, kindFollow, kindRoster                              = 13, 14, 16
	kindState, kindChunk, kindSteps                                  = 18, 19, 20
)

func isMessage(event netpeer.Event, kind byte) bool {
	return event.Kind == netpeer.Message && event.Data[0] == kind
}

// messages returns those of a kind that were heard.
func (t *tap) messages(kind byte) (found [][]byte) {
	for _, event := range t.heard {
		if isMessage(event, kind) {
			found = append(found, event.Data)
		}
	}
	return found
}
