package snapshot_test

import (
	"encoding/binary"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// padded takes 12 bytes on 386, and 16 elsewhere.
type padded struct {
	Small int32
	Large int64
}

type hero struct {
	Alive bool
	Pos   fixed.Vec
	Name  sim.String[[8]byte]
	Bag   sim.List[int16, [3]int16]
	Foe   sim.Entity
}

// sample is a store with a column of each role. These tests are of package store too, since
// each of the two checks what the other makes.
type sample struct {
	*store.Store
	entities store.Column[uint32]
	heroes   store.Column[hero]
	glows    store.Column[uint8]
	score    store.Column[padded]
	tiles    store.Table[uint16]
}

func declare[T any](t testing.TB, c *store.Catalog, name string, role snapshot.Role) store.Key[T] {
	key, err := store.Declare[T](c, name, role)
	require.NoError(t, err)
	return key
}

func newStore(t testing.TB, c *store.Catalog) *store.Store {
	s, err := store.New(c)
	require.NoError(t, err)
	return s
}

func newSample(t testing.TB) sample {
	var c store.Catalog
	tiles := declare[uint16](t, &c, "Tile", snapshot.RoleTable)
	entities := declare[uint32](t, &c, "Entities", snapshot.RoleEntities)
	heroes := declare[hero](t, &c, "Hero", snapshot.RoleComponent)
	glows := declare[uint8](t, &c, "Glow", snapshot.RoleCosmetic)
	score := declare[padded](t, &c, "Score", snapshot.RoleResource)
	s := newStore(t, &c)
	return sample{s, entities.Column(s), heroes.Column(s), glows.Column(s), score.Column(s), tiles.Table(s)}
}

func filledSample(t testing.TB) sample {
	s := newSample(t)
	for generation, index := range []int{3, 70, 5000} {
		s.entities.Set(index, uint32(generation+1))
		h := s.heroes.Set(index, hero{Alive: true, Pos: fixed.V(index, 2)})
		h.Name.Set("Ann")
		h.Bag.Append(7)
		s.glows.Set(index, 9)
		s.tiles.Append(uint16(index))
	}
	s.score.Set(0, padded{1, 2})
	return s
}

func (s sample) encode(t testing.TB) []byte {
	require.NoError(t, s.Save(0))
	return s.Export(0).Encode()
}

func decode(into *store.Store, slot int, data []byte) error {
	image, err := snapshot.Parse(data)
	if err != nil {
		return err
	}
	return into.Import(slot, image)
}

func (s sample) image(t testing.TB) *snapshot.Image {
	image, err := snapshot.Parse(s.encode(t))
	require.NoError(t, err)
	return image
}

// resealed returns a snapshot with a checksum that fits whatever it holds.
func resealed(data []byte) []byte {
	body := append([]byte(nil), data[:max(len(data)-8, 0)]...)
	return binary.LittleEndian.AppendUint64(body, xxhash.Sum64(body))
}

func valueOf[T any](t testing.TB, v T) snapshot.Value {
	layout, err := snapshot.LayoutOf[T]()
	require.NoError(t, err)
	return layout.Value(v)
}
