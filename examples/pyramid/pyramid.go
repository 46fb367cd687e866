// Package pyramid is the physics workload of a tall stack: 210 boxes in 20 rows.
package pyramid

import (
	"github.com/retick/retick/examples/yard"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics"
)

// Game is pyramid.
var Game = yard.Game("pyramid", func(put func(physics.Body, physics.Shape)) {
	for row := range 20 {
		for column := range 20 - row {
			sixteenths := fixed.V(9*(2*column-19+row), 8+16*row)
			put(physics.Dynamic(sixteenths.DivInt(16)), physics.Box(fixed.One(), fixed.One()))
		}
	}
})
