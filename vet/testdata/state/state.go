// Package state keeps state outside the world, and writes what it may only read.
package state

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/anim"
	"github.com/retick/retick/sim/physics"
)

type (
	position struct {
		X    int32
		Seen sim.List[int32, [4]int32]
	}
	velocity struct{ X int32 }
	level    struct {
		Name  string
		Tiles []uint8
	}
	grid struct {
		cells  map[int32][]sim.Entity
		rows   []*position
		visits int
	}
)

var (
	rules      = sim.NewRules("state", 1)
	positions  = sim.Component[position](rules)
	velocities = sim.Component[velocity](rules)
	theLevel   = sim.Asset(rules, "level", level{})
	clips      = anim.Declare[int32](rules, "clips", nil)
	space      = physics.Declare(rules, physics.Options{})
	work       = sim.Scratch[int32](rules)
	theGrid    = sim.Cache(rules, func(_ sim.View, g *grid) { *g = grid{cells: map[int32][]sim.Entity{}} })
	moving     = sim.Join2(positions.Read(), velocities.Write())
	bodies     = sim.Join1(space.Read())
)

var Game = &sim.Game{
	Rules:   rules,
	Systems: []sim.System{newSpawner(), (&waves{}).run, remembering(), pausable()},
	Bot: func(b *sim.Bot) {
		for _, row := range moving.All(b) {
			row.A.X = 0 // want read-only
		}
	},
}

var origin fixed.Vec
