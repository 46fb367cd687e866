package kickabout

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// The handles of the state. Space.Draw shows every shape, and these tell what each one is.
var (
	Space    = physics.Declare(rules, physics.Options{})
	TheMatch = sim.Resource[Match](rules)
	Players  = sim.Component[Player](rules)
	Goals    = sim.Component[Goal](rules)
	Nets     = sim.Tag(rules, "Net") // a link of one
	Spinners = sim.Tag(rules, "Spinner")
)

// OnPitch finds each player, with its body.
var OnPitch = sim.Join2(Players.Read(), Space.Read())

// A Team is named for the end that it defends.
type Team uint8

// The teams.
const (
	Left Team = iota
	Right
)

// TeamOf returns the team for which a seat plays.
func TeamOf(seat sim.Seat) Team { return Team(seat % 2) }

func (t Team) other() Team { return 1 - t%2 }

// outnumbered reports whether a team is one player against two. Its help, a narrow goal and
// more vigour, is as much as makes one bot win as often as two.
func outnumbered(v sim.View, t Team) bool { return v.Seats() == 3 && t == Right }

// turn returns v, which is written for the left team, as it is for t. Doing so twice undoes it.
func (t Team) turn(v fixed.Vec) fixed.Vec {
	if t == Left {
		return v
	}
	return v.Neg()
}

// Score is each team's goals.
type Score [2]int32

// A Player is a seat's character.
type Player struct {
	Seat               sim.Seat
	Scored             int32 // goals
	KickWait, DashWait Timer // until it may do each again
}

// A Goal is the sensor in a goal.
type Goal struct{ Defender Team }

// Match is what the referee knows.
type Match struct {
	Ball    sim.Entity
	Touched [2]sim.Entity // who of each team touched it last, or null; after a goal, that is the scorer
	Score   Score
	Taker   Team  // of the last kick-off, or after a goal of the next
	Clock   int64 // steps of play so far

	Phase     Phase
	PhaseLeft Timer     // in Playing, until the ball counts as stuck
	LastSeen  fixed.Vec // where the ball was when that timer began
}

// A Phase is a part of the way from one kick-off to the next.
type Phase uint8

// The phases.
const (
	LiningUp Phase = iota // nobody can move
	Playing
	Cheering // a goal has been scored, and no other counts
)

// A Timer is a number of steps still to wait.
type Timer uint16

// tick takes a step off the timer, and reports whether it has run out.
func (t *Timer) tick() bool {
	*t = max(*t, 1) - 1
	return *t == 0
}

// millis is a duration that does not depend on the tick rate.
type millis int

// steps returns the nearest number of steps, and never none.
func (ms millis) steps(v sim.View) Timer { return Timer(max((int(ms)*v.TickRate()+500)/1000, 1)) }

func vec(x, y string) fixed.Vec { return fixed.Vec{X: fixed.Must(x), Y: fixed.Must(y)} }
