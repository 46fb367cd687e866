package store

import "bytes"

// A Watcher finds what changes in a store's live state, by comparing all of it with a
// copy. So it also finds writes of which the store knows nothing.
type Watcher struct {
	store  *Store
	order  []int        // of the columns: the entities last, so that their copy still has the despawned
	copies [][]pageCopy // by column, then page
	loads  uint64       // the store's count when it last looked
}

type pageCopy struct {
	mask  pageMask
	rows  []byte // as in memory, up to the last one present
	dirty bool   // the page's own mark, which is lifted from Begin to End
}

// Watch returns a watcher of the live state from now on.
func (s *Store) Watch() *Watcher {
	w := &Watcher{store: s, copies: make([][]pageCopy, len(s.columns)), loads: s.loads}
	for c := range s.columns {
		if c != s.catalog.entities {
			w.order = append(w.order, c)
		}
	}
	if s.catalog.entities >= 0 {
		w.order = append(w.order, s.catalog.entities)
	}
	w.Look(nil, 0)
	w.End()
	return w
}

// column returns a column, and a copy for each of its pages.
func (w *Watcher) column(c int) (*Rows, []pageCopy) {
	r := &w.store.columns[c]
	for len(w.copies[c]) < len(r.pages) {
		w.copies[c] = append(w.copies[c], pageCopy{})
	}
	return r, w.copies[c]
}

// Begin starts a stretch of work, in which the store must not save or load. It looks for
// edits since the last one, which are all stray. What a Load did is not among them.
func (w *Watcher) Begin(into *Journal, label int) {
	for _, c := range w.order {
		r, copies := w.column(c)
		for p := range copies {
			known := &copies[p]
			if r.loads[p] > w.loads {
				if known.mask, known.rows = (pageMask{}), known.rows[:0]; r.base[p] != nil {
					known.mask, known.rows = r.base[p].mask, append(known.rows, r.base[p].rows...)
				}
			}
			known.dirty, r.dirty[p] = r.dirty[p], false
		}
	}
	w.loads = w.store.loads
	w.Look(into, label)
}

// Look enters the edits since the last look in a journal, unless that is nil. The store
// must have been swept.
func (w *Watcher) Look(into *Journal, label int) {
	for _, c := range w.order {
		r, copies := w.column(c)
		for p := range copies {
			known, opened, live := &copies[p], r.dirty[p], r.used(p)
			known.dirty, r.dirty[p] = known.dirty || opened, false
			if known.mask == r.masks[p] && bytes.Equal(known.rows, live) {
				continue
			}
			if into != nil {
				e := entry{r.Place, p, label, !opened, [2]version{{mask: known.mask, rows: into.keep(known.rows)}, {mask: r.masks[p], rows: into.keep(live)}}}
				w.keepOwners(into, &e)
				into.entries, into.stray = append(into.entries, e), into.stray || e.stray
			}
			known.mask, known.rows = r.masks[p], append(known.rows[:0], live...)
		}
	}
}

func (w *Watcher) keepOwners(j *Journal, e *entry) {
	if e.ofEntities {
		entities, copies := w.column(w.store.catalog.entities)
		e.versions[0].generations, e.versions[1].generations = j.keep(copies[e.page].rows), j.keep(entities.used(e.page))
	}
}

// End finishes the stretch.
func (w *Watcher) End() {
	for _, c := range w.order {
		r, copies := w.column(c)
		for p := range copies {
			r.dirty[p], copies[p].dirty = r.dirty[p] || copies[p].dirty, false
		}
	}
}

// used returns the memory of a page, up to the last row that is present.
func (r *Rows) used(page int) []byte {
	if r.pages[page] == nil {
		return nil
	}
	return r.memory(page)[:r.masks[page].extent()*r.packer.Stride]
}
