package snapshot

import (
	"bytes"
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/retick/retick/internal/packed"
)

const (
	mendBudget = 1 << 28 // in bytes hashed
	trialCost  = 512     // what a trial counts for, beside its block
	mendReach  = 256     // how far a number is moved each way
)

// Mend looks for one field, or two in different blocks, which with other values would give
// the image a hash. It tries each field's value in an earlier state, unless that is nil,
// and those near its own. A match of 64 bits leaves no doubt, so this can show a state of
// which only the hash is known. It returns that state, or nil. The search is bounded.
func (im imageBackstage) Mend(hash uint64, earlier *Image) *Image {
	if earlier != nil && compareSchemas(im.schema, earlier.schema, "") != nil {
		earlier = nil
	}
	missing, budget := hash-im.Hash(), mendBudget
	tried := map[uint64]patch{} // by what each adds to the hash
	for p, change := range im.patches(earlier, &budget) {
		if change == missing {
			return im.patched(p)
		}
		if other, ok := tried[missing-change]; ok && (other.column != p.column || other.block != p.block) {
			return im.patched(p, other)
		}
		if tried[change] = p; budget < 0 {
			break
		}
	}
	return nil
}

// A patch is other bytes for a part of one row.
type patch struct {
	column, block, row, offset int32
	data                       string
}

func (im *Image) patched(patches ...patch) *Image {
	out := &Image{schema: im.schema, encoded: im.encoded, columns: slices.Clone(im.columns)}
	for _, p := range patches {
		out.columns[p.column] = slices.Clone(out.columns[p.column])
		b := &out.columns[p.column][p.block]
		b.Rows = bytes.Clone(b.Rows)
		row, _ := b.Row(int(p.row))
		copy(row[p.offset:], p.data)
	}
	return out
}

// patches yields likely ones, each with what it would add to the hash. It begins with the
// rows that have changed since the earlier state, and takes its work from a budget.
func (im *Image) patches(earlier *Image, budget *int) iter.Seq2[patch, uint64] {
	return func(yield func(patch, uint64) bool) {
		for _, changed := range []bool{true, false} {
			for c, heading := range im.schema {
				for n := 0; n < len(im.columns[c]) && heading.Role != RoleCosmetic; n++ {
					if !im.patchBlock(c, n, earlier, changed, budget, yield) {
						return
					}
				}
			}
		}
	}
}

func (im *Image) patchBlock(column, n int, earlier *Image, changed bool, budget *int, yield func(patch, uint64) bool) bool {
	heading, b := im.schema[column], im.columns[column][n]
	size, tag := heading.Type.Size(), packed.ColumnTag(heading.Name)
	rows := make([]byte, bits.Len64(b.Mask)*size)
	for i, row := range b.Each() {
		copy(rows[i*size:], row)
	}
	term, old := packed.BlockTerm(tag, b.Number, b.Mask, rows), cmp.Or(earlier, im).block(column, b.Number)
	for i, row := range b.Each() {
		was, _ := old.Row(i)
		if bytes.Equal(row, was) == changed {
			continue
		}
		for offset, data := range alternatives(Value{heading.Type, row}, was) {
			part := rows[i*size+offset:][:len(data)]
			copy(part, data)
			change := packed.BlockTerm(tag, b.Number, b.Mask, rows) - term
			copy(part, row[offset:])
			if *budget -= len(rows) + trialCost; change != 0 && !yield(patch{int32(column), int32(n), int32(i), int32(offset), string(data)}, change) {
				return false
			}
		}
	}
	return true
}

// alternatives yields other bytes for parts of a row, each with its offset. was may be nil.
func alternatives(row Value, was []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		more, offset, other := was == nil || yield(0, was), 0, make([]byte, 8)
		for _, leaf := range row.Leaves() {
			kind, width := leaf.Type.Kind, len(leaf.Data)
			if more = more && (was == nil || yield(offset, was[offset:][:width])); !more {
				return
			}
			if kind != Text && kind != Length && width > 0 {
				for value := range valuesNear(kind, packed.Uint(leaf.Data)) {
					if packed.PutUint(other[:width], value); !yield(offset, other[:width]) {
						return
					}
				}
			}
			offset += width
		}
	}
}

func valuesNear(kind Kind, value uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if kind == Bool {
			yield(value ^ 1)
			return
		}
		more := yield(0)
		for bit := 0; more && bit < 8*kind.width(); bit++ {
			more = yield(value ^ 1<<bit)
		}
		for step := uint64(1); more && step <= mendReach; step++ {
			more = yield(value+step) && yield(value-step)
			if quarters := step << 30; more && kind == Fixed {
				more = yield(value+quarters) && yield(value-quarters)
			}
		}
	}
}
