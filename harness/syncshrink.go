package harness

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/retick/retick/input"
)

const (
	shrinkTime   = 20 * time.Second
	shrinkTrials = 100 // that fail in a row, for each way of making a log simpler
)

// A logShrinker looks for fewer and plainer inputs on which a sync test fails alike.
type logShrinker struct {
	run     *syncRun
	program program // runs each trial in a process that earlier ones have not touched

	steps   [][]input.Seat
	best    []byte // the log of those steps, once it has failed again
	trials  int
	neutral input.Seat
}

// shrink returns a short log on which the test fails as it has, and its number of steps.
// The log is nil if the failure did not come again.
func (t *syncRun) shrink(ctx context.Context, p program) (log []byte, frames int) {
	ctx, cancel := context.WithTimeout(ctx, shrinkTime)
	defer cancel()
	s := &logShrinker{run: t, program: p, neutral: t.straight.Input().NewSeats(1)[0]}
	whole, err := openLog(context.WithoutCancel(ctx), t.report.Log)
	if err != nil {
		return nil, 0
	}
	var steps [][]input.Seat
	for step, err := range whole.Steps(whole.First) {
		if err != nil {
			return nil, 0
		}
		steps = append(steps, cloneSeats(step.Seats))
	}
	if !s.try(ctx, steps[:min(t.report.Frames+1, len(steps))]) && !s.try(ctx, steps) {
		return nil, 0
	}

	for seat := range t.config.Players {
		s.calm(ctx, seat, 0, len(s.steps))
	}
	s.inChunks(ctx, func(from, to int) bool { return s.try(ctx, slices.Delete(slices.Clone(s.steps), from, to)) })
	s.inChunks(ctx, func(from, to int) bool {
		for seat := range t.config.Players {
			s.calm(ctx, seat, from, to)
		}
		return false
	})
	return s.best, len(s.steps)
}

func cloneSeats(seats []input.Seat) []input.Seat {
	clone := make([]input.Seat, len(seats))
	for i := range seats {
		clone[i].CopyFrom(&seats[i])
	}
	return clone
}

// inChunks offers ever shorter runs of steps to a change, which reports whether it removed them.
func (s *logShrinker) inChunks(ctx context.Context, change func(from, to int) (removed bool)) {
	s.trials = 0
	for size := len(s.steps); size > 1; {
		size = (min(size, len(s.steps)) + 1) / 2
		for from := 0; from < len(s.steps) && s.trials < shrinkTrials && ctx.Err() == nil; {
			if !change(from, min(from+size, len(s.steps))) {
				from += size
			}
		}
	}
}

// calm tries a seat's steps with neutral input and no commands.
func (s *logShrinker) calm(ctx context.Context, seat, from, to int) {
	steps, changed := slices.Clone(s.steps), false
	for i := from; i < min(to, len(steps)); i++ {
		if given := steps[i][seat]; given.Present && (len(given.Commands) > 0 || !bytes.Equal(given.Input, s.neutral.Input)) {
			steps[i], changed = slices.Clone(steps[i]), true
			steps[i][seat] = s.neutral
		}
	}
	if changed {
		s.try(ctx, steps)
	}
}

// try keeps the steps if the test fails alike on them. One that fails by chance must do
// so several times running.
func (s *logShrinker) try(ctx context.Context, steps [][]input.Seat) bool {
	want, runs := s.run.report, 1
	if want.Kind == KindUnrepeatable || want.Kind == KindProcess {
		runs = 4
	}
	options := s.run.syncOptions
	options.Processes = want.Kind == KindProcess
	j := job{Game: want.Game, Logs: []logSource{{Data: s.encode(steps)}}, Sync: &options}
	s.trials++
	needed := 0
	for range runs {
		var a answer
		if s.program.command == nil {
			a = j.do(ctx, catalogue{s.run.game}, s.program)
		} else {
			a, _ = s.program.do(ctx, nil, j) // a trial that cannot be made is one that shows nothing
		}
		if a.Sync == nil || !a.Sync.failsLike(want) {
			return false
		}
		needed = max(needed, a.Sync.Frames+1)
	}
	// Where the stretches of fresh processes begin depends on the length, so that must stay.
	if needed < len(steps) && want.Kind != KindProcess {
		steps = steps[:needed]
	}
	s.steps, s.best, s.trials = steps, s.encode(steps), 0
	return true
}

func (r *SyncReport) failsLike(other *SyncReport) bool {
	switch {
	case r.Panic != nil && other.Panic != nil:
		return r.Panic.System == other.Panic.System
	case r.Desync != nil && other.Desync != nil && r.Kind != KindSerializer:
		return r.Kind == other.Kind && r.Desync.Component == other.Desync.Component
	}
	return r.Kind == other.Kind
}

// encode returns a log of the steps, without hashes.
func (s *logShrinker) encode(steps [][]input.Seat) []byte {
	var data bytes.Buffer
	writer := s.run.first.begin(&data, s.run.embedsAssets())
	for _, seats := range steps {
		writer.Record(seats, 0, -1)
	}
	_ = writer.Close() // it writes to memory
	return data.Bytes()
}
