package conduit

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/retick/retick/netpeer"
)

// A Carrier sends a path's datagrams, and its frames reliably and in order. None of its
// methods blocks. One that cannot keep the order any longer must be replaced.
type Carrier interface {
	// DatagramRoom returns how many bytes of datagrams would leave without waiting.
	DatagramRoom() int
	// FrameRoom reports whether to send another frame. Once it has said no, the carrier
	// calls its path's OnFrameRoom.
	FrameRoom() bool
	SendDatagram(data []byte)
	SendFrame(frame []byte)
	// Via names it for the user.
	Via() string
}

// A Path is one way between the ends of a link. Its carrier calls the methods that begin
// with On. They do not block, so a browser's callbacks may call them.
type Path struct {
	carrier Carrier
	link    *Link

	heard              atomic.Bool
	oweAnswer, owePing atomic.Bool

	partial []byte // the message being reassembled
	next    uint32 // its number
}

// NewPath returns a path that the link reads. It sends on it only once it is set.
func (l *Link) NewPath(c Carrier) *Path { return &Path{carrier: c, link: l} }

// Heard reports whether anything has arrived since the last Listen.
func (p *Path) Heard() bool { return p.heard.Load() }

// Listen is Heard, and starts afresh.
func (p *Path) Listen() bool { return p.heard.Swap(false) }

// Ping asks the peer to speak on this path.
func (p *Path) Ping() {
	p.link.busy.Store(false)
	p.owePing.Store(true)
	p.link.wake.Ring()
}

// OnFrameRoom says that the carrier takes frames again.
func (p *Path) OnFrameRoom() { p.link.wake.Ring() }

// OnDatagram takes a copy of one that has arrived.
func (p *Path) OnDatagram(data []byte) {
	p.heard.Store(true)
	p.link.in.putDatagram(data)
}

// OnFrame takes a copy of one that has arrived.
func (p *Path) OnFrame(frame []byte) {
	p.heard.Store(true)
	if err := p.handleFrame(frame); err != nil {
		p.link.End(fmt.Errorf("%w: the peer sent %w", netpeer.ErrLost, err))
	}
}

func (p *Path) handleFrame(frame []byte) error {
	l := p.link
	switch {
	case len(frame) == 0:
		return errors.New("an empty frame")
	case frame[0] == framePart, frame[0] == frameLast:
		return p.handlePiece(frame[1:], frame[0] == frameLast)
	case frame[0] == frameReceipt && len(frame) == countedSize:
		return l.out.settle(parseCount(frame))
	case frame[0] == frameResume && len(frame) == countedSize:
		p.partial, p.next = nil, parseCount(frame)
	case frame[0] == framePing:
		p.oweAnswer.Store(true)
		l.wake.Ring()
	case frame[0] == frameDeaf, frame[0] == frameHearing:
		l.peerDeaf.Store(frame[0] == frameDeaf)
		l.wake.Ring()
	case frame[0] == frameGoodbye:
		l.End(netpeer.ErrClosed)
	case frame[0] == frameHangUp:
		l.End(ErrHungUp)
	default:
		return fmt.Errorf("an unknown frame (type %#x, %d bytes), perhaps of another version", frame[0], len(frame))
	}
	return nil
}

func (p *Path) handlePiece(piece []byte, last bool) error {
	switch {
	case len(piece) == 0:
		return errors.New("an empty piece of a message")
	case len(p.partial)+len(piece) > netpeer.MaxMessage:
		return errors.New("a message above the size limit")
	}
	if !last || p.partial != nil {
		p.partial = append(p.partial, piece...)
		piece = p.partial
	}
	if !last {
		return nil
	}
	number := p.next
	p.partial, p.next = nil, number+1
	return p.link.in.putMessage(number, piece)
}
