package session

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/snapshot"
)

// Defaults and limits of a session.
const (
	DefaultWindow  = 8
	DefaultTimeout = 5 * time.Second

	MaxPlayers = 16
	MaxWindow  = 64
	MaxDelay   = 64
	MaxTimeout = 4 * time.Minute

	// maxTimeoutTicks keeps an outage within half the range of a sequence number.
	maxTimeoutTicks = 30_000

	// maxFrame ends even an endless match, where int is 32 bits or more alike.
	maxFrame = 2_000_000_000
)

// A Config says how one peer takes part in a match. The zero value is a match
// whose players are all local.
type Config struct {
	// Links has an entry for each seat: nil if the seat is played here, and
	// otherwise the link to the peer that plays it. The caller closes them, once
	// the session is done.
	Links []netpeer.Link

	// Window is how many steps the game may run past its last confirmed state,
	// and so the deepest rollback. It is DefaultWindow unless set.
	Window int

	// Lockstep makes the window 0: the game waits for every input.
	Lockstep bool

	// Delay is how many frames pass before local input takes effect. Each one
	// spares the players a frame of rollback. Peers may differ in it.
	Delay int

	// Timeout is how long a peer may be silent. It is DefaultTimeout unless set.
	Timeout time.Duration

	// LastFrame, unless 0, is the state at which the match ends.
	LastFrame int

	// Match numbers the matches played over the same links, so that packets of an
	// earlier one are ignored.
	Match int

	// Recorder, if set, is given every final frame.
	Recorder Recorder
}

// withDefaults checks the config of a match that starts at frame first.
func (c Config) withDefaults(manifest snapshot.Manifest, first int) (Config, error) {
	players := manifest.Players
	if c.Lockstep && c.Window != 0 {
		return c, errors.New("lockstep has no window: set one or the other")
	}
	if c.Window == 0 && !c.Lockstep {
		c.Window = DefaultWindow
	}
	if c.Timeout == 0 {
		c.Timeout = DefaultTimeout
	}
	if c.Links == nil {
		c.Links = make([]netpeer.Link, players)
	}

	switch {
	case players > MaxPlayers:
		return c, fmt.Errorf("rollback is for up to %d players, not %d", MaxPlayers, players)
	case len(c.Links) != players:
		return c, fmt.Errorf("there are %d links for %d seats: give one for each, with nil for a local seat", len(c.Links), players)
	case c.Window < 0 || c.Window > MaxWindow:
		return c, fmt.Errorf("the window %d is not from 0 to %d", c.Window, MaxWindow)
	case c.Delay < 0 || c.Delay > MaxDelay:
		return c, fmt.Errorf("the input delay %d is not from 0 to %d", c.Delay, MaxDelay)
	case c.Timeout < 0 || c.Timeout > MaxTimeout:
		return c, fmt.Errorf("the timeout %v is not from 0 to %v", c.Timeout, MaxTimeout)
	case ticksIn(c.Timeout, manifest.TickRate) > maxTimeoutTicks:
		return c, fmt.Errorf("the timeout %v is more than %d ticks", c.Timeout, maxTimeoutTicks)
	case c.LastFrame != 0 && c.LastFrame < first, c.LastFrame > maxFrame:
		return c, fmt.Errorf("the last frame, %d, is not from the first, %d, to %d", c.LastFrame, first, maxFrame)
	case c.Match < 0 || c.Match > maxFrame:
		return c, fmt.Errorf("the match number %d is not from 0 to %d", c.Match, maxFrame)
	}
	return c, nil
}

func ticksIn(d time.Duration, tickRate int) int {
	return max(1, int(d*time.Duration(tickRate)/time.Second))
}
