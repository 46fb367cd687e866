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
	halt = iota
	force
)

// A table is one player's view of a match, with what they have selected.
type table struct {
	world  *sim.World
	units  *view.Layer
	deaths *screen.Effects[war.Death]
	camera camera

	corner screen.Point // where the box on show began

	anchor   fixed.Vec // the same for Steer, which may be a tick behind
	selected []sim.Entity
	groups   [10][]sim.Entity // by digit
}

func open(world *sim.World) screen.Look {
	t := &table{
		world: world,
		units: view.NewLayer(world, war.Units.Read(), view.Options[war.Unit]{
			Position: func(u *war.Unit) fixed.Vec { return u.Pos },
		}),
		deaths: screen.NewEffects(war.Deaths, sim.Announced, 600*time.Millisecond),
		camera: newCamera(float64(war.Map.Get(world).Side)),
	}
	return screen.Look{
		Draw: t.draw, Steer: t.steer,
		Buttons: []string{halt: "halt", force: "hold to force a march"},
		Help: []screen.Hint{
			{Control: "drag", Action: "select"}, {Control: "Shift", Action: "add"}, {Control: "right click", Action: "march"},
			{Control: "Ctrl 0–9", Action: "make a group"}, {Control: "0–9", Action: "select it"},
			{Control: "arrows or WASD", Action: "pan"}, {Control: "wheel", Action: "zoom"},
		},
	}
}
