package input

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
)

// MaxCommandBytes is how many bytes of commands one seat may give to one step.
const MaxCommandBytes = 64 << 10

// ErrFull says that a command does not fit in this step. Nothing was added.
var ErrFull = errors.New("too many bytes of commands")

// A Seat is what one player gives to one step.
type Seat struct {
	Input    []byte // packed; Type.Set writes it
	Commands []byte // AddCommand writes them
	Present  bool   // false while nobody plays the seat
}

// AddCommand adds a command of the given kind after those that the seat holds.
func (s *Seat) AddCommand(kind int, payload []byte) error {
	before := len(s.Commands)
	s.Commands = binary.AppendUvarint(s.Commands, uint64(kind))
	s.Commands = binary.AppendUvarint(s.Commands, uint64(len(payload)))
	if size := len(s.Commands) + len(payload); size > MaxCommandBytes {
		s.Commands = s.Commands[:before]
		return fmt.Errorf("%w: %d in one step, and the limit is %d", ErrFull, size, MaxCommandBytes)
	}
	s.Commands = append(s.Commands, payload...)
	return nil
}

// ClearCommands drops the seat's commands, and keeps their memory. A session does
// this as it takes them; a loop that steps a game itself must, after each step.
func (s *Seat) ClearCommands() { s.Commands = s.Commands[:0] }

// EachCommand yields the kind and payload of each command in order. It stops at
// bytes that are not a command, which every peer does alike.
func (s *Seat) EachCommand() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for rest := s.Commands; len(rest) > 0; {
			kind, used := binary.Uvarint(rest)
			if used <= 0 || kind > MaxCommandBytes {
				return
			}
			rest = rest[used:]
			size, used := binary.Uvarint(rest)
			if used <= 0 || size > uint64(len(rest)-used) {
				return
			}
			if rest = rest[used:]; !yield(int(kind), rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// CopyFrom makes s equal to src, in memory of its own.
func (s *Seat) CopyFrom(src *Seat) {
	s.Input = append(s.Input[:0], src.Input...)
	s.Commands = append(s.Commands[:0], src.Commands...)
	s.Present = src.Present
}
