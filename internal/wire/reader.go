// Package wire reads the numbers, bytes and text of which messages are made.
package wire

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode"
)

// MaxText is the size in bytes of the longest text.
const MaxText = 400

// A Reader reads from the start of Rest. After a fault it reads zeros, so a parser may look
// for one only at its end. What it returns shares its memory.
type Reader struct {
	Rest   []byte
	Failed bool
}

// Require makes a fault unless ok, and reports whether there has been none.
func (r *Reader) Require(ok bool) bool {
	if !ok {
		r.Rest, r.Failed = nil, true
	}
	return !r.Failed
}

// Done reports whether all was read, and without a fault.
func (r *Reader) Done() bool { return !r.Failed && len(r.Rest) == 0 }

// Varint reads an unsigned one.
func (r *Reader) Varint() uint64 {
	value, used := binary.Uvarint(r.Rest)
	if !r.Require(used > 0) {
		return 0
	}
	r.Rest = r.Rest[used:]
	return value
}

// UpTo reads a varint that may not be above most.
func (r *Reader) UpTo(most int) int {
	if value := r.Varint(); r.Require(most >= 0 && value <= uint64(most)) {
		return int(value)
	}
	return 0
}

// Number reads a varint that fits an int on every platform.
func (r *Reader) Number() int { return r.UpTo(math.MaxInt32) }

// Flag reads a 0 or a 1.
func (r *Reader) Flag() bool { return r.UpTo(1) == 1 }

// Take reads n bytes.
func (r *Reader) Take(n int) []byte {
	if !r.Require(n <= len(r.Rest)) {
		return nil
	}
	taken := r.Rest[:n:n]
	r.Rest = r.Rest[n:]
	return taken
}

// Word reads 8 bytes, little-endian.
func (r *Reader) Word() uint64 {
	if data := r.Take(8); data != nil {
		return binary.LittleEndian.Uint64(data)
	}
	return 0
}

// Bytes reads a length, and that many bytes.
func (r *Reader) Bytes() []byte { return r.Take(r.Number()) }

// Text reads what is Printable, since a peer's words end up in errors.
func (r *Reader) Text() string { return Printable(string(r.Take(r.UpTo(MaxText)))) }

// Printable replaces what a terminal would act on.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsPrint(c) {
			return c
		}
		return unicode.ReplacementChar
	}, text)
}
