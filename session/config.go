package session

import (
	"cmp"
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

	MaxPlayers    = 16
	MaxSpectators = 64
	MaxSaveEvery  = 16
	MaxWindow     = 64
	MaxDelay      = 64
	MaxTimeout    = 4 * time.Minute

	// maxTimeoutTicks keeps an outage within half the range of a sequence number.
	maxTimeoutTicks = 30_000

	// maxFrame ends even an endless match, where int is 32 bits or more alike.
	maxFrame = 2_000_000_000
)

// A Config says how one peer takes part in a match. The zero value is a match
// whose players are all local.
type Config struct {
	// Links has an entry for each seat: the link to the peer that plays it, or nil.
	// The caller closes them, at LinkEnded or once the session is done.
	Links []netpeer.Link

	// Local lists the seats played here: by default, all that have no link. Any
	// other seat without a link is absent, until a peer joins in it.
	Local []int

	// Window is how many steps the game may run past its last confirmed state,
	// and so the deepest rollback. It is DefaultWindow unless set.
	Window int

	// Lockstep makes the window 0: the game waits for every input.
	Lockstep bool

	// Delay is how many frames pass before local input takes effect. Each one
	// spares the players a frame of rollback. Peers may differ in it.
	Delay int

	// AutoDelay, if more than Delay, lets the session raise the delay up to that many
	// frames, to suit the latency of its slowest link.
	AutoDelay int

	// Timeout is how long a peer may be silent. It is DefaultTimeout unless set.
	Timeout time.Duration

	// LastFrame, unless 0, is the state at which the match ends.
	LastFrame int

	// Recover plays on after a desync, with the state that most members have. Every
	// peer must choose alike.
	Recover bool

	// SaveEvery, if more than 1, saves and hashes only every so many frames, for a game
	// whose states cost more than its steps. A rollback then goes back to the last
	// saved state. Every peer must choose alike.
	SaveEvery int

	// MaxSnapshot is the size in bytes of the largest encoded state that this peer
	// takes from another. It is snapshot.MaxEncodedBytes unless set.
	MaxSnapshot int

	// Match numbers the matches played over the same links, so that packets of an
	// earlier one are ignored.
	Match int

	// Recorder, if set, is given every final frame.
	Recorder Recorder

	// Witness, if set, gathers what explains a desync, and trades it with the other
	// players' witnesses. Package desync has one.
	Witness Witness
}

func (c Config) withDefaults(manifest snapshot.Manifest) (Config, error) {
	players := manifest.Players
	if c.Lockstep && c.Window != 0 {
		return c, errors.New("lockstep has no window: set one or the other")
	}
	if c.Window == 0 && !c.Lockstep {
		c.Window = DefaultWindow
	}
	c.Timeout, c.SaveEvery = cmp.Or(c.Timeout, DefaultTimeout), cmp.Or(c.SaveEvery, 1)
	c.MaxSnapshot = cmp.Or(c.MaxSnapshot, snapshot.MaxEncodedBytes)
	if c.Links == nil {
		c.Links = make([]netpeer.Link, players)
	}

	switch {
	case players > MaxPlayers:
		return c, fmt.Errorf("rollback is for up to %d players, not %d", MaxPlayers, players)
	case len(c.Links) != players:
		return c, fmt.Errorf("there are %d links for %d seats: give one for each, with nil for a seat that has none", len(c.Links), players)
	case c.Window < 0 || c.Window > MaxWindow:
		return c, fmt.Errorf("the window %d is not from 0 to %d", c.Window, MaxWindow)
	case c.SaveEvery < 1 || c.SaveEvery > MaxSaveEvery:
		return c, fmt.Errorf("the interval between saves, %d, is not from 1 to %d", c.SaveEvery, MaxSaveEvery)
	case c.MaxSnapshot < 0:
		return c, fmt.Errorf("the size of the largest snapshot, %d, is negative", c.MaxSnapshot)
	case c.Timeout < 0 || c.Timeout > MaxTimeout:
		return c, fmt.Errorf("the timeout %v is not from 0 to %v", c.Timeout, MaxTimeout)
	case ticksIn(c.Timeout, manifest.TickRate) > maxTimeoutTicks:
		return c, fmt.Errorf("the timeout %v is more than %d ticks", c.Timeout, maxTimeoutTicks)
	case c.LastFrame < 0 || c.LastFrame > maxFrame:
		return c, fmt.Errorf("the last frame, %d, is not from 0 to %d", c.LastFrame, maxFrame)
	case c.Match < 0 || c.Match > maxFrame:
		return c, fmt.Errorf("the match number %d is not from 0 to %d", c.Match, maxFrame)
	}
	return c, cmp.Or(checkDelay("input delay", c.Delay), checkDelay("automatic delay", c.AutoDelay))
}

func checkDelay(what string, frames int) error {
	if frames < 0 || frames > MaxDelay {
		return fmt.Errorf("the %s %d is not from 0 to %d", what, frames, MaxDelay)
	}
	return nil
}

func (c *Config) lastFrame() int { return cmp.Or(c.LastFrame, maxFrame) }

func (c *Config) checkFirst(frame int) error {
	if frame < 0 || frame > c.lastFrame() {
		return fmt.Errorf("the first frame, %d, is not from 0 to the last, %d", frame, c.lastFrame())
	}
	return nil
}

func ticksIn(d time.Duration, tickRate int) int {
	return max(1, int(d*time.Duration(tickRate)/time.Second))
}
