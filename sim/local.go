package sim

// A local is a handle's memory in one world, outside the state.
type local interface {
	// begin is called before the systems of each step.
	begin(s *state)
}

// A localKey finds a handle's local, of type L, in any world of its game.
type localKey[L local] struct {
	rules  *Rules
	number int
}

func declareLocal[L local](r *Rules, create func() L) localKey[L] {
	r.locals = append(r.locals, func() local { return create() })
	return localKey[L]{r, len(r.locals) - 1}
}

func (k localKey[L]) in(s *state) L {
	if s.rules != k.rules {
		panic("sim: a handle belongs to another game: declare it with the rules of this one")
	}
	return s.locals[k.number].(L)
}

// A ScratchHandle gives systems working memory of T, which is not state. It is
// emptied before every step, and allocates nothing once it has grown.
type ScratchHandle[T any] struct{ key localKey[*scratch[T]] }

type scratch[T any] struct{ items []T }

func (s *scratch[T]) begin(*state) { s.items = s.items[:0] }

// Scratch declares working memory. T may be any type.
func Scratch[T any](r *Rules) ScratchHandle[T] {
	r.admit("scratch memory", false)
	return ScratchHandle[T]{declareLocal(r, func() *scratch[T] { return new(scratch[T]) })}
}

// Append adds an item, for this system or a later one in the same step.
func (h ScratchHandle[T]) Append(f *Frame, item T) {
	s := h.key.in(f.open())
	s.items = append(s.items, item)
}

// Make adds n zero items, and returns them. They stay valid for the step, but
// writes to them are sure to show in Items only until the next Append or Make.
func (h ScratchHandle[T]) Make(f *Frame, n int) []T {
	s := h.key.in(f.open())
	s.items = append(s.items, make([]T, n)...)
	return s.items[len(s.items)-n : len(s.items) : len(s.items)]
}

// Items returns all that this step has added.
func (h ScratchHandle[T]) Items(f *Frame) []T {
	items := h.key.in(f.open()).items
	return items[:len(items):len(items)]
}

// A CacheHandle gives each world a T that is derived from its state, such as a
// spatial index, and is neither saved nor hashed.
type CacheHandle[T any] struct{ key localKey[*cache[T]] }

type cache[T any] struct {
	value    T
	build    func(View, *T)
	restores uint64 // the world's count when the value was built
}

func (c *cache[T]) begin(s *state) {
	if c.restores != s.restores {
		c.restores = s.restores
		c.build(s, &c.value)
	}
}

// Cache declares derived data. build must make the value match the state,
// whatever it held before. It is called after each restore, before any system
// runs. Between restores the game keeps the value current, by editing it or by
// calling Rebuild, and so that it always answers as a freshly built one would.
func Cache[T any](r *Rules, build func(v View, cache *T)) CacheHandle[T] {
	r.admit("a cache", false)
	return CacheHandle[T]{declareLocal(r, func() *cache[T] { return &cache[T]{build: build} })}
}

// Get returns the world's value.
func (h CacheHandle[T]) Get(v View) *T {
	s := v.inner()
	c := h.key.in(s)
	c.begin(s)
	return &c.value
}

// Rebuild builds the value again from the state as it is now.
func (h CacheHandle[T]) Rebuild(f *Frame) {
	s := f.open()
	c := h.key.in(s)
	c.build(s, &c.value)
}
