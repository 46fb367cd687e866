// Package game has the rules: players race for coins, and the first to have enough wins.
//
// All of it must give the same result on every machine. So it uses fixed.Num and not floats,
// and keeps all that changes in the world.
package game

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// Input is the direction that a player holds down.
type Input struct{ X, Y int8 }

// Settings are chosen before a match.
type Settings struct{ Goal int32 }

// A Runner is a player's piece.
type Runner struct {
	Seat  sim.Seat
	Pos   fixed.Vec
	Coins int32
}

// A Coin moves somewhere else whenever it is taken.
type Coin struct{ Pos fixed.Vec }

// Winner is the result of a match.
type Winner struct{ Seat sim.Seat }

// The handles through which systems, bots and drawing reach all that. Raise the version in
// NewRules whenever a recorded match would play differently.
var (
	rules   = sim.NewRules("starter", 1)
	Inputs  = sim.Input[Input](rules)
	Setup   = sim.Setup(rules, Settings{Goal: 20})
	Runners = sim.Component[Runner](rules)
	Coins   = sim.Component[Coin](rules)
	Victory = sim.Ending[Winner](rules)
)

// Game puts the rules together. Each step runs the systems in this order.
var Game = &sim.Game{
	Rules: rules, MaxPlayers: 8,
	Start:      start,
	Systems:    []sim.System{run, collect},
	Bot:        chase,
	Invariants: []func(sim.View) error{runnersAreOnTheField},
}

// Field is where everything happens, in metres.
var Field = fixed.BoxAround(fixed.Vec{}, fixed.V(8, 5))

var (
	speed = fixed.Int(4) // in metres a second
	reach = fixed.Must("0.6")
)

func start(f *sim.Frame) {
	for seat := range f.Seats() {
		Runners.Set(f, f.Spawn(), Runner{Seat: seat, Pos: anywhere(f)})
	}
	for range 3 {
		Coins.Set(f, f.Spawn(), Coin{Pos: anywhere(f)})
	}
}

func anywhere(f *sim.Frame) fixed.Vec {
	return fixed.Vec{X: f.Rand().Between(Field.Min.X, Field.Max.X), Y: f.Rand().Between(Field.Min.Y, Field.Max.Y)}
}

func run(f *sim.Frame) {
	for _, r := range Runners.Edit(f) {
		in := Inputs.Of(f, r.Seat)
		heading := fixed.V(int(in.X), int(in.Y)).Normalize()
		r.Pos = Field.Clamp(r.Pos.Add(heading.Scale(speed.Mul(f.Dt()))))
	}
}

func collect(f *sim.Frame) {
	for _, r := range Runners.Edit(f) {
		for e, coin := range Coins.Edit(f) {
			if r.Pos.Dist(coin.Pos).Less(reach) {
				r.Coins++
				coin.Pos = anywhere(f)
				f.Teleported(e) // so that it is not drawn on the way
			}
		}
		if r.Coins >= Setup.Get(f).Goal {
			Victory.End(f, Winner{r.Seat})
		}
	}
}

func runnersAreOnTheField(v sim.View) error {
	for _, r := range Runners.All(v) {
		if !Field.Contains(r.Pos) {
			return fmt.Errorf("the runner of seat %d is at %v", r.Seat, r.Pos)
		}
	}
	return nil
}
