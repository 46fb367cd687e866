package linktest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/retick/retick/netpeer"
)

// An end is a link whose calls are watched, with the expectations that checks share.
type end struct {
	t    *trial
	link netpeer.Link
}

func (e end) sendDatagram(data []byte) error {
	defer e.t.watch("SendDatagram")()
	return e.link.SendDatagram(data)
}

func (e end) sendMessage(data []byte) error {
	defer e.t.watch("SendMessage")()
	return e.link.SendMessage(data)
}

func (e end) flush() {
	defer e.t.watch("Flush")()
	e.link.Flush()
}

func (e end) receive() (netpeer.Event, bool) {
	defer e.t.watch("Receive")()
	return e.link.Receive()
}

func (e end) maxDatagram() int {
	defer e.t.watch("MaxDatagram")()
	return e.link.MaxDatagram()
}

func (e end) backlog() int {
	defer e.t.watch("Backlog")()
	return e.link.Backlog()
}

func (e end) close() error {
	defer e.t.watch("Close")()
	return e.link.Close()
}

// mustSend sends a message that the link has room for.
func (e end) mustSend(data []byte) {
	e.t.expect(fmt.Sprintf("SendMessage of %d bytes", len(data)), e.sendMessage(data), nil)
}

// offer sends a datagram, and reports whether the link had room for it.
func (e end) offer(data []byte) bool {
	err := e.sendDatagram(data)
	if err != nil && !errors.Is(err, netpeer.ErrBacklog) {
		e.t.fail("SendDatagram of %d bytes: %w", len(data), err)
	}
	return err == nil
}

// next waits for an event that is not a datagram.
func (e end) next(what string) (event netpeer.Event) {
	e.t.await(what, func() (ok bool) {
		for event, ok = e.receive(); ok && event.Kind == netpeer.Datagram; {
			event, ok = e.receive()
		}
		return ok
	})
	return event
}

// expectMessage returns the link's own copy of the message.
func (e end) expectMessage(want []byte) []byte {
	event := e.next(fmt.Sprintf("a message of %d bytes", len(want)))
	if event.Kind != netpeer.Message || !bytes.Equal(event.Data, want) {
		e.t.fail("received %s, want %s", describe(event), describe(netpeer.Event{Kind: netpeer.Message, Data: want}))
	}
	return event.Data
}

// expectClosed wants Closed to be the next event and the last. It returns its Err.
func (e end) expectClosed() error {
	event := e.next("Closed")
	if event.Kind != netpeer.Closed || event.Err == nil {
		e.t.fail("received %s, want Closed with an error", describe(event))
	}
	e.expectSilence("after Closed")
	e.expectRefusal("after Closed")
	return event.Err
}

func (e end) expectSilence(when string) {
	e.t.settle()
	if event, ok := e.receive(); ok {
		e.t.fail("received %s %s", describe(event), when)
	}
}

func (e end) expectRefusal(when string) {
	e.t.expect("SendDatagram "+when, e.sendDatagram([]byte{1}), netpeer.ErrClosed)
	e.t.expect("SendMessage "+when, e.sendMessage([]byte{1}), netpeer.ErrClosed)
}

func (t *trial) expect(what string, got, want error) {
	if !errors.Is(got, want) {
		t.fail("%s: got error %v, want %v", what, got, want)
	}
}

func describe(e netpeer.Event) string {
	switch e.Kind {
	case netpeer.Datagram:
		return fmt.Sprintf("a datagram of %d bytes (%.8x...)", len(e.Data), e.Data)
	case netpeer.Message:
		return fmt.Sprintf("a message of %d bytes (%.8x...)", len(e.Data), e.Data)
	case netpeer.Closed:
		return fmt.Sprintf("Closed (%v)", e.Err)
	}
	return fmt.Sprintf("an event of unknown kind %d", e.Kind)
}

// payload returns bytes with no pattern, so that a misplaced piece shows.
func payload(id, size int) []byte {
	random := rand.NewPCG(uint64(id), uint64(size))
	data := make([]byte, 0, size+8)
	for len(data) < size {
		data = binary.LittleEndian.AppendUint64(data, random.Uint64())
	}
	return data[:size]
}
