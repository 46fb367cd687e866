package sim

import (
	"iter"
	"unsafe"

	"github.com/retick/retick/snapshot"
)

const firstListBytes = 8 << 10

// A ScratchHandle gives systems working memory of T, which is not state: blocks,
// and a list. Both last for one step, and allocate nothing once they have grown.
// Nothing that they return depends on how far that is.
type ScratchHandle[T any] struct{ key localKey[*scratch[T]] }

type scratch[T any] struct {
	blocks []T
	list   []T
	taken  int // the list begins here

	// For a trace:
	layout   *snapshot.Layout[T] // nil unless T is plain data
	informed int                 // it knows of the list up to here
	read     bool
}

func (s *scratch[T]) begin(*state) {
	*s = scratch[T]{blocks: s.blocks[:0], list: s.list[:0], layout: s.layout}
}

// Scratch declares working memory. T may be any type.
func Scratch[T any](r *Rules) ScratchHandle[T] {
	r.admit("scratch memory", false)
	var plain *snapshot.Layout[T]
	if layout, err := snapshot.LayoutOf[T](); err == nil {
		plain = &layout
	}
	return ScratchHandle[T]{declareLocal(r, func() *scratch[T] { return &scratch[T]{layout: plain} })}
}

// Make returns a block of n zero items.
func (h ScratchHandle[T]) Make(f *Frame, n int) []T {
	s := h.key.in(f.open())
	s.blocks = append(s.blocks, make([]T, n)...)
	return tail(s.blocks, len(s.blocks)-n)
}

// Append adds an item to the list, for this system or a later one.
func (h ScratchHandle[T]) Append(f *Frame, item T) {
	s := h.key.in(f.open())
	if s.list == nil { // so that a list of rare events does not go on growing long into a match
		s.list = make([]T, 0, 1+firstListBytes/(1+unsafe.Sizeof(item)))
	}
	s.list = append(s.list, item)
}

// All yields a copy of each item in the list, and of those appended meanwhile.
func (h ScratchHandle[T]) All(f *Frame) iter.Seq[T] {
	return func(yield func(T) bool) {
		s := h.key.in(f.open())
		s.read = true
		for i := s.taken; i < len(s.list); i = max(i+1, s.taken) {
			if !yield(s.list[i]) {
				return
			}
		}
	}
}

// Take empties the list, and returns its items as a block, to sort for instance.
func (h ScratchHandle[T]) Take(f *Frame) []T {
	s := h.key.in(f.open())
	items := tail(s.list, s.taken)
	s.taken, s.read = len(s.list), true
	return items
}

// tail returns the items from first on, with no spare capacity, or nil if none.
func tail[T any](items []T, first int) []T {
	if first == len(items) {
		return nil
	}
	return items[first:len(items):len(items)]
}
