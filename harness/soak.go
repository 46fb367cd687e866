package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// maxFindings is how many failures a soak shrinks. One fault can fail thousands of seeds.
const maxFindings = 10

// SoakOptions say what a soak plays.
type SoakOptions struct {
	Seeds int    // how many scenarios
	From  uint64 // the seed of the first
	Setup []Assignment
	Model Model // Rollback unless set

	// Workers is how many scenarios are played at once: by default, one for each core.
	Workers int
	// Progress, if set, is told how many are done, by one goroutine at a time.
	Progress func(runs int)
}

// A SoakReport is the outcome of a soak.
type SoakReport struct {
	OK       bool `json:"ok"` // every seed was played, and passed
	Runs     int  `json:"runs"`
	Failures int  `json:"failures"`

	// Findings are the failures with the ten lowest seeds.
	Findings []Finding `json:"findings"`
}

// A Finding is a seed that failed, and the simplest scenario that fails in its way.
type Finding struct {
	Seed     uint64   `json:"seed"`
	Kind     string   `json:"kind"`
	Failure  string   `json:"failure"` // as Check reports it of Scenario
	Scenario Scenario `json:"-"`
	File     string   `json:"file,omitempty"` // to which the command wrote it
}

// Soak plays a random scenario for each seed, and shrinks those that fail. A seed gives
// one scenario and one outcome, however many workers there are. If ctx is cancelled it
// reports on what was played by then.
func Soak(ctx context.Context, game *sim.Game, options SoakOptions) (*SoakReport, error) {
	if options.Seeds < 1 || options.From > math.MaxUint64-uint64(options.Seeds-1) {
		return nil, fmt.Errorf("a soak wants 1 or more seeds, all below 2^64, not %d from %d", options.Seeds, options.From)
	}
	usual := Scenario{Setup: options.Setup}
	_, world, err := usual.newWorld(game)
	if err != nil {
		return nil, err
	}
	if least, _ := game.Players(); least > session.MaxPlayers && options.Model != Server {
		return nil, fmt.Errorf("rollback is for up to %d players, and game %s needs %d", session.MaxPlayers, game.Name(), least)
	}

	draw := randomScenario
	if options.Model == Server {
		draw = randomHostedScenario
	}

	r := &SoakReport{Findings: []Finding{}}
	var mutex sync.Mutex
	inParallel(ctx, options.Workers, options.Seeds, func(i int) {
		finding, failed := try(ctx, game, draw(game, world.TickRate(), options.Setup, options.From+uint64(i)))
		mutex.Lock()
		defer mutex.Unlock()
		if ctx.Err() != nil {
			return
		}
		if r.Runs++; failed {
			r.add(finding)
		}
		if options.Progress != nil {
			options.Progress(r.Runs)
		}
	})
	inParallel(ctx, options.Workers, len(r.Findings), func(i int) { r.Findings[i].shrink(ctx, game) })
	r.OK = r.Failures == 0 && r.Runs == options.Seeds
	return r, nil
}

func (r *SoakReport) add(finding Finding) {
	r.Failures++
	r.Findings = append(r.Findings, finding)
	slices.SortFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Seed, b.Seed) })
	r.Findings = r.Findings[:min(len(r.Findings), maxFindings)]
}

// inParallel does n jobs, or as many as it has begun when ctx is cancelled.
func inParallel(ctx context.Context, workers, n int, do func(job int)) {
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	jobs := make(chan int)
	var group sync.WaitGroup
	for range min(workers, n) {
		group.Go(func() {
			for job := range jobs {
				do(job)
			}
		})
	}
	for job := 0; job < n && ctx.Err() == nil; job++ {
		jobs <- job
	}
	close(jobs)
	group.Wait()
}

// try plays a scenario. A random fault may find its peer gone, which is no failure.
func try(ctx context.Context, game *sim.Game, s Scenario) (finding Finding, failed bool) {
	var r *Report
	err := catch(func() (err error) {
		r, err = Check(ctx, game, s)
		return err
	})
	finding = Finding{Seed: s.Seed, Scenario: s}
	switch {
	case errors.Is(err, errPanic):
		finding.Kind, finding.Failure = string(panicked), err.Error()
	case err != nil:
		finding.Kind, finding.Failure = string(cutShort), err.Error()
	case len(r.flaws) > 0 && r.flaws[0] != misfired:
		finding.Kind, finding.Failure = string(r.flaws[0]), r.Failures[0]
	}
	return finding, finding.Kind != ""
}

func (f *Finding) shrink(ctx context.Context, game *sim.Game) {
	shrink(f.Scenario, func(s Scenario) bool {
		if ctx.Err() != nil || s.Players != playersNear(game, s.Players) || s.validate(s.Players) != nil {
			return false
		}
		again, _ := try(ctx, game, s)
		if again.Kind != f.Kind || ctx.Err() != nil {
			return false
		}
		*f = again
		return true
	})
}
