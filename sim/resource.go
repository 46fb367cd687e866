package sim

import (
	"iter"
	"reflect"

	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/snapshot"
)

// A ResourceHandle reads and writes the one T of a world.
type ResourceHandle[T any] struct{ key store.Key[T] }

// Resource declares state of which a world has exactly one, such as the score.
// It is named after T, and starts as the zero value.
func Resource[T any](r *Rules, options ...Option) ResourceHandle[T] {
	return ResourceHandle[T]{declare[T](r, snapshot.RoleResource, r.nameOf(reflect.TypeFor[T](), options))}
}

// Get returns a copy of the resource.
func (h ResourceHandle[T]) Get(v View) T { return h.key.Column(v.inner().store).Read(0, 1)[0] }

// Mut returns the resource for writing.
func (h ResourceHandle[T]) Mut(f *Frame) *T { return &h.key.Column(f.open().store).Edit(0, 1)[0] }

// A TableHandle reads and writes a growable array of T. A row number out of
// range panics.
type TableHandle[T any] struct{ key store.Key[T] }

// Table declares rows that are not tied to entities, such as a tile map. It is
// named after T, and starts empty. A step pays only for the pages that it writes.
func Table[T any](r *Rules, options ...Option) TableHandle[T] {
	return TableHandle[T]{declare[T](r, snapshot.RoleTable, r.nameOf(reflect.TypeFor[T](), options))}
}

// Len returns the number of rows.
func (h TableHandle[T]) Len(v View) int { return h.key.Table(v.inner().store).Len() }

// Get returns a copy of row i.
func (h TableHandle[T]) Get(v View, i int) T { return h.key.Table(v.inner().store).Get(i) }

// All yields a copy of each row, with its number.
func (h TableHandle[T]) All(v View) iter.Seq2[int, T] {
	// A literal is inlined, which keeps the caller's loop off the heap.
	return func(yield func(int, T) bool) { h.key.Table(v.inner().store).All()(yield) }
}

// Mut returns row i for writing.
func (h TableHandle[T]) Mut(f *Frame, i int) *T { return h.key.Table(f.open().store).Mut(i) }

// Runs yields all rows for writing, as slices, each with the number of its first row.
func (h TableHandle[T]) Runs(f *Frame) iter.Seq2[int, []T] { return h.key.Table(f.open().store).Runs() }

// Append adds a row at the end, and returns its number.
func (h TableHandle[T]) Append(f *Frame, row T) int { return h.key.Table(f.open().store).Append(row) }

// Truncate removes every row from n on.
func (h TableHandle[T]) Truncate(f *Frame, n int) { h.key.Table(f.open().store).Truncate(n) }
