package conduit

import (
	"sync"

	"github.com/retick/retick/netpeer"
)

// maxUnsentDatagrams is when SendDatagram gives up on the pump, however small they are.
const maxUnsentDatagrams = 256

// An outbox holds datagrams until the pump takes them, and messages until their
// receipt, because a path may die with some on their way.
type outbox struct {
	mu        sync.Mutex
	datagrams batch
	messages  messageLog
	sealed    bool
}

// putDatagram is told how many bytes of datagrams the connection has room for.
func (out *outbox) putDatagram(data []byte, room int) error {
	out.mu.Lock()
	defer out.mu.Unlock()
	if err := netpeer.CheckSend(data, netpeer.MaxDatagram, out.sealed); err != nil {
		return err
	}
	if len(out.datagrams.data)+len(data) > room || len(out.datagrams.items) == maxUnsentDatagrams {
		return netpeer.ErrBacklog
	}
	out.datagrams.push(netpeer.Datagram, data)
	return nil
}

func (out *outbox) putMessage(data []byte) error {
	out.mu.Lock()
	defer out.mu.Unlock()
	if err := netpeer.CheckSend(data, netpeer.MaxMessage, out.sealed); err != nil {
		return err
	}
	if !out.messages.load().admits(len(data)) {
		return netpeer.ErrBacklog
	}
	out.messages.push(data)
	return nil
}

func (out *outbox) takeDatagrams(into *batch) {
	out.mu.Lock()
	defer out.mu.Unlock()
	into.refill(&out.datagrams)
}

// appendFrame appends the next frame of messages, if one is due.
func (out *outbox) appendFrame(frame []byte) []byte {
	out.mu.Lock()
	defer out.mu.Unlock()
	return out.messages.appendFrame(frame)
}

// rewind starts again from the oldest message that has no receipt.
func (out *outbox) rewind() {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.messages.rewind()
}

// settle books a receipt from the peer.
func (out *outbox) settle(taken uint32) error {
	out.mu.Lock()
	defer out.mu.Unlock()
	return out.messages.dropBefore(taken)
}

func (out *outbox) backlog() int {
	out.mu.Lock()
	defer out.mu.Unlock()
	return out.messages.load().bytes
}

// seal refuses later sends.
func (out *outbox) seal() {
	out.mu.Lock()
	defer out.mu.Unlock()
	out.sealed = true
}
