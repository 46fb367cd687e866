package rtc

import (
	"errors"
	"sync"

	"github.com/retick/retick/netpeer"
)

// maxUnsentDatagrams is when SendDatagram gives up on the pump, however small they are.
const maxUnsentDatagrams = 256

// An outbox holds what the game has sent until the pump takes it.
type outbox struct {
	mu                  sync.Mutex
	datagrams, messages batch
	untaken             load // accepted, and not yet in a receipt from the peer
	sealed              bool
}

// putDatagram is told how many bytes of datagrams the connection already holds.
func (out *outbox) putDatagram(data []byte, buffered uint64) error {
	out.mu.Lock()
	defer out.mu.Unlock()
	if err := out.check(data, netpeer.MaxDatagram); err != nil {
		return err
	}
	held := buffered + uint64(len(out.datagrams.data)+len(data))
	if held > datagramWindow || len(out.datagrams.items) == maxUnsentDatagrams {
		return netpeer.ErrBacklog
	}
	out.datagrams.push(netpeer.Datagram, data)
	return nil
}

func (out *outbox) putMessage(data []byte) error {
	out.mu.Lock()
	defer out.mu.Unlock()
	if err := out.check(data, netpeer.MaxMessage); err != nil {
		return err
	}
	if !out.untaken.admits(len(data)) {
		return netpeer.ErrBacklog
	}
	out.untaken.add(load{1, len(data)})
	out.messages.push(netpeer.Message, data)
	return nil
}

func (out *outbox) check(data []byte, limit int) error {
	switch {
	case out.sealed:
		return netpeer.ErrClosed
	case len(data) == 0:
		return netpeer.ErrEmpty
	case len(data) > limit:
		return netpeer.ErrTooLarge
	}
	return nil
}

func (out *outbox) takeDatagrams(into *batch) {
	out.mu.Lock()
	defer out.mu.Unlock()
	into.refill(&out.datagrams)
}

func (out *outbox) takeMessages(into *batch) {
	out.mu.Lock()
	defer out.mu.Unlock()
	into.refill(&out.messages)
}

// settle books a receipt from the peer.
func (out *outbox) settle(receipt load) error {
	out.mu.Lock()
	defer out.mu.Unlock()
	if !out.untaken.covers(receipt) {
		return errors.New("a receipt for more than was sent")
	}
	out.untaken.remove(receipt)
	return nil
}

func (out *outbox) backlog() int {
	out.mu.Lock()
	defer out.mu.Unlock()
	return out.untaken.bytes
}

// seal refuses later sends.
func (out *outbox) seal() {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.sealed = true
}
