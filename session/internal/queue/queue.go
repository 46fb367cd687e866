// Package queue holds a player's inputs over time, predicts those that have not arrived, and
// encodes them compactly enough that every datagram can repeat all that the peer has not
// acknowledged.
package queue

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/input"
)

// Frames is how many consecutive frames a Queue can hold. Its user must
// keep the frames that it touches within that span.
const Frames = 1024

// maxInline is the most bytes of a frame's commands that travel in datagrams.
// Others are bulk, and go once, by reliable message.
const maxInline = 64

// A Queue holds one seat's inputs and commands, frame by frame. A local seat's
// queue is filled by Push and sent by Append. A remote seat's is filled by Decode
// and Commit. The seat is absent from Close to Open.
type Queue struct {
	format *input.Format
	end    int // frames before it are known
	staged int // frames from end up to it are decoded, but not committed
	used   int // frames before it have been simulated
	closed bool

	packed   ring
	wire     ring // the same as packed, unless the format has a serializer
	guesses  ring // what each frame was last simulated with, while unknown
	inline   ring // backs small commands; made on first use
	commands [Frames][]byte
	isBulk   [Frames]bool
	absent   [Frames]bool
	neutral  []byte         // as it is sent
	inFlight int            // bytes of inline commands pushed, and not forgotten
	bulk     map[int][]byte // arrived ahead of their frames
	current  []byte         // the input being decoded
}

// A ring holds size bytes for each frame.
type ring struct {
	size int
	data []byte
}

func newRing(size int) ring { return ring{size, make([]byte, size*Frames)} }

func (r *ring) at(frame int) []byte {
	start := place(frame) * r.size
	return r.data[start : start+r.size : start+r.size]
}

func place(frame int) int { return frame & (Frames - 1) }

// New returns an empty queue whose first frame is first.
func New(format *input.Format, first int) *Queue {
	size := len(format.Neutral().Data)
	q := &Queue{
		format: format, end: first, staged: first, used: first,
		packed: newRing(size), guesses: newRing(size), current: make([]byte, format.WireSize()),
	}
	q.wire = q.packed
	if format.Serialized() {
		q.wire = newRing(format.WireSize())
	}
	q.store(first-1, format.Neutral().Data) // from which the first frame is predicted
	q.neutral = bytes.Clone(q.wire.at(first - 1))
	return q
}

// End returns the first frame whose input is not known.
func (q *Queue) End() int { return q.end }

// Push adds a copy of the seat's input and commands as frame End. room is what
// Append will be given. Commands that are long, or would crowd the inputs out of
// that room, are bulk, and are returned: the caller owes every peer a reliable
// copy, to be handed to Supply there.
func (q *Queue) Push(seat *input.Seat, room int) (bulk []byte) {
	size := len(seat.Commands)
	if size > input.MaxCommandBytes {
		panic(fmt.Sprintf("input: a seat has %d bytes of commands: add them with AddCommand, which keeps to the limit", size))
	}
	q.store(q.end, seat.Input)
	q.absent[place(q.end)] = false
	isBulk := size > maxInline || size > 0 && q.inFlight+size > room/2
	if q.isBulk[place(q.end)] = isBulk; isBulk {
		bulk = bytes.Clone(seat.Commands)
		q.commands[place(q.end)] = bulk
	} else {
		copy(q.roomForCommands(q.end, size), seat.Commands)
		q.inFlight += size
	}
	q.end++
	return bulk
}

func (q *Queue) store(frame int, packed []byte) {
	if !q.format.Serialized() {
		copy(q.packed.at(frame), packed)
		return
	}
	q.format.Encode(q.wire.at(frame), packed)
	q.format.Decode(q.packed.at(frame), q.wire.at(frame))
}

// roomForCommands gives a frame size bytes of commands, to be filled in.
func (q *Queue) roomForCommands(frame, size int) []byte {
	var room []byte
	if size > 0 {
		if q.inline.data == nil {
			q.inline = newRing(maxInline)
		}
		room = q.inline.at(frame)[:size]
	}
	q.commands[place(frame)] = room
	return room
}

// Supply takes a copy of the bulk commands of a frame from End up to limit.
// Until it has, Decode stops short of that frame. A second copy is ignored.
func (q *Queue) Supply(frame, limit int, commands []byte) error {
	switch {
	case len(commands) == 0 || len(commands) > input.MaxCommandBytes:
		return fmt.Errorf("%w: %d bytes of bulk commands", ErrMalformed, len(commands))
	case frame >= limit:
		return ErrAhead
	case q.bulk[frame] != nil && !bytes.Equal(q.bulk[frame], commands):
		return ErrChanged
	case frame < q.end:
		return nil
	case q.bulk == nil:
		q.bulk = map[int][]byte{}
	}
	q.bulk[frame] = bytes.Clone(commands)
	return nil
}

// Bulk returns what Push did for a frame that is not forgotten.
func (q *Queue) Bulk(frame int) []byte {
	if !q.isBulk[place(frame)] {
		return nil
	}
	return q.commands[place(frame)]
}

// Use returns what to simulate a frame with: its input if that is known, and
// otherwise a prediction, which Commit later checks. Commands are never
// predicted. The seat shares the queue's memory.
func (q *Queue) Use(frame int) input.Seat {
	q.used = max(q.used, frame+1)
	switch known := frame < q.end; {
	case known && !q.absent[place(frame)]:
		return input.Seat{Input: q.packed.at(frame), Commands: q.commands[place(frame)], Present: true}
	case known || q.closed:
		return input.Seat{Input: q.format.Neutral().Data}
	}
	guess := q.guesses.at(frame)
	q.format.Predict(guess, q.packed.at(q.end-1), frame-q.end+1)
	return input.Seat{Input: guess, Present: true}
}

// Commit makes known the frames that the last Decode read. If one of them was
// simulated with a wrong prediction, it returns the first such frame and true.
func (q *Queue) Commit() (frame int, mispredicted bool) {
	for ; q.end < q.staged; q.end++ {
		if len(q.bulk) > 0 {
			delete(q.bulk, q.end)
		}
		if !mispredicted && q.end < q.used &&
			(q.commands[place(q.end)] != nil || !bytes.Equal(q.packed.at(q.end), q.guesses.at(q.end))) {
			frame, mispredicted = q.end, true
		}
	}
	return frame, mispredicted
}

// Forget frees the commands of a frame that will not be used or sent again.
func (q *Queue) Forget(frame int) {
	if !q.isBulk[place(frame)] {
		q.inFlight = max(q.inFlight-len(q.commands[place(frame)]), 0)
	}
	q.commands[place(frame)] = nil
}
