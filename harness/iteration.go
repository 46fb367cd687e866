package harness

import (
	"math"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

const iterationEntities = 10_000

// iterationTimes are what it takes, in nanoseconds an entity, to add a velocity to
// a position in each of 10,000 entities of 64 bytes. They do not depend on the game.
type iterationTimes struct {
	Slices   float64 `json:"iterate_slices_ns"`
	Runs     float64 `json:"iterate_runs_ns"`
	ByEntity float64 `json:"iterate_entities_ns"`
}

type (
	position struct{ Now, Before fixed.Vec }
	motion   struct{ Velocity, Home fixed.Vec }
)

var (
	iterationRules = sim.NewRules("iteration", 1)
	_              = sim.Input[struct{}](iterationRules)
	positions      = sim.Component[position](iterationRules)
	motions        = sim.Component[motion](iterationRules)
	movers         = sim.Join2(positions.Write(), motions.Read())
)

//go:noinline
func moveSlices(ps []position, ms []motion) {
	ms = ms[:len(ps)]
	for i := range ps {
		ps[i].Now = ps[i].Now.Add(ms[i].Velocity)
	}
}

func moveByRuns(f *sim.Frame) {
	for run := range movers.Runs(f) {
		ps, ms := run.A, run.B[:len(run.A)]
		for i := range ps {
			ps[i].Now = ps[i].Now.Add(ms[i].Velocity)
		}
	}
}

func moveByEntity(f *sim.Frame) {
	for _, row := range movers.All(f) {
		row.A.Now = row.A.Now.Add(row.B.Velocity)
	}
}

func timeIteration() (iterationTimes, error) {
	world, err := sim.NewWorld(&sim.Game{Rules: iterationRules}, sim.Config{Players: 1})
	if err != nil {
		return iterationTimes{}, err
	}
	ps, ms := make([]position, iterationEntities), make([]motion, iterationEntities)
	var bySlices, byRuns, byEntity samples
	world.Run(func(f *sim.Frame) {
		for i := range iterationEntities {
			e := f.Spawn()
			ms[i].Velocity = fixed.V(1, 2)
			positions.Set(f, e, ps[i])
			motions.Set(f, e, ms[i])
		}
		// Each way runs several times on end, so that it finds its data in the cache.
		const rounds, repeats = 50, 20
		repeat := func(times *samples, move sim.System) {
			start := time.Now()
			for range repeats {
				move(f)
				times.lap(&start)
			}
		}
		for range rounds {
			repeat(&bySlices, func(*sim.Frame) { moveSlices(ps, ms) })
			repeat(&byRuns, moveByRuns)
			repeat(&byEntity, moveByEntity)
		}
	})
	each := func(s samples) float64 { return math.Round(1000*s.median()/iterationEntities) / 1000 }
	return iterationTimes{each(bySlices), each(byRuns), each(byEntity)}, nil
}
