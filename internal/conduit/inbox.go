package conduit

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
	messages  uint32 // how many have ever arrived
	untaken   load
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

// putMessage ignores a message that another path has already brought.
func (in *inbox) putMessage(number uint32, data []byte) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.sealed, ahead(number, in.messages) < 0:
		return nil
	case number != in.messages:
		return errors.New("a message out of turn")
	case !in.untaken.admits(len(data)):
		return errors.New("more messages than the backlog allows")
	}
	in.arrived.push(netpeer.Message, data)
	in.messages++
	in.untaken = load{in.untaken.count + 1, in.untaken.bytes + len(data)}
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
			in.untaken = load{in.untaken.count - 1, in.untaken.bytes - len(data)}
		}
		return kind, data
	case in.sealed:
		return netpeer.Closed, nil
	}
	return 0, nil
}

// taken returns how many messages the game has taken.
func (in *inbox) taken() uint32 {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.messages - uint32(in.untaken.count)
}
