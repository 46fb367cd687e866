package harness

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/session"
)

// An Action is what a Fault does.
type Action string

// The actions of a fault.
const (
	Vanish  Action = "vanish"  // Peer dies without a word
	Leave   Action = "leave"   // Peer leaves the match properly
	Kick    Action = "kick"    // every other member asks for Peer's removal
	Join    Action = "join"    // Peer starts, or starts again, and joins by snapshot
	Cut     Action = "cut"     // what Peer sends to To is lost, for a time
	Freeze  Action = "freeze"  // Peer neither ticks, reads nor sends, for a time
	Drift   Action = "drift"   // Peer's clock runs Value percent fast, or slow
	Delay   Action = "delay"   // Peer's input delay becomes Value
	Corrupt Action = "corrupt" // one bit flips in Peer's next confirmed state
	Hold    Action = "hold"    // Peer pauses the match, for a time
)

var actions = []Action{Vanish, Leave, Kick, Join, Cut, Freeze, Drift, Delay, Corrupt, Hold}

func (a Action) timed() bool         { return a == Cut || a == Freeze || a == Hold }
func (a Action) valued() bool        { return a == Drift || a == Delay }
func (a Action) onlyOfPlayers() bool { return a == Kick || a == Delay || a == Hold }

// A Fault is something that happens to one peer. If a peer's first is a Join, it
// starts absent.
type Fault struct {
	At    int // in ticks since the run began, the handshake included
	Do    Action
	Peer  int
	To    *int // if nil, a cut is of everything, both ways
	For   time.Duration
	Value float64
}

// inOrder returns faults in the order in which they happen.
func inOrder(faults []Fault) []Fault {
	return slices.SortedStableFunc(slices.Values(faults), func(a, b Fault) int { return cmp.Compare(a.At, b.At) })
}

func (f Fault) validate(players, peers int) error {
	switch {
	case !slices.Contains(actions, f.Do):
		return fmt.Errorf("do wants one of %v, not %q", actions, f.Do)
	case f.At < 0 || f.At > maxFrames:
		return fmt.Errorf("at wants a tick from 0 to %d, not %d", maxFrames, f.At)
	case f.Do.timed() && f.For <= 0:
		return fmt.Errorf(`%s needs a length, such as for = "1s"`, f.Do)
	case !f.Do.timed() && f.For != 0, f.Do != Cut && f.To != nil, !f.Do.valued() && f.Value != 0:
		return fmt.Errorf("%s has a key that it does not take: for is of cut, freeze and hold, to of cut, and value of drift and delay", f.Do)
	case f.Do == Drift && f.Value == 0 && f.At == 0:
		return errors.New("drift needs a percentage, such as value = -1")
	case f.Do == Delay && (f.Value != math.Trunc(f.Value) || f.Value < 0 || f.Value > session.MaxDelay):
		return fmt.Errorf("value wants a whole number of frames from 0 to %d, not %v", session.MaxDelay, f.Value)
	case !(f.Value >= -50 && f.Value <= 100):
		return fmt.Errorf("value wants a percentage from -50 to 100, not %v", f.Value)
	case f.Do.onlyOfPlayers() && f.Peer >= players && f.Peer < peers:
		return fmt.Errorf("%s wants a player, and peer %d is a spectator", f.Do, f.Peer)
	case f.To != nil && *f.To == f.Peer:
		return errors.New("to wants another peer than the one that is cut")
	case f.To != nil:
		if err := checkPeer("to", *f.To, peers); err != nil {
			return err
		}
	}
	return checkPeer("peer", f.Peer, peers)
}

// validateHosted is validate for the server model, in which the host is the peer after the others.
func (f Fault) validateHosted(players, host int) error {
	switch {
	case f.Do == Hold:
		return errors.New("a host waits for nobody, so no peer can hold its match")
	case f.Peer == host && slices.Contains(actions, f.Do) && !slices.Contains([]Action{Vanish, Cut, Freeze, Drift}, f.Do):
		return fmt.Errorf("%s wants a client, and peer %d is the host", f.Do, host)
	case f.To != nil && f.Peer != host && *f.To != host:
		return fmt.Errorf("a client has a link only to the host, which is peer %d", host)
	}
	return f.validate(players, host+1)
}

// speed returns that of a clock which a drift fault has hit, in millionths.
func (f Fault) speed() time.Duration {
	return million + time.Duration(math.Round(f.Value*(million/100)))
}
