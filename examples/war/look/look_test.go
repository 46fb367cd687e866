package look_test

import (
	"testing"

	"github.com/retick/retick/examples/war"
	"github.com/retick/retick/examples/war/look"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

func TestABoxedArmyMarchesRoundRock(t *testing.T) {
	const units, side, zoom = 40, 126, 10 // zoom is in pixels a metre
	world, err := sim.NewWorld(look.Game, sim.Config{
		Players: 2, Setup: war.Choices.Value(war.Settings{Units: units, Seconds: 300}),
	})
	if err != nil {
		t.Fatal(err)
	}
	display, seats := screen.Open(world), world.Input().NewSeats(2)
	tick := func(p screen.Pointer) {
		display.Draw(screen.Shot{Width: side * zoom, Height: side * zoom, Blend: 1})
		p.X, p.Y = p.X*zoom, (side-p.Y)*zoom
		display.Steer(screen.Pad{Pointer: p}, &seats[0])
		world.Advance(seats)
		seats[0].ClearCommands()
	}

	tick(screen.Pointer{X: 1, Y: 1, Down: true})
	tick(screen.Pointer{X: 125, Y: 125})
	tick(screen.Pointer{X: 50, Y: 4, Alt: true}) // behind a ridge
	if got := war.Goals.Count(world); got != units/2 {
		t.Fatalf("%d units have a goal, want only our %d", got, units/2)
	}
	for range 30 * world.TickRate() {
		tick(screen.Pointer{})
	}
	for e, unit := range war.Units.All(world) {
		if at := war.TileAt(unit.Pos); unit.Owner == 0 && (at.X < 44 || at.X > 56 || at.Y > 10) {
			t.Errorf("unit %v stands at %v, far from its goal", e, at)
		}
	}
}
