package view_test

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// Seat 1 fires. A rollback then finds that seat 0 did too, whose shot takes the entity of the
// first. The shot that was on show flies on undisturbed.
func Example() {
	type Shot struct {
		Seat sim.Seat
		At   fixed.Vec
	}
	rules := sim.NewRules("duel", 1)
	triggers, shots := sim.Input[bool](rules), sim.Component[Shot](rules)
	world, _ := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		for _, shot := range shots.Edit(f) {
			shot.At.X = shot.At.X.Add(fixed.One())
		}
		for seat := range f.Seats() {
			if f.Frame() == 0 && triggers.Of(f, seat) {
				shots.Set(f, f.Spawn(), Shot{Seat: seat})
			}
		}
	}}}, sim.Config{Players: 2})

	layer := view.NewLayer(world, shots.Read(), view.Options[Shot]{Position: func(s *Shot) fixed.Vec { return s.At }})
	models := map[view.ID]string{}
	draw := func(blend float64) {
		for change := range layer.Changes() {
			switch change.Kind {
			case view.Appeared:
				shot, _ := shots.Get(world, change.Entity)
				models[change.ID] = []string{"red", "blue"}[shot.Seat]
			case view.Vanished:
				delete(models, change.ID)
			}
		}
		for sprite := range layer.All(blend) {
			fmt.Println("frame", world.Frame(), models[sprite.ID], "is entity", sprite.Entity, "at", sprite.X)
		}
	}

	// A session does the saving, loading and settling.
	seats := world.Input().NewSeats(2)
	_ = world.Save(0)
	world.Settle(0)
	triggers.Set(&seats[1], true)
	world.Advance(seats)
	world.Settle(0)
	draw(0.5)

	world.Load(0)
	triggers.Set(&seats[0], true)
	world.Advance(seats)
	world.Advance(seats)
	world.Settle(1)
	draw(0.5)
	// Output:
	// frame 1 blue is entity 0#1 at 0
	// frame 2 blue is entity 1#2 at 0.5
	// frame 2 red is entity 0#1 at 0.5
}
