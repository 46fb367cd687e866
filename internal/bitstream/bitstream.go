// Package bitstream reads and writes numbers of any width, lowest bit first.
package bitstream

import "math/bits"

// A Writer appends bits to a byte slice. A copy of a writer is a mark to which
// the writing can return.
type Writer struct {
	out     []byte
	pending uint64
	count   uint // of pending bits; under 8 between calls
}

// NewWriter returns a writer that appends to dst.
func NewWriter(dst []byte) Writer { return Writer{out: dst} }

// Bits writes the low n bits of v, for n up to 32.
func (w *Writer) Bits(v uint32, n uint) {
	w.pending |= uint64(v) & (1<<(n&63) - 1) << (w.count & 63)
	for w.count += n; w.count >= 8; w.count -= 8 {
		w.out = append(w.out, byte(w.pending))
		w.pending >>= 8
	}
}

// Bool writes one bit.
func (w *Writer) Bool(v bool) {
	var bit uint32
	if v {
		bit = 1
	}
	w.Bits(bit, 1)
}

// maxPrefix bounds a small number at about 2^(maxPrefix+k).
const maxPrefix = 15

// Small writes a number under 65,535 in an exponential Golomb code of order k:
// numbers under 2^k take k+1 bits, and each doubling two more.
func (w *Writer) Small(v int, k uint) {
	high := uint32(v)>>k + 1
	prefix := uint(bits.Len32(high)) - 1
	w.Bits(high<<(prefix+1)|1<<prefix, 2*prefix+1)
	w.Bits(uint32(v), k)
}

// Signed is like Small for a number of either sign.
func (w *Writer) Signed(v int, k uint) { w.Small(int(uint32(v<<1)^uint32(int32(v)>>31)), k) }

// Changes writes how next differs from previous, which it must: for each changed byte, how
// many unchanged ones precede it, its value, and whether another follows.
func (w *Writer) Changes(previous, next []byte) {
	after := 0 // the last changed byte
	for i, b := range next {
		if b == previous[i] {
			continue
		}
		if after > 0 {
			w.Bool(true)
		}
		w.Small(i-after, 0)
		w.Bits(uint32(b), 8)
		after = i + 1
	}
	w.Bool(false)
}

// Len returns the length in bits of the slice so far.
func (w *Writer) Len() int { return 8*len(w.out) + int(w.count) }

// Finish pads the last byte with zeros, and returns the slice.
func (w *Writer) Finish() []byte {
	w.Bits(0, -w.count&7)
	return w.out
}

// A Reader reads what a Writer wrote. Past the end it reads zeros, and Failed
// reports that it did.
type Reader struct {
	in      []byte
	pending uint64
	count   uint // of pending bits; under 8 between calls
	failed  bool
}

// NewReader returns a reader of src.
func NewReader(src []byte) Reader { return Reader{in: src} }

// Bits reads n bits, for n up to 32.
func (r *Reader) Bits(n uint) uint32 {
	for ; r.count < n; r.count += 8 {
		if len(r.in) == 0 {
			r.failed = true
			continue
		}
		r.pending |= uint64(r.in[0]) << (r.count & 63)
		r.in = r.in[1:]
	}
	v := r.pending & (1<<(n&63) - 1)
	r.pending >>= n & 63
	r.count -= n
	return uint32(v)
}

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Bits(1) != 0 }

// Small reads what Writer.Small wrote.
func (r *Reader) Small(k uint) int {
	var prefix uint
	for !r.Bool() {
		if prefix++; prefix > maxPrefix {
			r.failed = true
			return 0
		}
	}
	high := 1<<prefix | r.Bits(prefix)
	return int((high-1)<<k | r.Bits(k))
}

// Signed reads what Writer.Signed wrote.
func (r *Reader) Signed(k uint) int {
	v := r.Small(k)
	return v>>1 ^ -(v & 1)
}

// Changes makes in data those that Writer.Changes wrote, and reports whether they fit.
func (r *Reader) Changes(data []byte) bool {
	for i, more := 0, true; more; i, more = i+1, r.Bool() {
		if i += r.Small(0); i >= len(data) {
			return false
		}
		data[i] = byte(r.Bits(8))
	}
	return true
}

// Failed reports whether the input ran out or held a number too large.
func (r *Reader) Failed() bool { return r.failed }

// Finish returns the bytes after the last one read. It is not ok if reading
// failed, or the padding is not zero.
func (r *Reader) Finish() (rest []byte, ok bool) { return r.in, !r.failed && r.pending == 0 }
