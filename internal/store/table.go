package store

import (
	"fmt"
	"iter"
)

// A Table is a growable array of plain rows that is not tied to entities, such
// as a tile map or a list of contacts. It is saved and hashed like any column.
type Table[T any] struct{ column Column[T] }

// Len returns the number of rows.
func (t Table[T]) Len() int { return t.column.Len() }

// Get returns a copy of row i.
func (t Table[T]) Get(i int) T {
	t.check(i)
	return t.column.Read(i, 1)[0]
}

// Mut returns row i for writing.
func (t Table[T]) Mut(i int) *T {
	t.check(i)
	return &t.column.Edit(i, 1)[0]
}

// Append adds a row at the end, and returns its number.
func (t Table[T]) Append(row T) int {
	i := t.Len()
	t.column.Set(i, row)
	return i
}

// Truncate removes every row from n on.
func (t Table[T]) Truncate(n int) {
	for t.Len() > max(n, 0) {
		t.column.Remove(t.Len() - 1)
	}
}

// All yields a copy of each row in order. Rows appended meanwhile are yielded too.
func (t Table[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := 0; i < t.Len(); i++ { //nolint:intrange // the length may change
			if !yield(i, t.column.Read(i, 1)[0]) {
				return
			}
		}
	}
}

// Runs yields all rows for writing, as slices, each with the number of its first row.
func (t Table[T]) Runs() iter.Seq2[int, []T] {
	return func(yield func(int, []T) bool) {
		for i := 0; i < t.Len(); {
			run := t.column.Edit(i, min(pageRows-i%pageRows, t.Len()-i))
			if !yield(i, run) {
				return
			}
			i += len(run)
		}
	}
}

func (t Table[T]) check(i int) {
	if uint(i) >= uint(t.Len()) {
		panic(fmt.Sprintf("table %s has %d rows, so no row %d", t.column.Name(), t.Len(), i))
	}
}
