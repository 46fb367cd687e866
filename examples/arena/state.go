package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// The handles of the state. Each seat has one entity with a Fighter and a Look
// for the whole match. It has a Body while in play, and otherwise a Respawn.
var (
	Fighters  = sim.Component[Fighter](rules)
	Bodies    = sim.Component[Body](rules)
	Respawns  = sim.Component[Respawn](rules)
	Shots     = sim.Component[Shot](rules)
	Pickups   = sim.Component[Pickup](rules)
	Looks     = sim.Cosmetic[Look](rules)
	Grounded  = sim.Tag(rules, "Grounded")  // stands on a platform
	Empowered = sim.Tag(rules, "Empowered") // its next hit does double damage
)

// InPlay finds the fighters that are on the stage, for reading.
var InPlay = sim.Join2(Fighters.Read(), Bodies.Read())

// editInPlay finds the same fighters for writing.
var editInPlay = sim.Join2(Fighters.Write(), Bodies.Write())

// MaxHealth is the health with which a fighter enters the stage.
const MaxHealth = 100

// A Fighter is a player's character.
type Fighter struct {
	Seat             sim.Seat
	Class, NextClass Class
	Score            int32

	Health   int16
	Shield   Timer  // nothing hurts it while this runs
	Cooldown Timer  // until it may use its skill again
	Blame    uint64 // a bit for each seat that scores if it is knocked out now

	Facing    Side
	Phase     Phase
	PhaseLeft Timer
	InSkill   bool                                // the phase is of its skill, not its attack
	Struck    sim.List[sim.Entity, [8]sim.Entity] // whom this move has hit, so that it hits once

	Held      Buttons // in the last step
	Pressed   Buttons // lately, and not yet acted on
	PressLeft Timer   // until Pressed is forgotten
	Coyote    Timer   // it may jump as from the ground while this runs
	AirJump   bool    // it still has its second jump
}

// A Phase is what a fighter is busy with.
type Phase uint8

// A move goes through WindUp, Active and Recovery, unless a hit cuts it short.
const (
	Free Phase = iota
	WindUp
	Active
	Recovery
	Stunned
)

// A Side is left or right.
type Side bool

// The sides.
const (
	Left  Side = true
	Right Side = false
)

// turn returns v, which is written for facing right, as it is for facing s.
func (s Side) turn(v fixed.Vec) fixed.Vec {
	if s == Left {
		v.X = v.X.Neg()
	}
	return v
}

// A Body is the centre and the velocity of a fighter in play.
type Body struct{ Pos, Vel fixed.Vec }

var bodyHalf = vec("0.4", "0.8")

// Box returns the space that the body takes.
func (b *Body) Box() fixed.Box { return fixed.BoxAround(b.Pos, bodyHalf) }

// A Respawn is the wait of a fighter that was knocked out.
type Respawn struct{ Wait Timer }

// A Look holds the frames from which a renderer times a hit's flash and a
// landing's dust, or 0 before the first. No rule reads it, so it is not hashed.
type Look struct{ HurtAt, LandedAt int32 }

// A Timer is a number of steps still to wait.
type Timer uint16

// millis is a duration that does not depend on the tick rate.
type millis int

// steps returns the nearest number of steps, and never none.
func (ms millis) steps(v sim.View) Timer { return Timer(max((int(ms)*v.TickRate()+500)/1000, 1)) }

// tick takes a step off the timer, and reports whether it has run out.
func (t *Timer) tick() bool {
	if *t > 0 {
		*t--
	}
	return *t == 0
}

func vec(x, y string) fixed.Vec { return fixed.Vec{X: fixed.Must(x), Y: fixed.Must(y)} }
