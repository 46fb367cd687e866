package harness

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/meadow"
	"github.com/retick/retick/examples/swarm"
	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
)

// BenchmarkTargets runs `retick bench` on each workload, and fails on a figure that
// misses its target in docs/benchmarks.md. It needs a quiet machine.
func BenchmarkTargets(b *testing.B) {
	type figure struct {
		unit          string
		value, target float64
	}
	measure := func(game *sim.Game, figures func(r *benchReport) []figure) {
		b.Run(game.Name(), func(b *testing.B) {
			scenario := DefaultScenario()
			scenario.Frames = 900
			var r *benchReport
			for b.Loop() {
				var err error
				r, err = runBench(b.Context(), game, scenario, func(int) {})
				require.NoError(b, err)
			}
			b.ReportMetric(0, "ns/op")
			for _, f := range append(figures(r), figure{"allocs/tick", r.Allocations, 0}) {
				if b.ReportMetric(f.value, f.unit); f.value > f.target {
					b.Errorf("%s is %.3f, and the target %v", f.unit, f.value, f.target)
				}
			}
		})
	}

	measure(tally.Game, func(r *benchReport) []figure { return []figure{{"ns/tick", r.SessionTick, 1500}} })
	measure(swarm.Game, func(r *benchReport) []figure {
		return []figure{
			{"save/copy", r.Save / r.Copy, 1.5}, {"restore/copy", r.Restore / r.Copy, 1.5}, {"hash/xxhash", r.Hash / r.XXHash, 1.5},
			{"runs/slices", r.Runs / r.Slices, 1.2}, {"entities/slices", r.ByEntity / r.Slices, 3},
		}
	})
	measure(meadow.Game, func(r *benchReport) []figure {
		return []figure{{"save+hash/bare", (r.Save + r.Hash) / (r.Copy + r.XXHash), 0.025}}
	})
}

// BenchmarkLogTargets fails if ten minutes of arena take a second to verify, or the
// slowest seek in an hour of it takes 100 ms from a log that is not yet open.
func BenchmarkLogTargets(b *testing.B) {
	const minute = 60 * 60
	record := func(frames int) []byte {
		scenario := DefaultScenario()
		scenario.Players, scenario.Frames = 4, frames
		report, err := check(b.Context(), arena.Game, scenario, replay.Options{}, func(int) {})
		require.NoError(b, err)
		require.Equal(b, frames, report.Frames)
		return report.Log
	}
	measure := func(name string, target time.Duration, run func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(b)
			}
			if took := b.Elapsed() / time.Duration(b.N); took > target {
				b.Errorf("it takes %v, and the target is %v", took, target)
			}
		})
	}

	short, long := record(10*minute), record(60*minute)
	measure("verify", time.Second, func(b *testing.B) {
		require.True(b, replayer{games: catalogue{arena.Game}}.replay(b.Context(), logSource{Data: short}).OK)
	})
	measure("seek", 100*time.Millisecond, func(b *testing.B) {
		log, world, err := openBytes(b.Context(), arena.Game, long)
		require.NoError(b, err)
		require.NoError(b, log.Seek(world, log.Last-1)) // as far past a keyframe as any frame is
	})
}
