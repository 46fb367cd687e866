package physics_test

import (
	"fmt"
	"log"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func Example() {
	type Input struct{ Jump bool }
	type Ball struct{ Bounces int32 }
	var (
		rules  = sim.NewRules("bounce", 1)
		inputs = sim.Input[Input](rules)
		balls  = sim.Component[Ball](rules)
		space  = physics.Declare(rules, physics.Options{})
	)

	start := func(f *sim.Frame) {
		space.SetGravity(f, fixed.V(0, -10))
		physics.Must(space.Spawn(f, physics.Static(fixed.Vec{}), physics.Chain(fixed.V(-9, 0), fixed.V(9, 0))...))

		rubber := physics.Circle(fixed.Half())
		rubber.Restitution = fixed.Must("0.6")
		balls.Set(f, physics.Must(space.Spawn(f, physics.Dynamic(fixed.V(0, 5)), rubber)), Ball{})
	}
	jump := func(f *sim.Frame) {
		for e := range balls.All(f) {
			if inputs.Of(f, 0).Jump {
				space.Mut(f, e).Velocity.Y = fixed.Int(6)
			}
		}
	}
	count := func(f *sim.Frame) {
		for contact := range space.Began(f) {
			if ball := balls.Mut(f, contact.B); ball != nil {
				ball.Bounces++
			}
		}
	}
	game := &sim.Game{Rules: rules, Start: start, Systems: []sim.System{jump, space.Step, count}}

	world, err := sim.NewWorld(game, sim.Config{Players: 1})
	if err != nil {
		log.Fatal(err)
	}
	for seats := world.Input().NewSeats(1); world.Frame() < 600; {
		world.Advance(seats)
	}
	for e, ball := range balls.All(world) {
		fmt.Printf("%d bounces, height %.2f, awake: %v\n", ball.Bounces, space.Position(world, e).Y.Float64(), space.Awake(world, e))
	}
	// Output: 6 bounces, height 0.50, awake: false
}
