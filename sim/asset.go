package sim

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/snapshot"
)

// An AssetHandle reads immutable data of type T, such as a level.
type AssetHandle[T any] struct {
	asset *asset
	codec snapshot.Codec[T]
	key   localKey[*loaded[T]]
}

// An asset is a declaration without its Go type.
type asset struct {
	name     string
	typeHash uint64
	builtIn  []byte
	load     func(s *state, data []byte) error
	store    func(s *state, dst []byte) []byte
}

type loaded[T any] struct{ value T }

func (*loaded[T]) begin(*state) {}

// Asset declares named data that never changes during a match. T may hold slices
// and strings beside plain data. Worlds use builtIn, as it is now, unless their
// Config gives another value.
//
// An asset is in no snapshot. Peers and logs compare a hash of its content.
func Asset[T any](r *Rules, name string, builtIn T) AssetHandle[T] {
	codec, err := snapshot.CodecOf[T]()
	r.check(err)
	typ, err := json.Marshal(codec.Type())
	r.check(err)
	a := &asset{name: name, typeHash: xxhash.Sum64(typ), builtIn: codec.Append(nil, &builtIn)}
	r.assets = insertByName(r, "asset", r.assets, a, func(a *asset) string { return a.name })

	key := declareLocal(r, func() *loaded[T] { return new(loaded[T]) })
	a.load = func(s *state, data []byte) error { return codec.Decode(&key.in(s).value, data) }
	a.store = func(s *state, dst []byte) []byte { return codec.Append(dst, &key.in(s).value) }
	return AssetHandle[T]{a, codec, key}
}

// Get returns the world's asset. The caller must not change it.
func (h AssetHandle[T]) Get(v View) *T { return &h.key.in(v.inner()).value }

// Value returns another content for the asset, in the form that Config takes.
func (h AssetHandle[T]) Value(content T) snapshot.Asset {
	return h.asset.describe(h.codec.Append(nil, &content))
}

func (a *asset) describe(data []byte) snapshot.Asset {
	hash := a.typeHash + xxhash.Sum64(data)
	return snapshot.Asset{Name: a.name, Hash: hash, Data: data}
}

// loadAssets gives the world its own copy of each asset, and describes them.
func (s *state) loadAssets(chosen []snapshot.Asset) ([]snapshot.Asset, error) {
	for _, c := range chosen {
		if !slices.ContainsFunc(s.rules.assets, func(a *asset) bool { return a.name == c.Name }) {
			return nil, fmt.Errorf("it has no asset %q", c.Name)
		}
	}
	var described []snapshot.Asset
	for _, a := range s.rules.assets {
		data := a.builtIn
		if i := slices.IndexFunc(chosen, func(c snapshot.Asset) bool { return c.Name == a.name }); i >= 0 {
			data = chosen[i].Data
		}
		if err := a.load(s, data); err != nil {
			return nil, fmt.Errorf("asset %s: %w", a.name, err)
		}
		described = append(described, a.describe(data))
	}
	return described, nil
}
