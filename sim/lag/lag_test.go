package lag_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lag"
)

type (
	runner struct{ X int32 }
	aim    struct{ Age uint8 }
)

var (
	rules   = sim.NewRules("track", 1)
	aims    = sim.Input[aim](rules)
	runners = sim.Component[runner](rules)
	resting = sim.Tag(rules, "Resting")
	places  = lag.Declare[int32, [8]int32](rules, "Places")
)

func spawn(f *sim.Frame) { runners.Set(f, f.Spawn(), runner{}) }

func run(f *sim.Frame) {
	for e, r := range runners.Edit(f) {
		if r.X += 10; !resting.Has(f, e) {
			places.Record(f, e, r.X)
		}
	}
}

func Example() {
	shoot := func(f *sim.Frame) {
		for _, x := range places.All(f, int(aims.Of(f, 0).Age)) {
			fmt.Printf("in step %d the shooter saw it at %d\n", f.Frame(), x)
		}
	}
	world, _ := sim.NewWorld(&sim.Game{Rules: rules, Start: spawn, Systems: []sim.System{shoot, run}}, sim.Config{Players: 1})
	seats := world.Input().NewSeats(1)
	aims.Set(&seats[0], aim{Age: 3})
	for range 6 {
		world.Advance(seats)
	}
	// Output:
	// in step 4 the shooter saw it at 10
	// in step 5 the shooter saw it at 20
}

func TestAHistoryIsBoundedAndTheSameBeforeAndAfterItIsRecorded(t *testing.T) {
	look := func(f *sim.Frame) {
		for e := range runners.All(f) {
			for _, age := range []int{-1, 0, 1, 6, 7, 1000} {
				frame := f.Frame() - min(max(age, 0), 6)
				x, ok := places.At(f, e, age)
				require.Equal(t, frame >= 1, ok)
				require.EqualValues(t, 10*max(frame, 0), x)
			}
		}
	}
	world, err := sim.NewWorld(&sim.Game{Rules: rules, Start: spawn, Systems: []sim.System{look, run, look}}, sim.Config{Players: 1})
	require.NoError(t, err)
	for range 30 {
		world.Advance(world.Input().NewSeats(1))
	}
}

func TestAStepWithoutARecordStartsTheHistoryAnew(t *testing.T) {
	world, err := sim.NewWorld(&sim.Game{Rules: rules, Start: spawn, Systems: []sim.System{run}}, sim.Config{Players: 1})
	require.NoError(t, err)
	var e sim.Entity
	for runner := range runners.All(world) {
		e = runner
	}
	advance := func(steps int, first sim.System) {
		world.Run(first)
		for range steps {
			world.Advance(world.Input().NewSeats(1))
		}
	}
	advance(10, func(*sim.Frame) {})
	advance(2, func(f *sim.Frame) { resting.Set(f, e) })
	assert.Empty(t, maps.Collect(places.All(world, 1)))
	assert.Equal(t, map[sim.Entity]int32{e: 100}, maps.Collect(places.All(world, 2)))
	advance(2, func(f *sim.Frame) { resting.Remove(f, e) })
	assert.Equal(t, map[sim.Entity]int32{e: 130}, maps.Collect(places.All(world, 1)))
	assert.Empty(t, maps.Collect(places.All(world, 4)))
}
