package physics_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/mixed"
	"github.com/retick/retick/examples/pile"
	"github.com/retick/retick/examples/pyramid"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

const frames, runs = 600, 5

// workloads have the targets of docs/benchmarks.md.
var workloads = []struct {
	game                    *sim.Game
	bodies                  int
	share                   float64 // of Chipmunk's time
	low, high, top, fastest float64
}{
	{pile.Game, 1000, 0.6, 11.6, 12.3, 0, 0.05},
	{pyramid.Game, 210, 0.8, 6.78, 6.86, 19.4, 0.01},
	{mixed.Game, 200, 0.9, 2.65, 3, 0, 0.05},
}

func newWorld(t testing.TB, game *sim.Game) *sim.World {
	world, err := sim.NewWorld(game, sim.Config{Players: 1})
	require.NoError(t, err)
	return world
}

type motion struct{ x, y, angle, vx, vy, spin float64 }

func motionOf(b physics.Body) motion {
	m := motion{angle: b.Angle().Float64(), spin: b.Spin.Float64()}
	m.x, m.y = floats(b.Position())
	m.vx, m.vy = floats(b.Velocity)
	return m
}

// motions returns those of the dynamic bodies.
func motions(space *physics.Space, world *sim.World) (all []motion) {
	for _, b := range space.Bodies(world) {
		if b.Kind() == physics.DynamicKind {
			all = append(all, motionOf(b))
		}
	}
	return all
}

// Speed may not be bought with a soft solver.
func TestTheWorkloadsSettleAsInOtherEngines(t *testing.T) {
	for _, w := range workloads {
		world := newWorld(t, w.game)
		timeSteps(world, frames)
		var height, top, speed float64
		all := motions(physics.Of(w.game), world)
		for _, m := range all {
			height, top, speed = height+m.y/float64(len(all)), max(top, m.y), max(speed, math.Hypot(m.vx, m.vy))
		}
		t.Logf("%s: mean height %.3f, top %.3f, fastest %.4f", w.game.Name(), height, top, speed)
		assert.Len(t, all, w.bodies)
		assert.True(t, w.low < height && height < w.high, "%s has a mean height of %v", w.game.Name(), height)
		assert.Greater(t, top, w.top, w.game.Name())
		assert.Less(t, speed, w.fastest, w.game.Name())

		seats := world.Input().NewSeats(1)
		assert.Zero(t, allocs.PerRun(1, func() {
			for range 20 {
				world.Advance(seats)
			}
		}), "%s allocates", w.game.Name())
	}
}

func timeSteps(world *sim.World, count int) []time.Duration {
	times, seats := make([]time.Duration, count), world.Input().NewSeats(1)
	for i := range times {
		start := time.Now()
		world.Advance(seats)
		times[i] = time.Since(start)
	}
	return times
}

// timeWorstFrames times a restore and 9 steps, saves and hashes, in a ring as large as a session's.
func timeWorstFrames(t testing.TB, world *sim.World) []time.Duration {
	const ring, window = 18, 8
	times, seats := make([]time.Duration, 2*ring), world.Input().NewSeats(1)
	require.NoError(t, world.Save(0))
	for i := range times {
		start := time.Now()
		world.Load(i % ring)
		for frame := i + 1; frame <= i+window+1; frame++ {
			world.Advance(seats)
			if err := world.Save(frame % ring); err != nil {
				t.Fatal(err)
			}
			world.Hash(frame % ring)
		}
		times[i] = time.Since(start)
	}
	return times[ring:]
}

// fastest is the least time of each frame over some runs, which is the one least disturbed.
type fastest []time.Duration

func (f *fastest) add(times []time.Duration) {
	if *f == nil {
		*f = times
	}
	for i := range times {
		(*f)[i] = min((*f)[i], times[i])
	}
}

// mean returns nanoseconds.
func (f *fastest) mean(from int) float64 {
	var sum time.Duration
	for _, took := range (*f)[from:] {
		sum += took
	}
	return float64(sum) / float64(len(*f)-from)
}

func report(b *testing.B, unit string, value, target float64) {
	if b.ReportMetric(value, unit); value > target {
		b.Errorf("%s is %.3f, and the target %v", unit, value, target)
	}
}

// BenchmarkWorstFrame has a target that is meant for wasm.
func BenchmarkWorstFrame(b *testing.B) {
	var worst fastest
	for range runs {
		world := newWorld(b, mixed.Game)
		timeSteps(world, frames/2)
		worst.add(timeWorstFrames(b, world))
	}
	report(b, "ns/op", worst.mean(0), 8e6)
}
