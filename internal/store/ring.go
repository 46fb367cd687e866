package store

import (
	"fmt"
	"slices"

	"github.com/retick/retick/snapshot"
)

// MaxSlots is how many slots a store can have.
const MaxSlots = 4096

// A savedPage is an immutable copy of a page, shared by every slot in which that
// page is the same.
type savedPage struct {
	refs   int
	hashed bool
	sum    uint64 // of its blocks' terms, once hashed
	mask   pageMask
	rows   []byte // as in memory, up to the last present row
}

// A savedColumn is one column of a slot.
type savedColumn struct {
	pages   []*savedPage // nil where a page is empty
	count   int
	version uint64
	hashed  bool
	sum     uint64 // of its pages' sums, once hashed
}

// Save puts the live state in a slot, in place of what was there. Slots count
// from 0, and a caller that reuses them in turn has a ring of snapshots.
//
// It returns snapshot.ErrLimit if the slots now hold more than the store's retention. The
// state is saved all the same.
func (s *Store) Save(slot int) error {
	s.Sweep()
	saved := s.openSlot(slot)
	for i := range s.columns {
		r := &s.columns[i]
		if r.changed || saved[i].version != r.version {
			r.save(&saved[i])
		}
	}
	return s.checkRetention()
}

// Load makes the state in a slot the live state.
func (s *Store) Load(slot int) {
	s.Sweep()
	saved := s.slot(slot)
	s.loads++
	for i := range s.columns {
		r := &s.columns[i]
		if r.changed || saved[i].version != r.version {
			r.load(&saved[i])
		}
	}
}

// Loads returns how many times Load has been called.
func (s *Store) Loads() uint64 { return s.loads }

func (s *Store) checkRetention() error {
	if s.savedBytes > s.retention {
		return fmt.Errorf("%w: snapshots take %d bytes, and may take %d: use a smaller window, or raise the retention",
			snapshot.ErrLimit, s.savedBytes, s.retention)
	}
	return nil
}

func (s *Store) openSlot(slot int) []savedColumn {
	if uint(slot) >= MaxSlots {
		panic(fmt.Sprintf("slot %d is not from 0 to %d", slot, MaxSlots-1))
	}
	for len(s.slots) <= slot {
		s.slots = append(s.slots, nil)
	}
	if s.slots[slot] == nil {
		s.slots[slot] = make([]savedColumn, len(s.columns))
		firstPages := make([]*savedPage, len(s.columns)) // all that a small game needs
		for i := range s.columns {
			s.slots[slot][i].pages = firstPages[i : i : i+1]
		}
	}
	return s.slots[slot]
}

func (s *Store) slot(slot int) []savedColumn {
	if uint(slot) >= uint(len(s.slots)) || s.slots[slot] == nil {
		panic(fmt.Sprintf("slot %d is empty: save to it first", slot))
	}
	return s.slots[slot]
}

func (s *Store) newVersion() uint64 {
	s.versions++
	return s.versions
}

func (r *Rows) save(to *savedColumn) {
	for len(to.pages) < len(r.base) {
		to.pages = append(to.pages, nil)
	}
	pages, dirty := to.pages[:len(r.base)], r.dirty[:len(r.base)]
	for p, base := range r.base {
		switch {
		case dirty[p]:
			// Letting go first allows the copy to reuse one of these two.
			r.release(pages[p])
			r.release(base)
			fresh := r.copyPage(p)
			pages[p], r.base[p], dirty[p] = retain(fresh), retain(fresh), false
		case pages[p] != base:
			r.release(pages[p])
			pages[p] = retain(base)
		}
	}
	if r.changed {
		r.version, r.changed = r.store.newVersion(), false
	}
	to.count, to.version, to.hashed = r.count, r.version, false
}

// copyPage returns a copy of a live page, or nil if it is empty.
func (r *Rows) copyPage(p int) *savedPage {
	if r.pages[p] == nil {
		return nil
	}
	page := r.newSavedPage(&r.masks[p])
	copy(page.rows, r.memory(p))
	return page
}

func (r *Rows) load(from *savedColumn) {
	for len(from.pages) < len(r.base) {
		from.pages = append(from.pages, nil)
	}
	dirty, base := r.dirty[:len(from.pages)], r.base[:len(from.pages)]
	for p, page := range from.pages {
		if dirty[p] || base[p] != page {
			r.loadPage(p, page)
		}
	}
	r.count, r.version, r.changed = from.count, from.version, false
}

func (r *Rows) loadPage(p int, page *savedPage) {
	mask := &r.masks[p]
	used := mask.extent() * r.packer.Stride
	switch {
	case page != nil:
		if r.pages[p] == nil {
			r.openPage(p)
		}
		memory := r.memory(p)
		if n := copy(memory, page.rows); n < used {
			clear(memory[n:used])
		}
		*mask = page.mask
	case r.pages[p] != nil:
		clear(r.memory(p)[:used])
		r.closePage(p)
		*mask = pageMask{}
	}
	retain(page)
	r.release(r.base[p])
	r.base[p], r.dirty[p], r.loads[p] = page, false, r.store.loads
}

// newSavedPage returns a page with room for the rows of mask, holding anything.
func (r *Rows) newSavedPage(mask *pageMask) *savedPage {
	if len(r.spareSaved) == 0 {
		r.makeSavedSpares()
	}
	last := len(r.spareSaved) - 1
	page := r.spareSaved[last]
	r.spareSaved = r.spareSaved[:last]
	page.mask, page.rows, page.hashed = *mask, page.rows[:mask.extent()*r.packer.Stride], false
	r.store.savedBytes += int64(cap(page.rows))
	return page
}

// makeSavedSpares allocates about a ring's worth of pages at once, so that a column
// which is seldom written does not go on allocating long into a match.
func (r *Rows) makeSavedSpares() {
	size := r.pageBytes()
	pages := make([]savedPage, max(min(16, maxSlabBytes/max(size, 1)), 1))
	slab := make([]byte, len(pages)*size)
	r.savedPages += len(pages)
	r.spareSaved = slices.Grow(r.spareSaved, r.savedPages)
	for i := len(pages) - 1; i >= 0; i-- {
		pages[i].rows = slab[i*size:][:size:size]
		r.spareSaved = append(r.spareSaved, &pages[i])
	}
}

func retain(page *savedPage) *savedPage {
	if page != nil {
		page.refs++
	}
	return page
}

func (r *Rows) release(page *savedPage) {
	if page == nil {
		return
	}
	if page.refs--; page.refs == 0 {
		r.store.savedBytes -= int64(cap(page.rows))
		r.spareSaved = append(r.spareSaved, page)
	}
}
