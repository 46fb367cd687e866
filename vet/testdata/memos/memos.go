// Package memos uses the memory that lies beside the state: a memo, a grid and a bot's own.
package memos

import (
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/grid"
)

type level struct{ Costs []int32 }

var (
	rules  = sim.NewRules("memos", 1)
	levels = sim.Asset(rules, "level", level{})
	routes = sim.Memo(rules, levels, 8, func(l *level, goal int32) []int32 {
		l.Costs[0] = goal                          // want read-only
		return []int32{int32(time.Now().Second())} // want clock
	})
	nearby = grid.Declare[int32](rules, fixed.One())
	asked  int32
)

var Game = &sim.Game{Rules: rules, Systems: []sim.System{walk}, Bot: plan}

func walk(f *sim.Frame) {
	route := routes.Get(f, 1)
	nearby.Add(f, fixed.Vec{}, route[0])
	route[0]++ // want read-only
	for item := range nearby.Within(f, fixed.Vec{}, fixed.One()) {
		asked += item.Value // want global
	}
	nearby.Nearest(f, fixed.Vec{}, fixed.One(), func(int32) bool {
		return time.Now().IsZero() // want clock
	})
}

func plan(b *sim.Bot) {
	steps := sim.Memory[[]int32](b)
	*steps = append(*steps, routes.Get(b, 2)[0])
	(*steps)[0]++
}
