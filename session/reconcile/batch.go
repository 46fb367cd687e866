package reconcile

import (
	"bytes"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/bitstream"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
)

// A batch is a client's datagram. It has the latest inputs whether or not the host does, since
// one that is much older would be too late to play.
type batch struct {
	seat       int
	clock      int  // the client's, in ticks
	received   int  // the frame of its latest result
	kept       int  // that of the latest state that it was told to keep
	wantsState bool // its steps do not lead to the host's hash

	first, count int    // the frames of the inputs
	inputs       []byte // one after another, as they are sent
}

// reach returns how many frames of input a batch holds, for a client that sends one every size ticks.
func reach(size int) int { return 3*size + 8 }

// framesThatFit returns how many inputs a batch can hold, however they change.
func framesThatFit(format *input.Format) int {
	const header, bitsPerByte = 32, 10
	return 8 * (netpeer.MaxDatagram - header) / (bitsPerByte*format.WireSize() + 2)
}

// append writes each input as it differs from the one before, and the first from neutral.
func (b *batch) append(dst, neutral []byte) []byte {
	dst = wire.Numbers(append(dst, kindBatch), b.seat+1, b.clock, b.received+1, b.kept+1)
	w := bitstream.NewWriter(wire.Numbers(wire.Flag(dst, b.wantsState), b.first, b.count))
	for i, previous := 0, neutral; i < b.count; i++ {
		next := b.input(i)
		changed := !bytes.Equal(previous, next)
		if w.Bool(changed); changed {
			w.Changes(previous, next)
		}
		previous = next
	}
	return w.Finish()
}

func (b *batch) read(body, neutral []byte) bool {
	r := wire.Reader{Rest: body}
	b.seat, b.clock, b.received, b.kept = r.Number()-1, r.UpTo(maxFrame), r.Number()-1, r.Number()-1
	b.wantsState, b.first, b.count = r.Flag(), r.UpTo(maxFrame), r.UpTo(reach(MaxBatch))
	changes, previous := bitstream.NewReader(r.Rest), neutral
	b.inputs = b.inputs[:0]
	for range b.count {
		b.inputs = append(b.inputs, previous...)
		if previous = b.inputs[len(b.inputs)-len(neutral):]; changes.Bool() && !changes.Changes(previous) {
			return false
		}
	}
	rest, ok := changes.Finish()
	return ok && len(rest) == 0 && !r.Failed
}

func (b *batch) input(i int) []byte {
	size := len(b.inputs) / b.count
	return b.inputs[i*size:][:size]
}
