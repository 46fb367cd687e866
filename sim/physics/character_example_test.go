package physics_test

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// A hero runs to the right, walks up a kerb, and jumps when a wall is in the way.
func ExampleSpace_Move() {
	rules := sim.NewRules("platformer", 1)
	sim.Input[struct{ Jump bool }](rules)
	space := physics.Declare(rules, physics.Options{})
	heroes := sim.Component[physics.Character](rules)

	start := func(f *sim.Frame) {
		space.SetGravity(f, fixed.V(0, -10))
		for i, top := range []string{"0", "0.25", "1.5"} {
			at := fixed.Vec{X: fixed.Int(4 * i), Y: fixed.Must(top).Sub(fixed.One())}
			physics.Must(space.Spawn(f, physics.Static(at), physics.Box(fixed.Int(4), fixed.Int(2))))
		}
		radius := fixed.Must("0.25")
		figure := physics.Capsule(fixed.Vec{Y: radius}, fixed.Vec{Y: fixed.Must("1.5")}, radius)
		heroes.Set(f, physics.Must(space.Spawn(f, physics.Kinematic(fixed.Vec{}), figure)), physics.NewCharacter())
	}
	run := func(f *sim.Frame) {
		for e, hero := range heroes.Edit(f) {
			hero.Velocity.X = fixed.Int(3)
			if hero.OnGround && hero.OnWall {
				hero.Velocity.Y = fixed.Int(6)
			}
			if err := space.Move(f, e, hero); err != nil {
				panic(err)
			}
		}
	}

	world, err := sim.NewWorld(&sim.Game{Rules: rules, Start: start, Systems: []sim.System{run, space.Step}}, sim.Config{Players: 1})
	if err != nil {
		panic(err)
	}
	seats := world.Input().NewSeats(1)
	for range 5 {
		for range 40 {
			world.Advance(seats)
		}
		for e, hero := range heroes.All(world) {
			body, _ := space.Body(world, e)
			fmt.Printf("at %.2f, %.2f, on the ground: %v\n", body.Position().X.Float64(), body.Position().Y.Float64(), hero.OnGround)
		}
	}
	// Output:
	// at 2.00, 0.26, on the ground: true
	// at 4.00, 0.26, on the ground: true
	// at 5.74, 0.72, on the ground: false
	// at 7.30, 1.88, on the ground: false
	// at 9.30, 1.51, on the ground: true
}
