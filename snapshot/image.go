package snapshot

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// An Image is a state outside any store, readable through its schema alone.
type Image struct {
	schema  Schema
	encoded []byte    // the schema
	columns [][]block // in ascending order, none empty
}

type block struct {
	number int
	mask   uint64
	rows   []byte // the present ones, packed
}

// each yields the number of each present row within the block, and its bytes.
func (b block) each() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		rows, size := b.rows, len(b.rows)/bits.OnesCount64(b.mask)
		for m := b.mask; m != 0; m &= m - 1 {
			if !yield(bits.TrailingZeros64(m), rows[:size:size]) {
				return
			}
			rows = rows[size:]
		}
	}
}

// A Row is one row of an image.
type Row struct {
	Index  int
	Entity ID    // null for a row of a resource or a table
	Value  Value // writing to its Data changes the image
}

// Schema describes the image's columns. The caller must not change it.
func (im *Image) Schema() Schema { return im.schema }

// Rows yields the rows of the named column in order, if there is such a column.
func (im *Image) Rows(column string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		c := slices.IndexFunc(im.schema, func(h Heading) bool { return h.Name == column })
		if c < 0 {
			return
		}
		for _, b := range im.columns[c] {
			for i, data := range b.each() {
				index := b.number*BlockRows + i
				if !yield(Row{index, im.owner(im.schema[c], index), Value{im.schema[c].Type, data}}) {
					return
				}
			}
		}
	}
}

// Hash computes from scratch the hash that Store.Hash gives for this state.
func (im *Image) Hash() uint64 {
	var sum uint64
	var rows []byte
	for c, heading := range im.schema {
		if heading.Role == RoleCosmetic {
			continue
		}
		size := heading.Type.Size()
		for _, b := range im.columns[c] {
			rows = append(rows[:0], make([]byte, bits.Len64(b.mask)*size)...)
			for i, data := range b.each() {
				copy(rows[i*size:], data)
			}
			sum += blockTerm(columnTag(heading.Name), b.number, b.mask, rows)
		}
	}
	return sum
}

// block returns a block of a column, which is empty if the image lacks it.
func (im *Image) block(column, number int) block {
	blocks := im.columns[column]
	at, found := slices.BinarySearchFunc(blocks, number, func(b block, number int) int {
		return cmp.Compare(b.number, number)
	})
	if !found {
		return block{number: number}
	}
	return blocks[at]
}

// pairBlocks yields the blocks of two columns by number. One that a column lacks is empty.
func pairBlocks(a, b []block) iter.Seq2[block, block] {
	return func(yield func(block, block) bool) {
		for len(a)+len(b) > 0 {
			var x, y block
			switch {
			case len(b) == 0 || len(a) > 0 && a[0].number < b[0].number:
				x, y.number, a = a[0], a[0].number, a[1:]
			case len(a) == 0 || b[0].number < a[0].number:
				x.number, y, b = b[0].number, b[0], b[1:]
			default:
				x, y, a, b = a[0], b[0], a[1:], b[1:]
			}
			if !yield(x, y) {
				return
			}
		}
	}
}

// row returns row i of the block, and whether it is present.
func (b block) row(i int) ([]byte, bool) {
	if b.mask>>i&1 == 0 {
		return nil, false
	}
	size := len(b.rows) / bits.OnesCount64(b.mask)
	return b.rows[bits.OnesCount64(b.mask&(1<<i-1))*size:][:size], true
}

// owner returns the live entity to which a row of a column belongs, or null.
func (im *Image) owner(column Heading, index int) ID {
	if !column.ofEntities() {
		return ID{}
	}
	generation, alive := im.block(im.schema.entities(), index/BlockRows).row(index % BlockRows)
	if !alive {
		return ID{}
	}
	return ID{uint32(index), uint32(getUint(generation))}
}
