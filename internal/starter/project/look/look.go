// Package look draws and steers the game. It only reads the world, so it may use floats.
package look

import (
	"math"
	"strconv"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/starter/project/game"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// Game is the game with its look.
var Game = screen.Attach(game.Game, open, messages)

const gold screen.Color = 0xffd166

// A display shows one world.
type display struct {
	world   *sim.World
	runners *view.Layer // moves them smoothly between ticks, and after a rollback
	crowd   crowd
}

func open(world *sim.World) screen.Look {
	d := &display{world: world, runners: view.NewLayer(world, game.Runners.Read(), view.Options[game.Runner]{
		Position: func(r *game.Runner) fixed.Vec { return r.Pos },
	})}
	return screen.Look{Draw: d.draw, Steer: d.steer, Online: d.crowd.listen, Buttons: []string{"cheer"}}
}

func (d *display) steer(pad screen.Pad, seat *input.Seat) {
	game.Inputs.Set(seat, game.Input{X: int8(math.Round(pad.X)), Y: int8(math.Round(pad.Y))})
	if pad.Pressed(0) {
		d.crowd.cheer()
	}
}

func (d *display) draw(c *screen.Canvas) {
	x, y := game.Field.Max.X.Float64()+0.5, game.Field.Max.Y.Float64()+0.5
	c.Fit(-x, -y, x, y+1)
	c.Box(-x, -y, x, y, 0.5, screen.Slate.Alpha(0.3))
	c.Text(0, y+0.5, 0.5, screen.Mist, "first to "+strconv.Itoa(int(game.Setup.Get(d.world).Goal))+" coins")
	for _, coin := range game.Coins.All(d.world) {
		c.Disc(coin.Pos.X.Float64(), coin.Pos.Y.Float64(), 0.2, gold)
	}

	d.crowd.pass(c.Elapsed)
	for sprite := range d.runners.All(c.Blend) {
		r, _ := game.Runners.Get(d.world, sprite.Entity)
		pen, color := c.At(sprite.X, sprite.Y), screen.SeatColor(r.Seat)
		pen.Disc(0, 0, 0.4, color)
		pen.Text(0, 0, 0.4, screen.Night, strconv.Itoa(int(r.Coins)))
		pen.Text(0, -0.7, 0.3, color, c.Name(r.Seat))
		if c.Ours(r.Seat) {
			pen.Ring(0, 0, 0.5, 0.05, screen.White)
			pen.Text(0, 0.85, 0.4, screen.White, d.crowd.saying(self))
		} else {
			pen.Text(0, 0.85, 0.4, screen.White, d.crowd.saying(int(r.Seat)))
		}
	}
}
