package rtc

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/netpeer"
)

// The channels' numbers are fixed beforehand, which saves a round trip.
const (
	channelDatagrams = 0 // unordered, never resent
	channelFrames    = 1 // reliable and ordered
	channelThrifty   = 2 // datagrams again, resent at most once
	channelCount     = 3
)

// How many bytes a connection may hold. pion counts what the peer has not
// acknowledged, and a browser only what it has not sent.
const (
	datagramWindow = 128 << 10

	// messageWindow is kept small because datagrams share the path.
	messageWindow = 128 << 10
)

// A connection is an RTCPeerConnection and its channels: pion's, or the browser's.
// It reports what happens by calling its path. A send that fails ends the path, after
// the frames that have arrived.
type connection interface {
	conduit.Carrier

	// describe makes and adopts our offer or answer, and starts gathering candidates.
	describe(ctx context.Context, kind SignalKind) (string, error)
	// accept adopts the peer's.
	accept(ctx context.Context, kind SignalKind, description string) error
	addCandidate(ctx context.Context, candidate string) error
	close()
}

// What a connection's Via returns.
const viaWebRTC, viaTURN = "webrtc", "turn"

var errNoAnswer = fmt.Errorf("%w: the peer does not answer, or failed the encryption handshake", netpeer.ErrLost)

// A path is one of a link's connections. The first has number 0, and each restart
// makes another. None of its methods blocks, so a browser's callbacks may call them.
type path struct {
	connection
	*conduit.Path
	number int

	gathered chan string // our candidates, and then ""
	opened   chan struct{}
	channels atomic.Int32 // how many are open
	ended    chan error   // holds the first cause
}

func (s *stack) newPath(l *conduit.Link, number int, c Config) (*path, error) {
	p := &path{
		number:   number,
		gathered: make(chan string, maxCandidates),
		opened:   make(chan struct{}),
		ended:    make(chan error, 1),
	}
	p.Path = l.NewPath(p)
	var err error
	if p.connection, err = s.connect(p, c); err != nil {
		return nil, err
	}
	return p, nil
}

// inUse reports whether the path is open, and the peer has sent on it.
func (p *path) inUse() bool { return p.channels.Load() == channelCount && p.Heard() }

func (p *path) onCandidate(candidate string) { offer(p.gathered, candidate) }

func (p *path) onEnd(cause error) { offer(p.ended, cause) }

func (p *path) onChannelOpen() {
	if p.channels.Add(1) == channelCount {
		close(p.opened)
	}
}

// offer drops the value if the channel is full.
func offer[T any](c chan<- T, value T) {
	select {
	case c <- value:
	default:
	}
}
