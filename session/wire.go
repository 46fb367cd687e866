package session

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode"

	"github.com/retick/retick/input"
)

const maxTextBytes = 400

// A message is the bytes of a reliable message, or of a part of one, being built.
type message []byte

func (m message) numbers(numbers ...int) message {
	for _, n := range numbers {
		m = binary.AppendUvarint(m, uint64(n))
	}
	return m
}

func (m message) flag(set bool) message {
	if set {
		return append(m, 1)
	}
	return append(m, 0)
}

func (m message) word(w uint64) message { return binary.LittleEndian.AppendUint64(m, w) }

func (m message) bytes(data []byte) message { return append(m.numbers(len(data)), data...) }

func (m message) text(text string) message {
	return m.bytes([]byte(text[:min(len(text), maxTextBytes)]))
}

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

// A reader reads what a message's methods wrote. After a fault it reads zeros, so
// a parser may look for one only at its end. What it returns shares its memory.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) require(ok bool) {
	if !ok {
		r.rest, r.failed = nil, true
	}
}

// done reports whether all was read, and without a fault.
func (r *reader) done() bool { return !r.failed && len(r.rest) == 0 }

func (r *reader) upTo(most int) int {
	value, used := binary.Uvarint(r.rest)
	if r.require(used > 0 && value <= uint64(most)); r.failed {
		return 0
	}
	r.rest = r.rest[used:]
	return int(value)
}

func (r *reader) number() int { return r.upTo(math.MaxInt32) }

func (r *reader) frame() int { return r.upTo(maxFrame + ringFrames) }

func (r *reader) flag() bool { return r.upTo(1) == 1 }

func (r *reader) seats() seatSet { return seatSet(r.upTo(math.MaxUint16)) }

func (r *reader) take(n int) []byte {
	if r.require(n <= len(r.rest)); r.failed {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) word() uint64 {
	if data := r.take(8); data != nil {
		return binary.LittleEndian.Uint64(data)
	}
	return 0
}

func (r *reader) bytes() []byte { return r.take(r.number()) }

// text leaves out what a terminal would act on, since a peer's words end up in errors.
func (r *reader) text() string {
	return strings.Map(func(c rune) rune {
		if unicode.IsPrint(c) {
			return c
		}
		return unicode.ReplacementChar
	}, string(r.take(r.upTo(maxTextBytes))))
}

func (r *reader) seat(neutral []byte) input.Seat {
	switch r.upTo(seatCommanding) {
	case seatPresent:
		return input.Seat{Input: r.take(len(neutral)), Present: true}
	case seatCommanding:
		return input.Seat{Input: r.take(len(neutral)), Commands: r.take(r.upTo(input.MaxCommandBytes)), Present: true}
	}
	return input.Seat{Input: neutral}
}
