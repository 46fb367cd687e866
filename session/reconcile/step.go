package reconcile

import (
	"bytes"
	"math/bits"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/bitstream"
	"github.com/retick/retick/internal/wire"
)

// A step is what every seat gave to one frame, with each input in the form that is sent.
type step []input.Seat

// newStep returns one in which every seat is absent.
func newStep(format *input.Format, seats int) step {
	s := make(step, seats)
	for i := range s {
		s[i].Input = neutralOf(format)
	}
	return s
}

func neutralOf(format *input.Format) []byte {
	neutral := make([]byte, format.WireSize())
	format.Encode(neutral, format.Neutral().Data)
	return neutral
}

// unpack gives seats the step, as a game takes it. They share its commands.
func (s step) unpack(format *input.Format, seats []input.Seat) {
	for i, seat := range s {
		format.Decode(seats[i].Input, seat.Input)
		seats[i].Commands, seats[i].Present = seat.Commands, seat.Present
	}
}

// appendChanges appends how the next step differs, and becomes it, but for its commands.
// If it does not differ, nothing is appended.
func (s step) appendChanges(dst []byte, next step) []byte {
	w, after, commanding := bitstream.NewWriter(dst), 0, uint64(0)
	for i := range s {
		was, is := &s[i], &next[i]
		moved := is.Present && !bytes.Equal(was.Input, is.Input)
		if !moved && was.Present == is.Present && len(is.Commands) == 0 {
			continue
		}
		w.Bool(true)
		w.Small(i-after, 2)
		w.Bool(is.Present)
		w.Bool(len(is.Commands) > 0)
		if w.Bool(moved); moved {
			w.Changes(was.Input, is.Input)
			copy(was.Input, is.Input)
		}
		if was.Present, after = is.Present, i+1; len(is.Commands) > 0 {
			commanding |= 1 << i
		}
	}
	if after == 0 {
		return dst
	}
	w.Bool(false)
	for dst = w.Finish(); commanding != 0; commanding &= commanding - 1 {
		dst = wire.Bytes(dst, next[bits.TrailingZeros64(commanding)].Commands)
	}
	return dst
}

// applyChanges makes the step the next one, whose commands share the memory of changes.
// It returns a bit for each seat that differs.
func (s step) applyChanges(changes []byte) (changed uint64, ok bool) {
	for i := range s {
		s[i].Commands = nil
	}
	if len(changes) == 0 {
		return 0, true
	}
	r, commanding := bitstream.NewReader(changes), uint64(0)
	for i := 0; r.Bool(); i++ {
		if i += r.Small(2); i >= len(s) {
			return 0, false
		}
		if s[i].Present, changed = r.Bool(), changed|1<<i; r.Bool() {
			commanding |= 1 << i
		}
		if r.Bool() && !r.Changes(s[i].Input) {
			return 0, false
		}
	}
	var rest wire.Reader
	for rest.Rest, ok = r.Finish(); commanding != 0; commanding &= commanding - 1 {
		s[bits.TrailingZeros64(commanding)].Commands = rest.Take(rest.UpTo(input.MaxCommandBytes))
	}
	return changed, ok && rest.Done()
}
