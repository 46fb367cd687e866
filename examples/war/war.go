// Package war is a real-time strategy game for two to eight armies on a tile map.
//
// Players give orders to lists of units, which find their way round rock and shoot what
// comes in range. The last army standing wins, or the largest when time runs out.
package war

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// MaxArmies is the most seats that a match can have.
const MaxArmies = 8

const maxUnits = 10_000

// Settings are what the players choose before the match.
type Settings struct {
	Units   int32 // in all, shared evenly among the seats
	Seconds int32 // after which the largest army wins
}

// An Outcome is how a match ended.
type Outcome struct {
	Winner    sim.Seat // meaningless in a draw
	Draw      bool
	Survivors int32
}

// A Death is where a unit fell.
type Death struct {
	Unit  sim.Entity
	Owner sim.Seat
	At    fixed.Vec
}

// The game's declarations.
var (
	rules   = sim.NewRules("war", 1)
	Choices = sim.Setup(rules, Settings{Units: 2000, Seconds: 300})
	Map     = sim.Asset(rules, "map", defaultTerrain())
	Units   = sim.Component[Unit](rules)
	Goals   = sim.Component[Goal](rules)
	Armies  = sim.Resource[Census](rules)
	Marches = sim.Command[March](rules)
	Halts   = sim.Command[Halt](rules)
	Victory = sim.Ending[Outcome](rules)
	Deaths  = sim.Event(rules, sim.EventOptions[Death]{
		Key: func(d Death) uint64 { return uint64(d.Unit.Index()) },
	})
)

// Game is the game, without its look.
var Game = &sim.Game{
	Rules: rules, TickRate: 20, MinPlayers: 2, MaxPlayers: MaxArmies,
	Accept:     accept,
	Start:      deploy,
	Systems:    []sim.System{obey, survey, aim, walk, jostle, shoot, bury, judge},
	Bot:        command,
	Invariants: []func(sim.View) error{unitsAreSound, censusIsTrue},
}

func accept(v sim.View) error {
	settings := Choices.Get(v)
	if settings.Units < int32(v.Seats()) || settings.Units > maxUnits {
		return fmt.Errorf("units is %d, but must be from %d to %d", settings.Units, v.Seats(), maxUnits)
	}
	if settings.Seconds < 1 {
		return fmt.Errorf("seconds is %d, but must be at least 1", settings.Seconds)
	}
	return Map.Get(v).check(int(v.Seats()))
}

// judge ends the match when at most one army is left, or time is up.
func judge(f *sim.Frame) {
	var best Outcome
	standing := 0
	for seat, alive := range Armies.Get(f).Alive {
		if alive > 0 {
			standing++
		}
		if alive > best.Survivors {
			best = Outcome{Winner: sim.Seat(seat), Survivors: alive}
		} else if alive == best.Survivors {
			best.Draw = true
		}
	}
	if standing <= 1 || (f.Frame()+1)/f.TickRate() >= int(Choices.Get(f).Seconds) {
		Victory.End(f, best)
	}
}
