package snapshot

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/retick/retick/internal/packed"
)

// An Image is a state outside any world, readable through its schema alone.
type Image struct {
	schema  Schema
	encoded []byte           // the schema
	columns [][]packed.Block // in ascending order, none empty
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
			for i, data := range b.Each() {
				index := b.Number*packed.BlockRows + i
				if !yield(Row{index, im.owner(im.schema[c], index), Value{im.schema[c].Type, data}}) {
					return
				}
			}
		}
	}
}

// Hash computes from scratch the hash that a world gives for this state.
func (im *Image) Hash() uint64 {
	var sum uint64
	var rows []byte
	for c, heading := range im.schema {
		if heading.Role == RoleCosmetic {
			continue
		}
		size := heading.Type.Size()
		for _, b := range im.columns[c] {
			rows = append(rows[:0], make([]byte, bits.Len64(b.Mask)*size)...)
			for i, data := range b.Each() {
				copy(rows[i*size:], data)
			}
			sum += packed.BlockTerm(packed.ColumnTag(heading.Name), b.Number, b.Mask, rows)
		}
	}
	return sum
}

// block returns a block of a column, which is empty if the image lacks it.
func (im *Image) block(column, number int) packed.Block {
	blocks := im.columns[column]
	at, found := slices.BinarySearchFunc(blocks, number, func(b packed.Block, number int) int {
		return cmp.Compare(b.Number, number)
	})
	if !found {
		return packed.Block{Number: number}
	}
	return blocks[at]
}

// owner returns the live entity to which a row of a column belongs, or null.
func (im *Image) owner(column Heading, index int) ID {
	if !column.ofEntities() {
		return ID{}
	}
	generation, alive := im.block(im.schema.entities(), index/packed.BlockRows).Row(index % packed.BlockRows)
	if !alive {
		return ID{}
	}
	return ID{uint32(index), uint32(packed.Uint(generation))}
}
