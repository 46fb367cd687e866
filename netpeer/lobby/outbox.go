package lobby

import (
	"fmt"
	"sync"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

const (
	// maxUnsent is how many bytes may wait for the server. Only one that has stopped
	// reading lets so many gather, and a ping will find it out.
	maxUnsent = 512 << 10

	// maxUnsentSignals keeps room for the messages that must not be lost.
	maxUnsentSignals = maxUnsent / 2
)

// An outbox holds messages for the server, also while there is no socket.
type outbox struct {
	filled    conduit.Bell
	signalled conduit.Bell // a signal was put in

	mu     sync.Mutex
	queue  [][]byte
	queued int // bytes
}

func (o *outbox) send(m signal.Message) { o.put(m.Encode(), maxUnsent) }

// sendSignal loses a signal for which there is no room.
func (o *outbox) sendSignal(m signal.Message) error {
	data := m.Encode()
	if len(data) > signal.MaxMessage {
		return fmt.Errorf("a signal is %d bytes long, and the limit is %d", len(data), signal.MaxMessage)
	}
	o.put(data, maxUnsentSignals)
	o.signalled.Ring()
	return nil
}

func (o *outbox) put(data []byte, limit int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.queued+len(data) <= limit {
		o.queue, o.queued = append(o.queue, data), o.queued+len(data)
		o.filled.Ring()
	}
}

// post is for the relay's frames, which have a limit of their own.
func (o *outbox) post(record []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, record)
	o.filled.Ring()
}

func (o *outbox) take() [][]byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	queue := o.queue
	o.queue, o.queued = nil, 0
	return queue
}

// drain writes to a socket until done is closed.
func (o *outbox) drain(s socket.Socket, done <-chan struct{}) {
	for {
		for _, data := range o.take() {
			_ = s.Write(data) // a failure ends the connection, which its reader reports
		}
		select {
		case <-o.filled:
		case <-done:
			return
		}
	}
}
