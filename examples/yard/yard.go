// Package yard is the walled yard in which the physics workloads pile, pyramid and
// mixed are set. Nothing in it sleeps, so every step does the whole work.
package yard

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// Input tilts the yard, if the setup allows.
type Input struct{ Tilt int8 }

// Settings are the game's setup.
type Settings struct {
	// Tilting lets the players lean gravity. The benchmarks are without it.
	Tilting bool
}

// Game returns a game that starts with the bodies that fill puts in the yard.
func Game(name string, fill func(put func(physics.Body, physics.Shape))) *sim.Game {
	rules := sim.NewRules(name, 1)
	inputs, settings := sim.Input[Input](rules), sim.Setup(rules, Settings{})
	space := physics.Declare(rules, physics.Options{NoSleep: true})

	start := func(f *sim.Frame) {
		put := func(body physics.Body, shape physics.Shape) { physics.Must(space.Spawn(f, body, shape)) }
		put(physics.Static(fixed.V(0, -1)), physics.Box(fixed.Int(44), fixed.Int(2)))
		put(physics.Static(fixed.V(-21, 40)), physics.Box(fixed.Int(2), fixed.Int(80)))
		put(physics.Static(fixed.V(21, 40)), physics.Box(fixed.Int(2), fixed.Int(80)))
		fill(put)
	}
	tilt := func(f *sim.Frame) {
		gravity := fixed.V(0, -10)
		if settings.Get(f).Tilting {
			for seat := range f.Seats() {
				gravity.X = gravity.X.Add(fixed.Ratio(int(inputs.Of(f, seat).Tilt), 32))
			}
		}
		space.SetGravity(f, gravity)
	}
	return &sim.Game{Rules: rules, Start: start, Systems: []sim.System{tilt, space.Step}}
}
