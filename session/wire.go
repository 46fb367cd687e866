package session

import (
	"encoding/binary"
	"math"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/wire"
)

// A message is the bytes of a reliable message, or of a part of one, being built.
type message []byte

func (m message) numbers(numbers ...int) message { return wire.Numbers(m, numbers...) }
func (m message) flag(set bool) message          { return wire.Flag(m, set) }
func (m message) word(w uint64) message          { return binary.LittleEndian.AppendUint64(m, w) }
func (m message) bytes(data []byte) message      { return wire.Bytes(m, data) }
func (m message) text(text string) message       { return wire.Text(m, text) }

// What a seat's part of a step begins with.
const (
	seatAbsent = iota
	seatPresent
	seatCommanding
)

func (m message) seat(seat *input.Seat) message {
	switch {
	case !seat.Present:
		return append(m, seatAbsent)
	case len(seat.Commands) == 0:
		return append(append(m, seatPresent), seat.Input...)
	}
	return append(append(m, seatCommanding), seat.Input...).bytes(seat.Commands)
}

// A reader reads what a message's methods wrote.
type reader struct{ wire.Reader }

func readerOf(data []byte) reader { return reader{wire.Reader{Rest: data}} }

func (r *reader) frame() int { return r.UpTo(maxFrame + ringFrames) }

func (r *reader) seats() seatSet { return seatSet(r.UpTo(math.MaxUint16)) }

func (r *reader) seat(neutral []byte) input.Seat {
	switch r.UpTo(seatCommanding) {
	case seatPresent:
		return input.Seat{Input: r.Take(len(neutral)), Present: true}
	case seatCommanding:
		return input.Seat{Input: r.Take(len(neutral)), Commands: r.Take(r.UpTo(input.MaxCommandBytes)), Present: true}
	}
	return input.Seat{Input: neutral}
}
