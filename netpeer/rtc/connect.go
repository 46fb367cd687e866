package rtc

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netpeer"
)

// ErrNoPath is wrapped by the error of an Offer or Answer that found no way to
// the peer in time.
var ErrNoPath = errors.New("no path to the peer")

// maxCandidates is how many addresses each side may offer. More are ignored.
const maxCandidates = 100

// Offer connects to a peer that calls Answer, and returns once the link is ready.
// The context and the signaller are not used after that.
func Offer(ctx context.Context, c Config, s Signaller) (*Link, error) {
	return connect(ctx, c, s, KindAnswer)
}

// Answer is the other side of Offer.
func Answer(ctx context.Context, c Config, s Signaller) (*Link, error) {
	return connect(ctx, c, s, KindOffer)
}

// A negotiation is the exchange of signals that opens a link.
type negotiation struct {
	config    Config
	link      *Link
	signaller Signaller
	awaited   SignalKind // the description that the peer owes

	described     bool     // it has come
	early         []string // candidates that overtook it
	local, remote int      // how many candidates each side has offered
	signalErr     error    // why signalling stopped, if it did
}

func connect(ctx context.Context, c Config, s Signaller, awaited SignalKind) (*Link, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	link, err := newLink(c)
	if err != nil {
		return nil, fmt.Errorf("setting up WebRTC: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, c.connectTimeout())
	defer cancel()

	n := negotiation{config: c, link: link, signaller: s, awaited: awaited}
	if err = n.run(limited); err == nil {
		return link, nil
	}
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case limited.Err() != nil:
		err = fmt.Errorf("%w after %v: %w", ErrNoPath, c.connectTimeout(), n.diagnose())
	}
	link.release()
	return nil, err
}

func (n *negotiation) run(ctx context.Context) error {
	var listener sync.WaitGroup
	defer listener.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	signals, broken := make(chan Signal), make(chan error, 1)
	listener.Go(func() { broken <- n.listen(ctx, signals) })

	gathered := make(chan *webrtc.ICECandidate, maxCandidates)
	n.link.conn.OnICECandidate(func(c *webrtc.ICECandidate) {
		select {
		case gathered <- c:
		default:
		}
	})

	var err error
	if n.awaited == KindAnswer {
		err = n.describe(ctx, KindOffer)
	}
	for err == nil {
		select {
		case <-n.link.opened:
			return nil
		case <-n.link.ended:
			if errors.Is(n.link.cause, netpeer.ErrClosed) {
				return nil // it opened, and the peer has already said its piece
			}
			return fmt.Errorf("%w: %w", ErrNoPath, n.link.cause)
		case c := <-gathered:
			err = n.trickle(ctx, c)
		case s := <-signals:
			err = n.handle(ctx, s)
		case cause := <-broken:
			err = n.signallingFailed(cause)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func (n *negotiation) listen(ctx context.Context, signals chan<- Signal) error {
	for {
		s, err := n.signaller.Receive(ctx)
		if err != nil {
			return err
		}
		select {
		case signals <- s:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// signallingFailed is fatal only until the descriptions have crossed. After
// that, the peer may have finished first and hung up.
func (n *negotiation) signallingFailed(cause error) error {
	err := fmt.Errorf("signalling: %w", cause)
	if !n.described {
		return err
	}
	if !errors.Is(cause, context.DeadlineExceeded) {
		n.signalErr = err
	}
	return nil
}

// describe sends our offer or answer. Candidates follow as they are found,
// because waiting for the last can take half a minute.
func (n *negotiation) describe(ctx context.Context, kind SignalKind) error {
	var description webrtc.SessionDescription
	var err error
	if kind == KindOffer {
		description, err = n.link.conn.CreateOffer(nil)
	} else {
		description, err = n.link.conn.CreateAnswer(nil)
	}
	if err == nil {
		err = n.link.conn.SetLocalDescription(description)
	}
	if err != nil {
		return fmt.Errorf("making an %s: %w", kind, err)
	}
	if err := n.signaller.Send(ctx, Signal{kind, description.SDP}); err != nil {
		return fmt.Errorf("signalling: %w", err)
	}
	return nil
}

// trickle sends one of our candidates. Nil means that there are no more.
func (n *negotiation) trickle(ctx context.Context, c *webrtc.ICECandidate) error {
	switch {
	case c == nil && n.local == 0:
		return fmt.Errorf("%w: %w", ErrNoPath, n.noLocalAddress())
	case c == nil || n.local == maxCandidates:
		return nil
	}
	n.local++
	if err := n.signaller.Send(ctx, Signal{KindCandidate, c.ToJSON().Candidate}); err != nil {
		return n.signallingFailed(err)
	}
	return nil
}

func (n *negotiation) handle(ctx context.Context, s Signal) error {
	switch {
	case s.Kind == n.awaited && !n.described:
		return n.accept(ctx, s)
	case s.Kind != KindCandidate:
		return fmt.Errorf("the peer sent an unexpected %.20q signal; one side must offer and the other answer", s.Kind)
	case n.remote == maxCandidates:
		return nil
	}
	n.remote++
	if !n.described {
		n.early = append(n.early, s.Text)
		return nil
	}
	return n.addCandidate(s.Text)
}

func (n *negotiation) accept(ctx context.Context, s Signal) error {
	description := webrtc.SessionDescription{Type: webrtc.NewSDPType(string(s.Kind)), SDP: s.Text}
	if err := n.link.conn.SetRemoteDescription(description); err != nil {
		return fmt.Errorf("the peer's %s is not usable: %w", s.Kind, err)
	}
	n.described = true
	for _, text := range n.early {
		if err := n.addCandidate(text); err != nil {
			return err
		}
	}
	if s.Kind == KindOffer {
		return n.describe(ctx, KindAnswer)
	}
	return nil
}

func (n *negotiation) addCandidate(text string) error {
	// Browsers insist on being told the section, though there is only one.
	candidate := webrtc.ICECandidateInit{Candidate: text, SDPMLineIndex: new(uint16)}
	if err := n.link.conn.AddICECandidate(candidate); err != nil {
		return fmt.Errorf("the peer's candidate is not usable: %w", err)
	}
	return nil
}

// diagnose says how far a negotiation got before its time ran out.
func (n *negotiation) diagnose() error {
	switch {
	case !n.described:
		return fmt.Errorf("the peer sent no %s", n.awaited)
	case n.signalErr != nil:
		return n.signalErr
	case n.local == 0:
		return n.noLocalAddress()
	case n.remote == 0:
		return errors.New("the peer offered no address")
	case len(n.config.ICEServers) == 0:
		return errors.New("none of its addresses answered; across a NAT, configure a STUN or TURN server")
	}
	return errors.New("none of its addresses answered; a strict NAT or firewall needs a working TURN server")
}

func (n *negotiation) noLocalAddress() error {
	if n.config.RelayOnly {
		return errors.New("no TURN server granted an address; check the URL, username and password")
	}
	return errors.New("this machine has no usable address")
}
