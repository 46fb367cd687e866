package harness

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/snapshot"
)

// A sync test is cut into stretches, each for a process that has not seen those before.
// There are from half of maxStretches to all, or fewer if their states would take too much.
const (
	maxStretches    = 24
	maxStretchBytes = 512 << 20
)

// A tape is the log of a sync test's straight run, and the states at which its stretches begin.
type tape struct {
	writer *replay.Writer
	data   bytes.Buffer
	steps  int
	given  []input.Seat // to a step that has not yet led to a state

	starts  []start // of all but the first
	spacing int     // between them; it doubles, since the match may end at any time
}

// A start is a state that a log can begin with.
type start struct {
	manifest snapshot.Manifest
	frame    int
	hash     uint64
	state    []byte // nil if the manifest builds it
}

func (s start) Manifest() snapshot.Manifest { return s.manifest }
func (s start) Encode(int) []byte           { return s.state }

// begin starts a log from the state, which stores no other.
func (s start) begin(out *bytes.Buffer, embedAssets bool) *replay.Writer {
	writer := replay.NewWriter(out, s, replay.Options{Keyframes: replay.NoKeyframes, FromSnapshot: s.state != nil, EmbedAssets: embedAssets})
	writer.Begin(s.frame, s.hash, 0)
	return writer
}

func (t *syncRun) embedsAssets() bool { return len(t.config.Assets) > 0 }

func (p *tape) begin(t *syncRun) {
	p.writer, p.spacing = t.first.begin(&p.data, t.embedsAssets()), 1
}

func (p *tape) give(seats []input.Seat) { p.given, p.steps = seats, p.steps+1 }

// record adds the step that was given, and has led to the state in a slot.
func (p *tape) record(t *syncRun, slot int) {
	hash, played := t.straight.Hash(slot), t.report.Frames+1
	p.writer.Record(p.given, hash, -1)
	if p.given = nil; !t.Processes || played%p.spacing != 0 {
		return
	}
	p.starts = append(p.starts, start{t.first.manifest, t.first.frame + played, hash, t.straight.Encode(slot)})
	if n := len(p.starts); n >= maxStretches || n > 1 && t.straight.Size() > maxStretchBytes/n {
		p.spacing *= 2
		p.starts = slices.DeleteFunc(p.starts, func(s start) bool { return (s.frame-t.first.frame)%p.spacing != 0 })
	}
}

// close returns the log. It ends with the step that failed, if one did.
func (p *tape) close() []byte {
	if p.writer == nil {
		return nil
	}
	if p.given != nil {
		p.writer.Record(p.given, 0, -1)
	}
	_ = p.writer.Close() // it writes to memory
	return p.data.Bytes()
}

// stretch returns the log of one stretch of a closed tape. For the first, the whole will do.
func (p *tape) stretch(ctx context.Context, t *syncRun, i int) ([]byte, error) {
	if i == 0 {
		return p.data.Bytes(), nil
	}
	whole, err := openLog(ctx, p.data.Bytes())
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	from, end := p.starts[i-1], math.MaxInt
	if i < len(p.starts) {
		end = p.starts[i].frame
	}
	writer := from.begin(&data, t.embedsAssets())
	for step, err := range whole.Steps(from.frame) {
		if err != nil {
			return nil, err
		}
		if step.Frame == end {
			break
		}
		writer.Record(step.Seats, step.Hash, -1)
	}
	err = writer.Close()
	return data.Bytes(), err
}
