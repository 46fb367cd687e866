// Package screen lets one piece of Go code draw and steer a game in a browser and in a window.
//
// Attach gives a game a Look. Its Draw paints on a Canvas, and its Steer turns a Pad into the
// game's input. A game without them is drawn from its physics, and steered by the names of its
// input's fields.
//
// A render loop calls Open for the world that it shows, then Screen.Feed with what the player
// holds, Screen.Steer before each tick and Screen.Draw for each frame. That returns a Picture: a
// flat list of marks of six kinds, which a renderer paints in order.
//
// A screen only reads its world. It uses floats and clocks, so no system may read it.
package screen

import (
	"math"
	"slices"
	"time"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/sim"
)

// A Look is how one world is shown and played. Each part is optional.
type Look struct {
	// Draw paints a frame. It must not write to the world, nor trust it: a state may be damaged.
	Draw func(*Canvas)
	// Steer writes a seat's input and commands for the next tick. It is not called for a
	// spectator, nor in a replay, so a camera is moved in Draw, by Canvas.Pad.
	Steer func(Pad, *input.Seat)
	// Buttons names those of the buttons 0 to 3 that are in use, for help and for touch screens.
	Buttons []string
	// Help explains the other controls. If it is nil, the help says that the stick moves.
	Help []Hint
	// Online is given the hub of an online match, for the messages that Attach names: to set their
	// handlers, and to send. A replay has none.
	Online func(*message.Hub)
}

// A Hint is a part of a game's help, such as {"right click", "march"}.
type Hint struct{ Control, Action string }

// A Shot says which picture to draw.
type Shot struct {
	Width, Height float64       // in pixels, before any scaling for a dense display
	Blend         float64       // from 0, for the tick before the last, to 1, for the last
	Time          time.Duration // on any clock that does not go back
	Seat          int           // ours, or -1
	Names         []string      // by seat; it may be short
}

type attachment struct {
	open     func(*sim.World) Look
	messages []*message.Registry
}

// Attach gives a game its look, and returns the game. open is called for each world that is
// shown, before its first tick, so the look's functions can keep layers and effects of it.
// messages are those that the look sends and handles, if any. Like any declaration, Attach
// must come before the game's first world is made.
func Attach(game *sim.Game, open func(*sim.World) Look, messages ...*message.Registry) *sim.Game {
	sim.Extend(game.Rules, attachment{open, messages})
	return game
}

// HasLook reports whether Attach was called for a game.
func HasLook(game *sim.Game) bool {
	_, ok := sim.ExtensionOf[attachment](game.Rules)
	return ok
}

// Messages returns the registries of a game's look, for play.Config.
func Messages(game *sim.Game) []*message.Registry {
	a, _ := sim.ExtensionOf[attachment](game.Rules)
	return slices.Clone(a.messages)
}

// A Screen shows one world to one player. It must be used by the goroutine that steps the world.
type Screen struct {
	look    Look
	canvas  Canvas
	picture Picture
	drawn   bool
	skipped bool

	held               Reading
	unsteered, undrawn backlog
}

// Open returns a screen for a world. Call it before the world's first tick.
func Open(world *sim.World) *Screen {
	s := &Screen{canvas: Canvas{world: world}}
	if a, _ := sim.ExtensionOf[attachment](world.Game().Rules); a.open != nil {
		s.look = a.open(world)
	}
	if s.look.Draw == nil {
		s.look.Draw = defaultDraw(world)
	}
	if s.look.Steer == nil {
		wiring := wire(world.Input())
		s.look.Steer = wiring.steer
		if s.look.Buttons == nil {
			s.look.Buttons = wiring.buttons
		}
	}
	s.look.Buttons = s.look.Buttons[:min(len(s.look.Buttons), ownButtons)]
	if s.look.Help == nil {
		s.look.Help = []Hint{{"arrows or WASD", "move"}}
	}
	return s
}

// Online gives the look the hub of its match, which must have the registries of Messages. Call
// it before the first tick.
func (s *Screen) Online(hub *message.Hub) {
	if s.look.Online != nil {
		s.look.Online(hub)
	}
}

// Buttons names the buttons that are in use, from button 0 on. The caller must not change it.
func (s *Screen) Buttons() []string { return s.look.Buttons }

// Help returns the look's help, which comes before that for its Buttons. The caller must not change it.
func (s *Screen) Help() []Hint { return s.look.Help }

// Steer writes what the player has done, as told to Feed, as the input and commands of their seat.
// Call it once before each tick.
func (s *Screen) Steer(seat int, out *input.Seat) { s.look.Steer(s.take(&s.unsteered, seat), out) }

// Skip forgets the effects that are running, and those of the ticks so far that have yet to
// start. Call it after a seek, or a long time without drawing.
func (s *Screen) Skip() {
	s.skipped = true
	s.canvas.skips++
	s.canvas.skippedAt = s.canvas.world.Frame()
}

// Draw returns a picture of the world, which lasts until the next call.
func (s *Screen) Draw(shot Shot) *Picture {
	c := &s.canvas
	shot.Width, shot.Height = within(shot.Width, 1, farthest), within(shot.Height, 1, farthest)
	shot.Blend = within(shot.Blend, 0, 1)
	c.Elapsed, c.Fresh = 0, !s.drawn || s.skipped
	if s.drawn {
		c.Elapsed = max(shot.Time-c.Time, 0).Seconds()
	}
	c.Shot, c.Seconds = shot, c.Seconds+c.Elapsed
	c.Pad = s.take(&s.undrawn, shot.Seat)
	s.drawn, s.skipped = true, false

	s.picture.reset(shot.Width, shot.Height)
	c.HUD = Pen{picture: &s.picture, xx: 1, yy: 1, scale: 1, alpha: 1}
	c.Fit(-10, -10, 10, 10)
	s.look.Draw(c)
	return &s.picture
}

// within clamps x, and takes what is not a number for 0.
func within(x, least, most float64) float64 {
	if math.IsNaN(x) {
		x = 0
	}
	return min(max(x, least), most)
}
