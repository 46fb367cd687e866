// Package look draws kickabout, and steers it from a pad. It shows how to dress physics bodies.
//
// The flash of a kick starts when that is announced, and goes if it is cancelled. The score, the
// goal banner and the winner wait until they are final.
package look

import (
	"math"
	"time"

	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/sim/view"
)

// Game is kickabout with its look.
var Game = screen.Attach(kickabout.Game, open)

const (
	ink   screen.Color = 0x0d1626
	chalk screen.Color = 0xe6fff2
	gold  screen.Color = 0xffd95e
)

func teamColor(team kickabout.Team) screen.Color { return screen.SeatColor(sim.Seat(team % 2)) }

// A scene is all that is kept to draw one world.
type scene struct {
	world  *sim.World
	bodies *view.Layer

	kicks     *screen.Effects[kickabout.Kick]
	bounces   *screen.Effects[kickabout.Bounce]
	awards    *screen.Effects[kickabout.Award]
	standings func() standings

	ball    ball
	gazes   [4]float64       // by seat, the angle at which each player looks
	impacts [16]screen.Point // where each bounce was, by its ID
	upright bool             // the picture is tall, so the pitch is drawn on end
	pitch   screen.Pen       // draws in the world's metres, whichever way that is
}

func open(world *sim.World) screen.Look {
	s := &scene{
		world: world,
		bodies: view.NewLayer(world, kickabout.Space.Read(), view.Options[physics.Body]{
			Position: (*physics.Body).Position, Angle: (*physics.Body).Angle,
			Key: func(e sim.Entity, _ *physics.Body) uint64 { return uint64(e.Index()) },
		}),
		kicks:     screen.NewEffects(kickabout.Kicks, sim.Announced, 300*time.Millisecond),
		bounces:   screen.NewEffects(kickabout.Bounces, sim.Announced, 300*time.Millisecond),
		awards:    screen.NewEffects(kickabout.Awards, sim.Confirmed, 1800*time.Millisecond),
		standings: screen.Final(world, standingsOf),
	}
	return screen.Look{Draw: s.draw, Steer: s.steer, Buttons: []string{"Kick", "Dash"}}
}

func (s *scene) steer(pad screen.Pad, seat *input.Seat) {
	if s.upright {
		pad.X, pad.Y = pad.Y, -pad.X
	}
	kickabout.Inputs.Set(seat, kickabout.Input{
		X: int8(math.Round(pad.X * kickabout.FullTilt)), Y: int8(math.Round(pad.Y * kickabout.FullTilt)),
		Kick: pad.Buttons[0], Dash: pad.Buttons[1],
	})
}

func (s *scene) draw(c *screen.Canvas) {
	if s.upright = c.Height > 1.2*c.Width; s.upright {
		c.Fit(-7.8, -15, 7.8, 17)
		s.pitch = c.Turned(math.Pi / 2)
	} else {
		c.Fit(-15.2, -8.5, 15.2, 9.5)
		s.pitch = c.Pen
	}
	s.ball.follow(c, s.find(c, kickabout.TheMatch.Get(s.world).Ball))

	s.drawStands(c)
	s.drawPitch()
	s.drawGoals(c)
	s.drawSpinners(c)
	s.ball.drawTrail(c, s.pitch)
	s.drawPlayers(c)
	s.ball.draw(s.pitch, s.level(s.ball.X, s.ball.Y))
	s.drawStrikes(c)
	s.drawNames(c)
	s.drawScoreboard(c)
	s.drawBanners(c)
}

// find returns where to draw a body.
func (s *scene) find(c *screen.Canvas, e sim.Entity) view.Pose {
	sprite, _ := s.bodies.Find(e, c.Blend)
	return sprite.Pose
}

// standings are what is shown only once it is final.
type standings struct {
	score  kickabout.Score
	result kickabout.Result
	over   bool
}

func standingsOf(v sim.View) standings {
	result, over := kickabout.Ending.Result(v)
	return standings{kickabout.TheMatch.Get(v).Score, result, over}
}

// level returns a pen at a point of the pitch whose Y is up the picture, for light and text.
func (s *scene) level(x, y float64) screen.Pen {
	if s.upright {
		return s.pitch.At(x, y).Turned(-math.Pi / 2)
	}
	return s.pitch.At(x, y)
}

func floats(v fixed.Vec) (x, y float64) { return v.X.Float64(), v.Y.Float64() }

// swift goes from 0 to 1, quickly at first.
func swift(t float64) float64 { return 1 - math.Pow(1-min(max(t, 0), 1), 3) }
