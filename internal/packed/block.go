package packed

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	// BlockRows is how many consecutive rows share a presence mask and a digest.
	// It is part of the hash and of the encoding.
	BlockRows = 64

	// PageRows is how many consecutive rows lie side by side in memory, and are
	// saved together. No stored format depends on it, but a game sees it as the
	// longest run.
	PageRows = 512
)

// A Block is some of BlockRows consecutive rows of a column.
type Block struct {
	Number int
	Mask   uint64
	Rows   []byte // the present ones, packed
}

// Each yields the number of each present row within the block, and its bytes.
func (b Block) Each() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		rows, size := b.Rows, len(b.Rows)/bits.OnesCount64(b.Mask)
		for m := b.Mask; m != 0; m &= m - 1 {
			if !yield(bits.TrailingZeros64(m), rows[:size:size]) {
				return
			}
			rows = rows[size:]
		}
	}
}

// Row returns row i of the block, and whether it is present.
func (b Block) Row(i int) ([]byte, bool) {
	if b.Mask>>i&1 == 0 {
		return nil, false
	}
	size := len(b.Rows) / bits.OnesCount64(b.Mask)
	return b.Rows[bits.OnesCount64(b.Mask&(1<<i-1))*size:][:size], true
}

// AppendRows appends the rows of a mask, with zeros for those that the block lacks.
func (b Block) AppendRows(dst []byte, mask uint64, size int) []byte {
	if mask == b.Mask {
		return append(dst, b.Rows...)
	}
	for ; mask != 0; mask &= mask - 1 {
		row, _ := b.Row(bits.TrailingZeros64(mask))
		dst = slices.Grow(dst, size)[:len(dst)+size]
		room := dst[len(dst)-size:]
		clear(room[copy(room, row):])
	}
	return dst
}

// Pairs yields the blocks of two columns by number. One that a column lacks is empty.
func Pairs(a, b []Block) iter.Seq2[Block, Block] {
	return func(yield func(Block, Block) bool) {
		for len(a)+len(b) > 0 {
			var x, y Block
			switch {
			case len(b) == 0 || len(a) > 0 && a[0].Number < b[0].Number:
				x, y.Number, a = a[0], a[0].Number, a[1:]
			case len(a) == 0 || b[0].Number < a[0].Number:
				x.Number, y, b = b[0].Number, b[0], b[1:]
			default:
				x, y, a, b = a[0], b[0], a[1:], b[1:]
			}
			if !yield(x, y) {
				return
			}
		}
	}
}

// ColumnTag stands for a column in the hash. It comes from the name, and not the
// number, so that adding a column changes no other column's terms.
func ColumnTag(name string) uint32 { return uint32(xxhash.Sum64String(name)) }

// BlockTerm is what one block adds to the hash. rows are its packed rows up to
// the last one present, with absent rows zero.
func BlockTerm(column uint32, block int, mask uint64, rows []byte) uint64 {
	var term [24]byte
	binary.LittleEndian.PutUint32(term[0:], column)
	binary.LittleEndian.PutUint32(term[4:], uint32(block))
	binary.LittleEndian.PutUint64(term[8:], mask)
	binary.LittleEndian.PutUint64(term[16:], xxhash.Sum64(rows))
	return xxhash.Sum64(term[:])
}
