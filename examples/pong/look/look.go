// Package look is the smallest whole look. Pong's input is steered by default.
package look

import (
	"strconv"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// Game is pong with its look.
var Game = screen.Attach(pong.Game, open)

func open(world *sim.World) screen.Look {
	paddles := view.NewLayer(world, pong.Paddles.Read(), view.Options[pong.Paddle]{
		Position: func(p *pong.Paddle) fixed.Vec { return fixed.Vec{Y: p.Y} },
	})
	return screen.Look{Draw: func(c *screen.Canvas) {
		c.Fit(-9, -6, 9, 6.6)
		c.Box(-8.7, -5.3, 8.7, 5.3, 0.4, screen.Slate.Alpha(0.25))
		c.Line(0, -5, 0, 5, 0.06, screen.Slate)
		for sprite := range paddles.All(c.Blend) {
			p, _ := pong.Paddles.Get(world, sprite.Entity)
			side, color := float64(p.Seat%2)*2-1, screen.SeatColor(p.Seat)
			c.Text(4*side, 5.9, 0.55, color, c.Name(p.Seat))
			c.Text(4*side, 0, 4, color.Alpha(0.2), strconv.Itoa(int(pong.Scores.Get(world)[p.Seat%2])))
			c.Line(8.35*side, sprite.Y-0.85, 8.35*side, sprite.Y+0.85, 0.3, color)
		}
		// A resource has no layer, so the ball is taken back along its way to where it is shown.
		ball, back := pong.TheBall.Get(world), (c.Blend-1)*world.Dt().Float64()
		pen := c.At(ball.Pos.X.Float64(), ball.Pos.Y.Float64()).At(back*ball.Vel.X.Float64(), back*ball.Vel.Y.Float64())
		pen.Glow(0, 0, 1, screen.White.Alpha(0.3))
		pen.Disc(0, 0, 0.2, screen.White)
	}}
}
