package snapshot

import (
	"bytes"
	"math/bits"
)

// An Edit is a change of one row.
type Edit struct {
	Column string `json:"column"`
	Index  int    `json:"index"`
	Entity ID     `json:"entity,omitzero"`

	// Before and After are the packed row, or nil where it is absent.
	Before []byte `json:"before"`
	After  []byte `json:"after"`

	// Stray says that the row was not opened for writing, so a Save may miss the change.
	Stray bool `json:"stray,omitempty"`
}

// A Watcher finds what changes in a store's live state, by comparing all of it with a
// copy. So it also finds writes of which the store knows nothing.
type Watcher struct {
	store  *Store
	copies [][]pageCopy // by column, then page
	loads  uint64       // the store's count when it last looked
	row    []byte       // packed twice, for an edit
}

type pageCopy struct {
	mask  pageMask
	rows  []byte // as in memory, up to the last one present
	dirty bool   // the page's own mark, which is lifted from Begin to End
}

// Watch returns a watcher of the live state from now on.
func (s *Store) Watch() *Watcher {
	w := &Watcher{store: s, copies: make([][]pageCopy, len(s.columns)), loads: s.loads, row: []byte{}}
	w.Look(nil)
	w.End()
	return w
}

// Begin starts a stretch of work, in which the store must not save or load. It notes
// the edits since the last one, which are all stray. What a Load did is not among them.
func (w *Watcher) Begin(note func(Edit)) {
	w.eachPage(func(r *Rows, p int, known *pageCopy) {
		if r.loads[p] > w.loads {
			if known.mask, known.rows = (pageMask{}), known.rows[:0]; r.base[p] != nil {
				known.mask, known.rows = r.base[p].mask, append(known.rows, r.base[p].rows...)
			}
		}
		known.dirty, r.dirty[p] = r.dirty[p], false
	})
	w.loads = w.store.loads
	w.Look(note)
}

// Look notes the edits since the last look. Their rows last only for the call. The
// store must have been swept.
func (w *Watcher) Look(note func(Edit)) {
	w.eachPage(func(r *Rows, p int, known *pageCopy) {
		opened := r.dirty[p]
		known.dirty, r.dirty[p] = known.dirty || opened, false
		var live []byte
		if r.pages[p] != nil {
			live = r.memory(p)[:r.masks[p].extent()*r.packer.stride]
		}
		if known.mask == r.masks[p] && bytes.Equal(known.rows, live) {
			return
		}
		if note != nil {
			w.noteRows(r, p, known, !opened, note)
		}
		known.mask, known.rows = r.masks[p], append(known.rows[:0], live...)
	})
}

// End finishes the stretch.
func (w *Watcher) End() {
	w.eachPage(func(r *Rows, p int, known *pageCopy) { r.dirty[p], known.dirty = r.dirty[p] || known.dirty, false })
}

// eachPage leaves the entities for last, so that their copy still knows the despawned.
func (w *Watcher) eachPage(visit func(r *Rows, p int, known *pageCopy)) {
	column := func(c int) {
		r := &w.store.columns[c]
		for len(w.copies[c]) < len(r.pages) {
			w.copies[c] = append(w.copies[c], pageCopy{})
		}
		for p := range r.pages {
			visit(r, p, &w.copies[c][p])
		}
	}
	entities := w.store.catalog.entities
	for c := range w.copies {
		if c != entities {
			column(c)
		}
	}
	if entities >= 0 {
		column(entities)
	}
}

func (w *Watcher) noteRows(r *Rows, p int, known *pageCopy, stray bool, note func(Edit)) {
	size, stride := r.packer.size, r.packer.stride
	w.row = append(w.row[:0], make([]byte, 2*size)...)
	for b := range pageBlocks {
		had, has := known.mask[b], r.masks[p][b]
		for m := had | has; m != 0; m &= m - 1 {
			row, bit := b*BlockRows+bits.TrailingZeros64(m), m&-m
			edit := Edit{Column: r.Name(), Index: p*PageRows + row, Stray: stray}
			if had&bit != 0 {
				edit.Before = w.row[:size]
				r.packer.pack(edit.Before, known.rows[row*stride:])
			}
			if has&bit != 0 {
				edit.After = w.row[size:]
				r.packer.pack(edit.After, r.memory(p)[row*stride:])
			}
			if had&has&bit == 0 || !bytes.Equal(edit.Before, edit.After) {
				edit.Entity = w.owner(r, edit.Index)
				note(edit)
			}
		}
	}
}

func (w *Watcher) owner(r *Rows, index int) ID {
	if !r.heading.Role.byEntity() && r.heading.Role != RoleEntities {
		return ID{}
	}
	c := w.store.catalog.entities
	entities, p, offset := &w.store.columns[c], index/PageRows, index%PageRows*4
	if entities.Has(index) {
		return ID{uint32(index), uint32(getUint(entities.memory(p)[offset:][:4]))}
	}
	return ID{uint32(index), uint32(getUint(w.copies[c][p].rows[offset:][:4]))}
}
