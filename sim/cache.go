package sim

// A CacheHandle gives each world a T that is derived from its state, such as a
// spatial index, and is neither saved nor hashed.
type CacheHandle[T any] struct{ key localKey[*cache[T]] }

type cache[T any] struct {
	value           T
	build           func(View, *T)
	restores, loads uint64 // the world's and the store's counts when the value was built
	read            bool   // for a trace
}

// A mending says, during a cache's build, that nothing but loads came since the last one.
type mending struct {
	partial bool
	loads   uint64
}

// Before Start there is nothing to derive from, so then only Get builds.
func (c *cache[T]) begin(s *state) {
	if s.started {
		c.refresh(s)
	}
	c.read = false
}

func (c *cache[T]) refresh(s *state) {
	if c.restores != s.restores {
		// Only a Load knows what it changed. A build may ask another cache, and so nest.
		outer, loads := s.mending, s.store.Loads()
		s.mending = mending{c.restores != 0 && s.restores-c.restores == loads-c.loads, c.loads}
		c.restores, c.loads = s.restores, loads
		c.build(s, &c.value)
		s.mending = outer
	}
}

func (c *cache[T]) drop() { *c = cache[T]{build: c.build} }

// DropCaches has every cache built from nothing, when it is next needed. That must change
// no result, and is for tests of just that.
func (w worldBackstage) DropCaches() {
	for _, l := range w.locals {
		if c, ok := l.(interface{ drop() }); ok {
			c.drop()
		}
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
	c.read = true
	return &c.value
}

// Rebuild builds the value again from the state as it is now.
func (h CacheHandle[T]) Rebuild(f *Frame) {
	s := f.open()
	c := h.key.in(s)
	c.build(s, &c.value)
}

// Stale lets a cache's build pass over what a restore left alone. It reports whether the
// component or tag may differ from what the cache knew, at an entity index. The answer is the
// same for a whole run, and for any 512 indices from a multiple of that.
//
// It depends on the world's history, so it must decide only how much work is done. Outside
// a build it is always true.
func (m membership) Stale(v View, index int) bool {
	s := v.inner()
	return !s.mending.partial || m.place.Rows(s.store).LoadedAfter(index, s.mending.loads)
}
