package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/rtc"
)

// maxUnreadSignals is more than one peer has reason to send.
const maxUnreadSignals = 128

// A peer is the rtc.Signaller for one seat.
type peer struct {
	server  *connection
	seat    int
	signals chan rtc.Signal
}

func (p *peer) Send(_ context.Context, s rtc.Signal) error {
	p.server.send(signal.Message{Type: signal.Signal, Seat: p.seat, Kind: string(s.Kind), Text: s.Text})
	return nil
}

func (p *peer) Receive(ctx context.Context) (rtc.Signal, error) {
	select {
	case s := <-p.signals:
		return s, nil
	case <-ctx.Done():
		return rtc.Signal{}, ctx.Err()
	}
}

// deliver drops what nobody reads, as happens once the link is up.
func (p *peer) deliver(m signal.Message) {
	select {
	case p.signals <- rtc.Signal{Kind: rtc.SignalKind(m.Kind), Text: m.Text}:
	default:
	}
}

// An outcome is how the attempt to reach one seat ended.
type outcome struct {
	seat int
	err  error
}

// connect fills r.Links, and returns when every player has done the same.
func (r *Room) connect(ctx context.Context, c rtc.Config) error {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	// The attempts outlast ctx until the server knows that we left. Otherwise the
	// others could see their links fail first, and blame the network.
	trying, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()

	peers := map[int]*peer{}
	outcomes := make(chan outcome, len(r.Links))
	for seat := range r.Links {
		if seat == r.Seat {
			continue
		}
		p := &peer{r.server, seat, make(chan rtc.Signal, maxUnreadSignals)}
		peers[seat] = p
		attempts.Go(func() { outcomes <- outcome{seat, r.reach(trying, c, p)} })
	}

	// Our attempts time out by themselves. This bounds the wait for the others'.
	limit := 2 * cmp.Or(c.ConnectTimeout, rtc.DefaultConnectTimeout)
	err := r.awaitStart(ctx, peers, outcomes, limit)
	if err != nil {
		r.server.leave()
	}
	return err
}

// reach makes the link to one seat. The lower seat offers.
func (r *Room) reach(ctx context.Context, c rtc.Config, p *peer) error {
	open := rtc.Answer
	if r.Seat < p.seat {
		open = rtc.Offer
	}
	link, err := open(ctx, c, p)
	if err == nil {
		r.Links[p.seat] = link
	}
	return err
}

func (r *Room) awaitStart(ctx context.Context, peers map[int]*peer, outcomes <-chan outcome, limit time.Duration) error {
	deadline := time.After(limit)
	for missing := len(peers); ; {
		select {
		case o := <-outcomes:
			if o.err != nil {
				return r.reportFailure(ctx, o)
			}
			if missing--; missing == 0 {
				r.server.send(signal.Message{Type: signal.Ready})
			}
		case m := <-r.server.messages:
			switch {
			case m.Type == signal.Signal && peers[m.Seat] != nil:
				peers[m.Seat].deliver(m)
			case m.Type == signal.Start && missing == 0:
				return nil
			default:
				return unexpected(m)
			}
		case <-r.server.ended:
			return r.server.err
		case <-deadline:
			return fmt.Errorf("%w: the other players had not all connected after %v", ErrNoPath, limit)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// reportFailure tells the server of a failed link, and asks in effect whether the
// player at its other end had left, which would be the truer cause.
func (r *Room) reportFailure(ctx context.Context, o outcome) error {
	r.server.send(signal.Message{Type: signal.Unreachable, Seat: o.seat})
	ctx, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	var verdict error
	for verdict == nil {
		_, verdict = r.server.receive(ctx)
	}
	switch {
	case errors.Is(verdict, ErrPeerLeft):
		return verdict
	case errors.Is(o.err, ErrNoPath):
		return fmt.Errorf("seat %d: %w", o.seat, o.err)
	}
	return fmt.Errorf("seat %d: %w: %w", o.seat, ErrNoPath, o.err)
}
