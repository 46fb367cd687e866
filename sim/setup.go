package sim

import (
	"github.com/retick/retick/snapshot"
)

const setupColumn = "sim.Setup"

// A packedResource is a resource that the engine reads and writes without
// knowing its Go type. The zero value stands for one that is not declared.
type packedResource struct {
	initial snapshot.Value
	get     func(*state) snapshot.Value
	set     func(*state, snapshot.Value)
}

func declarePacked[T any](r *Rules, name string, initial T) (ResourceHandle[T], snapshot.Layout[T], packedResource) {
	h := Resource[T](r, Named(name))
	layout, err := snapshot.LayoutOf[T]()
	r.check(err)
	return h, layout, packedResource{
		initial: layout.Value(initial),
		get:     func(s *state) snapshot.Value { return layout.Value(h.Get(s)) },
		set:     func(s *state, v snapshot.Value) { layout.Unpack(&h.key.Column(s.store).Edit(0, 1)[0], v.Data) },
	}
}

// A SetupHandle reads what the players chose before the match.
type SetupHandle[T any] struct {
	resource ResourceHandle[T]
	layout   snapshot.Layout[T]
}

// Setup declares the game's settings: a plain struct, with an array for what
// each seat chooses. Peers must agree on it, and logs record it.
func Setup[T any](r *Rules, defaults T) SetupHandle[T] {
	r.admit("the setup", r.setup.get != nil)
	var h SetupHandle[T]
	h.resource, h.layout, r.setup = declarePacked(r, setupColumn, defaults)
	return h
}

// Get returns a copy of the world's setup.
func (h SetupHandle[T]) Get(v View) T { return h.resource.Get(v) }

// Value returns a setup in the form that Config takes.
func (h SetupHandle[T]) Value(setup T) snapshot.Value { return h.layout.Value(setup) }

// An EndingHandle ends a match with a result of type T.
type EndingHandle[T any] struct{ resource ResourceHandle[T] }

// Ending declares that the game can end, and the plain type of its result.
func Ending[T any](r *Rules) EndingHandle[T] {
	r.admit("the ending", r.result.get != nil)
	var h EndingHandle[T]
	var none T
	h.resource, _, r.result = declarePacked(r, "sim.Result", none)
	return h
}

// End ends the match when this step is over: no later step runs any system. If
// it is called twice, the first result stands. A rollback can undo an ending, so
// announce the result when the session says that the match has finished.
func (h EndingHandle[T]) End(f *Frame, result T) {
	if s := f.open(); !s.Ended() {
		s.match.Edit(0, 1)[0].Ended = true
		*h.resource.Mut(f) = result
	}
}

// Result returns the result, and whether the match has ended.
func (h EndingHandle[T]) Result(v View) (T, bool) { return h.resource.Get(v), v.Ended() }
