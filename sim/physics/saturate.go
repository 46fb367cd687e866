package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A game may ask for any force at all. These stop at about 10^9 where the methods of a
// Num would wrap, so that a push too hard still pushes the right way.

func sum(a, b fixed.Num) fixed.Num {
	return solver.Product(a, fixed.One()).Add(solver.Product(b, fixed.One()))
}

func product(v fixed.Vec, n fixed.Num) fixed.Vec {
	return fixed.Vec{X: solver.Product(v.X, n), Y: solver.Product(v.Y, n)}
}

func quotient(v fixed.Vec, n fixed.Num) fixed.Vec {
	return fixed.Vec{X: solver.Quotient(v.X, n), Y: solver.Quotient(v.Y, n)}
}

func cross(v, w fixed.Vec) fixed.Num { return solver.Product(v.X, w.Y).Sub(solver.Product(v.Y, w.X)) }
