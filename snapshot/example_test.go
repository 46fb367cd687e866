package snapshot_test

import (
	"fmt"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// Two states are compared through their bytes, with no help from the game.
func Example() {
	type Tile struct{ Height, Water uint8 }
	rules := sim.NewRules("flood", 1)
	tiles := sim.Table[Tile](rules)
	world, _ := sim.NewWorld(&sim.Game{Rules: rules}, sim.Config{Players: 1})

	world.Run(func(f *sim.Frame) {
		for range 1000 {
			tiles.Append(f, Tile{Height: 3})
		}
	})
	_ = world.Save(0)
	world.Run(func(f *sim.Frame) { tiles.Mut(f, 700).Water = 9 })
	_ = world.Save(1)

	before, _ := snapshot.Parse(world.Encode(0))
	after, _ := snapshot.Parse(world.Encode(1))
	differences, _ := snapshot.Diff(before, after)
	for d := range differences {
		fmt.Println(d)
	}
	// Output: Tile[700].Water: 0 and 9
}
