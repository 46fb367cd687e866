package message

import (
	"cmp"
	"encoding/binary"
	"errors"
	"reflect"
)

var (
	errShort = errors.New("it ends too soon")
	errLong  = errors.New("it has bytes left over")
	errRange = errors.New("it has a number out of range")
	errVast  = errors.New("it would take too much memory for its size")
)

// A message's slices may take baseBudget bytes, and budgetPerByte for each of its own.
const baseBudget, budgetPerByte = 64 << 10, 64

// A reader keeps its first error, and after it has nothing to give.
type reader struct {
	rest   []byte
	budget uint64
	err    error
}

// decode reads all of data into v, which must be zero.
func (r *reader) decode(c *codec, v reflect.Value, data []byte) error {
	*r = reader{rest: data, budget: baseBudget + budgetPerByte*uint64(len(data))}
	if c.read(r, v); len(r.rest) > 0 {
		r.fail(errLong)
	}
	return r.err
}

func (r *reader) fail(err error) {
	if err != nil {
		r.rest, r.err = nil, cmp.Or(r.err, err)
	}
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail(errShort)
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) bytes(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.fail(errShort)
		return nil
	}
	taken, r.rest = r.rest[:n:n], r.rest[n:]
	return taken
}

// count reads the length of a slice, and charges the budget for its elements.
func (r *reader) count(elemSize uintptr) int {
	n, size := r.number(), max(uint64(elemSize), 1)
	if n > r.budget/size {
		r.fail(errVast)
		return 0
	}
	r.budget -= n * size
	return int(n)
}
