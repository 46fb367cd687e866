package harness

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// maxFrames is 46 hours at 60 Hz. Every peer's log is held in memory.
const maxFrames = 10_000_000

// A Scenario is a match of bots, the network that it is played over, and what
// goes wrong meanwhile. Start from [DefaultScenario] or [ParseScenario].
type Scenario struct {
	Game    string // chooses among a command's games; Check ignores it
	Players int    // one on each peer; 0 means two, or as near as the game allows
	Frames  int
	Seed    uint64 // of the world, the bots, the network and the faults
	Window  int    // 0 is lockstep
	Delay   int
	Timeout time.Duration

	Setup  []Assignment
	Net    simnet.Conditions
	Faults []Fault
	Expect *Expect // if nil, the report must be OK, without a desync
}

// An Assignment sets a field of the game's setup, as snapshot.Value.Set does.
type Assignment struct{ Path, Value string }

// An Action is what a Fault does.
type Action string

// The actions of a fault.
const (
	Cut     Action = "cut"     // what Peer sends to To is lost, for a time
	Freeze  Action = "freeze"  // Peer neither ticks, reads nor sends, for a time
	Drift   Action = "drift"   // Peer's clock runs Value percent fast, or slow
	Corrupt Action = "corrupt" // one bit flips in Peer's next confirmed state
)

// A Fault is something that happens to one peer.
type Fault struct {
	At    int // in ticks since the run began, the handshake included
	Do    Action
	Peer  int
	To    *int // if nil, a cut is of everything, both ways
	For   time.Duration
	Value float64
}

// Expect says how a scenario should end. What is nil is not checked.
type Expect struct {
	Finished       []int    // exactly these peers reach the last frame
	Desync         *bool    // whether one is reported
	MaxStalled     *float64 // as a share of any peer's ticks
	MaxRollbackGap *float64 // between the peers' mean rollback depths
}

// DefaultScenario returns a minute's match at 60 Hz, over a clean link of 100 ms.
func DefaultScenario() Scenario {
	return Scenario{
		Frames: 3600, Seed: 1, Window: session.DefaultWindow, Timeout: session.DefaultTimeout,
		Net: simnet.Conditions{Delay: 50 * time.Millisecond},
	}
}

// playersNear returns the number of players that the game allows nearest to n.
func playersNear(game *sim.Game, n int) int {
	least, most := game.Players()
	return min(max(n, least), most)
}

// worldConfig returns what every world of the scenario is built from.
func (s *Scenario) worldConfig(game *sim.Game) (sim.Config, error) {
	config := sim.Config{Players: s.Players, Seed: s.Seed, Setup: game.DefaultSetup()}
	if config.Players == 0 {
		config.Players = playersNear(game, 2)
	}
	for _, a := range s.Setup {
		if config.Setup.Type == nil {
			return config, fmt.Errorf("setup: game %s has none, so no field %q", game.Name(), a.Path)
		}
		if err := config.Setup.Set(a.Path, a.Value); err != nil {
			return config, fmt.Errorf("setup: %w", err)
		}
	}
	return config, nil
}

func (s *Scenario) sessionConfig() session.Config {
	return session.Config{Window: s.Window, Lockstep: s.Window == 0, Delay: s.Delay, Timeout: s.Timeout, LastFrame: s.Frames}
}

// validate checks what neither a world nor a session will.
func (s *Scenario) validate(players int) error {
	if s.Frames < 1 || s.Frames > maxFrames {
		return fmt.Errorf("frames wants a whole number from 1 to %d, not %d", maxFrames, s.Frames)
	}
	if err := s.Net.Validate(); err != nil {
		return err
	}
	for i, f := range s.Faults {
		if err := f.validate(players); err != nil {
			return fmt.Errorf("fault %d: %w", i+1, err)
		}
	}
	if s.Expect != nil {
		for _, peer := range s.Expect.Finished {
			if err := checkPeer("expect.finished", peer, players); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f Fault) validate(players int) error {
	timed := f.Do == Cut || f.Do == Freeze
	switch {
	case !timed && f.Do != Drift && f.Do != Corrupt:
		return fmt.Errorf("do wants cut, freeze, drift or corrupt, not %q", f.Do)
	case f.At < 0 || f.At > maxFrames:
		return fmt.Errorf("at wants a tick from 0 to %d, not %d", maxFrames, f.At)
	case timed && f.For <= 0:
		return fmt.Errorf(`%s needs a length, such as for = "1s"`, f.Do)
	case !timed && f.For != 0, f.Do != Cut && f.To != nil, f.Do != Drift && f.Value != 0:
		return fmt.Errorf("%s has a key that it does not take: for is of cut and freeze, to of cut, and value of drift", f.Do)
	case f.Do == Drift && f.Value == 0 && f.At == 0:
		return errors.New("drift needs a percentage, such as value = -1")
	case !(f.Value >= -50 && f.Value <= 100):
		return fmt.Errorf("value wants a percentage from -50 to 100, not %v", f.Value)
	case f.To != nil && *f.To == f.Peer:
		return errors.New("to wants another peer than the one that is cut")
	case f.To != nil:
		if err := checkPeer("to", *f.To, players); err != nil {
			return err
		}
	}
	return checkPeer("peer", f.Peer, players)
}

func checkPeer(key string, peer, players int) error {
	if peer < 0 || peer >= players {
		return fmt.Errorf("%s wants a peer from 0 to %d, not %d", key, players-1, peer)
	}
	return nil
}
