package sim

// A CacheHandle gives each world a T that is derived from its state, such as a
// spatial index, and is neither saved nor hashed.
type CacheHandle[T any] struct{ key localKey[*cache[T]] }

type cache[T any] struct {
	value    T
	build    func(View, *T)
	restores uint64 // the world's count when the value was built
}

// Before Start there is nothing to derive from, so then only Get builds.
func (c *cache[T]) begin(s *state) {
	if s.started {
		c.refresh(s)
	}
}

func (c *cache[T]) refresh(s *state) {
	if c.restores != s.restores {
		c.restores = s.restores
		c.build(s, &c.value)
	}
}

// Cache declares derived data. build must make the value match the state,
// whatever it held before. It is called after Start and each restore, before any
// system runs. Between restores the game keeps the value current, by editing it or by
// calling Rebuild, and so that it always answers as a freshly built one would.
func Cache[T any](r *Rules, build func(v View, cache *T)) CacheHandle[T] {
	r.admit("a cache", false)
	return CacheHandle[T]{declareLocal(r, func() *cache[T] { return &cache[T]{build: build} })}
}

// Get returns the world's value.
func (h CacheHandle[T]) Get(v View) *T {
	s := v.inner()
	c := h.key.in(s)
	c.refresh(s)
	return &c.value
}

// Rebuild builds the value again from the state as it is now.
func (h CacheHandle[T]) Rebuild(f *Frame) {
	s := f.open()
	c := h.key.in(s)
	c.build(s, &c.value)
}
