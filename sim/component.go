package sim

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/snapshot"
)

// A ComponentHandle reads and writes the T of each entity that has one.
type ComponentHandle[T any] struct {
	membership
	key          store.Key[T]
	reads, edits *Query1[T]
}

// Component declares data that entities may have. It is named after T.
func Component[T any](r *Rules, options ...Option) *ComponentHandle[T] {
	return newComponent[T](r, snapshot.RoleComponent, options)
}

// Cosmetic declares a component that rolls back like any other but is not
// hashed, so peers may differ in it. Nothing hashed may depend on it.
func Cosmetic[T any](r *Rules, options ...Option) *ComponentHandle[T] {
	return newComponent[T](r, snapshot.RoleCosmetic, options)
}

func newComponent[T any](r *Rules, role snapshot.Role, options []Option) *ComponentHandle[T] {
	key := declareComponent[T](r, role, r.nameOf(reflect.TypeFor[T](), options))
	h := &ComponentHandle[T]{membership: membership{key.Place}, key: key}
	h.reads, h.edits = Join1(h.Read()), Join1(h.Write())
	return h
}

// Get returns a copy of e's component, and whether it has one.
func (h *ComponentHandle[T]) Get(v View, e Entity) (value T, ok bool) {
	s := v.inner()
	if column := h.key.Column(s.store); column.Has(e.Index()) && s.Alive(e) {
		return column.Read(e.Index(), 1)[0], true
	}
	return value, false
}

// Mut returns e's component for writing, or nil if it has none.
func (h *ComponentHandle[T]) Mut(f *Frame, e Entity) *T {
	s := f.open()
	if column := h.key.Column(s.store); column.Has(e.Index()) && s.Alive(e) {
		return &column.Edit(e.Index(), 1)[0]
	}
	return nil
}

// Set gives e the component, or replaces the one that it has, and returns it for
// further writing. e must be alive.
func (h *ComponentHandle[T]) Set(f *Frame, e Entity, value T) *T {
	return h.key.Column(h.admit(f, e)).Set(e.Index(), value)
}

// All yields each entity that has the component, with a copy of it.
func (h *ComponentHandle[T]) All(v View) iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		for e, value := range h.reads.All(v) {
			if !yield(e, *value) {
				return
			}
		}
	}
}

// Edit yields each entity that has the component, with the component for writing.
func (h *ComponentHandle[T]) Edit(f *Frame) iter.Seq2[Entity, *T] { return h.edits.All(f) }

// Read asks a query for the component, with a promise not to write it.
func (h *ComponentHandle[T]) Read() Access[T] { return Access[T]{h.key, false} }

// Write asks a query for the component, to read and write it.
func (h *ComponentHandle[T]) Write() Access[T] { return Access[T]{h.key, true} }

// A TagHandle marks entities. A tag is a component without data.
type TagHandle struct {
	membership
	key    store.Key[struct{}]
	tagged *Query1[struct{}]
}

// Tag declares a mark that entities may have.
func Tag(r *Rules, name string) *TagHandle {
	key := declareComponent[struct{}](r, snapshot.RoleComponent, name)
	return &TagHandle{membership{key.Place}, key, Join1(Access[struct{}]{key: key})}
}

// Set marks e, which must be alive.
func (h *TagHandle) Set(f *Frame, e Entity) {
	h.key.Column(h.admit(f, e)).Set(e.Index(), struct{}{})
}

// All yields each entity that has the tag.
func (h *TagHandle) All(v View) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for e := range h.tagged.All(v) {
			if !yield(e) {
				return
			}
		}
	}
}

// membership is what components and tags have in common.
type membership struct{ place *store.Place }

// Has reports whether e is alive and has the component or tag.
func (m membership) Has(v View, e Entity) bool {
	s := v.inner()
	return m.place.Rows(s.store).Has(e.Index()) && s.Alive(e)
}

// Count returns how many entities have the component or tag.
func (m membership) Count(v View) int { return m.place.Rows(v.inner().store).Len() }

// Remove takes the component or tag from e, and reports whether it had it.
func (m membership) Remove(f *Frame, e Entity) bool {
	s := f.open()
	if !s.Alive(e) || !m.place.Rows(s.store).Remove(e.Index()) {
		return false
	}
	s.changes++
	return true
}

// Required limits a query to entities that have the component or tag.
func (m membership) Required() Filter { return Filter{m.place, true} }

// Excluded limits a query to entities that lack the component or tag.
func (m membership) Excluded() Filter { return Filter{m.place, false} }

// admit prepares for e to be given the component, and returns the store.
func (m membership) admit(f *Frame, e Entity) *store.Store {
	s := f.open()
	if !s.Alive(e) {
		panic(fmt.Sprintf("sim: %s is set on entity %v, which is not alive: check Alive first", m.place.Name(), e))
	}
	if !m.place.Rows(s.store).Has(e.Index()) {
		s.changes++
	}
	return s.store
}
