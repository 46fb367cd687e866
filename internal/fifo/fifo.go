// Package fifo holds events for a reader that may never come.
package fifo

import "iter"

// limit is how many unread items are kept. Older ones are lost.
const limit = 1024

// A Queue holds the latest items that have not been read. The zero value is empty.
type Queue[T any] struct{ items []T }

// Push adds an item.
func (q *Queue[T]) Push(item T) { q.items = append(q.items[max(len(q.items)-limit+1, 0):], item) }

// Drain yields each item once, oldest first, and those pushed meanwhile.
func (q *Queue[T]) Drain() iter.Seq[T] {
	return func(yield func(T) bool) {
		for len(q.items) > 0 {
			item := q.items[0]
			if q.items = q.items[1:]; !yield(item) {
				return
			}
		}
	}
}
