package examples_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/examples/mixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// lookers are the games with a look, and one with the default.
var lookers = append(examples.Games()[:3:3], mixed.Game)

// A show is a world on a screen. Nothing in it is final until the test says so.
type show struct {
	*sim.World
	screen *screen.Screen
	seats  []input.Seat
	bots   []*sim.Bot
	shot   screen.Shot
}

func newShow(tb testing.TB, game *sim.Game, setup snapshot.Value) *show {
	_, most := game.Players()
	players := min(most, 4)
	world, err := sim.NewWorld(game, sim.Config{Players: players, Seed: 1, Setup: setup})
	require.NoError(tb, err)
	s := &show{World: world, screen: screen.Open(world), seats: world.Input().NewSeats(players)}
	s.shot = screen.Shot{Width: 1280, Height: 720, Blend: 0.5, Names: []string{"Ada", "Grace"}}
	for seat := range players {
		s.bots = append(s.bots, world.NewBot(seat, 1, &s.seats[seat]))
	}
	return s
}

// play has the bots take some steps, and makes the steps before them final.
func (s *show) play(steps int) {
	final := s.Frame()
	for range steps {
		for _, bot := range s.bots {
			bot.Play()
		}
		s.Advance(s.seats)
		for i := range s.seats {
			s.seats[i].ClearCommands()
		}
		s.shot.Time += time.Second / 60
	}
	s.Settle(final)
}

func (s *show) draw() *screen.Picture { return s.screen.Draw(s.shot) }

// texts returns what the picture says a moment after its effects have started.
func (s *show) texts() (texts []string) {
	s.draw()
	s.shot.Time += 50 * time.Millisecond
	for mark := range s.draw().Marks() {
		if mark.Kind == screen.Text {
			texts = append(texts, string(mark.Text))
		}
	}
	return texts
}

// playUntil stops with the step that meets a condition not yet final, and the state before it in slot 0.
func (s *show) playUntil(t *testing.T, met func() bool) {
	for !met() {
		require.Less(t, s.Frame(), 20_000)
		s.Settle(s.Frame())
		s.screen.Skip()
		require.NoError(t, s.Save(0))
		s.play(1)
	}
}

func (s *show) takeBack() {
	s.Load(0)
	s.Settle(s.Frame())
}

// count returns how many marks are of a kind and a colour, however faded.
func (s *show) count(kind screen.Kind, color screen.Color) (n int) {
	s.draw()
	s.shot.Time += 20 * time.Millisecond
	for mark := range s.draw().Marks() {
		if mark.Kind == kind && mark.Color&0xffffff == color {
			n++
		}
	}
	return n
}
