// Package counter is the game of the example.
package counter

import "github.com/retick/retick/sim"

var Game = &sim.Game{Rules: sim.NewRules("counter", 1), Systems: []sim.System{count}}

var steps int32

func count(*sim.Frame) { steps++ } // want global
