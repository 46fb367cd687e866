// Package rollcall is the workload that tests the protocol: a game that costs next to
// nothing, and whose state depends on who was present for every step, and on every
// input and command that they gave.
package rollcall

import (
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

// Input is a voice. Silence is not zero, as a neutral input need not be.
type Input struct{ Voice uint8 }

// A Remark is a command.
type Remark struct{ Words uint64 }

// Roll counts the answers and remarks, and keeps a hash of them in order.
type Roll struct{ Answers, Remarks, Hash uint64 }

// The game's handles.
var (
	rules   = sim.NewRules("rollcall", 1)
	Inputs  = sim.Input(rules, input.Options[Input]{Neutral: Input{Voice: 128}})
	Remarks = sim.Command[Remark](rules)
	Total   = sim.Resource[Roll](rules)
)

// Game is rollcall.
var Game = &sim.Game{Rules: rules, Systems: []sim.System{call}, Bot: chatter}

func (r *Roll) note(seat sim.Seat, value uint64) {
	const fnvPrime = 0x100000001b3
	r.Hash = ((r.Hash^uint64(seat))*fnvPrime ^ value) * fnvPrime
}

func call(f *sim.Frame) {
	roll := Total.Mut(f)
	for seat := range f.Seats() {
		if f.Present(seat) {
			roll.Answers++
			roll.note(seat, uint64(Inputs.Of(f, seat).Voice))
		}
	}
	for seat, remark := range Remarks.All(f) {
		roll.Remarks++
		roll.note(seat, remark.Words)
	}
}

// chatter changes its voice often, and makes a remark now and then. In the opening it
// also makes speeches, which are too long for a datagram; after that, play is steady.
func chatter(b *sim.Bot) {
	const openingFrames, speechRemarks = 1800, 150
	if b.Rand.Chance(1, 5) {
		Inputs.Set(b.Out, Input{uint8(b.Rand.Uint32())})
	}
	remarks := 0
	if b.Frame() < openingFrames && b.Rand.Chance(1, 300) {
		remarks = speechRemarks
	} else if b.Rand.Chance(1, 20) {
		remarks = 1
	}
	for range remarks {
		_ = Remarks.Send(b.Out, Remark{b.Rand.Uint64()}) // a step that is full goes without
	}
}
