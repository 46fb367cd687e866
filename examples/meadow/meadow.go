// Package meadow is the workload that measures state at rest: 100,000 entities
// of 64 bytes, of which only the last 1,000 move.
package meadow

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// The number of entities, and of those that move.
const (
	Population = 100_000
	Movers     = 1_000
)

// Input is the breeze.
type Input struct{ Breeze int8 }

// Tip is where the tip of a blade of grass is, and was a step ago, in metres.
type Tip struct{ Now, Before fixed.Vec }

// Stem is how the tip moves, in metres a step, and the point that it returns to.
type Stem struct{ Velocity, Rest fixed.Vec }

// The game's handles.
var (
	rules   = sim.NewRules("meadow", 1)
	Inputs  = sim.Input[Input](rules)
	Tips    = sim.Component[Tip](rules)
	Stems   = sim.Component[Stem](rules)
	Exposed = sim.Tag(rules, "Exposed")

	swaying = sim.Join2(Tips.Write(), Stems.Write(), Exposed.Required())
)

// Game is meadow.
var Game = &sim.Game{Rules: rules, Start: sow, Systems: []sim.System{sway}}

func sow(f *sim.Frame) {
	for i := range Population {
		e, rest := f.Spawn(), fixed.V(i%400, i/400)
		stem := Stems.Set(f, e, Stem{Rest: rest})
		Tips.Set(f, e, Tip{rest, rest})
		if i >= Population-Movers {
			Exposed.Set(f, e)
			stem.Velocity.X = f.Rand().Between(fixed.Ratio(1, 64), fixed.Ratio(1, 32))
		}
	}
}

func sway(f *sim.Frame) {
	var breeze fixed.Vec
	for seat := range f.Seats() {
		breeze.X = breeze.X.Add(fixed.Ratio(int(Inputs.Of(f, seat).Breeze), 1<<18))
	}
	for _, blade := range swaying.All(f) {
		tip, stem := blade.A, blade.B
		stem.Velocity = stem.Velocity.Add(breeze).Add(stem.Rest.Sub(tip.Now).DivInt(64))
		tip.Before, tip.Now = tip.Now, tip.Now.Add(stem.Velocity)
	}
}
