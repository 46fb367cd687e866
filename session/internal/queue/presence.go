package queue

import (
	"bytes"
	"maps"

	"github.com/retick/retick/input"
)

// Rewind takes back the frames from one on, which must not be past End.
func (q *Queue) Rewind(frame int) {
	for ; q.end > frame; q.end-- {
		q.Forget(q.end - 1)
	}
	q.staged, q.bulk = q.end, nil
}

// Put adds a copy of a seat as frame End, just as another peer played it. Such a
// frame is for Use, and not for Append.
func (q *Queue) Put(seat *input.Seat) {
	at := place(q.end)
	copy(q.packed.at(q.end), seat.Input)
	q.absent[at], q.isBulk[at], q.commands[at] = !seat.Present, true, nil
	if len(seat.Commands) > 0 {
		q.commands[at] = bytes.Clone(seat.Commands)
	}
	q.end++
	q.staged = q.end
}

// Close makes the seat absent from frame End on.
func (q *Queue) Close() { q.closed = true }

// Closed reports whether the seat is absent from frame End on.
func (q *Queue) Closed() bool { return q.closed }

// Open expects input from a frame on. The seat is absent from End up to there.
func (q *Queue) Open(frame int) {
	for q.end = max(q.end, frame-Frames); q.end < frame; {
		q.Put(&input.Seat{Input: q.format.Neutral().Data})
	}
	q.closed, q.staged = false, q.end
	maps.DeleteFunc(q.bulk, func(at int, _ []byte) bool { return at < frame })
}
