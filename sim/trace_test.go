package sim_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/sim"
)

type tick struct{ Count int32 }

var (
	traceRules = sim.NewRules("trace", 1)
	traceInput = sim.Input[int8](traceRules)
	ticks      = sim.Resource[tick](traceRules)
	errBadTick = errors.New("a bad tick")
	traceGame  = &sim.Game{Rules: traceRules, Systems: []sim.System{wind, brood, wind}}
)

func wind(f *sim.Frame) { ticks.Mut(f).Count++ }

func brood(f *sim.Frame) {
	if traceInput.Of(f, 0) < 0 {
		panic(errBadTick)
	}
}

func TestATraceHasEachSystemsEditsOfTheStepsThatAreNotFinal(t *testing.T) {
	world := newWorld(t, traceGame, 1)
	backstage.Of(world).Trace(trace.Options{Budget: math.MaxInt})
	seats := world.Input().NewSeats(1)
	step := func() {
		world.Settle(max(world.Frame()-30, 0))
		world.Advance(seats)
		require.NoError(t, world.Save(world.Frame()%40))
	}
	for range 100 {
		step()
	}
	assert.Zero(t, allocs.PerRun(19, step))
	assert.Nil(t, backstage.Of(world).Traced(60))
	require.NotNil(t, backstage.Of(world).Traced(90))

	world.Load(100 % 40)
	traceInput.Set(&seats[0], 7)
	world.Advance(seats)
	assert.Nil(t, backstage.Of(world).Traced(101), "a rollback took it back")
	traced := backstage.Of(world).Traced(100)
	assert.Equal(t, seats, traced.Seats)
	require.Len(t, traced.Edits, 2)
	assert.Equal(t, []any{0, []byte{200, 0, 0, 0}, 2, []byte{202, 0, 0, 0}},
		[]any{traced.Edits[0].System, traced.Edits[0].Before, traced.Edits[1].System, traced.Edits[1].After})
	assert.Nil(t, backstage.Of(world).Stray())
}

func TestAStateOverTheBudgetHasOnlyItsInputsTraced(t *testing.T) {
	world := newWorld(t, traceGame, 1)
	backstage.Of(world).Trace(trace.Options{Budget: 3*world.Size() - 1})
	world.Advance(world.Input().NewSeats(1))
	assert.False(t, backstage.Of(world).Traced(0).Watched)
	assert.Len(t, backstage.Of(world).Traced(0).Seats, 1)
}

func TestAPanicNamesItsFrameAndSystemAndALoadMendsTheWorld(t *testing.T) {
	assert.Equal(t, []string{"sim_test.wind", "sim_test.brood", "sim_test.wind#2"}, traceGame.SystemNames())
	world := newWorld(t, traceGame, 1)
	backstage.Of(world).Trace(trace.Options{Budget: math.MaxInt})
	seats := world.Input().NewSeats(1)
	world.Advance(seats)
	require.NoError(t, world.Save(0))

	traceInput.Set(&seats[0], -1)
	func() {
		defer func() {
			err, _ := recover().(error)
			require.EqualError(t, err, "system sim_test.brood panicked in the step from frame 1: a bad tick")
			require.ErrorIs(t, err, errBadTick)
		}()
		world.Advance(seats)
	}()
	world.Load(0)
	assert.Equal(t, tick{2}, ticks.Get(world))
}
