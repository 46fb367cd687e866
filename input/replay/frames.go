package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"sort"

	"github.com/retick/retick/input"
)

// A Step is one step of a log.
type Step struct {
	Frame int          // the state that it starts from
	Seats []input.Seat // valid until the next step; Manifest.Input has their type
	Hash  uint64       // of the state that it leads to, or 0 if that was not hashed
}

// Steps yields the log's steps from the one that starts at frame first. If the
// file cannot be read it yields an error, and nothing after that.
func (l *Log) Steps(first int) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		var payload []byte
		seats := make([]input.Seat, l.Manifest.Players)
		skip := sort.Search(len(l.frames), func(i int) bool { return l.frames[i].frame+l.frames[i].steps > first })
		for _, c := range l.frames[skip:] {
			var err error
			more := false
			if payload, err = l.unpack(c, payload); err == nil {
				more, err = l.yieldSteps(c, payload, first, seats, yield)
			}
			if err != nil {
				yield(Step{}, c.fault(err))
			}
			if !more {
				return
			}
		}
	}
}

var errBadStep = errors.New("a step does not decode")

func (l *Log) yieldSteps(c chunk, payload []byte, first int, seats []input.Seat, yield func(Step, error) bool) (more bool, err error) {
	if len(payload)/8 < c.steps {
		return false, errBadStep
	}
	hashes, inputs := payload[:8*c.steps], payload[8*c.steps:]
	for i := range c.steps {
		for seat := range seats {
			var ok bool
			if seats[seat], inputs, ok = cutSeat(inputs, l.Manifest.Input.Data); !ok {
				return false, errBadStep
			}
		}
		if frame := c.frame + i; frame >= first && !yield(Step{frame, seats, binary.LittleEndian.Uint64(hashes[8*i:])}, nil) {
			return false, nil
		}
	}
	if len(inputs) > 0 {
		return false, errBadStep
	}
	return true, nil
}

func cutSeat(data, neutral []byte) (seat input.Seat, rest []byte, ok bool) {
	if len(data) == 0 {
		return seat, nil, false
	}
	flags, data := data[0], data[1:]
	if flags == 0 {
		return input.Seat{Input: neutral}, data, true
	}
	if flags&^flagCommands != flagPresent || len(data) < len(neutral) {
		return seat, nil, false
	}
	seat, data = input.Seat{Input: data[:len(neutral)], Present: true}, data[len(neutral):]
	if flags&flagCommands != 0 {
		size, used := binary.Uvarint(data)
		if used <= 0 || size > uint64(min(len(data)-used, input.MaxCommandBytes)) {
			return seat, nil, false
		}
		seat.Commands, data = data[used:][:size], data[used+int(size):]
	}
	return seat, data, true
}

// fault describes what went wrong in reading a chunk.
func (c chunk) fault(cause error) error {
	if errors.As(cause, new(readError)) {
		return cause
	}
	return fmt.Errorf("%w at byte %d, after frame %d: %w", errDamaged, c.offset-chunkHeaderBytes, c.frame, cause)
}
