// Package mixed is the physics workload of every kind of contact: 200 discs, boxes and
// capsules that tumble into a heap.
package mixed

import (
	"github.com/retick/retick/examples/yard"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics"
)

// Game is mixed.
var Game = yard.Game("mixed", func(put func(physics.Body, physics.Shape)) {
	quarter := fixed.Ratio(1, 4)
	shapes := [...]physics.Shape{
		physics.Circle(fixed.Half()),
		physics.Box(fixed.One(), fixed.One()),
		physics.Capsule(fixed.Vec{X: quarter.Neg()}, fixed.Vec{X: quarter}, quarter),
	}
	for i := range 200 {
		column, row := i%16, i/16
		quarters := fixed.V(-45+6*column+row%2, 4+6*row)
		put(physics.Dynamic(quarters.DivInt(4)).Turned(quarter.MulInt(i%7)), shapes[i%3])
	}
})
