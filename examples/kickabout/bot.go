package kickabout

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// reaction is how long a bot holds an input. People hold theirs too, and that is what makes
// most of a rollback session's predictions right.
const reaction millis = 100

var (
	foresight   = fixed.Must("0.4") // seconds, at most
	runUp       = fixed.Must("0.9") // how far behind the ball a bot wants to be
	berth       = fixed.Must("1.4") // and how far beside it, on the way there
	strikeRange = fixed.Must("2.2")
	onTarget    = fixed.Must("0.8") // the cosine of the worst angle from which it shoots
	dashRange   = fixed.Int(4)
	ownGoal     = fixed.Vec{X: pitch.X.Neg()}
)

// A mind is what a bot sees, for one decision. It is all turned so that the bot attacks to the
// right. A bot remembers nothing but its last input, so a rollback cannot confuse it.
type mind struct {
	*sim.Bot
	me, ball fixed.Vec // the ball as it will be when the bot gets there
	nearest  bool      // of its team, to the ball
	beaten   bool      // a rival will be there well before it
}

func play(b *sim.Bot) {
	if b.Frame()%int(reaction.steps(b)) != 0 {
		return
	}
	m := look(b)
	var way fixed.Vec
	var in Input
	if m.nearest && !m.beaten || m.canClear() {
		way, in.Kick = m.attack()
		in.Dash = m.me.Dist(m.ball).Greater(dashRange) && b.Rand.Chance(1, 3)
	} else {
		way = m.defend().Sub(m.me)
		in.Dash = way.X.Less(dashRange.Neg())
	}
	stick := TeamOf(b.Seat).turn(way.ClampLen(fixed.One())).MulInt(FullTilt)
	in.X, in.Y = int8(stick.X.Round().Int()), int8(stick.Y.Round().Int())
	Inputs.Set(b.Out, in)
}

func look(b *sim.Bot) mind {
	m, team := mind{Bot: b}, TeamOf(b.Seat)
	body, _ := Space.Body(b, TheMatch.Get(b).Ball)
	ball := team.turn(body.Position())

	mate, rival := pitch.X.MulInt(4), pitch.X.MulInt(4) // each one's distance from the ball
	for _, row := range OnPitch.All(b) {
		switch at := team.turn(row.B.Position()); {
		case row.A.Seat == b.Seat:
			m.me = at
		case TeamOf(row.A.Seat) == team:
			mate = at.Dist(ball)
		default:
			rival = rival.Min(at.Dist(ball))
		}
	}
	mine := m.me.Dist(ball)
	m.nearest, m.beaten = mine.LessEq(mate), mine.Greater(rival.Add(strikeRange)) && rival.Less(strikeRange)
	soon := ball.Add(team.turn(body.Velocity).Scale(mine.Div(dashSpeed).Min(foresight)))
	m.ball = Pitch().Grow(ballRadius.Neg()).Clamp(soon)
	return m
}

func (m *mind) canClear() bool { return m.me.X.Less(m.ball.X) && m.me.Dist(m.ball).Less(strikeRange) }

// attack gets behind the ball, and shoots at some part of the goal.
func (m *mind) attack() (way fixed.Vec, kick bool) {
	half := mouth(m, TeamOf(m.Seat).other())
	aim := fixed.Vec{X: pitch.X.Add(fixed.One()), Y: m.Rand.Between(half.Neg(), half)}.Sub(m.ball).Normalize()
	spot := Pitch().Grow(playerRadius.Neg()).Clamp(m.ball.Sub(aim.Scale(runUp)))
	toBall := m.ball.Sub(m.me).Normalize()

	// At home any way forward will do, and by a wall there may be no better place to stand.
	clearing := m.ball.X.Sign() < 0 && toBall.X.Greater(fixed.Half())
	cramped := m.me.Dist(spot).Less(playerRadius)
	if m.me.Dist(m.ball).Less(strikeRange) && (toBall.Dot(aim).Greater(onTarget) || clearing || cramped) {
		return toBall.MulInt(2).Add(aim).Normalize(), true
	}
	if toBall.Dot(aim).Sign() < 0 { // the ball is in the way
		side := aim.Perp().Scale(berth)
		if side.Dot(toBall).Sign() > 0 {
			side = side.Neg()
		}
		if !Pitch().Contains(spot.Add(side)) {
			side = side.Neg()
		}
		spot = spot.Add(side)
	}
	return spot.Sub(m.me).Normalize(), false
}

// defend returns a place between the ball and the goal.
func (m *mind) defend() fixed.Vec { return ownGoal.Lerp(m.ball, fixed.Ratio(1, 3)) }
