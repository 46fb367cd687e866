// Package store holds a world's live state in pages, and saves, restores and hashes it.
//
// [Declare] adds a column of plain rows to a [Catalog], and [New] makes a [Store] of those
// columns. A [Key] opens its [Column] or [Table] in any store of the catalog.
//
// The store knows which pages were opened for writing. [Store.Save] copies only those into a
// numbered slot, and [Store.Load] and [Store.Hash] likewise touch only what differs. So state
// at rest costs next to nothing.
package store

import "github.com/retick/retick/snapshot"

// A Store holds one live state, and saved copies of it in numbered slots. One
// goroutine at a time may use it.
type Store struct {
	catalog   *Catalog
	columns   []Rows
	removed   []removal // since the last Sweep
	liveBytes int

	slots      [][]savedColumn
	versions   uint64 // the last one given to a column
	loads      uint64
	savedBytes int64
	retention  int64
	scratch    []byte // a block of padded rows, packed for hashing
}

type removal struct {
	rows *Rows
	row  int
}

// New returns a store of the catalog's columns, and freezes the catalog.
// Each resource starts as its zero value, and every other column empty.
func New(c *Catalog) (*Store, error) {
	if err := c.seal(); err != nil {
		return nil, err
	}
	s := &Store{catalog: c, columns: make([]Rows, len(c.columns)), retention: snapshot.DefaultRetention}
	s.removed = make([]removal, 0, pageRows) // so that a rare despawn does not allocate
	for i, place := range c.columns {
		r := &s.columns[i]
		*r = Rows{Place: place, store: s, span: min(pageRows, place.maxRows)}
		if place.heading.Role == snapshot.RoleResource {
			r.insert(0)
			r.touch(0)
		}
	}
	return s, nil
}

// Schema describes the store's columns. The caller must not change it.
func (s *Store) Schema() snapshot.Schema { return s.catalog.blank.Schema() }

// Size returns the packed size in bytes of the rows in the live state.
func (s *Store) Size() int {
	size := 0
	for i := range s.columns {
		size += s.columns[i].count * s.columns[i].packer.Size
	}
	return size
}

// SetRetention sets how many bytes of saved pages the store may hold.
func (s *Store) SetRetention(bytes int64) { s.retention = bytes }

// RemoveEntity removes row i from the column of entities and every component.
func (s *Store) RemoveEntity(i int) {
	for c := range s.columns {
		if r := &s.columns[c]; r.Has(i) && r.ofEntities {
			r.Remove(i)
		}
	}
}

// Sweep zeroes the rows removed since the last sweep, and frees the pages that
// they leave empty. Save and Load sweep first.
func (s *Store) Sweep() {
	if len(s.removed) > 0 {
		s.sweep()
	}
}

func (s *Store) sweep() {
	for _, gone := range s.removed {
		gone.rows.wipe(gone.row)
	}
	// Only now is an empty page certain to be all zero.
	for _, gone := range s.removed {
		r, page := gone.rows, gone.row/pageRows
		if r.pages[page] != nil && r.masks[page].extent() == 0 {
			r.closePage(page)
		}
	}
	s.removed = s.removed[:0]
}
