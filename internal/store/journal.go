package store

import (
	"bytes"
	"iter"
	"math/bits"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/snapshot"
)

// An Edit is a change of one row.
type Edit struct {
	Column string      `json:"column"`
	Index  int         `json:"index"`
	Entity snapshot.ID `json:"entity,omitzero"`

	// Before and After are the packed row, or nil where it is absent.
	Before []byte `json:"before"`
	After  []byte `json:"after"`

	// Stray says that the row was not opened for writing, so a Save may miss the change.
	Stray bool `json:"stray,omitempty"`
}

// A Journal holds what a Watcher has found. It keeps whole pages, since copying those is
// far quicker than telling rows apart, and few journals are ever read. The zero value is empty.
type Journal struct {
	entries []entry
	data    []byte
	stray   bool
}

// An entry is one page, before and after a change.
type entry struct {
	*Place
	page, label int
	stray       bool
	versions    [2]version
}

type version struct {
	mask              pageMask
	rows, generations extent
}

// An extent is a part of a journal's data.
type extent struct{ from, to int }

// Reset empties the journal, and keeps its memory.
func (j *Journal) Reset() { *j = Journal{entries: j.entries[:0], data: j.data[:0]} }

// Stray reports whether the journal may hold a stray edit.
func (j *Journal) Stray() bool { return j.stray }

func (j *Journal) keep(data []byte) extent {
	j.data = append(j.data, data...)
	return extent{len(j.data) - len(data), len(j.data)}
}

// Edits yields each edit in memory of its own, with the label of the look that found it.
func (j *Journal) Edits() iter.Seq2[int, Edit] {
	return func(yield func(int, Edit) bool) {
		for i := range j.entries {
			e := &j.entries[i]
			for b := range pageBlocks {
				for m := e.versions[0].mask[b] | e.versions[1].mask[b]; m != 0; m &= m - 1 {
					edit := j.edit(e, b*blockRows+bits.TrailingZeros64(m))
					same := (edit.Before == nil) == (edit.After == nil) && bytes.Equal(edit.Before, edit.After)
					if !same && !yield(e.label, edit) {
						return
					}
				}
			}
		}
	}
}

func (j *Journal) edit(e *entry, row int) Edit {
	edit := Edit{Column: e.Name(), Index: e.page*pageRows + row, Stray: e.stray}
	for i, data := range [2]*[]byte{&edit.Before, &edit.After} {
		v := &e.versions[i]
		if v.mask[row/blockRows]>>(row%blockRows)&1 == 0 {
			continue
		}
		*data = make([]byte, e.packer.Size)
		e.packer.Pack(*data, j.data[v.rows.from+row*e.packer.Stride:])
		if at := v.generations.from + 4*row; at < v.generations.to {
			edit.Entity = snapshot.ID{Index: uint32(edit.Index), Generation: uint32(packed.Uint(j.data[at:][:4]))}
		}
	}
	return edit
}
