// Package look draws and steers ambush.
package look

import (
	"math"
	"strconv"
	"time"

	"github.com/retick/retick/examples/ambush"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// Game is ambush with its look.
var Game = screen.Attach(ambush.Game, open)

type look struct {
	world  *sim.World
	scouts *view.Layer
	shots  *screen.Effects[ambush.Shot]
	own    view.Pose // as last drawn
}

func open(world *sim.World) screen.Look {
	l := &look{
		world: world, shots: screen.NewEffects(ambush.Shots, sim.Announced, 400*time.Millisecond),
		scouts: view.NewLayer(world, ambush.Scouts.Read(), view.Options[ambush.Scout]{
			Position: func(s *ambush.Scout) fixed.Vec { return s.Pos },
			Key:      func(_ sim.Entity, s *ambush.Scout) uint64 { return uint64(s.Seat) },
			Teleport: 3,
		}),
	}
	return screen.Look{
		Draw: l.draw, Steer: l.steer, Buttons: []string{"Fire"},
		Help: []screen.Hint{{Control: "arrows or WASD", Action: "move"}, {Control: "click", Action: "aim and fire"}},
	}
}

func (l *look) draw(c *screen.Canvas) {
	x, y := ambush.Field.Max.X.Float64()+1, ambush.Field.Max.Y.Float64()+1
	c.Fit(-x, -y, x, y)
	c.Box(0.5-x, 0.5-y, x-0.5, y-0.5, 0.5, screen.Slate.Alpha(0.15))
	for sprite := range l.scouts.All(c.Blend) {
		s, _ := ambush.Scouts.Get(l.world, sprite.Entity)
		pen, color := c.At(sprite.X, sprite.Y), screen.SeatColor(s.Seat)
		if c.Ours(s.Seat) {
			l.own = sprite.Pose
			pen.Disc(0, 0, ambush.Sight.Float64(), screen.Slate.Alpha(0.3))
		} else if c.Seat >= 0 && !ambush.Sees(l.world, sim.Seat(c.Seat), sprite.Entity) {
			continue
		}
		pen.Disc(0, 0, ambush.Radius.Float64(), color)
		pen.Turned(float64(s.Aim)*math.Pi/128).Line(0, 0, 0.9, 0, 0.2, color)
		pen.Text(0, 1.2, 0.6, color, c.Name(s.Seat))
		pen.Text(0, 0, 0.6, screen.Night, strconv.Itoa(int(ambush.Scores.Get(l.world)[s.Seat%64]%100)))
	}
	for shot := range l.shots.All(c) {
		from, to, color := shot.Data.From, shot.Data.To, screen.SeatColor(shot.Data.Seat).Alpha(1-shot.Age)
		if c.Line(from.X.Float64(), from.Y.Float64(), to.X.Float64(), to.Y.Float64(), 0.12, color); shot.Data.Hit {
			c.Ring(to.X.Float64(), to.Y.Float64(), 0.5+shot.Age, 0.15, color)
		}
	}
}

// steer aims at the pointer while that is down, and otherwise the way that the scout walks.
func (l *look) steer(pad screen.Pad, to *input.Seat) {
	in := ambush.Inputs.Get(to)
	in.X, in.Y, in.Fire = int8(math.Round(pad.X)), int8(math.Round(pad.Y)), pad.Buttons[0] || pad.Buttons[screen.MouseLeft]
	if pad.Buttons[screen.MouseLeft] {
		pad.X, pad.Y = pad.Pointer.X-l.own.X, pad.Pointer.Y-l.own.Y
	}
	if pad.X != 0 || pad.Y != 0 {
		in.Aim = uint8(int(math.Round(math.Atan2(pad.Y, pad.X) * 128 / math.Pi)))
	}
	ambush.Inputs.Set(to, in)
}
