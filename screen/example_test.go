package screen_test

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

func Example() {
	type Input struct{ X, Y int8 }
	type Walker struct{ At fixed.Vec }
	rules := sim.NewRules("walk", 1)
	inputs, walker := sim.Input[Input](rules), sim.Resource[Walker](rules)
	game := &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		in, w := inputs.Of(f, 0), walker.Mut(f)
		w.At = w.At.Add(fixed.V(int(in.X), int(in.Y)))
	}}}
	screen.Attach(game, func(world *sim.World) screen.Look {
		return screen.Look{Draw: func(c *screen.Canvas) {
			c.Fit(-8, -6, 8, 6)
			at := walker.Get(world).At
			c.Disc(at.X.Float64(), at.Y.Float64(), 0.5, screen.SeatColor(0))
		}}
	})

	// What a render loop does.
	world, _ := sim.NewWorld(game, sim.Config{Players: 1})
	s, seats := screen.Open(world), world.Input().NewSeats(1)
	s.Feed(screen.Reading{X: 1})
	s.Steer(0, &seats[0])
	world.Advance(seats)
	for mark := range s.Draw(screen.Shot{Width: 640, Height: 480, Blend: 1}).Marks() {
		fmt.Println(mark.Kind == screen.Disc, mark.Points, mark.Size)
	}
	// Output: true [{360 240}] 20
}
