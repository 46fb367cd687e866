package sim

import (
	"iter"
	"math/bits"
)

// Go has no variadic type parameters, so each number of components has a type.
// The loops are spelled out in each so that the compiler inlines the caller's body.

// A Query1 finds the entities that have one component.
type Query1[A any] struct {
	query
	a Access[A]
}

// A Run1 holds the components of consecutive entities, in slices of one length.
type Run1[A any] struct {
	Span
	A []A
}

// Join1 returns a query of one component. Make it once, at package level.
func Join1[A any](a Access[A], filters ...Filter) *Query1[A] {
	q := newQuery(a.writes, filters, a.key.Place)
	return &Query1[A]{q, a}
}

// All yields each match. A query that writes needs a *Frame.
func (q *Query1[A]) All(v View) iter.Seq2[Entity, *A] {
	return func(yield func(Entity, *A) bool) {
		at := q.open(v)
		for m := at.nextBlock(); m != 0; m = at.nextBlock() {
			generations, a := at.generations(), q.a.block(&at)
			for ; m != 0; m &= m - 1 {
				i := bits.TrailingZeros64(m) & (blockRows - 1)
				if !yield(Entity{uint32(at.first + i), generations[i]}, &a[i]) {
					return
				}
				if at.stale() {
					m = at.rematch(m)
				}
			}
		}
	}
}

// Runs yields the matches as slices, which is fastest where they lie together.
func (q *Query1[A]) Runs(v View) iter.Seq[Run1[A]] {
	return func(yield func(Run1[A]) bool) {
		at := q.open(v)
		for at.nextRun() {
			if !yield(Run1[A]{at.span(), q.a.run(&at)}) {
				return
			}
		}
	}
}

// A Query2 finds the entities that have two components.
type Query2[A, B any] struct {
	query
	a Access[A]
	b Access[B]
}

// A Row2 holds one entity's components.
type Row2[A, B any] struct {
	A *A
	B *B
}

// A Run2 holds the components of consecutive entities, in slices of one length.
type Run2[A, B any] struct {
	Span
	A []A
	B []B
}

// Join2 returns a query of two components. Make it once, at package level.
func Join2[A, B any](a Access[A], b Access[B], filters ...Filter) *Query2[A, B] {
	q := newQuery(a.writes || b.writes, filters, a.key.Place, b.key.Place)
	return &Query2[A, B]{q, a, b}
}

// All yields each match. A query that writes needs a *Frame.
func (q *Query2[A, B]) All(v View) iter.Seq2[Entity, Row2[A, B]] {
	return func(yield func(Entity, Row2[A, B]) bool) {
		at := q.open(v)
		for m := at.nextBlock(); m != 0; m = at.nextBlock() {
			generations, a, b := at.generations(), q.a.block(&at), q.b.block(&at)
			for ; m != 0; m &= m - 1 {
				i := bits.TrailingZeros64(m) & (blockRows - 1)
				if !yield(Entity{uint32(at.first + i), generations[i]}, Row2[A, B]{&a[i], &b[i]}) {
					return
				}
				if at.stale() {
					m = at.rematch(m)
				}
			}
		}
	}
}

// Runs yields the matches as slices, which is fastest where they lie together.
func (q *Query2[A, B]) Runs(v View) iter.Seq[Run2[A, B]] {
	return func(yield func(Run2[A, B]) bool) {
		at := q.open(v)
		for at.nextRun() {
			if !yield(Run2[A, B]{at.span(), q.a.run(&at), q.b.run(&at)}) {
				return
			}
		}
	}
}

// A Query3 finds the entities that have three components.
type Query3[A, B, C any] struct {
	query
	a Access[A]
	b Access[B]
	c Access[C]
}

// A Row3 holds one entity's components.
type Row3[A, B, C any] struct {
	A *A
	B *B
	C *C
}

// A Run3 holds the components of consecutive entities, in slices of one length.
type Run3[A, B, C any] struct {
	Span
	A []A
	B []B
	C []C
}

// Join3 returns a query of three components. Make it once, at package level.
func Join3[A, B, C any](a Access[A], b Access[B], c Access[C], filters ...Filter) *Query3[A, B, C] {
	q := newQuery(a.writes || b.writes || c.writes, filters, a.key.Place, b.key.Place, c.key.Place)
	return &Query3[A, B, C]{q, a, b, c}
}

// All yields each match. A query that writes needs a *Frame.
func (q *Query3[A, B, C]) All(v View) iter.Seq2[Entity, Row3[A, B, C]] {
	return func(yield func(Entity, Row3[A, B, C]) bool) {
		at := q.open(v)
		for m := at.nextBlock(); m != 0; m = at.nextBlock() {
			generations, a, b, c := at.generations(), q.a.block(&at), q.b.block(&at), q.c.block(&at)
			for ; m != 0; m &= m - 1 {
				i := bits.TrailingZeros64(m) & (blockRows - 1)
				if !yield(Entity{uint32(at.first + i), generations[i]}, Row3[A, B, C]{&a[i], &b[i], &c[i]}) {
					return
				}
				if at.stale() {
					m = at.rematch(m)
				}
			}
		}
	}
}

// Runs yields the matches as slices, which is fastest where they lie together.
func (q *Query3[A, B, C]) Runs(v View) iter.Seq[Run3[A, B, C]] {
	return func(yield func(Run3[A, B, C]) bool) {
		at := q.open(v)
		for at.nextRun() {
			if !yield(Run3[A, B, C]{at.span(), q.a.run(&at), q.b.run(&at), q.c.run(&at)}) {
				return
			}
		}
	}
}

// A Query4 finds the entities that have four components.
type Query4[A, B, C, D any] struct {
	query
	a Access[A]
	b Access[B]
	c Access[C]
	d Access[D]
}

// A Row4 holds one entity's components.
type Row4[A, B, C, D any] struct {
	A *A
	B *B
	C *C
	D *D
}

// A Run4 holds the components of consecutive entities, in slices of one length.
type Run4[A, B, C, D any] struct {
	Span
	A []A
	B []B
	C []C
	D []D
}

// Join4 returns a query of four components. Make it once, at package level.
func Join4[A, B, C, D any](a Access[A], b Access[B], c Access[C], d Access[D], filters ...Filter) *Query4[A, B, C, D] {
	q := newQuery(a.writes || b.writes || c.writes || d.writes, filters, a.key.Place, b.key.Place, c.key.Place, d.key.Place)
	return &Query4[A, B, C, D]{q, a, b, c, d}
}

// All yields each match. A query that writes needs a *Frame.
func (q *Query4[A, B, C, D]) All(v View) iter.Seq2[Entity, Row4[A, B, C, D]] {
	return func(yield func(Entity, Row4[A, B, C, D]) bool) {
		at := q.open(v)
		for m := at.nextBlock(); m != 0; m = at.nextBlock() {
			generations, a, b, c, d := at.generations(), q.a.block(&at), q.b.block(&at), q.c.block(&at), q.d.block(&at)
			for ; m != 0; m &= m - 1 {
				i := bits.TrailingZeros64(m) & (blockRows - 1)
				if !yield(Entity{uint32(at.first + i), generations[i]}, Row4[A, B, C, D]{&a[i], &b[i], &c[i], &d[i]}) {
					return
				}
				if at.stale() {
					m = at.rematch(m)
				}
			}
		}
	}
}

// Runs yields the matches as slices, which is fastest where they lie together.
func (q *Query4[A, B, C, D]) Runs(v View) iter.Seq[Run4[A, B, C, D]] {
	return func(yield func(Run4[A, B, C, D]) bool) {
		at := q.open(v)
		for at.nextRun() {
			if !yield(Run4[A, B, C, D]{at.span(), q.a.run(&at), q.b.run(&at), q.c.run(&at), q.d.run(&at)}) {
				return
			}
		}
	}
}
