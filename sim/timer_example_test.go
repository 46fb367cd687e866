package sim_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/sim"
)

// A bomb beeps until its fuse runs out. The systems only read it until then.
func ExampleTimer() {
	type Bomb struct{ Fuse, Beep sim.Timer }
	rules := sim.NewRules("bomb", 1)
	sim.Input[struct{}](rules)
	bombs := sim.Component[Bomb](rules)
	game := &sim.Game{
		Rules: rules,
		Start: func(f *sim.Frame) {
			bomb := bombs.Set(f, f.Spawn(), Bomb{})
			bomb.Fuse.Start(f, sim.Steps(f, 2*time.Second))
			bomb.Beep.Repeat(f, 45)
		},
		Systems: []sim.System{func(f *sim.Frame) {
			for e, bomb := range bombs.All(f) {
				if bomb.Beep.Fired(f) {
					fmt.Println("step", f.Frame(), "beep, burnt", bomb.Fuse.Progress(f))
				}
				if bomb.Fuse.Fired(f) {
					fmt.Println("step", f.Frame(), "bang")
					f.Despawn(e)
				}
			}
		}},
	}

	world, _ := sim.NewWorld(game, sim.Config{Players: 1})
	seats := world.Input().NewSeats(1)
	for range 200 {
		world.Advance(seats)
	}
	// Output:
	// step 45 beep, burnt 0.375
	// step 90 beep, burnt 0.75
	// step 120 bang
}
