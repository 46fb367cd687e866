package harness

import (
	"bytes"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
)

// stretches is into how many parts a sync test is cut, each for a process that has not
// seen those before.
const stretches = 16

// A tape is the logs of a sync test's straight run: of all of it, and of its stretches.
type tape struct {
	whole *reel
	parts []*reel      // but the first, for which the whole will do
	given []input.Seat // to a step that has not yet led to a state
}

type reel struct {
	*replay.Writer
	data bytes.Buffer
}

func newReel(t *syncRun, frame, slot int) *reel {
	r := new(reel)
	r.Writer = replay.NewWriter(&r.data, t.straight, t.logging(frame))
	r.Begin(frame, t.straight.Hash(slot), slot)
	return r
}

// logging returns the options for a log that begins at a frame.
func (t *syncRun) logging(frame int) replay.Options {
	return replay.Options{Keyframes: replay.NoKeyframes, FromSnapshot: t.start != nil || frame > t.first, EmbedAssets: len(t.config.Assets) > 0}
}

func (p *tape) begin(t *syncRun, slot int) { p.whole = newReel(t, t.first, slot) }

func (p *tape) give(seats []input.Seat) { p.given = seats }

// record adds the step that was given, and has led to the state in a slot.
func (p *tape) record(t *syncRun, slot int) {
	p.whole.Record(p.given, t.straight.Hash(slot), slot)
	if n := len(p.parts); n > 0 {
		p.parts[n-1].Record(p.given, t.straight.Hash(slot), slot)
	}
	p.given = nil
	if played := t.report.Frames + 1; t.Processes && played < t.frames && played%((t.frames+stretches-1)/stretches) == 0 {
		p.parts = append(p.parts, newReel(t, t.first+played, slot))
	}
}

// close returns the whole log. It ends with the step that failed, if one did.
func (p *tape) close() []byte {
	if p.whole == nil {
		return nil
	}
	if p.given != nil {
		p.whole.Record(p.given, 0, -1)
	}
	for _, r := range append(p.parts, p.whole) {
		_ = r.Close() // it writes to memory
	}
	return p.whole.data.Bytes()
}
