package harness

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/meadow"
	"github.com/retick/retick/examples/swarm"
	"github.com/retick/retick/examples/tally"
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
