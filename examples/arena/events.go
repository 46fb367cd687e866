package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// The handles of what a player hears and reads. None is part of the state.
var (
	Leaps = sim.Event[Leap](rules)
	Finds = sim.Event[Find](rules)
	// A blow that a correction moves by an inch is still the same blow, and sounds once.
	Hits = sim.Event(rules, sim.EventOptions[Hit]{Key: Hit.pair})
	// A line in the list of knock-outs cannot be unsaid, so it waits until it is certain.
	KnockOuts = sim.Event(rules, sim.EventOptions[KnockOut]{ConfirmedOnly: true})
)

// A Leap is a jump, from the ground or in the air.
type Leap struct{ Seat sim.Seat }

// A Find is a pickup that was taken.
type Find struct {
	Seat sim.Seat
	Gift Gift
}

// A Hit is a blow or a shot that has hurt a fighter.
type Hit struct {
	Attacker, Victim sim.Entity
	Damage           int16
	At               fixed.Vec
}

func (h Hit) pair() uint64 { return uint64(h.Attacker.Index())<<32 | uint64(h.Victim.Index()) }

// A KnockOut is a fighter taken off the stage.
type KnockOut struct {
	Seat sim.Seat
	By   uint64 // a bit for each seat that scored by it
}
