package sim

import "fmt"

// A MemoHandle gives values of V that follow from an asset and a key, such as the route over a
// map to a tile. Each is worked out when it is first asked for.
type MemoHandle[K comparable, V any] struct{ key localKey[*memo[K, V]] }

type memo[K comparable, V any] struct {
	compute func(*state, K) V
	limit   int
	values  map[K]V
	keys    []K  // of those, oldest first
	read    bool // for a trace
}

func (m *memo[K, V]) begin(*state) { m.read = false }

func (m *memo[K, V]) drop() { m.values, m.keys = nil, nil }

// Memo declares values that compute gives from its arguments alone. No rollback can spoil them,
// and each world keeps the latest limit of them. For what follows from the state, use Cache.
func Memo[A any, K comparable, V any](r *Rules, asset AssetHandle[A], limit int, compute func(asset *A, key K) V) MemoHandle[K, V] {
	r.admit("a memo", false)
	if limit < 1 {
		r.fail(fmt.Errorf("a memo has a limit of %d: let it keep at least 1", limit))
	}
	return MemoHandle[K, V]{declareLocal(r, func() *memo[K, V] {
		return &memo[K, V]{limit: limit, compute: func(s *state, key K) V { return compute(asset.Get(s), key) }}
	})}
}

// Get returns the value for a key. The caller may keep it, and must not change what it points to.
func (h MemoHandle[K, V]) Get(v View, key K) V {
	s := v.inner()
	m := h.key.in(s)
	m.read = true
	value, known := m.values[key]
	if known {
		return value
	}
	value = m.compute(s, key)
	if m.values == nil {
		m.values = map[K]V{}
	}
	if len(m.keys) == m.limit {
		delete(m.values, m.keys[0])
		m.keys = m.keys[1:]
	}
	m.values[key], m.keys = value, append(m.keys, key)
	return value
}
