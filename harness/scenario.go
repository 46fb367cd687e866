package harness

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// maxFrames is 46 hours at 60 Hz. Every peer's log is held in memory.
const maxFrames = 10_000_000

// maxPeers counts a host too.
const maxPeers = snapshot.MaxSeats + session.MaxSpectators + 1

// A Model is a way to network a game.
type Model string

// The models.
const (
	Rollback Model = "rollback" // package session
	Server   Model = "server"   // package reconcile; the host is the peer after the spectators
)

// A Scenario is a match of bots, the network that it is played over, and what
// goes wrong meanwhile. Start from [DefaultScenario] or [ParseScenario].
type Scenario struct {
	Game       string // chooses among a command's games; Check ignores it
	Model      Model  // Rollback unless set
	Players    int    // one on each peer; 0 means two, or as near as the game allows
	Spectators int    // numbered after the players
	Frames     int
	Seed       uint64 // of the world, the bots, the network and the faults
	Window     int    // 0 is lockstep
	Delay      int
	Timeout    time.Duration

	// These are as in session.Config.
	Recover              bool
	SaveEvery, AutoDelay int

	// These are as in package reconcile. That model does without those above, and the window.
	Batch, Interval, Lead int

	Setup  []Assignment
	Net    simnet.Conditions
	Faults []Fault
	Expect *Expect // if nil, the report must be OK, without a desync
}

// An Assignment sets a field of the game's setup, as snapshot.Value.Set does.
type Assignment struct{ Path, Value string }

// Expect says how a scenario should end. What is nil is not checked.
type Expect struct {
	Finished       []int    // exactly these peers reach the last frame
	Desync         *bool    // whether one is reported
	MaxStalled     *float64 // as a share of any peer's ticks
	MaxRollbackGap *float64 // between the players' mean rollback depths

	// Explained wants the faults to account for every desync, and for every peer
	// that does not finish.
	Explained bool
}

// DefaultScenario returns a minute's match at 60 Hz, over a clean link of 100 ms.
func DefaultScenario() Scenario {
	return Scenario{
		Model: Rollback, Frames: 3600, Seed: 1, Window: session.DefaultWindow, Timeout: session.DefaultTimeout,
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

// newWorld returns a world of the scenario at state 0, and what it was built from.
func (s *Scenario) newWorld(game *sim.Game) (sim.Config, *sim.World, error) {
	config, err := s.worldConfig(game)
	if err != nil {
		return config, nil, err
	}
	world, err := sim.NewWorld(game, config)
	return config, world, err
}

func (s *Scenario) sessionConfig() session.Config {
	return session.Config{
		Window: s.Window, Lockstep: s.Window == 0, Delay: s.Delay, Timeout: s.Timeout, LastFrame: s.Frames,
		Recover: s.Recover, SaveEvery: s.SaveEvery, AutoDelay: s.AutoDelay,
	}
}

func (s *Scenario) hostConfig() reconcile.HostConfig {
	return reconcile.HostConfig{Interval: s.Interval, Lead: s.Lead, Timeout: s.Timeout, LastFrame: s.Frames}
}

func (s *Scenario) clientConfig() reconcile.ClientConfig {
	return reconcile.ClientConfig{Batch: s.Batch, Delay: s.Delay, Timeout: s.Timeout}
}

// validate checks what neither a world nor a session will.
func (s *Scenario) validate(players int) error {
	if s.Frames < 1 || s.Frames > maxFrames {
		return fmt.Errorf("frames wants a whole number from 1 to %d, not %d", maxFrames, s.Frames)
	}
	if s.Spectators < 0 || s.Spectators > session.MaxSpectators {
		return fmt.Errorf("spectators wants a whole number from 0 to %d, not %d", session.MaxSpectators, s.Spectators)
	}
	if err := s.Net.Validate(); err != nil {
		return err
	}
	validate := Fault.validate
	if s.Model == Server {
		validate = Fault.validateHosted
	} else if s.Model != "" && s.Model != Rollback {
		return fmt.Errorf("model wants %s or %s, not %q", Rollback, Server, s.Model)
	}
	for i, f := range s.Faults {
		if err := validate(f, players, players+s.Spectators); err != nil {
			return fmt.Errorf("fault %d: %w", i+1, err)
		}
	}
	if s.Model != Server && !s.hasFounder(players) {
		return errors.New("the first fault of every player is a join, so nobody starts the match")
	}
	if s.Expect != nil {
		for _, peer := range s.Expect.Finished {
			if err := checkPeer("expect.finished", peer, players+s.Spectators); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Scenario) hasFounder(players int) bool {
	for peer := range players {
		if !s.startsAbsent(peer) {
			return true
		}
	}
	return false
}

// startsAbsent reports whether the first fault of a peer is a join.
func (s *Scenario) startsAbsent(peer int) bool {
	faults := inOrder(s.Faults)
	i := slices.IndexFunc(faults, func(f Fault) bool { return f.Peer == peer })
	return i >= 0 && faults[i].Do == Join
}

func checkPeer(key string, peer, peers int) error {
	if peer < 0 || peer >= peers {
		return fmt.Errorf("%s wants a peer from 0 to %d, not %d", key, peers-1, peer)
	}
	return nil
}
