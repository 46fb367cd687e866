// Package look draws war, and steers it with a mouse.
package look

import (
	"time"

	"github.com/retick/retick/examples/war"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// Game is war with its look.
var Game = screen.Attach(war.Game, open)

// The pad's buttons.
const (
	zoomIn = iota
	zoomOut
	halt
	force
)

// A table is one player's view of a match, with what they have selected.
type table struct {
	world  *sim.World
	units  *view.Layer
	deaths *screen.Effects[war.Death]
	camera camera

	seat     int        // STUMBLE 6: Steer is not told its seat, so Draw notes it.
	pad      screen.Pad // STUMBLE 2: Draw gets no pad, and Steer no presses, so the last is kept.
	anchor   screen.Point
	selected []sim.Entity
}

func open(world *sim.World) screen.Look {
	t := &table{
		world: world,
		units: view.NewLayer(world, war.Units.Read(), view.Options[war.Unit]{
			Position: func(u *war.Unit) fixed.Vec { return u.Pos },
		}),
		deaths: screen.NewEffects(war.Deaths, sim.Announced, 600*time.Millisecond),
		camera: newCamera(float64(war.Map.Get(world).Side)),
		seat:   -1,
	}
	return screen.Look{
		Draw: t.draw, Steer: t.steer,
		Buttons: []string{zoomIn: "zoom in", zoomOut: "zoom out", halt: "halt", force: "force a march"},
	}
}
