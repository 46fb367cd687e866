package sim

import (
	"bytes"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/internal/trace"
)

const (
	// keptSteps is how many steps are kept in a world without a session: enough to reach a saved state.
	keptSteps = 16

	// Assets of up to smallAssets bytes are checked after each system, and larger
	// ones after every assetInterval steps.
	smallAssets   = 16 << 10
	assetInterval = 60
)

type tracer struct {
	trace.Options
	watcher *store.Watcher // nil while the state is over the budget
	steps   []*tracedStep  // consecutive; those past its length are spare
	stray   *trace.Stray
	scratch []byte
}

type tracedStep struct {
	frame   int
	seats   []input.Seat
	watched bool
	journal store.Journal // labelled by system
	uses    []trace.Use
	played  uint64
}

// Trace has the world note the inputs of its steps, and what each system changes. It is
// for tools, and alters no result. It keeps the steps that are not final.
func (w worldBackstage) Trace(options trace.Options) {
	w.tracer = &tracer{Options: options}
}

// Traced returns a copy of what was noted of the latest run of the step from a frame, or nil.
func (w worldBackstage) Traced(frame int) *trace.Step {
	t := w.tracer
	if t == nil || len(t.steps) == 0 || frame < t.steps[0].frame || frame-t.steps[0].frame >= len(t.steps) {
		return nil
	}
	traced := t.steps[frame-t.steps[0].frame]
	step := &trace.Step{Frame: frame, Watched: traced.watched, Uses: slices.Clone(traced.uses), Played: traced.played, Seats: make([]input.Seat, len(traced.seats))}
	for i := range step.Seats {
		step.Seats[i].CopyFrom(&traced.seats[i])
	}
	for system, edit := range traced.journal.Edits() {
		step.Edits = append(step.Edits, trace.Edit{System: system, Edit: edit})
	}
	return step
}

// Stray returns the first stray write that the trace has found, or nil.
func (w worldBackstage) Stray() *trace.Stray {
	if w.tracer == nil {
		return nil
	}
	return w.tracer.stray
}

// advanceTraced is Advance, with a look at the state after each system.
func (w *World) advanceTraced(seats []input.Seat) {
	t := w.tracer
	step := t.open(w.Frame(), w.oldestKeptFrame(), seats)
	if step.watched = w.Size() <= t.Budget/max(len(w.game.Systems), 1); !step.watched {
		t.watcher = nil
		w.step(seats, nil)
		return
	}
	if t.watcher == nil {
		t.watcher = w.store.Watch()
	}
	defer t.watcher.End() // after a panic too, or a Load would miss pages
	t.watcher.Begin(&step.journal, trace.Outside)
	w.noteStray(step)
	small := t.Assets && w.assetBytes() <= smallAssets
	w.lookAtAssets(small, true)
	w.step(seats, func() {
		t.watcher.Look(&step.journal, w.running)
		w.noteStray(step)
		w.noteUses(step)
		w.lookAtAssets(small, true)
	})
	t.watcher.Look(nil, trace.Outside) // the clock has moved
	w.lookAtAssets(t.Assets && !small && w.Frame()%assetInterval == 0, false)
}

func (w *World) oldestKeptFrame() int {
	if w.driven {
		return min(w.final, w.Frame())
	}
	return w.Frame() - keptSteps
}

// open begins the note of a step, in place of that and all later ones.
func (t *tracer) open(frame, keepFrom int, seats []input.Seat) *tracedStep {
	if n := len(t.steps); n > 0 && (frame < t.steps[0].frame || frame > t.steps[n-1].frame+1) {
		t.steps = t.steps[:0]
	} else if n > 0 {
		t.steps = t.steps[:frame-t.steps[0].frame]
	}
	for len(t.steps) > 0 && t.steps[0].frame < keepFrom {
		oldest, last := t.steps[0], len(t.steps)-1
		copy(t.steps, t.steps[1:])
		t.steps[last], t.steps = oldest, t.steps[:last]
	}

	last := len(t.steps)
	if t.steps = slices.Grow(t.steps, 1)[:last+1]; t.steps[last] == nil {
		t.steps[last] = &tracedStep{seats: make([]input.Seat, len(seats))}
	}
	step := t.steps[last]
	step.frame, step.uses, step.played = frame, step.uses[:0], 0
	step.journal.Reset()
	for i := range seats {
		step.seats[i].CopyFrom(&seats[i])
	}
	return step
}

// noteStray keeps the first stray edit of a step that has just been looked at.
func (w *World) noteStray(step *tracedStep) {
	if t := w.tracer; t.stray == nil && step.journal.Stray() {
		for system, edit := range step.journal.Edits() {
			if edit.Stray {
				t.stray = &trace.Stray{Frame: w.frameOfEdit(), Exact: true, Edit: trace.Edit{System: system, Edit: edit}}
				return
			}
		}
	}
}

// frameOfEdit returns the first state to hold what is written now.
func (w *World) frameOfEdit() int {
	if w.running == trace.Outside {
		return w.Frame()
	}
	return w.Frame() + 1
}

func (w *World) assetBytes() (total int) {
	for _, a := range w.assets {
		total += len(a.Data)
	}
	return total
}

func (w *World) lookAtAssets(due, exact bool) {
	for i, t := 0, w.tracer; due && t.stray == nil && i < len(w.assets); i++ {
		if t.scratch = w.rules.assets[i].store(w.state, t.scratch[:0]); !bytes.Equal(t.scratch, w.assets[i].Data) {
			t.stray = &trace.Stray{Frame: w.frameOfEdit(), Asset: w.assets[i].Name, Exact: exact, Edit: trace.Edit{System: w.running}}
		}
	}
}
