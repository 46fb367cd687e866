package kickabout

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// The handles of what a player hears. None is part of the state.
var (
	// A kick that a correction moves by an inch is still the same kick, and sounds once.
	Kicks   = sim.Event(rules, sim.EventOptions[Kick]{Key: func(k Kick) uint64 { return uint64(k.Seat) }})
	Bounces = sim.Event[Bounce](rules)
	// The crowd must not roar for a goal that a late input saves.
	Awards = sim.Event(rules, sim.EventOptions[Award]{ConfirmedOnly: true})
)

// A Kick is a player striking the ball.
type Kick struct {
	Seat sim.Seat
	At   fixed.Vec
}

// A Bounce is the ball, in play, meeting a wall, a post or a spinner.
type Bounce struct{ Off sim.Entity }

// An Award is a goal that counts.
type Award struct {
	Team   Team
	Scorer sim.Entity // null if nobody of the team touched the ball
	Score  Score      // with this goal
}
