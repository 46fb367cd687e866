// Package look draws arena, and steers it from a pad. It is a tour of package screen.
//
// What the state shows is drawn from the state, so a rollback corrects it. A spark starts when
// its hit is announced, and goes if that is cancelled. Scores, the list of knock-outs and the
// winner wait until they are final.
package look

import (
	"math"
	"time"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
	"github.com/retick/retick/snapshot"
)

// Game is arena with its look.
var Game = screen.Attach(arena.Game, open)

// The colours, beside those of the seats.
const (
	ink   screen.Color = 0x15122b
	cream screen.Color = 0xffeedb
	steel screen.Color = 0xd5def2
	wood  screen.Color = 0xb97f52
	gold  screen.Color = 0xffd95e
	rose  screen.Color = 0xff5d8f
	aqua  screen.Color = 0x7df3e1
)

// A scene is all that is kept to draw one world.
type scene struct {
	world                  *sim.World
	bodies, shots, pickups *view.Layer

	hits      *screen.Effects[arena.Hit]
	leaps     *screen.Effects[arena.Leap]
	finds     *screen.Effects[arena.Find]
	knockOuts *screen.Effects[arena.KnockOut]
	standings func() standings

	puppets []puppet         // by seat
	springs [32]screen.Point // where each leap began, by its ID
	camera  camera
}

func open(world *sim.World) screen.Look {
	s := &scene{
		world: world,
		bodies: view.NewLayer(world, arena.Bodies.Read(), view.Options[arena.Body]{
			Position: func(b *arena.Body) fixed.Vec { return b.Pos },
			Key:      func(e sim.Entity, _ *arena.Body) uint64 { return uint64(e.Index()) },
			Teleport: 6,
		}),
		shots: view.NewLayer(world, arena.Shots.Read(), view.Options[arena.Shot]{
			Position: func(s *arena.Shot) fixed.Vec { return s.Pos },
			Key:      func(_ sim.Entity, s *arena.Shot) uint64 { return uint64(s.Owner.Index()) },
		}),
		pickups: view.NewLayer(world, arena.Pickups.Read(), view.Options[arena.Pickup]{
			Position: func(p *arena.Pickup) fixed.Vec { return p.Pos },
		}),
		hits:      screen.NewEffects(arena.Hits, sim.Announced, 600*time.Millisecond),
		leaps:     screen.NewEffects(arena.Leaps, sim.Announced, 350*time.Millisecond),
		finds:     screen.NewEffects(arena.Finds, sim.Announced, 800*time.Millisecond),
		knockOuts: screen.NewEffects(arena.KnockOuts, sim.Confirmed, 5*time.Second),
		standings: screen.Final(world, standingsOf),
		puppets:   make([]puppet, world.Seats()),
	}
	return screen.Look{Draw: s.draw, Steer: steer, Buttons: []string{"Jump", "Attack", "Skill"}}
}

func steer(pad screen.Pad, seat *input.Seat) {
	var in arena.Input
	if math.Abs(pad.X) > 0.3 {
		in.Move = int8(math.Copysign(1, pad.X))
	}
	for i, button := range [...]arena.Buttons{arena.Jump, arena.Attack, arena.Skill} {
		if pad.Buttons[i] {
			in.Buttons |= button
		}
	}
	if pad.Y > 0.7 {
		in.Buttons |= arena.Jump
	} else if pad.Y < -0.6 {
		in.Buttons |= arena.Down
	}
	arena.Inputs.Set(seat, in)
}

func (s *scene) draw(c *screen.Canvas) {
	stage := arena.TheStage.Get(s.world)
	s.pose(c)
	s.camera.follow(c, stage, s.puppets)

	drawSky(c, s.camera.x, s.camera.y)
	drawStage(c, stage)
	s.drawPickups(c)
	inTurn := func(i int) *puppet { return &s.puppets[(i+max(c.Seat, 0)+1)%len(s.puppets)] } // ours last, on top
	for i := range s.puppets {
		inTurn(i).draw(c, stage)
	}
	s.drawShots(c)
	s.drawEffects(c)
	for i := range s.puppets {
		inTurn(i).drawLabel(c)
	}
	s.drawCards(c)
	s.drawFeed(c)
	s.drawWinner(c)
}

// standings are what is shown only once it is final.
type standings struct {
	scores [snapshot.MaxSeats]int32
	result arena.Result
	over   bool
}

func standingsOf(v sim.View) (s standings) {
	for _, p := range arena.Fighters.All(v) {
		s.scores[int(p.Seat)%len(s.scores)] = p.Score
	}
	s.result, s.over = arena.Ending.Result(v)
	return s
}

func clamp(x, least, most float64) float64 { return min(max(x, least), most) }
func lerp(from, to, part float64) float64  { return from + (to-from)*part }

// easeOut goes from 0 to 1, quickly at first.
func easeOut(t float64) float64 {
	t = 1 - clamp(t, 0, 1)
	return 1 - t*t*t
}

func edges(b fixed.Box) (left, bottom, right, top float64) {
	return b.Min.X.Float64(), b.Min.Y.Float64(), b.Max.X.Float64(), b.Max.Y.Float64()
}
