package rtc

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netpeer"
)

// newLink returns a link that waits for a negotiation to open it.
func newLink(c Config) (*Link, error) {
	conn, err := c.newConnection()
	if err != nil {
		return nil, err
	}
	l := &Link{
		conn:     conn,
		wake:     newBell(),
		progress: newBell(),
		opened:   make(chan struct{}),
		ended:    make(chan struct{}),
		released: make(chan struct{}),
	}
	if err := l.createChannels(); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	l.watchState()
	go (&pump{Link: l}).run()
	return l, nil
}

// createChannels fixes both channels' numbers beforehand, which saves a round trip.
func (l *Link) createChannels() (err error) {
	l.unreliable, err = l.conn.CreateDataChannel("datagrams", &webrtc.DataChannelInit{
		Negotiated: new(true), ID: new(uint16(0)), Ordered: new(false), MaxRetransmits: new(uint16(0)),
	})
	if err != nil {
		return err
	}
	l.reliable, err = l.conn.CreateDataChannel("messages", &webrtc.DataChannelInit{
		Negotiated: new(true), ID: new(uint16(1)),
	})
	if err != nil {
		return err
	}

	l.unreliable.OnMessage(func(m webrtc.DataChannelMessage) { l.in.putDatagram(m.Data) })
	l.reliable.OnMessage(func(m webrtc.DataChannelMessage) {
		if err := l.handleFrame(m.Data); err != nil {
			l.end(fmt.Errorf("%w: the peer sent %w", ErrLost, err))
		}
	})
	l.reliable.SetBufferedAmountLowThreshold(messageWindow / 2)
	l.reliable.OnBufferedAmountLow(l.wake.ring)
	return nil
}

func (l *Link) watchState() {
	var open atomic.Int32
	onOpen := func() {
		if open.Add(1) == 2 {
			close(l.opened)
		}
	}
	l.unreliable.OnOpen(onOpen)
	l.reliable.OnOpen(onOpen)

	// The channel reports its end after its last frame. The connection's own
	// report could overtake frames that have arrived.
	l.reliable.OnClose(func() { l.end(errHungUp) })
	l.conn.OnConnectionStateChange(func(state webrtc.PeerConnectionState) {
		if state == webrtc.PeerConnectionStateFailed {
			l.end(fmt.Errorf("%w: the peer does not answer, or failed the encryption handshake", ErrLost))
		}
	})
}

func (l *Link) handleFrame(frame []byte) error {
	switch {
	case len(frame) == 0:
		return errors.New("an empty frame")
	case frame[0] == framePart, frame[0] == frameLast:
		return l.in.putPiece(frame[1:], frame[0] == frameLast)
	case frame[0] == frameReceipt && len(frame) == receiptSize:
		return l.out.settle(parseReceipt(frame))
	case frame[0] == frameGoodbye:
		l.end(netpeer.ErrClosed)
		return nil
	}
	return fmt.Errorf("an unknown frame (type %#x, %d bytes), perhaps of another version", frame[0], len(frame))
}
