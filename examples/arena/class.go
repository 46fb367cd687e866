package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A Class decides a fighter's speed, weight, attack and skill.
type Class uint8

// The classes.
const (
	Ranger Class = iota // its skill fires a shot
	Brute               // slow and heavy; its skill slams both sides
	Rogue               // quick and light; its skill is a dash
	classCount
)

// String returns the name of the class.
func (c Class) String() string { return c.stats().name }

// Cooldown returns how long a fighter of the class waits between uses of its skill.
func (c Class) Cooldown(v sim.View) Timer { return c.stats().cooldown.steps(v) }

// stats wraps around, so that a damaged state gives a wrong class and no panic.
func (c Class) stats() *stats { return &classes[c%classCount] }

type stats struct {
	name          string
	speed         fixed.Num
	weight        fixed.Num // divides knockback
	attack, skill move
	cooldown      millis // of the skill
}

// A move is an attack or a skill, written for a fighter that faces right.
type move struct {
	windUp, active, recovery millis

	reach  fixed.Box // what it hits while active, from the fighter's centre
	blow   blow
	dash   fixed.Num // the fighter's speed while active, unless 0
	shoots bool      // it fires a Shot, and has no reach of its own
}

// A blow is what a hit does to its victim.
type blow struct {
	damage int16
	push   fixed.Vec // at full health; it grows to double as health runs out
	stun   millis
}

var classes = [classCount]stats{
	Ranger: {
		name: "ranger", speed: fixed.Int(8), weight: fixed.One(), cooldown: 1500,
		attack: move{windUp: 100, active: 100, recovery: 150, reach: ahead("1.4"), blow: blow{12, fixed.V(6, 6), 300}},
		skill:  move{windUp: 150, active: 50, recovery: 200, shoots: true},
	},
	Brute: {
		name: "brute", speed: fixed.Must("6.5"), weight: fixed.Must("1.25"), cooldown: 4000,
		attack: move{windUp: 150, active: 100, recovery: 250, reach: ahead("1.7"), blow: blow{18, fixed.V(8, 7), 350}},
		skill: move{
			windUp: 300, active: 100, recovery: 350,
			reach: fixed.BoxAround(fixed.Vec{}, vec("2.5", "1.2")), blow: blow{26, fixed.V(9, 11), 500},
		},
	},
	Rogue: {
		name: "rogue", speed: fixed.Must("9.5"), weight: fixed.Must("0.85"), cooldown: 2500,
		attack: move{windUp: 50, active: 100, recovery: 150, reach: ahead("1.2"), blow: blow{9, fixed.V(5, 5), 250}},
		skill: move{
			windUp: 100, active: 200, recovery: 200,
			reach: ahead("1"), blow: blow{16, fixed.V(9, 8), 400}, dash: fixed.Int(18),
		},
	},
}

func ahead(length string) fixed.Box { return fixed.Box{Min: vec("0", "-0.5"), Max: vec(length, "0.7")} }

// move returns the move that the fighter is making, or made last.
func (p *Fighter) move() *move {
	if p.InSkill {
		return &p.Class.stats().skill
	}
	return &p.Class.stats().attack
}

// PhaseLength returns how long the phase of the fighter's move lasts, or 0 if it is making none.
func (p *Fighter) PhaseLength(v sim.View) Timer {
	switch m := p.move(); p.Phase {
	case WindUp:
		return m.windUp.steps(v)
	case Active:
		return m.active.steps(v)
	case Recovery:
		return m.recovery.steps(v)
	}
	return 0
}
