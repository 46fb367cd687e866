package sim_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A metronome emits its input in every step, and ends the match on a negative one.
type metronome struct {
	*sim.World
	beats sim.EventHandle[int8]
	seats []input.Seat
}

func newMetronome(t require.TestingT, limit int) *metronome {
	rules := sim.NewRules("metronome", 1)
	inputs, ending := sim.Input[int8](rules), sim.Ending[bool](rules)
	m := &metronome{beats: sim.Event(rules, sim.EventOptions[int8]{Limit: limit})}
	m.World = newWorld(t, &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		if m.beats.Emit(f, inputs.Of(f, 0)); inputs.Of(f, 0) < 0 {
			ending.End(f, true)
		}
	}}}, 1)
	m.seats = m.Input().NewSeats(1)
	require.NoError(t, m.Save(0))
	return m
}

func (m *metronome) play(inputs ...int8) {
	for _, in := range inputs {
		m.seats[0].Input[0] = byte(in)
		m.Advance(m.seats)
	}
}

func (m *metronome) heard() (lines []string) {
	for n := range m.beats.Drain(m.World) {
		lines = append(lines, fmt.Sprintf("%v %d at %d", n.Phase, n.Data, n.Frame))
	}
	return lines
}

func TestAWorldWithoutASessionConfirmsEachStepAtOnce(t *testing.T) {
	m := newMetronome(t, 0)
	m.play(7)
	assert.Equal(t, []string{"announced 7 at 0", "confirmed 7 at 0"}, m.heard())
	m.Load(0)
	m.play(7)
	assert.Equal(t, []string{"announced 7 at 0", "confirmed 7 at 0"}, m.heard(), "a viewer that rewinds hears it again")
}

func TestAnEventOutsideAStepIsConfirmedAtOnce(t *testing.T) {
	m := newMetronome(t, 0)
	m.Settle(0)
	m.Run(func(f *sim.Frame) { m.beats.Emit(f, 3) })
	assert.Equal(t, []string{"announced 3 at 0", "confirmed 3 at 0"}, m.heard())
}

func TestALowerFinalFrameStartsANewLineOfPlay(t *testing.T) {
	m := newMetronome(t, 0)
	m.Settle(0)
	m.play(1, 2)
	m.Settle(1)
	m.heard()
	m.Load(0)
	m.Settle(0)
	m.play(1)
	m.Settle(0)
	assert.Equal(t, []string{"cancelled 2 at 1", "announced 1 at 0"}, m.heard())
}

func TestAJumpAheadCancelsWhatWasOnlyPredicted(t *testing.T) {
	host, m := newMetronome(t, 0), newMetronome(t, 0)
	host.play(5, 5, 5)
	require.NoError(t, host.Save(0))
	m.Settle(0)
	m.play(1)
	m.Settle(0)
	require.NoError(t, m.Decode(1, host.Encode(0)))
	m.Load(1)
	m.Settle(3)
	assert.Equal(t, []string{"announced 1 at 0", "cancelled 1 at 0"}, m.heard())
}

func TestALookAtAnOlderStateTakesNothingBack(t *testing.T) {
	m := newMetronome(t, 0)
	m.Settle(0)
	m.play(1, 2)
	require.NoError(t, m.Save(1))
	m.Load(0)
	m.Load(1)
	m.Settle(0)
	assert.Equal(t, []string{"announced 1 at 0", "announced 2 at 1"}, m.heard())
}

func TestAnEarlierEndingCancelsTheEventsAfterIt(t *testing.T) {
	m := newMetronome(t, 0)
	m.Settle(0)
	m.play(1, 2)
	m.Settle(0)
	m.heard()
	m.Load(0)
	m.play(-1, 2)
	m.Settle(0)
	assert.Equal(t, []string{"cancelled 1 at 0", "announced -1 at 0", "cancelled 2 at 1"}, m.heard())
}

func TestPastTheLimitTheLatestEventsAndTheOldestNoticesAreDropped(t *testing.T) {
	m := newMetronome(t, 2)
	m.Settle(0)
	m.play(1, 2, 3)
	m.Settle(3)
	assert.EqualValues(t, 1, m.beats.Dropped(m.World))
	m.play(4)
	m.Settle(3)
	assert.EqualValues(t, 2, m.beats.Dropped(m.World))
	assert.Equal(t, []string{"confirmed 1 at 0", "announced 2 at 1", "confirmed 2 at 1", "announced 4 at 3"}, m.heard())
}

func TestNoticesAfterABreakWaitForTheNextLoop(t *testing.T) {
	m := newMetronome(t, 0)
	m.play(1)
	for range m.beats.Drain(m.World) {
		break
	}
	assert.Equal(t, []string{"confirmed 1 at 0"}, m.heard())
}

func TestEventsAllocateNothingWhetherOrNotTheyAreRead(t *testing.T) {
	m := newMetronome(t, 16)
	read := 0
	assert.Zero(t, allocs.PerRun(1, func() {
		for i := range 1000 {
			_ = m.Save(0)
			m.play(1, 2)
			m.Settle(m.Frame() - 2)
			m.Load(0)
			m.play(1, 3)
			if m.Settle(m.Frame() - 2); i%100 == 0 {
				for range m.beats.Drain(m.World) {
					read++
				}
			}
		}
	}))
	assert.Positive(t, min(int64(read), m.beats.Dropped(m.World)))
}

func TestEventsRecoverFromAnyFlipOfTheClock(t *testing.T) {
	for bit := range 32 {
		m := newMetronome(t, 8)
		m.play(1, 1, 1, 1, 1)
		m.Settle(5)
		require.NoError(t, m.Save(0))
		image, err := snapshot.Parse(m.Encode(0))
		require.NoError(t, err)
		slices.Collect(image.Rows("sim.Clock"))[0].Value.Data[bit/8] ^= 1 << (bit % 8)
		require.NoError(t, m.Decode(1, image.Encode()))
		m.Load(1)
		require.NotEqual(t, 5, m.Frame())
		for final := 5; final < 50; final++ {
			m.play(1)
			m.Settle(final)
		}
		m.Load(0)
		m.Settle(5)
		m.heard()
		m.play(2)
		m.Settle(6)
		assert.Equal(t, []string{"announced 2 at 5", "confirmed 2 at 5"}, m.heard(), "bit %d", bit)
	}
}

func TestEventsAreNoPartOfTheManifestOrTheHash(t *testing.T) {
	noisy := newRules()
	bang := sim.Event[int32](noisy)
	a := newWorld(t, &sim.Game{Rules: noisy, Systems: []sim.System{func(f *sim.Frame) { bang.Emit(f, 1) }}}, 1)
	b := newWorld(t, &sim.Game{Rules: newRules()}, 1)
	idle(a, 3)
	idle(b, 3)
	assert.Equal(t, b.Manifest(), a.Manifest())
	assert.Equal(t, hashOf(t, b), hashOf(t, a))
}

func TestAMistakenEventPanicsWithTheRemedy(t *testing.T) {
	assert.Panics(t, func() { sim.Event[*int32](newRules()) })
	assert.PanicsWithError(t, "sim: game test: an event's Limit is -1: leave it unset, or choose from 1 to 1048576", func() {
		sim.Event(newRules(), sim.EventOptions[int8]{Limit: -1})
	})
}

func BenchmarkSettle(b *testing.B) {
	for name, world := range map[string]*sim.World{
		"no events":  newWorld(b, &sim.Game{Rules: newRules()}, 1),
		"idle event": newMetronome(b, 0).World,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				world.Settle(0)
			}
		})
	}
}

// A shot is predicted, survives one rollback, and is taken back by the next.
func ExampleEvent() {
	type Bang struct{ Seat sim.Seat }
	rules := sim.NewRules("duel", 1)
	triggers, bangs := sim.Input[bool](rules), sim.Event[Bang](rules)
	world, _ := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		for seat := range f.Seats() {
			if triggers.Of(f, seat) {
				bangs.Emit(f, Bang{seat})
			}
		}
	}}}, sim.Config{Players: 2})

	// A session does the saving, loading and settling.
	seats := world.Input().NewSeats(2)
	_ = world.Save(0)
	world.Settle(0)
	for tick, final := range []int{0, 0, 1} {
		world.Load(0)
		triggers.Set(&seats[0], tick < 2)
		triggers.Set(&seats[1], tick > 0)
		world.Advance(seats)
		world.Settle(final)

		for bang := range bangs.Drain(world) {
			fmt.Println("tick", tick, "sound", bang.ID, "of seat", bang.Data.Seat, "is", bang.Phase)
		}
	}
	// Output:
	// tick 0 sound 1 of seat 0 is announced
	// tick 1 sound 2 of seat 1 is announced
	// tick 2 sound 1 of seat 0 is cancelled
	// tick 2 sound 2 of seat 1 is confirmed
}
