package sim

import (
	"fmt"

	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/snapshot"
)

const (
	defaultTickRate = 60
	latestResults   = versions.Results
)

// A System is one part of a step. Its result must depend on the frame alone.
type System func(*Frame)

// A Game is a set of rules with its systems. Only Rules is required.
type Game struct {
	Rules *Rules

	// TickRate is the number of steps a second: 60 by default, 20 for a strategy
	// game, 120 for a shooter.
	TickRate int

	// MinPlayers and MaxPlayers bound the number of seats: 1 and 64 by default.
	MinPlayers, MaxPlayers int

	// Results chooses the version of the engine's own results. Unset means 1,
	// never the latest, so that recorded matches verify for ever.
	Results int

	// Accept may refuse a setup or an asset, before Start runs.
	Accept func(View) error

	// Start builds state 0 from the setup, the assets and the seed.
	Start System

	// Systems make one step, in this order.
	Systems []System

	// Migrate finishes the loading of a save of an earlier version. The frame holds all
	// that matched by name, and Stored reads the rest. An error refuses the save.
	Migrate func(*Frame, *Save) error

	// Bot plays a seat for the harness. The default gives seeded random input.
	Bot func(*Bot)

	// Invariants must hold in every state. The harness checks them.
	Invariants []func(View) error
}

// Name returns the name given to NewRules.
func (g *Game) Name() string { return g.Rules.name }

// Version returns the version given to NewRules.
func (g *Game) Version() int { return g.Rules.version }

// DefaultSetup returns a copy of the setup that a world has unless its Config
// gives another. Its Type is nil if the game declares none.
func (g *Game) DefaultSetup() snapshot.Value { return g.Rules.setup.initial.Clone() }

// Players returns the fewest and the most seats that the game can have.
func (g *Game) Players() (least, most int) {
	most = snapshot.MaxSeats
	if g.MaxPlayers > 0 {
		most = min(most, g.MaxPlayers)
	}
	return max(g.MinPlayers, 1), most
}

// withDefaults returns a copy of the game with every choice made.
func (g *Game) withDefaults(players int) (Game, error) {
	game := *g
	if game.TickRate == 0 {
		game.TickRate = defaultTickRate
	}
	if game.Results == 0 {
		game.Results = 1
	}
	switch least, most := g.Players(); {
	case game.Results < 1 || game.Results > latestResults:
		return game, fmt.Errorf("it asks for results version %d, and this build has up to %d", game.Results, latestResults)
	case least == most && players != least:
		return game, fmt.Errorf("it is for %d players, not %d", least, players)
	case players < least || players > most:
		return game, fmt.Errorf("it is for %d to %d players, not %d", least, most, players)
	}
	return game, nil
}
