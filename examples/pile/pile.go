// Package pile is the physics workload of many simple contacts: 1,000 discs that fall
// into a heap.
package pile

import (
	"github.com/retick/retick/examples/yard"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics"
)

// Game is pile.
var Game = yard.Game("pile", func(put func(physics.Body, physics.Shape)) {
	for i := range 1000 {
		column, row := i%32, i/32
		eighths := fixed.V(-140+9*column+2*(row%2), 8+9*row)
		put(physics.Dynamic(eighths.DivInt(8)), physics.Circle(fixed.Half()))
	}
})
