package screen_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

// A rig is a world of one seat, on a screen of 200 by 100 pixels.
type rig struct {
	*sim.World
	screen *screen.Screen
	seats  []input.Seat
	shot   screen.Shot
}

func open(t testing.TB, game *sim.Game) *rig {
	world, err := sim.NewWorld(game, sim.Config{Players: 1})
	require.NoError(t, err)
	return &rig{world, screen.Open(world), world.Input().NewSeats(1), screen.Shot{Width: 200, Height: 100, Blend: 1}}
}

// idle returns a game in which nothing happens, and the handle of its input.
func idle[I any](options ...input.Options[I]) (*sim.Game, sim.InputHandle[I]) {
	rules := sim.NewRules("idle", 1)
	return &sim.Game{Rules: rules}, sim.Input(rules, options...)
}

type button struct{ Held bool }

func showing(t testing.TB, look screen.Look) *rig {
	game, _ := idle[button]()
	return open(t, screen.Attach(game, func(*sim.World) screen.Look { return look }))
}

// marks lets some time pass, and returns a copy of each mark of the next picture.
func (r *rig) marks(after time.Duration) (marks []screen.Mark) {
	r.shot.Time += after
	for m := range r.screen.Draw(r.shot).Marks() {
		kept := *m
		kept.Points, kept.Text = slices.Clone(m.Points), append([]byte(nil), m.Text...)
		marks = append(marks, kept)
	}
	return marks
}

func drawn(t *testing.T, draw func(*screen.Canvas)) []screen.Mark {
	return showing(t, screen.Look{Draw: draw}).marks(0)
}
