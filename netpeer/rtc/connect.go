package rtc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/internal/conduit"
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

// A backer is a Signaller whose server also helps to carry the link, as package lobby's does.
type backer interface {
	// Conduit returns the link to which WebRTC is to add a direct path. If it may take a
	// detour, a path that does not open is no failure.
	Conduit() *conduit.Link
	// ICEServers returns the server's own. stuck says that the last path did not open.
	ICEServers(stuck bool) []ICEServer
}

// directWait is how long a link that has a detour waits to open without it. It goes on
// trying afterwards.
const directWait = 3 * time.Second

func (c Config) with(b backer, stuck bool) Config {
	if b != nil {
		c.ICEServers = slices.Concat(c.ICEServers, b.ICEServers(stuck))
	}
	return c
}

func connect(ctx context.Context, c Config, s Signaller, awaited SignalKind) (*Link, error) {
	k := &keeper{config: c, awaited: awaited, path: &noPath, askedAt: -restartAfter}
	if k.backer, _ = s.(backer); k.backer != nil {
		k.link = k.backer.Conduit()
	} else {
		k.link = conduit.New(ctx)
	}
	if err := k.open(ctx, s); err != nil {
		k.link.Release()
		return nil, err
	}
	k.link.Go(k.run)
	return &Link{k.link, k}, nil
}

func (k *keeper) open(ctx context.Context, s Signaller) error {
	c := k.config.with(k.backer, false)
	if err := c.Validate(); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, c.connectTimeout())
	defer cancel()
	o := opening{config: c, link: k.link}
	var err error
	if k.stack, err = newStack(limited); err == nil {
		o.path, err = k.newPath(0)
	}
	if err != nil {
		return fmt.Errorf("setting up WebRTC: %w", err)
	}
	k.signals = startExchange(k.link, s)
	o.signals, o.awaited = k.signals, k.awaited
	if k.link.MayDetour() {
		limited, cancel = context.WithTimeout(limited, directWait)
		defer cancel()
	}

	err = o.run(limited)
	switch k.peerKey = o.peerKey; {
	case err == nil:
		k.path, k.tries = o.path, 0
		k.link.SetDirect(k.path.Path)
		return nil
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case k.link.MayDetour() && k.link.Life().Err() == nil:
		c.debug(fmt.Sprint("no direct path yet: ", err))
		k.restart, k.giveUpAt = &o.negotiation, shortestTry
		return nil
	case limited.Err() != nil:
		err = fmt.Errorf("%w after %v: %w", ErrNoPath, c.connectTimeout(), o.diagnose())
	}
	o.path.close()
	return err
}

// An opening is a link's first negotiation, in which whatever goes wrong is an error.
type opening struct {
	negotiation
	config    Config
	link      *conduit.Link
	signalErr error // why signalling stopped, if it did
}

func (o *opening) run(ctx context.Context) error {
	life := o.link.Life()
	err := o.begin(ctx)
	for err == nil {
		select {
		case <-o.path.opened:
			return nil
		case <-life.Done():
			return endedEarly(context.Cause(life))
		case cause := <-o.path.ended:
			if o.link.MayDetour() {
				o.path.onEnd(cause) // for the keeper
				return cause
			}
			o.link.End(cause)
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
