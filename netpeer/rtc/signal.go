package rtc

import "context"

// A Signaller carries signals to and from one peer while a link connects, by any
// means. It must deliver each once, in any order. Send and Receive may be called
// at the same time, and must return when their context ends.
//
// Signals hold the keys' fingerprints, so whoever can alter them can pose as the peer.
type Signaller interface {
	Send(ctx context.Context, s Signal) error
	Receive(ctx context.Context) (Signal, error)
}

// A Signal is one step of connecting.
type Signal struct {
	Kind SignalKind
	// Text is a session description or an ICE candidate, in SDP syntax.
	Text string
}

// SignalKind says what a Signal holds.
type SignalKind string

// The kinds of Signal.
const (
	KindOffer     SignalKind = "offer"
	KindAnswer    SignalKind = "answer"
	KindCandidate SignalKind = "candidate"
)
