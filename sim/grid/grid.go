// Package grid finds the things that lie near a point or in a box, for games without physics.
//
// A grid is working memory, and is empty as each step begins. One system adds what there is to
// find, and later ones ask. So it is never saved, and never stale after a rollback.
//
// A query yields by row of cells, then by column, and within a cell in the order of adding.
package grid

import (
	"fmt"
	"iter"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// An Item is a value at a place.
type Item[T any] struct {
	Pos   fixed.Vec
	Value T
}

// A Handle fills and searches a grid of T in systems.
type Handle[T any] struct {
	cell  fixed.Num
	cache sim.CacheHandle[index[T]]
}

// Declare gives a game a grid. cell is the side of its squares: about the radius of most
// queries is best. It decides the order in which they yield, and nothing else.
func Declare[T any](r *sim.Rules, cell fixed.Num) Handle[T] {
	if cell.Sign() <= 0 {
		panic(fmt.Sprintf("grid: a cell's side is %v: make it about the radius of a query", cell))
	}
	return Handle[T]{cell, sim.Cache(r, func(v sim.View, x *index[T]) { x.reset(v.Frame()) })}
}

func (h Handle[T]) open(f *sim.Frame) *index[T] {
	x := h.cache.Get(f)
	if x.frame != f.Frame() {
		x.reset(f.Frame())
	}
	return x
}

// Add puts a value at a place for the rest of the step. It panics within the loop of a query,
// and with snapshot.ErrLimit past 4,194,304 items.
func (h Handle[T]) Add(f *sim.Frame, pos fixed.Vec, value T) {
	x := h.open(f)
	if x.readers > 0 {
		panic("grid: Add is called within a query of the same grid: add after the loop")
	}
	if len(x.added) == maxItems {
		panic(fmt.Errorf("%w: a grid has room for %d items", snapshot.ErrLimit, maxItems))
	}
	x.add(keyOf(lineOf(pos.Y, h.cell), lineOf(pos.X, h.cell)), Item[T]{pos, value})
}

// InBox yields the items in a box, or on its edge.
func (h Handle[T]) InBox(f *sim.Frame, box fixed.Box) iter.Seq[Item[T]] {
	return func(yield func(Item[T]) bool) {
		h.open(f).search(box, h.cell, func(items []Item[T]) bool {
			for i := range items {
				if box.Contains(items[i].Pos) && !yield(items[i]) {
					return false
				}
			}
			return true
		})
	}
}

// Within yields the items that are at most a radius from a point. That is decided exactly.
func (h Handle[T]) Within(f *sim.Frame, center fixed.Vec, radius fixed.Num) iter.Seq[Item[T]] {
	return func(yield func(Item[T]) bool) {
		box, limit := around(center, radius)
		h.open(f).search(box, h.cell, func(items []Item[T]) bool {
			for i := range items {
				if squareBetween(center, items[i].Pos).less(limit) && !yield(items[i]) {
					return false
				}
			}
			return true
		})
	}
}

// Nearest returns the nearest item that Within would yield and that accept takes, and whether
// there is one. A tie goes to the one yielded first. accept may be nil.
func (h Handle[T]) Nearest(f *sim.Frame, center fixed.Vec, radius fixed.Num, accept func(T) bool) (nearest Item[T], found bool) {
	box, least := around(center, radius)
	h.open(f).search(box, h.cell, func(items []Item[T]) bool {
		for i := range items {
			if distance := squareBetween(center, items[i].Pos); distance.less(least) && (accept == nil || accept(items[i].Value)) {
				nearest, least, found = items[i], distance, true
			}
		}
		return true
	})
	return nearest, found
}
