// Package tally is the workload that measures a session: a game so small that
// nearly all of a tick is the netcode.
package tally

import "github.com/retick/retick/sim"

// Input is sixteen buttons.
type Input struct{ Buttons uint16 }

// Tally counts the steps, and keeps a hash of every input so far.
type Tally struct{ Steps, Hash uint64 }

// The game's handles.
var (
	rules  = sim.NewRules("tally", 1)
	Inputs = sim.Input[Input](rules)
	Total  = sim.Resource[Tally](rules)
)

// Game is tally. Its bot flips one button on a tenth of the frames.
var Game = &sim.Game{Rules: rules, Systems: []sim.System{count}, Bot: fidget}

func count(f *sim.Frame) {
	const fnvPrime = 0x100000001b3
	total := Total.Mut(f)
	total.Steps++
	for seat := range f.Seats() {
		total.Hash = (total.Hash ^ uint64(Inputs.Of(f, seat).Buttons)) * fnvPrime
	}
}

func fidget(b *sim.Bot) {
	if b.Rand.Chance(1, 10) {
		Inputs.Set(b.Out, Input{Inputs.Get(b.Out).Buttons ^ 1<<b.Rand.IntN(16)})
	}
}
