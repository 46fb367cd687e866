package kickabout

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

const (
	lineUpTime millis = 750
	cheerTime  millis = 1500
	stuckTime  millis = 5000 // within stuckRange of one spot, after which there is a new kick-off
)

var (
	stuckRange = fixed.V(1, 1)

	// Where the left team lines up.
	takerSpot  = vec("-2.5", "0")
	waiterSpot = vec("-6", "0")
	keeperSpot = vec("-10", "0")
)

// watchBall reads what the ball met in the step. It hears of a goal even if a fast ball went
// in and out again within it.
func watchBall(f *sim.Frame) {
	match := TheMatch.Mut(f)
	for c := range Space.Began(f) {
		c, ofBall := c.From(match.Ball)
		if !ofBall || match.Phase != Playing {
			continue
		}
		if goal, ok := Goals.Get(f, c.B); ok {
			award(f, match, goal.Defender.other())
		} else if p, ok := Players.Get(f, c.B); ok {
			match.touch(c.B, p.Seat)
		} else {
			Bounces.Emit(f, Bounce{Off: c.B})
		}
	}
}

func (m *Match) touch(player sim.Entity, seat sim.Seat) {
	if m.Phase == Playing {
		m.Touched[TeamOf(seat)] = player
	}
}

func award(f *sim.Frame, match *Match, team Team) {
	match.Score[team]++
	if p := Players.Mut(f, match.Touched[team]); p != nil {
		p.Scored++
	}
	Awards.Emit(f, Award{Team: team, Scorer: match.Touched[team], Score: match.Score})
	match.Taker, match.Phase, match.PhaseLeft = team.other(), Cheering, cheerTime.steps(f)
}

// keepTime moves from phase to phase, and ends the match once its last goal has been cheered.
func keepTime(f *sim.Frame) {
	match := TheMatch.Mut(f)
	if match.Phase == Playing {
		match.Clock++
		if ball, _ := Space.Body(f, match.Ball); !fixed.BoxAround(ball.Position(), stuckRange).Contains(match.LastSeen) {
			match.LastSeen, match.PhaseLeft = ball.Position(), stuckTime.steps(f)
		}
	}
	over := match.PhaseLeft.tick()
	switch winner, decided := verdict(f, match); {
	case decided && (over || match.Phase == Playing):
		Ending.End(f, Result{Winner: winner, Score: match.Score})
	case !over:
	case match.Phase == LiningUp:
		match.Phase, match.PhaseLeft = Playing, stuckTime.steps(f)
	case match.Phase == Playing: // the ball is stuck
		match.Taker = match.Taker.other()
		lineUp(f, match)
	default:
		lineUp(f, match)
	}
}

// verdict returns the team that leads, and whether it has won.
func verdict(v sim.View, match *Match) (leader Team, won bool) {
	if match.Score[Right] > match.Score[Left] {
		leader = Right
	}
	setup, goals := TheSetup.Get(v), match.Score[leader]
	reached := setup.ScoreLimit > 0 && goals >= setup.ScoreLimit
	timeUp := setup.TimeLimit > 0 && match.Clock >= int64(setup.TimeLimit)*int64(v.TickRate())
	return leader, goals > match.Score[leader.other()] && (reached || timeUp)
}

// lineUp readies a kick-off. The team that takes it starts nearer to the ball.
func lineUp(f *sim.Frame, match *Match) {
	place(f, match.Ball, fixed.Vec{})
	for e, p := range Players.Edit(f) {
		team, spot := TeamOf(p.Seat), waiterSpot
		if p.Seat >= 2 {
			spot = keeperSpot
		} else if team == match.Taker {
			spot = takerSpot
		}
		place(f, e, team.turn(spot))
		p.KickWait, p.DashWait = 0, 0
	}
	match.Touched, match.LastSeen = [2]sim.Entity{}, fixed.Vec{}
	match.Phase, match.PhaseLeft = LiningUp, lineUpTime.steps(f)
}

// place puts a body at rest on a spot.
func place(f *sim.Frame, e sim.Entity, spot fixed.Vec) {
	if err := Space.Teleport(f, e, spot, fixed.Num{}); err != nil {
		panic(err) // every spot is on the pitch, and no body is ever removed
	}
	body := Space.Mut(f, e)
	body.Velocity, body.Spin = fixed.Vec{}, fixed.Num{}
}
