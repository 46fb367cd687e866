package sim_test

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A whole game, stepped, rolled back, and stepped again with another input.
func Example() {
	type Input struct{ Thrust int8 }
	type Ship struct {
		Seat   sim.Seat
		Height fixed.Num
	}
	rules := sim.NewRules("lander", 1)
	inputs, ships := sim.Input[Input](rules), sim.Component[Ship](rules)
	game := &sim.Game{
		Rules: rules,
		Start: func(f *sim.Frame) { ships.Set(f, f.Spawn(), Ship{}) },
		Systems: []sim.System{func(f *sim.Frame) {
			for _, ship := range ships.Edit(f) {
				ship.Height = ship.Height.Add(fixed.Int(inputs.Of(f, ship.Seat).Thrust).DivInt(4))
			}
		}},
	}

	world, _ := sim.NewWorld(game, sim.Config{Players: 1})
	seats := world.Input().NewSeats(1)
	_ = world.Save(0)
	for _, thrust := range []int8{5, -1} {
		world.Load(0)
		inputs.Set(&seats[0], Input{thrust})
		world.Advance(seats)
		for e, ship := range ships.All(world) {
			fmt.Println("frame", world.Frame(), "entity", e, "height", ship.Height)
		}
	}
	// Output:
	// frame 1 entity 0#1 height 1.25
	// frame 1 entity 0#1 height -0.25
}

func ExampleJoin2() {
	type Position struct{ X int32 }
	type Velocity struct{ X int32 }
	rules := sim.NewRules("drift", 1)
	sim.Input[struct{}](rules)
	positions, velocities, anchored := sim.Component[Position](rules), sim.Component[Velocity](rules), sim.Tag(rules, "Anchored")
	adrift := sim.Join2(positions.Write(), velocities.Read(), anchored.Excluded())

	world, _ := sim.NewWorld(&sim.Game{Rules: rules}, sim.Config{Players: 1})
	world.Run(func(f *sim.Frame) {
		for i := range int32(3) {
			e := f.Spawn()
			positions.Set(f, e, Position{})
			velocities.Set(f, e, Velocity{i + 1})
			if i == 1 {
				anchored.Set(f, e)
			}
		}
		for _, row := range adrift.All(f) {
			row.A.X += row.B.X
		}
		for run := range adrift.Runs(f) { // the same again, by slices
			for i := range run.A {
				run.A[i].X += run.B[i].X
			}
		}
	})
	for _, position := range positions.All(world) {
		fmt.Print(position)
	}
	// Output: {2}{0}{6}
}
