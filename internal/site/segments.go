package site

import (
	"encoding/binary"
	"slices"
)

// Codes of wasm's binary format.
const (
	headerBytes      = 8
	dataSection      = 11
	dataCountSection = 12
	opConstant       = 0x41
	opEnd            = 0x0b
)

// maxGap is the longest run of zeros that is worth spelling out.
const maxGap = 1 << 16

// joinSegments returns a module that starts with the same memory, and is some 6% smaller gzipped.
// Go's linker cuts the data at every run of zeros, into 100,000 segments, whose addresses
// compress far worse than the zeros did. A module of any other form is returned as it is.
func joinSegments(module []byte) []byte {
	for r := (reader{module: module, at: headerBytes}); r.at < len(module) && !r.failed; {
		start := r.at
		section := r.number()
		body := r.take(r.number())
		if section == dataCountSection { // code may then name a segment
			break
		}
		if section == dataSection {
			segments, read := readSegments(body)
			if segments, joined := join(segments); read && joined {
				return slices.Concat(module[:start], writeSegments(segments), module[r.at:])
			}
		}
	}
	return module
}

type segment struct {
	address int
	data    []byte
}

func readSegments(section []byte) (segments []segment, ok bool) {
	r := reader{module: section}
	for range r.number() {
		memory, opening, address, closing := r.number(), r.number(), r.number(), r.number()
		segments = append(segments, segment{address, r.take(r.number())})
		if r.failed || memory != 0 || opening != opConstant || closing != opEnd {
			return nil, false
		}
	}
	return segments, !r.failed
}

// join fills the short gaps between segments. It fails if they overlap, since their order then counts.
func join(segments []segment) (joined []segment, ok bool) {
	slices.SortFunc(segments, func(a, b segment) int { return a.address - b.address })
	end := 0
	for _, s := range segments {
		if s.address < end {
			return nil, false
		}
		if len(joined) == 0 || s.address-end > maxGap {
			joined, end = append(joined, segment{address: s.address}), s.address
		}
		last := &joined[len(joined)-1]
		last.data = append(append(last.data, make([]byte, s.address-end)...), s.data...)
		end = s.address + len(s.data)
	}
	return joined, true
}

func writeSegments(segments []segment) []byte {
	body := binary.AppendUvarint(nil, uint64(len(segments)))
	for _, s := range segments {
		body = binary.AppendUvarint(append(body, 0, opConstant), uint64(s.address))
		if last := &body[len(body)-1]; *last&0x40 != 0 { // an address is signed, and this would be its sign
			*last |= 0x80
			body = append(body, 0)
		}
		body = append(binary.AppendUvarint(append(body, opEnd), uint64(len(s.data))), s.data...)
	}
	return append(binary.AppendUvarint([]byte{dataSection}, uint64(len(body))), body...)
}

// A reader returns nothing once it has failed.
type reader struct {
	module []byte
	at     int
	failed bool
}

func (r *reader) number() int {
	n, size := binary.Uvarint(r.module[r.at:])
	if r.failed = r.failed || size <= 0 || n >= 1<<31; r.failed {
		return 0
	}
	r.at += size
	return int(n)
}

func (r *reader) take(size int) []byte {
	if r.failed = r.failed || size > len(r.module)-r.at; r.failed {
		return nil
	}
	r.at += size
	return r.module[r.at-size : r.at]
}
