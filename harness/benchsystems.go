package harness

import (
	"context"
	"math"
	"time"

	"github.com/retick/retick/sim"
)

// A systemTime is a mean, since one system may do its work only now and then.
type systemTime struct {
	Name string  `json:"name"`
	Mean float64 `json:"mean_ns"`
}

// timeSystems plays the match once more with a clock round each system, which would slow the rest.
func timeSystems(ctx context.Context, game *sim.Game, config sim.Config, frames int) ([]systemTime, error) {
	timed, spent := *game, make([]time.Duration, len(game.Systems))
	timed.Systems = nil
	for i, system := range game.Systems {
		timed.Systems = append(timed.Systems, func(f *sim.Frame) {
			start := time.Now()
			system(f)
			spent[i] += time.Since(start)
		})
	}
	b, err := newBench(&timed, config)
	if err != nil {
		return nil, err
	}
	for range frames {
		if ctx.Err() != nil {
			return nil, errInterrupted
		}
		b.world.Advance(b.decide())
		b.restartIfEnded()
	}
	times, cost := []systemTime{}, lapCost()
	for i, name := range game.SystemNames() {
		times = append(times, systemTime{name, math.Round(max(float64(spent[i])/float64(max(frames, 1))-cost, 0))})
	}
	return times, b.err
}
