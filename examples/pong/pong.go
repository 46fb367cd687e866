// Package pong is the smallest whole game: two paddles and a ball.
package pong

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// The game's input and state. The court's centre is the origin.
type (
	// Input moves a paddle up if positive, and down if negative.
	Input struct{ Move int8 }
	// A Paddle guards the left end for seat 0, and the right for seat 1.
	Paddle struct {
		Seat sim.Seat
		Y    fixed.Num
	}
	// Ball is the one ball, with its velocity in metres a second.
	Ball struct{ Pos, Vel fixed.Vec }
	// Score is each seat's points.
	Score [2]int32
)

// The handles through which systems, bots and drawing reach them.
var (
	rules   = sim.NewRules("pong", 1)
	Inputs  = sim.Input[Input](rules)
	Paddles = sim.Component[Paddle](rules)
	TheBall = sim.Resource[Ball](rules)
	Scores  = sim.Resource[Score](rules)
)

// Game is pong.
var Game = &sim.Game{
	Rules: rules, MinPlayers: 2, MaxPlayers: 2,
	Start:   start,
	Systems: []sim.System{steer, fly, rebound},
	Bot:     follow,
}

var (
	court       = fixed.V(8, 5) // half its size
	reach       = fixed.One()   // half a paddle's length
	paddleSpeed = fixed.Int(7)
	speedUp     = fixed.Must("1.1") // with each return
)

func start(f *sim.Frame) {
	for seat := range f.Seats() {
		Paddles.Set(f, f.Spawn(), Paddle{Seat: seat})
	}
	serve(f, 1)
}

func serve(f *sim.Frame, toward int) {
	*TheBall.Mut(f) = Ball{Vel: fixed.Vec{X: fixed.Int(8 * toward), Y: f.Rand().Between(fixed.Int(-4), fixed.Int(4))}}
}

func steer(f *sim.Frame) {
	for _, p := range Paddles.Edit(f) {
		move := min(max(int(Inputs.Of(f, p.Seat).Move), -1), 1)
		p.Y = p.Y.Add(paddleSpeed.Mul(f.Dt()).MulInt(move)).Clamp(reach.Sub(court.Y), court.Y.Sub(reach))
	}
}

func fly(f *sim.Frame) {
	ball := TheBall.Mut(f)
	ball.Pos = ball.Pos.Add(ball.Vel.Scale(f.Dt()))
	if ball.Pos.Y.Abs().Greater(court.Y) && ball.Pos.Y.Sign() == ball.Vel.Y.Sign() {
		ball.Vel.Y = ball.Vel.Y.Neg()
	}
}

func rebound(f *sim.Frame) {
	ball := TheBall.Mut(f)
	side := ball.Vel.X.Sign()
	if ball.Pos.X.MulInt(side).Less(court.X) {
		return
	}
	defender := sim.Seat(max(side, 0))
	for _, p := range Paddles.All(f) {
		if off := ball.Pos.Y.Sub(p.Y); p.Seat == defender && off.Abs().LessEq(reach) {
			ball.Vel = fixed.Vec{X: ball.Vel.X.Mul(speedUp).Neg(), Y: ball.Vel.Y.Add(off.MulInt(4))}.ClampLen(fixed.Int(40))
			return
		}
	}
	Scores.Mut(f)[1-defender]++
	serve(f, -side)
}

func follow(b *sim.Bot) {
	for _, p := range Paddles.All(b) {
		if p.Seat == b.Seat && b.Rand.Chance(1, 6) { // a moment to react
			Inputs.Set(b.Out, Input{Move: int8(TheBall.Get(b).Pos.Y.Sub(p.Y).Round().Sign())})
		}
	}
}
