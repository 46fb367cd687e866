package grid

import (
	"math/bits"
	"slices"

	"github.com/retick/retick/fixed"
)

// A key is an item's row, its column, and its number in the order of adding. So sorted keys are
// in the order that queries promise, and memory goes by the items and not by their extent.
const (
	numberBits = 22
	lineBits   = 21
	maxItems   = 1 << numberBits
	lines      = 1 << lineBits
)

func keyOf(row, column uint64) uint64 { return (row<<lineBits | column) << numberBits }

// lineOf returns the row or the column of a coordinate. The outermost hold all that lies beyond.
func lineOf(n, cell fixed.Num) uint64 {
	line := n.Raw() / cell.Raw()
	if n.Raw()%cell.Raw() < 0 {
		line--
	}
	return uint64(min(max(line, -lines/2), lines/2-1) + lines/2)
}

// An index holds the items of one step.
type index[T any] struct {
	frame   int
	added   []Item[T]
	keys    []uint64
	sorted  []Item[T] // by key; fewer than were added, if that has to be done again
	rows    []uint64  // those that have items
	starts  []int     // the first key of each, and then the end
	readers int       // queries under way
}

func (x *index[T]) reset(frame int) {
	*x = index[T]{frame: frame, added: x.added[:0], keys: x.keys[:0], sorted: x.sorted[:0], rows: x.rows[:0], starts: x.starts}
}

func (x *index[T]) add(key uint64, item Item[T]) {
	x.keys, x.added = append(x.keys, key|uint64(len(x.added))), append(x.added, item)
}

func (x *index[T]) sort() {
	slices.Sort(x.keys)
	x.sorted, x.rows, x.starts = x.sorted[:0], x.rows[:0], x.starts[:0]
	for i, key := range x.keys {
		x.sorted = append(x.sorted, x.added[key%maxItems])
		if line := key >> (lineBits + numberBits); i == 0 || line != x.rows[len(x.rows)-1] {
			x.rows, x.starts = append(x.rows, line), append(x.starts, i)
		}
	}
	x.starts = append(x.starts, len(x.keys))
}

// search visits the items of the cells that a box touches, a row at a time, while visit returns true.
func (x *index[T]) search(box fixed.Box, cell fixed.Num, visit func([]Item[T]) bool) {
	if len(x.sorted) < len(x.added) {
		x.sort()
	}
	left, right := lineOf(box.Min.X, cell), lineOf(box.Max.X, cell)
	bottom, top := lineOf(box.Min.Y, cell), lineOf(box.Max.Y, cell)

	x.readers++
	for r := countBelow(x.rows, bottom); r < len(x.rows) && x.rows[r] <= top; r++ {
		from, end := x.starts[r], x.starts[r+1]
		from += countBelow(x.keys[from:end], keyOf(x.rows[r], left))
		to, last := from, keyOf(x.rows[r], right)|(maxItems-1)
		for to < end && x.keys[to] <= last {
			to++
		}
		if to > from && !visit(x.sorted[from:to]) {
			break
		}
	}
	x.readers--
}

// countBelow returns how many sorted numbers are less than one. It does not branch on them, which
// a processor could not predict.
func countBelow(sorted []uint64, bound uint64) int {
	count := 0
	for n := len(sorted); n > 0; n /= 2 {
		_, below := bits.Sub64(sorted[count+(n-1)/2], bound, 0)
		count += (n + 1) / 2 & -int(below)
	}
	return count
}
