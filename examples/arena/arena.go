// Package arena is a platform brawler for 1 to 64 players, and a tour of what a
// game can declare.
//
// Fighters run, jump twice, attack, and use their class's skill. One that loses
// all its health or leaves the stage is knocked out: whoever hit it last scores,
// and it comes back a moment later.
//
// Lengths are in metres with Y upward, and speeds in metres a second. Durations
// are written in milliseconds and counted in steps, so the game plays at any tick
// rate from 20 up.
//
// To learn from it, read the data in state.go, class.go and stage.go, then the
// systems in control.go, motion.go, combat.go, match.go and pickup.go. What
// a player should hear is in events.go.
package arena

import (
	"fmt"

	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// Game is arena.
var Game = &sim.Game{
	Rules:  rules,
	Accept: accept,
	Start:  start,
	Systems: []sim.System{
		switchClasses, respawn,
		control, moveBodies,
		swing, flyShots, applyHits,
		knockOut, crownWinner,
		dropPickups, collectPickups,
	},
	Bot:        play,
	Invariants: []func(sim.View) error{oneFighterPerSeat, fightersAreSound, bodiesRespectTheStage},
}

// The handles of what goes into a match and what comes out of it.
var (
	rules    = sim.NewRules("arena", 1)
	Inputs   = sim.Input(rules, input.Options[Input]{Validate: legal})
	Switches = sim.Command[Switch](rules)
	TheSetup = sim.Setup(rules, defaultSetup())
	TheStage = sim.Asset(rules, "stage", islands())
	Ending   = sim.Ending[Result](rules)
)

// Input is what a player holds down during one step.
type Input struct {
	Move    int8 // -1 for left, 1 for right
	Buttons Buttons
}

// Buttons is a set of buttons.
type Buttons uint8

// The buttons.
const (
	Jump Buttons = 1 << iota // hold it to go higher, and press it again in the air
	Attack
	Skill
	Down // drops through one-way platforms
)

func (b Buttons) has(button Buttons) bool { return b&button != 0 }

// legal keeps a modified client from running faster than the rest.
func legal(in Input) Input {
	return Input{Move: min(max(in.Move, -1), 1), Buttons: in.Buttons & (Jump | Attack | Skill | Down)}
}

// Switch is a command that picks the class in which its sender next respawns.
type Switch struct{ Class Class }

// Setup is what the players choose before a match.
type Setup struct {
	// ScoreLimit ends the match once a sole leader has reached it. With 0 the
	// match never ends by itself.
	ScoreLimit int32
	// Classes is the class in which each seat starts.
	Classes [snapshot.MaxSeats]Class
}

func defaultSetup() (setup Setup) {
	for seat := range setup.Classes {
		setup.Classes[seat] = Class(seat) % classCount
	}
	return setup
}

// Result is how a match ended.
type Result struct{ Winner sim.Seat }

func accept(v sim.View) error {
	setup := TheSetup.Get(v)
	if setup.ScoreLimit < 0 {
		return fmt.Errorf("the score limit is %d: give a positive one, or 0 for none", setup.ScoreLimit)
	}
	for seat, class := range setup.Classes[:v.Seats()] {
		if class >= classCount {
			return fmt.Errorf("seat %d has class %d, and the classes are 0 to %d", seat, class, classCount-1)
		}
	}
	stage := TheStage.Get(v)
	if err := stage.check(); err != nil {
		return fmt.Errorf("stage %q: %w", stage.Name, err)
	}
	return nil
}
