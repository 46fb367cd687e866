// Package kickabout is football for 2 to 4 players, seen from above, and a tour of package
// physics.
//
// Even seats play for the left team, and odd seats for the right. A player runs with the
// stick, kicks and dashes. The ball never goes out: it bounces off the walls, the posts and
// two spinners. One who plays alone against two is faster, and has a narrower goal to keep.
//
// Lengths are in metres from the centre spot. Durations are written in milliseconds and
// counted in steps, so the game plays at any tick rate from 20 up.
//
// To learn from it, read the data in state.go, the bodies and joints in pitch.go, the forces
// and the query in player.go, and the contact events in referee.go. What a player should hear
// is in events.go.
package kickabout

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// Game is kickabout.
var Game = &sim.Game{
	Rules: rules, MinPlayers: 2, MaxPlayers: 4,
	Accept:     accept,
	Start:      start,
	Systems:    []sim.System{run, kick, Space.Step, watchBall, keepTime},
	Bot:        play,
	Invariants: []func(sim.View) error{allStayIn, noGoalIsMissed},
}

// The handles of what goes into a match and what comes out of it.
var (
	rules    = sim.NewRules("kickabout", 1)
	Inputs   = sim.Input(rules, input.Options[Input]{Validate: legal})
	TheSetup = sim.Setup(rules, Setup{})
	Ending   = sim.Ending[Result](rules)
)

// Input is what a player holds down during one step.
type Input struct {
	X, Y int8 // the stick, up to FullTilt each way; Y is upward
	Kick bool // strikes the ball as soon as it is in reach, but slows the player
	Dash bool // a burst of speed the way of the stick
}

// FullTilt is the stick pushed all the way.
const FullTilt = 100

func legal(in Input) Input {
	in.X, in.Y = min(max(in.X, -FullTilt), FullTilt), min(max(in.Y, -FullTilt), FullTilt)
	return in
}

// stick is at most 1 long, so that two keys are no faster than one.
func (in Input) stick() fixed.Vec {
	return fixed.V(int(in.X), int(in.Y)).DivInt(FullTilt).ClampLen(fixed.One())
}

// Setup is what the players choose before a match. With neither limit, it never ends by itself.
type Setup struct {
	// ScoreLimit ends the match when a team has that many goals.
	ScoreLimit int32
	// TimeLimit ends it after that many seconds of play, or if it is level then, at the next goal.
	TimeLimit int32
}

// Result is how a match ended.
type Result struct {
	Winner Team
	Score  Score
}

func accept(v sim.View) error {
	switch setup := TheSetup.Get(v); {
	case setup.ScoreLimit < 0:
		return fmt.Errorf("the score limit is %d: give a positive one, or 0 for none", setup.ScoreLimit)
	case setup.TimeLimit < 0:
		return fmt.Errorf("the time limit is %d: give it in seconds, or 0 for none", setup.TimeLimit)
	}
	return nil
}

func start(f *sim.Frame) {
	for seat := range f.Seats() {
		Players.Set(f, physics.Must(Space.Spawn(f, playerBody(), playerShape)), Player{Seat: seat})
	}
	match := TheMatch.Mut(f)
	match.Ball = physics.Must(Space.Spawn(f, ballBody(), ballShape))
	buildPitch(f)
	match.Taker = Team(f.Rand().IntN(2))
	lineUp(f, match)
}
