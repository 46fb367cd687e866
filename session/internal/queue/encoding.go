package queue

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/bitstream"
)

// Why what a peer sent cannot be its inputs. Each is also ErrMalformed. They are
// made ahead, so that a flood of bad packets allocates nothing.
var (
	ErrMalformed = errors.New("malformed inputs")
	ErrAhead     = fmt.Errorf("%w: they are for frames too far ahead", ErrMalformed)
	ErrChanged   = fmt.Errorf("%w: they differ from what was sent before", ErrMalformed)

	errGarbled = fmt.Errorf("%w: they do not decode", ErrMalformed)
)

// A run of frames is a string of these codes, each written as that many one bits
// and, but for the last, a zero. Most frames repeat the one before, and take one bit.
const (
	codeRepeat   = iota // a frame with the input of the one before
	codeChange          // a frame, with the bytes in which its input differs
	codeCommands        // the commands of the frame that comes next
	codeEnd
)

const (
	codeEndBits    = 3
	inlineSizeBits = 6
)

// MinRoom returns the room in bytes with which Append can always send a frame.
func MinRoom(f *input.Format) int {
	const perChangedByte, framing = 10, 16
	return (f.WireSize()*perChangedByte+framing+7)/8 + maxInline
}

// Append appends to dst the known frames from first on, as many as fit in room
// bytes. The receiver must already know every frame from start up to first.
func (q *Queue) Append(dst []byte, start, first, room int) []byte {
	w := bitstream.NewWriter(dst)
	limit := 8*(len(dst)+room) - codeEndBits
	previous := q.before(start, first)
	for frame := first; frame < q.end; frame++ {
		mark, next := w, q.wire.at(frame)
		if commands := q.commands[place(frame)]; commands != nil {
			writeCommands(&w, commands, q.isBulk[place(frame)])
		}
		writeChange(&w, previous, next)
		if w.Len() > limit {
			w = mark
			break
		}
		previous = next
	}
	writeCode(&w, codeEnd)
	return w.Finish()
}

// before returns the input against which frame first is written.
func (q *Queue) before(start, first int) []byte {
	if first == start {
		return q.neutral
	}
	return q.wire.at(first - 1)
}

func writeCode(w *bitstream.Writer, code uint) { w.Bits(1<<code-1, min(code+1, codeEndBits)) }

func readCode(r *bitstream.Reader) (code int) {
	for code < codeEnd && r.Bool() {
		code++
	}
	return code
}

func writeCommands(w *bitstream.Writer, commands []byte, bulk bool) {
	writeCode(w, codeCommands)
	if w.Bool(bulk); !bulk {
		w.Bits(uint32(len(commands)-1), inlineSizeBits)
		for _, b := range commands {
			w.Bits(uint32(b), 8)
		}
	}
}

func writeChange(w *bitstream.Writer, previous, next []byte) {
	if bytes.Equal(previous, next) {
		writeCode(w, codeRepeat)
		return
	}
	writeCode(w, codeChange)
	w.Changes(previous, next)
}

// Decode reads from the start of src what Append wrote for the frames from first
// on, which must end by limit. It returns the frame after the last one read, and
// the rest of src. Nothing becomes known until Commit, so a packet that turns
// out to be bad further on leaves no trace.
func (q *Queue) Decode(src []byte, start, first, limit int) (end int, rest []byte, err error) {
	q.staged = q.end
	if first > q.end {
		return 0, nil, ErrAhead
	}
	r := bitstream.NewReader(src)
	copy(q.current, q.before(start, first))
	staged := q.end
	for end = first; ; end++ {
		code := readCode(&r)
		if code == codeEnd || r.Failed() {
			break
		}
		if end >= limit {
			return 0, nil, ErrAhead
		}

		wanted := end == staged
		if code == codeCommands {
			wanted = q.readCommands(&r, end, wanted)
			code = readCode(&r)
		} else if wanted {
			q.commands[place(end)] = nil
		}
		if code > codeChange || code == codeChange && !r.Changes(q.current) {
			return 0, nil, errGarbled
		}

		if wanted {
			q.stage(end)
			staged++
		} else if end < q.end && !r.Failed() && !bytes.Equal(q.current, q.wire.at(end)) {
			return 0, nil, ErrChanged
		}
	}
	rest, ok := r.Finish()
	if !ok {
		return 0, nil, errGarbled
	}
	q.staged = staged
	return end, rest, nil
}

// readCommands reads a frame's commands, keeps them if they are wanted, and
// reports whether it kept them. Bulk commands may not have arrived yet.
func (q *Queue) readCommands(r *bitstream.Reader, frame int, wanted bool) (kept bool) {
	if bulk := r.Bool(); bulk {
		if wanted {
			q.commands[place(frame)] = q.bulk[frame]
		}
		return wanted && q.bulk[frame] != nil
	}
	var commands [maxInline]byte
	size := int(r.Bits(inlineSizeBits)) + 1
	for i := range size {
		commands[i] = byte(r.Bits(8))
	}
	if wanted {
		copy(q.roomForCommands(frame, size), commands[:])
	}
	return wanted
}

func (q *Queue) stage(frame int) {
	copy(q.wire.at(frame), q.current)
	q.absent[place(frame)] = false
	if q.format.Serialized() {
		q.format.Decode(q.packed.at(frame), q.current)
	}
}
