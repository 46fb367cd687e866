package look_test

import (
	"slices"
	"testing"

	"github.com/retick/retick/examples/war"
	"github.com/retick/retick/examples/war/look"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

const units, side, zoom = 40, 126, 10 // zoom is in pixels a metre

var shot = screen.Shot{Width: side * zoom, Height: side * zoom, Blend: 1}

// A player has seat 0, and sees the whole map.
type player struct {
	*sim.World
	screen *screen.Screen
	seats  []input.Seat
}

func newPlayer(t *testing.T) player {
	world, err := sim.NewWorld(look.Game, sim.Config{
		Players: 2, Setup: war.Choices.Value(war.Settings{Units: units, Seconds: 300}),
	})
	if err != nil {
		t.Fatal(err)
	}
	p := player{world, screen.Open(world), world.Input().NewSeats(2)}
	p.screen.Draw(shot)
	return p
}

// hold has the pointer at a place, in metres, and only these buttons down.
func (p player) hold(x, y float64, buttons ...screen.Button) {
	reading := screen.Reading{Pixel: screen.Point{X: x * zoom, Y: (side - y) * zoom}}
	for _, button := range buttons {
		reading.Buttons[button] = true
	}
	p.screen.Feed(reading)
}

func (p player) tick() {
	p.screen.Steer(0, &p.seats[0])
	p.Advance(p.seats)
	p.seats[0].ClearCommands()
}

func (p player) wantSelected(t *testing.T, want string) {
	t.Helper()
	p.tick()
	var texts []string
	for mark := range p.screen.Draw(shot).Marks() {
		if mark.Kind == screen.Text {
			texts = append(texts, string(mark.Text))
		}
	}
	if !slices.Contains(texts, want+" selected") {
		t.Errorf("the picture says %q, want %s selected", texts, want)
	}
}

func TestABoxedArmyMarchesRoundRock(t *testing.T) {
	p := newPlayer(t)
	p.hold(1, 1, screen.MouseLeft)
	p.hold(125, 125)
	p.hold(50, 4, screen.MouseRight) // behind a ridge
	p.hold(100, 100)
	p.tick()
	if got := war.Goals.Count(p); got != units/2 {
		t.Fatalf("%d units have a goal, want only our %d", got, units/2)
	}
	for range 30 * p.TickRate() {
		p.tick()
	}
	for e, unit := range war.Units.All(p) {
		if at := war.TileAt(unit.Pos); unit.Owner == 0 && (at.X < 44 || at.X > 56 || at.Y > 10) {
			t.Errorf("unit %v stands at %v, far from its goal", e, at)
		}
	}
}

func TestShiftAddsAndAGroupComesBack(t *testing.T) {
	p := newPlayer(t)
	for range 2 { // the second time adds nobody
		p.hold(1, 1, screen.MouseLeft, screen.Shift)
		p.hold(125, 125, screen.Shift)
	}
	p.hold(63, 63, screen.MouseLeft, screen.Shift)
	p.hold(63, 63, screen.Shift)
	p.wantSelected(t, "20")

	p.hold(63, 63, screen.Ctrl, screen.Digit9)
	p.hold(63, 63, screen.MouseLeft)
	p.hold(63, 63)
	p.wantSelected(t, "0")
	p.hold(63, 63, screen.Digit9)
	p.wantSelected(t, "20")

	if n := allocs.PerRun(10, func() { p.screen.Steer(0, &p.seats[0]); p.screen.Draw(shot) }); n != 0 {
		t.Errorf("steering and drawing allocate %v times", n)
	}
}
