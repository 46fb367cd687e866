package grid_test

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/grid"
)

func Example() {
	rules := sim.NewRules("farm", 1)
	animals := grid.Declare[string](rules, fixed.Int(4))

	survey := func(f *sim.Frame) {
		animals.Add(f, fixed.V(3, 4), "sheep")
		animals.Add(f, fixed.V(1, 0), "dog")
		animals.Add(f, fixed.V(40, 0), "wolf")
	}
	listen := func(f *sim.Frame) {
		for item := range animals.Within(f, fixed.Vec{}, fixed.Int(5)) {
			fmt.Println(item.Value, "at", item.Pos)
		}
		prey, _ := animals.Nearest(f, fixed.V(40, 0), fixed.Int(100), func(name string) bool { return name != "wolf" })
		fmt.Println("the wolf smells the", prey.Value)
	}
	world, _ := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{survey, listen}}, sim.Config{Players: 1})
	world.Advance(world.Input().NewSeats(1))
	// Output:
	// dog at (1, 0)
	// sheep at (3, 4)
	// the wolf smells the sheep
}
