package rtc

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/retick/retick/netpeer"
)

// A connection is an RTCPeerConnection and its channels: pion's, or the browser's.
// It reports what happens by calling its path.
type connection interface {
	// describe makes and adopts our offer or answer, and starts gathering candidates.
	describe(ctx context.Context, kind SignalKind) (string, error)
	// accept adopts the peer's.
	accept(ctx context.Context, kind SignalKind, description string) error
	addCandidate(ctx context.Context, candidate string) error

	// datagramRoom returns how many bytes of datagrams would leave without waiting.
	datagramRoom() int
	// frameRoom reports whether less than messageWindow is held.
	frameRoom() bool
	// A send that fails ends the path, after the frames that have arrived.
	sendDatagram(data []byte)
	sendFrame(frame []byte)

	close()
}

// errHungUp is a failure, except as the answer to our goodbye.
var errHungUp = fmt.Errorf("%w: the peer hung up without a goodbye", ErrLost)

var errNoAnswer = fmt.Errorf("%w: the peer does not answer, or failed the encryption handshake", ErrLost)

// A path is one of a link's connections. The first has number 0, and each restart
// makes another. None of its methods blocks, so a browser's callbacks may call them.
type path struct {
	connection
	link   *Link
	number int

	gathered chan string // our candidates, and then ""
	opened   chan struct{}
	channels atomic.Int32 // how many are open
	ended    chan error   // holds the first cause
	heard    atomic.Bool  // something has arrived since the keeper last looked

	partial []byte // the message being reassembled
	next    uint32 // its number
}

func (l *Link) newPath(number int) (*path, error) {
	p := &path{
		link:     l,
		number:   number,
		gathered: make(chan string, maxCandidates),
		opened:   make(chan struct{}),
		ended:    make(chan error, 1),
	}
	var err error
	if p.connection, err = l.stack.connect(p); err != nil {
		return nil, err
	}
	return p, nil
}

// inUse reports whether the path is open, and the peer has sent on it.
func (p *path) inUse() bool { return p.channels.Load() == channelCount && p.heard.Load() }

func (p *path) onCandidate(candidate string) { offer(p.gathered, candidate) }

func (p *path) onEnd(cause error) { offer(p.ended, cause) }

func (p *path) onFrameRoom() { p.link.wake.ring() }

func (p *path) onChannelOpen() {
	if p.channels.Add(1) == channelCount {
		close(p.opened)
	}
}

func (p *path) onDatagram(data []byte) {
	p.heard.Store(true)
	p.link.in.putDatagram(data)
}

func (p *path) onFrame(frame []byte) {
	p.heard.Store(true)
	if err := p.handleFrame(frame); err != nil {
		p.link.end(fmt.Errorf("%w: the peer sent %w", ErrLost, err))
	}
}

func (p *path) handleFrame(frame []byte) error {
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
		l.oweReceipt.Store(true)
		l.wake.ring()
	case frame[0] == frameGoodbye:
		l.end(netpeer.ErrClosed)
	default:
		return fmt.Errorf("an unknown frame (type %#x, %d bytes), perhaps of another version", frame[0], len(frame))
	}
	return nil
}

func (p *path) handlePiece(piece []byte, last bool) error {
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

// offer drops the value if the channel is full.
func offer[T any](c chan<- T, value T) {
	select {
	case c <- value:
	default:
	}
}
