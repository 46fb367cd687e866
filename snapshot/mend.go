package snapshot

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"
)

const (
	mendBudget = 1 << 30 // in bytes hashed
	trialCost  = 256     // what a trial counts for, beside its block
	mendReach  = 256     // how far a number is moved each way
)

// Mend looks for one field which, with another value, would give the image a hash. It
// tries each field's value in an earlier state, unless that is nil, and those near its
// own. A match of 64 bits leaves no doubt, so this can show a state of which only the
// hash is known. The difference has the image's value first. The search is bounded.
func (im *Image) Mend(hash uint64, earlier *Image) (Difference, bool) {
	if earlier != nil && compareSchemas(im.schema, earlier.schema, "") != nil {
		earlier = nil
	}
	m := mender{im: im, earlier: earlier, missing: hash - im.Hash(), budget: mendBudget}
	// What has just changed is likelier to be at fault.
	for _, changed := range []bool{true, false} {
		for c, heading := range im.schema {
			for _, b := range im.columns[c] {
				if heading.Role == RoleCosmetic || m.missing == 0 || m.budget < 0 {
					break
				}
				if d, found := m.tryBlock(c, b, changed); found {
					return d, true
				}
			}
		}
	}
	return Difference{}, false
}

type mender struct {
	im, earlier *Image
	missing     uint64 // from the image's hash
	budget      int
}

func (m *mender) tryBlock(column int, b block, changed bool) (Difference, bool) {
	heading := m.im.schema[column]
	size, tag := heading.Type.Size(), columnTag(heading.Name)
	rows := make([]byte, bits.Len64(b.mask)*size)
	for i, row := range b.each() {
		copy(rows[i*size:], row)
	}
	want := blockTerm(tag, b.number, b.mask, rows) + m.missing
	matches := func() bool {
		m.budget -= len(rows) + trialCost
		return blockTerm(tag, b.number, b.mask, rows) == want
	}

	for i, row := range b.each() {
		was := make([]byte, size)
		if m.earlier != nil {
			old, _ := m.earlier.block(column, b.number).row(i)
			copy(was, old)
		}
		if bytes.Equal(row, was) == changed {
			continue
		}
		trial := Value{heading.Type, rows[i*size:][:size]}
		if m.tryRow(trial, was, matches) {
			index := b.number*BlockRows + i
			for d := range heading.Diff(index, m.im.owner(heading, index), row, trial.Data) {
				return d, true
			}
		}
	}
	return Difference{}, false
}

// tryRow leaves in row the value that matches, or else its own.
func (m *mender) tryRow(row Value, was []byte, matches func() bool) bool {
	own := slices.Clone(row.Data)
	if copy(row.Data, was); matches() {
		return true
	}
	copy(row.Data, own)
	for _, leaf := range row.Leaves() {
		old := was[:len(leaf.Data)]
		if was = was[len(leaf.Data):]; leaf.Type.Kind == Text {
			continue
		}
		if m.budget < 0 {
			return false
		}
		value := getUint(leaf.Data)
		for other := range valuesNear(leaf.Type.Kind, value, getUint(old)) {
			if putUint(leaf.Data, other); matches() {
				return true
			}
		}
		putUint(leaf.Data, value)
	}
	return false
}

func valuesNear(kind Kind, value, old uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		more := yield(old)
		for bit := 0; more && bit < 8*kind.width(); bit++ {
			more = yield(value ^ 1<<bit)
		}
		for step := uint64(1); more && step <= mendReach && kind != Bool; step++ {
			more = yield(value+step) && yield(value-step)
			if quarters := step << 30; more && kind == Fixed {
				more = yield(value+quarters) && yield(value-quarters)
			}
		}
	}
}
