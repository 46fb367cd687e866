package rtc

import (
	"context"
	"errors"
	"fmt"

	"github.com/retick/retick/netpeer"
)

// ErrNoPath is wrapped by the error of an Offer or Answer that found no way to
// the peer in time.
var ErrNoPath = errors.New("no path to the peer")

// Offer connects to a peer that calls Answer, and returns once the link is ready.
// The context bounds only that; the link keeps the signaller. Offer blocks, so in a
// browser call it from a goroutine and not from a callback.
func Offer(ctx context.Context, c Config, s Signaller) (*Link, error) {
	return connect(ctx, c, s, KindAnswer)
}

// Answer is the other side of Offer.
func Answer(ctx context.Context, c Config, s Signaller) (*Link, error) {
	return connect(ctx, c, s, KindOffer)
}

func connect(ctx context.Context, c Config, s Signaller, awaited SignalKind) (*Link, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, c.connectTimeout())
	defer cancel()
	stack, err := newStack(limited, c)
	if err != nil {
		return nil, fmt.Errorf("setting up WebRTC: %w", err)
	}
	l := newLink(ctx, stack)
	p, err := l.newPath(0)
	if err != nil {
		l.release()
		return nil, fmt.Errorf("setting up WebRTC: %w", err)
	}

	o := opening{negotiation: negotiation{path: p, signals: l.startExchange(s), awaited: awaited}, config: c}
	if err = o.run(limited); err == nil {
		l.path.Store(p)
		l.pump.path = p
		l.wake.ring() // a ping may have come already
		l.workers.Go(l.pump.run)
		l.workers.Go(newKeeper(&o.negotiation, c.logger()).run)
		return l, nil
	}
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case limited.Err() != nil:
		err = fmt.Errorf("%w after %v: %w", ErrNoPath, c.connectTimeout(), o.diagnose())
	}
	p.close()
	l.release()
	return nil, err
}

// An opening is a link's first negotiation, in which whatever goes wrong is an error.
type opening struct {
	negotiation
	config    Config
	signalErr error // why signalling stopped, if it did
}

func (o *opening) run(ctx context.Context) error {
	life := o.path.link.life
	err := o.begin(ctx)
	for err == nil {
		select {
		case <-o.path.opened:
			return nil
		case <-life.Done():
			return endedEarly(context.Cause(life))
		case cause := <-o.path.ended:
			o.path.link.end(cause)
		case candidate := <-o.path.gathered:
			if o.trickle(candidate); o.local == 0 {
				err = fmt.Errorf("%w: %w", ErrNoPath, o.noLocalAddress())
			}
		case s := <-o.signals.in:
			// A restart's signals may be left over from an earlier link, and are repeated if not.
			if kind, number := s.Kind.split(); number == 0 && kind != kindRestart {
				err = o.handle(ctx, kind, s.Text)
			}
		case cause := <-o.signals.failed:
			// Once the descriptions have crossed, the peer may have finished first and hung up.
			if o.signalErr = fmt.Errorf("signalling: %w", cause); !o.described {
				err = o.signalErr
			}
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func endedEarly(cause error) error {
	if errors.Is(cause, netpeer.ErrClosed) {
		return nil // it opened, and the peer has already said its piece
	}
	return fmt.Errorf("%w: %w", ErrNoPath, cause)
}

// diagnose says how far the opening got before its time ran out.
func (o *opening) diagnose() error {
	switch {
	case !o.described:
		return fmt.Errorf("the peer sent no %s", o.awaited)
	case o.signalErr != nil:
		return o.signalErr
	case o.local == 0:
		return o.noLocalAddress()
	case len(o.remote) == 0:
		return errors.New("the peer offered no address")
	case len(o.config.ICEServers) == 0:
		return errors.New("none of its addresses answered; across a NAT, configure a STUN or TURN server")
	}
	return errors.New("none of its addresses answered; a strict NAT or firewall needs a working TURN server")
}

func (o *opening) noLocalAddress() error {
	if o.config.RelayOnly {
		return errors.New("no TURN server granted an address; check the URL, username and password")
	}
	return errors.New("this machine has no usable address")
}
