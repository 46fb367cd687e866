package view_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/sim/view"
)

// moving returns a stage at frame 1 with a mote at 0, whose offset halves with each tick.
func moving(t *testing.T, teleport float64) *stage {
	s := newStage(t, true, view.Options[mote]{HalfLife: time.Second / 60, Teleport: teleport})
	s.tick(0, spawn(1))
	return s
}

func (s *stage) drawn(t *testing.T, from, to float64) {
	t.Helper()
	assert.InDeltaSlice(t, []float64{from, to}, []float64{s.first(0).X, s.first(1).X}, 1e-5)
}

func TestOrdinaryMotionIsInterpolatedAndNotLagged(t *testing.T) {
	s := moving(t, 0)
	s.tick(1, order{Wind: 4})
	assert.Equal(t, view.Pose{X: 1, Y: -1}, s.first(0.25).Pose)
	s.tick(1, order{Wind: 4}, order{Wind: 2})
	s.drawn(t, 4, 6)
	s.tick(3, order{Wind: 2}, order{Wind: 2})
	s.drawn(t, 6, 10)
	assert.Equal(t, []view.Sprite{s.first(0), s.first(1), s.first(1)}, []view.Sprite{s.first(-1), s.first(2), s.first(math.NaN())})
	s.tick(5) // a stall
	s.drawn(t, 10, 10)
}

func TestACorrectionFadesByItsHalfLife(t *testing.T) {
	s := moving(t, 0)
	s.tick(1, order{Wind: 8})
	s.tick(1, order{}, order{Wind: 1})
	s.drawn(t, 8, 1+4)
	assert.InDelta(t, 0.5+8/math.Sqrt2, s.first(0.5).X, 1e-5)
	s.tick(3, order{Wind: 1})
	s.drawn(t, 1+4, 2+2)
}

func TestANegativeHalfLifeShowsCorrectionsAtOnce(t *testing.T) {
	s := newStage(t, true, view.Options[mote]{HalfLife: -1})
	s.tick(0, spawn(1), order{Wind: 8})
	s.tick(1, order{}, order{Wind: 1})
	s.drawn(t, 0, 1)
}

func TestAnAngleTurnsTheShorterWay(t *testing.T) {
	s := moving(t, 0)
	s.tick(1, order{Turn: 6})
	assert.InDelta(t, 6+(2*math.Pi-6)/2, s.first(0.5).Angle, 1e-9)
}

func TestATeleportIsNeitherInterpolatedNorSmoothed(t *testing.T) {
	leap, walk := order{Wind: 50, Teleport: true}, order{Wind: 1}
	t.Run("in a new step", func(t *testing.T) {
		s := moving(t, 0)
		s.tick(1, order{Wind: 8})
		s.tick(1, order{}, leap)
		s.drawn(t, 50, 50)
		s.tick(3, walk)
		s.drawn(t, 50, 51)
	})
	t.Run("found by a rollback", func(t *testing.T) {
		s := moving(t, 0)
		s.tick(1, walk, walk)
		s.tick(1, leap, walk, walk)
		s.drawn(t, 51, 52)
	})
	t.Run("taken back", func(t *testing.T) {
		s := moving(t, 0)
		s.tick(1, leap, walk)
		s.tick(1, walk, walk, walk)
		s.drawn(t, 2, 3)
	})
	t.Run("but a correction after it is", func(t *testing.T) {
		s := moving(t, 0)
		s.tick(1, leap, order{Wind: 8})
		s.Settle(2)
		s.Load(1) // as with sparse saving
		s.play(leap, order{}, walk)
		s.Settle(2)
		s.drawn(t, 58, 51+4)
	})
}

func TestALongMoveOrCorrectionIsTakenForATeleport(t *testing.T) {
	s := moving(t, 10)
	s.tick(1, order{Wind: 7}, order{Wind: 7}) // each is 9.9 long
	s.drawn(t, 0, 14)
	s.tick(3, order{Wind: 8})
	s.drawn(t, 22, 22)
	s.tick(3, order{}, order{Wind: 1})
	s.drawn(t, 14, 15)
}

func TestARollbackThatStopsShortIsACorrectionToo(t *testing.T) {
	s := moving(t, 0)
	s.tick(1, order{Wind: 8})
	s.tick(1)
	s.drawn(t, 8, 4)
}
