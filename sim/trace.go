package sim

import (
	"bytes"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

const (
	// keptSteps is how many final steps a trace keeps: enough to reach a saved state.
	keptSteps = 16

	// Assets of up to smallAssets bytes are checked after each system, and larger
	// ones after every assetInterval steps.
	smallAssets   = 16 << 10
	assetInterval = 60
)

// Outside stands for the system of an edit that none made, such as one by drawing code.
const Outside = -1

// TraceOptions say how much of its steps a world notes.
type TraceOptions struct {
	// Budget is how many bytes a step may compare. Its edits are noted only while the
	// size of the state, times the number of systems, is within that.
	Budget int
	// Assets also looks for writes to the assets.
	Assets bool
}

// A Step is what a traced world noted of one step.
type Step struct {
	Frame   int          `json:"frame"` // of the state that it began from
	Seats   []input.Seat `json:"-"`
	Watched bool         `json:"watched"` // it was within the budget, so Edits has them all
	Edits   []Edit       `json:"edits,omitempty"`

	rows []byte // those of the edits
}

// An Edit is a change of one row, by a system.
type Edit struct {
	System int `json:"system"` // its place in Game.Systems, or Outside
	snapshot.Edit
}

// A Stray is a write through read-only access, or through a pointer that was kept.
type Stray struct {
	Frame int    // of the first state that holds it
	Asset string // if it was to one, in which case only the edit's System is set
	Exact bool   // false if an asset changed up to a second earlier, by any system
	Edit
}

type tracer struct {
	TraceOptions
	watcher *snapshot.Watcher // nil while the state is over the budget
	steps   []*Step           // consecutive; those past its length are spare
	stray   *Stray
	note    func(snapshot.Edit)
	scratch []byte
}

// Trace has the world note the inputs of its steps, and what each system changes. It is
// for tools, and alters no result. Only those steps are kept that are not long final.
func (w *World) Trace(options TraceOptions) {
	w.tracer = &tracer{TraceOptions: options, note: w.noteEdit}
}

// Traced returns the latest run of the step from a frame, or nil. It lasts until the next step.
func (w *World) Traced(frame int) *Step {
	if t := w.tracer; t != nil && len(t.steps) > 0 {
		if i := frame - t.steps[0].Frame; i >= 0 && i < len(t.steps) {
			return t.steps[i]
		}
	}
	return nil
}

// Stray returns the first stray write that the trace has found, or nil.
func (w *World) Stray() *Stray {
	if w.tracer == nil {
		return nil
	}
	return w.tracer.stray
}

// Clone returns a copy with memory of its own.
func (s *Step) Clone() *Step {
	c := &Step{Frame: s.Frame, Watched: s.Watched, Seats: make([]input.Seat, len(s.Seats)), Edits: slices.Clone(s.Edits)}
	for i := range s.Seats {
		c.Seats[i].CopyFrom(&s.Seats[i])
	}
	for i := range c.Edits {
		c.Edits[i] = c.Edits[i].clone()
	}
	return c
}

func (e Edit) clone() Edit {
	e.Before, e.After = bytes.Clone(e.Before), bytes.Clone(e.After)
	return e
}

// advanceTraced is Advance, with a look at the state after each system.
func (w *World) advanceTraced(seats []input.Seat) {
	t := w.tracer
	step := t.open(w.Frame(), w.oldestOpenFrame()-keptSteps, seats)
	if step.Watched = w.Size() <= t.Budget/max(len(w.game.Systems), 1); !step.Watched {
		t.watcher = nil
		w.step(seats, nil)
		return
	}
	if t.watcher == nil {
		t.watcher = w.store.Watch()
	}
	defer t.watcher.End() // after a panic too, or a Load would miss pages
	t.watcher.Begin(t.note)
	small := t.Assets && w.assetBytes() <= smallAssets
	w.lookAtAssets(small, true)
	w.step(seats, func() {
		t.watcher.Look(t.note)
		w.lookAtAssets(small, true)
	})
	t.watcher.Look(nil) // the clock has moved
	w.lookAtAssets(t.Assets && !small && w.Frame()%assetInterval == 0, false)
}

func (w *World) oldestOpenFrame() int {
	if w.driven {
		return min(w.final, w.Frame())
	}
	return w.Frame()
}

// open begins the note of a step, in place of that and all later ones.
func (t *tracer) open(frame, keepFrom int, seats []input.Seat) *Step {
	if n := len(t.steps); n > 0 && (frame < t.steps[0].Frame || frame > t.steps[n-1].Frame+1) {
		t.steps = t.steps[:0]
	} else if n > 0 {
		t.steps = t.steps[:frame-t.steps[0].Frame]
	}
	for len(t.steps) > 0 && t.steps[0].Frame < keepFrom {
		oldest, last := t.steps[0], len(t.steps)-1
		copy(t.steps, t.steps[1:])
		t.steps[last], t.steps = oldest, t.steps[:last]
	}

	last := len(t.steps)
	if t.steps = slices.Grow(t.steps, 1)[:last+1]; t.steps[last] == nil {
		t.steps[last] = &Step{Seats: make([]input.Seat, len(seats)), rows: []byte{}}
	}
	step := t.steps[last]
	step.Frame, step.Edits, step.rows = frame, step.Edits[:0], step.rows[:0]
	for i := range seats {
		step.Seats[i].CopyFrom(&seats[i])
	}
	return step
}

func (w *World) noteEdit(row snapshot.Edit) {
	t := w.tracer
	step, edit := t.steps[len(t.steps)-1], Edit{w.running, row}
	if row.Stray && t.stray == nil {
		t.stray = &Stray{Frame: w.frameOfEdit(), Exact: true, Edit: edit.clone()}
	}
	edit.Before, edit.After = step.keep(row.Before), step.keep(row.After)
	step.Edits = append(step.Edits, edit)
}

func (s *Step) keep(row []byte) []byte {
	if row == nil {
		return nil
	}
	s.rows = append(s.rows, row...)
	return s.rows[len(s.rows)-len(row):]
}

// frameOfEdit returns the first state to hold what is written now.
func (w *World) frameOfEdit() int {
	if w.running == Outside {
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
			t.stray = &Stray{Frame: w.frameOfEdit(), Asset: w.assets[i].Name, Exact: exact, Edit: Edit{System: w.running}}
		}
	}
}
