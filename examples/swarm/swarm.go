// Package swarm is the workload that measures state in motion: 10,000 entities
// of 64 bytes, every page of which is written in every step.
package swarm

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// Population is the number of entities.
const Population = 10_000

// Input blows the swarm about.
type Input struct{ X, Y int8 }

// Position is where an entity is, and was a step ago, in metres.
type Position struct{ Now, Before fixed.Vec }

// Motion is how it moves, in metres a step, and the home that it circles.
type Motion struct{ Velocity, Home fixed.Vec }

// The game's handles.
var (
	rules     = sim.NewRules("swarm", 1)
	Inputs    = sim.Input[Input](rules)
	Positions = sim.Component[Position](rules)
	Motions   = sim.Component[Motion](rules)

	flock = sim.Join2(Positions.Write(), Motions.Write())
)

// Game is swarm.
var Game = &sim.Game{Rules: rules, Start: hatch, Systems: []sim.System{circle}}

func hatch(f *sim.Frame) {
	for i := range Population {
		e, home := f.Spawn(), fixed.V(i%100, i/100)
		Positions.Set(f, e, Position{home, home})
		Motions.Set(f, e, Motion{fixed.Vec{X: f.Rand().Unit(), Y: f.Rand().Unit()}.DivInt(16), home})
	}
}

func circle(f *sim.Frame) {
	var wind fixed.Vec
	for seat := range f.Seats() {
		in := Inputs.Of(f, seat)
		wind = wind.Add(fixed.V(int(in.X), int(in.Y)).DivInt(1 << 18))
	}
	for run := range flock.Runs(f) {
		positions, motions := run.A, run.B
		for i := range positions {
			p, m := &positions[i], &motions[i]
			m.Velocity = m.Velocity.Add(wind).Add(m.Home.Sub(p.Now).DivInt(256))
			p.Before, p.Now = p.Now, p.Now.Add(m.Velocity)
		}
	}
}
