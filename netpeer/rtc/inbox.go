package rtc

import (
	"errors"
	"sync"

	"github.com/retick/retick/netpeer"
)

// maxUnreadDatagrams is 17 s of a game at 60 Hz. More are lost, as at a full socket.
const maxUnreadDatagrams = 1024

// An inbox holds what the connection has delivered until the game takes it.
type inbox struct {
	mu        sync.Mutex
	arrived   batch
	datagrams int    // how many of arrived are datagrams
	partial   []byte // the message being reassembled
	untaken   load
	owed      load // taken, and not yet in a receipt
	sealed    bool

	reading batch // holds the Data of the last event
}

func (in *inbox) putDatagram(data []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.sealed && in.datagrams < maxUnreadDatagrams && len(data) > 0 && len(data) <= netpeer.MaxDatagram {
		in.arrived.push(netpeer.Datagram, data)
		in.datagrams++
	}
}

func (in *inbox) putPiece(piece []byte, last bool) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	size := len(in.partial) + len(piece)
	switch {
	case in.sealed:
		return nil
	case len(piece) == 0:
		return errors.New("an empty piece of a message")
	case size > netpeer.MaxMessage:
		return errors.New("a message above the size limit")
	case !in.untaken.admits(size):
		return errors.New("more messages than the backlog allows")
	}
	if !last || in.partial != nil {
		in.partial = append(in.partial, piece...)
		piece = in.partial
	}
	if last {
		in.arrived.push(netpeer.Message, piece)
		in.untaken.add(load{1, size})
		in.partial = nil
	}
	return nil
}

// seal refuses later arrivals, so that nothing follows Closed.
func (in *inbox) seal() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.sealed = true
}

// take returns the next payload. With none waiting the kind is zero, or Closed
// if none can come.
func (in *inbox) take() (netpeer.Kind, []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.reading.empty() {
		in.reading.refill(&in.arrived)
		in.datagrams = 0
	}
	switch {
	case !in.reading.empty():
		kind, data := in.reading.pop()
		if kind == netpeer.Message {
			in.untaken.remove(load{1, len(data)})
			in.owed.add(load{1, len(data)})
		}
		return kind, data
	case in.sealed:
		return netpeer.Closed, nil
	}
	return 0, nil
}

// takeReceipt returns what the game has taken since the last call.
func (in *inbox) takeReceipt() load {
	in.mu.Lock()
	defer in.mu.Unlock()
	owed := in.owed
	in.owed = load{}
	return owed
}
