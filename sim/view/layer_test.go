package view_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
	"github.com/retick/retick/snapshot"
)

var replaced = []view.ChangeKind{view.Vanished, view.Appeared}

func TestAnEntityWhoseNumberGoesToAnotherVanishes(t *testing.T) {
	s := newStage(t, false, view.Options[mote]{})
	s.tick(0, spawn(1))
	s.changes()
	before := s.first(1)
	s.tick(0, spawn(2))
	assert.Equal(t, replaced, s.changes())
	assert.Equal(t, before.Entity, s.first(1).Entity)
	assert.NotEqual(t, before.ID, s.first(1).ID)
}

func TestAnEntityThatFailsAFilterLeavesTheLayer(t *testing.T) {
	s := newStage(t, false, view.Options[mote]{})
	s.tick(0, spawn(1))
	s.changes()
	e := s.first(1).Entity
	s.Run(func(f *sim.Frame) { hidden.Set(f, e) })
	s.Settle(0)
	assert.Equal(t, []view.ChangeKind{view.Vanished}, s.changes())
	_, found := s.layer.Find(e, 1)
	assert.False(t, found)
}

func TestAStateFromElsewhereIsNotTakenForTheSameEntities(t *testing.T) {
	other := newStage(t, true, view.Options[mote]{})
	other.tick(0, spawn(1, 3), order{Wind: 9})
	for name, load := range map[string]func(*stage){
		"decoded": func(s *stage) {
			require.NoError(t, s.Decode(9, other.Encode(2)))
			s.Load(9)
			s.Settle(0)
		},
		"saved in another line of play": func(s *stage) {
			s.Settle(2)
			require.NoError(t, s.Decode(9, other.Encode(2)))
			s.Load(9)
			require.NoError(t, s.Save(9))
			s.Load(2)
			s.Settle(2)
			s.changes()
			s.Load(9)
			s.Settle(2)
		},
	} {
		s := newStage(t, true, view.Options[mote]{})
		s.tick(0, spawn(1, 2), order{})
		s.changes()
		load(s)
		assert.Equal(t, replaced, s.changes(), name)
		assert.Equal(t, view.Sprite{ID: 1, Entity: other.first(1).Entity, Pose: view.Pose{X: 9, Y: -9}}, s.first(0), name)
	}
}

func TestALayerTakesARollbackToBeforeItsBeginningForAJump(t *testing.T) {
	s := newStage(t, false, view.Options[mote]{})
	s.tick(0, spawn(1), order{})
	s.layer = view.NewLayer(s.World, motes.Read(), view.Options[mote]{})
	s.changes()
	s.tick(1, order{})
	assert.Empty(t, s.changes())
}

func TestALoadThatSkipsStepsIsAJump(t *testing.T) {
	s := newStage(t, true, view.Options[mote]{})
	s.tick(0, order{}, spawn(1), order{}, order{})
	s.Load(1)
	s.play(spawn(2), order{})
	s.Load(4) // of the first timeline, where that entity is of another kind
	s.Settle(0)
	assert.Equal(t, view.ID(3), s.first(1).ID)
}

func TestALayerFollowsAWorldWithoutASessionUntilItIsClosed(t *testing.T) {
	world, err := sim.NewWorld(game, sim.Config{Players: 1})
	require.NoError(t, err)
	s := &stage{World: world, t: t, seats: world.Input().NewSeats(1)}
	s.play(spawn(1))
	s.layer = view.NewLayer(world, motes.Read(), view.Options[mote]{})
	s.play(spawn(2))
	assert.Equal(t, []view.ChangeKind{view.Appeared, view.Appeared}, s.changes())
	s.Load(1)
	assert.Equal(t, []view.ChangeKind{view.Vanished}, s.changes())
	s.layer.Close()
	s.play(spawn(2))
	assert.Empty(t, s.changes())
}

// churn spawns and despawns in every step, and corrects every tick.
func (s *stage) churn(ticks int, final func(tick int) int) {
	for tick := range ticks {
		from := s.Frame() & (slots - 1)
		s.play(order{Spawn: [3]uint8{1}, Reap: 1, Wind: int8(tick)})
		s.Settle(final(tick))
		s.Load(from)
		s.play(order{Spawn: [3]uint8{1}, Reap: 1})
		s.Settle(final(tick))
	}
}

func TestASteadyTickAllocatesNothingWhetherOrNotItIsDrawn(t *testing.T) {
	s := newStage(t, false, view.Options[mote]{})
	drawn := 0
	play := func() {
		s.churn(2*slots, func(int) int { return max(s.Frame()-8, 0) })
		for range s.layer.Changes() {
			drawn++
		}
		for range s.layer.All(0.5) {
			drawn++
		}
	}
	play() // what a draw has reported is kept until the next, which sets a record
	assert.Zero(t, allocs.PerRun(1, play))
	assert.Equal(t, 2+3+3, drawn)
}

func TestALayerStaysTrueAndBoundedAfterAFlipOfTheClock(t *testing.T) {
	for _, bit := range []int{0, 1, 2, 9, 30, 31} {
		s := newStage(t, false, view.Options[mote]{})
		s.tick(0, spawn(2), spawn(1), order{}, order{}, order{})
		s.Settle(5)
		image, err := snapshot.Parse(s.Encode(5))
		require.NoError(t, err)
		slices.Collect(image.Rows("sim.Clock"))[0].Value.Data[bit/8] ^= 1 << (bit % 8)
		slot := (5 ^ 1<<min(bit, 20)) & (slots - 1)
		require.NoError(t, s.Decode(slot, image.Encode()))
		s.Load(slot)

		if bit == 30 { // no step is ever final, so only the horizon bounds the past
			s.churn(slots, func(int) int { return 5 })
			assert.Zero(t, allocs.PerRun(1, func() { s.churn(2*slots, func(int) int { return 5 }) }))
		}
		s.churn(20, func(tick int) int { return 5 + tick })
		var entities []sim.Entity
		for sprite := range s.layer.All(1) {
			assert.True(t, s.Alive(sprite.Entity))
			entities = append(entities, sprite.Entity)
		}
		assert.Len(t, entities, 2, "bit %d", bit)
	}
}

// BenchmarkLayer is a tick of 1,000 moving entities that rolls back 8 steps, with a draw.
func BenchmarkLayer(b *testing.B) {
	for _, name := range []string{"without", "with"} {
		b.Run(name, func(b *testing.B) {
			s := newStage(b, false, view.Options[mote]{})
			s.tick(0, slices.Repeat([]order{spawn(1, 2)}, 500)...)
			if name == "without" {
				s.layer.Close()
			}
			steps := slices.Repeat([]order{{Wind: 1}}, 8)
			for s.play(steps...); b.Loop(); {
				s.Load(500)
				s.play(steps...)
				s.Settle(500)
				if name == "with" {
					s.changes()
					drawn := 0
					for range s.layer.All(0.5) {
						drawn++
					}
					require.Equal(b, 1000, drawn)
				}
			}
		})
	}
}
