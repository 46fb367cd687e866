package store

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/retick/retick/snapshot"
)

// maxSlabBytes bounds what is allocated at once, unless one page is larger.
const maxSlabBytes = 1 << 20

// Rows is the part of a column that does not depend on its type: which rows are
// present, and the pages that hold them.
//
// An absent row is all zero, so that a block hashes as it lies. The exception is
// a row removed since the last Sweep.
type Rows struct {
	masks []pageMask       // by page
	pages []unsafe.Pointer // nil where a page is empty
	dirty []bool           // by page: written since it last matched base
	base  []*savedPage     // by page: what it was last saved as, or loaded from
	loads []uint64         // by page: the store's count of loads when one last replaced it
	count int
	span  int // the rows that a page has room for

	// version changes whenever base does, so a slot of the same version holds the
	// same pages. changed says that some page is dirty.
	version uint64
	changed bool

	*Place
	store      *Store
	spareLive  []unsafe.Pointer // all zero
	spareSaved []*savedPage
	savedPages int // how many have been made
}

// Len returns how many rows are present.
func (r *Rows) Len() int { return r.count }

// Block returns a bit for each present row of the block that holds row i.
func (r *Rows) Block(i int) uint64 {
	if uint(i)/pageRows < uint(len(r.masks)) {
		return *r.word(i)
	}
	return 0
}

// Next returns the first present row from i on, or -1.
func (r *Rows) Next(i int) int {
	for page := uint(i) / pageRows; page < uint(len(r.pages)); page++ {
		for i = max(i, int(page)*pageRows); r.pages[page] != nil && uint(i)/pageRows == page; i = (i | (blockRows - 1)) + 1 {
			if ahead := *r.word(i) >> (uint(i) % blockRows); ahead != 0 {
				return i + bits.TrailingZeros64(ahead)
			}
		}
	}
	return -1
}

// Full reports whether every row is present in the page that holds row i.
func (r *Rows) Full(i int) bool {
	return uint(i)/pageRows < uint(len(r.masks)) && r.masks[uint(i)/pageRows].full()
}

// Paged reports whether the page that would hold row i has memory. It has while
// any of its rows is present, and after that until the next Sweep.
func (r *Rows) Paged(i int) bool {
	return uint(i)/pageRows < uint(len(r.pages)) && r.pages[uint(i)/pageRows] != nil
}

// LoadedAfter reports whether a Load has replaced the page that would hold row i, since the
// store's Loads returned a count.
func (r *Rows) LoadedAfter(i int, loads uint64) bool {
	return uint(i)/pageRows < uint(len(r.loads)) && r.loads[uint(i)/pageRows] > loads
}

// Has reports whether row i is present.
func (r *Rows) Has(i int) bool { return r.Block(i)>>(uint(i)%blockRows)&1 != 0 }

// Remove makes row i absent, and reports whether it was present. The row keeps
// its memory and its value until the store's next Sweep.
func (r *Rows) Remove(i int) bool {
	if !r.Has(i) {
		return false
	}
	*r.word(i) &^= 1 << (i % blockRows)
	r.count--
	r.touch(i / pageRows)
	r.store.removed = append(r.store.removed, removal{r, i})
	return true
}

func (r *Rows) touch(page int) { r.dirty[page], r.changed = true, true }

// word returns the mask of the block that holds row i.
func (r *Rows) word(i int) *uint64 { return &r.masks[uint(i)/pageRows][uint(i)/blockRows%pageBlocks] }

// insert makes row i present.
func (r *Rows) insert(i int) {
	if uint(i) >= uint(r.maxRows) {
		panic(fmt.Errorf("%w: %s has room for %d rows", snapshot.ErrLimit, r.Name(), r.maxRows))
	}
	page := i / pageRows
	r.grow(page + 1)
	if r.pages[page] == nil {
		if r.store.liveBytes+r.packedPageBytes() > snapshot.MaxStateBytes {
			panic(fmt.Errorf("%w: %s would take the state past %d MiB", snapshot.ErrLimit, r.Name(), snapshot.MaxStateBytes>>20))
		}
		r.openPage(page)
	}
	*r.word(i) |= 1 << (i % blockRows)
	r.count++
}

func (r *Rows) grow(pages int) {
	for len(r.pages) < pages {
		r.masks = append(r.masks, pageMask{})
		r.pages = append(r.pages, nil)
		r.dirty = append(r.dirty, false)
		r.base = append(r.base, nil)
		r.loads = append(r.loads, 0)
	}
}

func (r *Rows) packedPageBytes() int { return r.span * r.packer.Size }

func (r *Rows) pageBytes() int { return r.span * r.packer.Stride }

// memory returns the bytes of a page that is not empty.
func (r *Rows) memory(page int) []byte {
	return unsafe.Slice((*byte)(r.pages[page]), r.pageBytes())
}

func (r *Rows) openPage(page int) {
	r.store.liveBytes += r.packedPageBytes()
	if len(r.spareLive) == 0 {
		r.makeLiveSpares()
	}
	last := len(r.spareLive) - 1
	r.pages[page], r.spareLive = r.spareLive[last], r.spareLive[:last]
}

// makeLiveSpares allocates more pages at once the larger the column is, so that a long
// loop finds them side by side, where the processor reads ahead.
func (r *Rows) makeLiveSpares() {
	words := max((r.pageBytes()+7)/8, 1) // not bytes, so that every field is aligned
	count := max(min(r.count/pageRows, maxSlabBytes/(8*words)), 1)
	slab := make([]uint64, count*words)
	for i := count - 1; i >= 0; i-- {
		r.spareLive = append(r.spareLive, unsafe.Pointer(&slab[i*words]))
	}
}

// closePage gives up a page that is all zero.
func (r *Rows) closePage(page int) {
	r.store.liveBytes -= r.packedPageBytes()
	r.spareLive = append(r.spareLive, r.pages[page])
	r.pages[page] = nil
}

// wipe finishes the removal of row i, unless it has been set again since.
func (r *Rows) wipe(i int) {
	if !r.Has(i) {
		clear(r.memory(i / pageRows)[i%pageRows*r.packer.Stride:][:r.packer.Stride])
	}
}

// A Column is a sparse array of T in a store. Its pointers and slices stay valid
// until the store's next Sweep, Save or Load.
type Column[T any] struct{ *Rows }

// Read returns rows i to i+n-1, which must lie in one page, for reading. The
// page must be Paged. Absent rows may be among them.
func (c Column[T]) Read(i, n int) []T {
	return unsafe.Slice((*T)(c.pages[uint(i)/pageRows]), c.span)[uint(i)%pageRows:][:n:n]
}

// Edit is like Read, but for writing. Only present rows may be written.
func (c Column[T]) Edit(i, n int) []T {
	c.touch(int(uint(i) / pageRows))
	return c.Read(i, n)
}

// Set makes row i present with value v, and returns it for further writing. It
// panics with snapshot.ErrLimit if the column or the store is full.
func (c Column[T]) Set(i int, v T) *T {
	if !c.Has(i) {
		c.insert(i)
	}
	row := &c.Edit(i, 1)[0]
	*row = v
	return row
}
