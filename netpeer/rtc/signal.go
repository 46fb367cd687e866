package rtc

import (
	"context"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/conduit"
)

// A Signaller carries signals to and from one peer, by any means. Until the link
// is ready it must deliver each once, in any order.
//
// The link keeps it, and calls Receive until the link ends, to replace a path that
// breaks. By then signals may be lost, late or repeated, and a failed Send counts as
// a loss. A failed Receive only means that there are no more restarts.
//
// Send and Receive may be called at the same time, and must return when their
// context ends.
//
// The first signals hold the keys' fingerprints, so whoever can alter them can pose
// as the peer.
type Signaller interface {
	Send(ctx context.Context, s Signal) error
	Receive(ctx context.Context) (Signal, error)
}

// A Signal is one step of connecting. A signaller passes both fields on as they are.
type Signal struct {
	Kind SignalKind
	// Text is a session description or an ICE candidate, in SDP syntax.
	Text string
}

// SignalKind says what a Signal holds.
type SignalKind string

// The kinds of Signal that open a link. Restarts use others, of up to 20 bytes.
const (
	KindOffer     SignalKind = "offer"
	KindAnswer    SignalKind = "answer"
	KindCandidate SignalKind = "candidate"
)

// kindRestart is how the answerer asks the offerer for another path.
const kindRestart SignalKind = "restart"

// about marks a kind with the path that it concerns, as in "offer/2".
func (k SignalKind) about(number int) SignalKind {
	if number == 0 {
		return k
	}
	return k + "/" + SignalKind(strconv.Itoa(number))
}

// split undoes about.
func (k SignalKind) split() (kind SignalKind, number int) {
	name, digits, _ := strings.Cut(string(k), "/")
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return k, 0
	}
	return SignalKind(name), int(n)
}

// maxUnsentSignals is room for two negotiations.
const maxUnsentSignals = 2 * (maxCandidates + 1)

// An exchange runs a Signaller on goroutines of its own, so that a slow one holds
// nothing up.
type exchange struct {
	in, out chan Signal
	failed  chan error // errors of the signaller
}

func startExchange(l *conduit.Link, s Signaller) *exchange {
	e := &exchange{make(chan Signal), make(chan Signal, maxUnsentSignals), make(chan error, 1)}
	l.Go(func() { offer(e.failed, e.listen(l.Life(), s)) })
	l.Go(func() { e.speak(l.Life(), s) })
	return e
}

func (e *exchange) send(s Signal) { offer(e.out, s) }

func (e *exchange) listen(ctx context.Context, from Signaller) error {
	for {
		s, err := from.Receive(ctx)
		if err != nil {
			return err
		}
		select {
		case e.in <- s:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (e *exchange) speak(ctx context.Context, to Signaller) {
	for {
		select {
		case s := <-e.out:
			if err := to.Send(ctx, s); err != nil {
				offer(e.failed, err)
			}
		case <-ctx.Done():
			return
		}
	}
}
