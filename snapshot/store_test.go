package snapshot_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/snapshot"
)

// TestHashFollowsItsSpecification works the hash out by hand from docs/formats.md.
func TestHashFollowsItsSpecification(t *testing.T) {
	var c store.Catalog
	bodies := declare[padded](t, &c, "Body", snapshot.RoleComponent)
	entities := declare[uint32](t, &c, "Alive", snapshot.RoleEntities)
	s := newStore(t, &c)
	entities.Column(s).Set(641, 7)
	bodies.Column(s).Set(641, padded{-1, 0x0102})
	require.NoError(t, s.Save(0))

	term := func(column string, rows []byte) uint64 {
		data := binary.LittleEndian.AppendUint32(nil, uint32(xxhash.Sum64String(column)))
		data = binary.LittleEndian.AppendUint32(data, 641/64)
		data = binary.LittleEndian.AppendUint64(data, 1<<(641%64))
		return xxhash.Sum64(binary.LittleEndian.AppendUint64(data, xxhash.Sum64(rows)))
	}
	want := term("Alive", []byte{0, 0, 0, 0, 7, 0, 0, 0}) +
		term("Body", slices.Concat(make([]byte, 12), []byte{255, 255, 255, 255, 2, 1, 0, 0, 0, 0, 0, 0}))
	assert.Equal(t, want, s.Hash(0))
}

func TestCosmeticColumnsRollBackUnhashed(t *testing.T) {
	s := filledSample(t)
	require.NoError(t, s.Save(0))
	s.glows.Set(3, 200)
	s.glows.Remove(70)
	require.NoError(t, s.Save(1))
	assert.Equal(t, s.Hash(0), s.Hash(1))

	s.Load(0)
	assert.Equal(t, uint8(9), s.glows.Read(3, 1)[0])
	assert.True(t, s.glows.Has(70))
}

func TestHistoryLeavesNoTrace(t *testing.T) {
	direct, winding := filledSample(t), filledSample(t)
	for _, index := range []int{4, 900, 70_000} {
		winding.entities.Set(index, 99)
		stale := winding.heroes.Set(index, hero{Alive: true})
		winding.tiles.Append(1)
		require.NoError(t, winding.Save(1))
		winding.RemoveEntity(index)
		stale.Bag.Append(1) // after the removal, and before the sweep
	}
	winding.tiles.Truncate(3)
	assert.Equal(t, direct.encode(t), winding.encode(t))
	assert.Equal(t, direct.Hash(0), winding.Hash(0))
	assert.False(t, winding.heroes.Paged(70_000), "an empty page takes no memory")
}

// TestSlotsSharePagesAtRest measures what is held by the retention that it needs.
func TestSlotsSharePagesAtRest(t *testing.T) {
	const pages, pageBytes, slots = 20, 2 * packed.PageRows, 10
	s := newSample(t)
	for range pages * packed.PageRows {
		s.tiles.Append(1)
	}
	s.SetRetention((pages+slots-1)*pageBytes + 16)
	for frame := range 100 {
		*s.tiles.Mut(0)++
		require.NoError(t, s.Save(frame%slots))
	}

	*s.tiles.Mut(0)++
	*s.tiles.Mut(packed.PageRows)++
	err := s.Save(0)
	require.ErrorIs(t, err, snapshot.ErrLimit)
	require.ErrorContains(t, err, "raise the retention")
}

func TestASteadyRingAllocatesNothing(t *testing.T) {
	s, frame := filledSample(t), 0
	step := func() {
		frame++
		s.entities.Set(2000, 1)
		s.heroes.Edit(70, 1)[0].Alive = frame%2 == 0
		if frame%3 == 0 {
			s.RemoveEntity(2000)
		}
		_ = s.Save(frame % 4)
		s.Hash(frame % 4)
		if frame > 4 && frame%5 == 0 {
			s.Load((frame + 1) % 4)
		}
	}
	many := func() {
		for range 100 {
			step()
		}
	}
	many()
	assert.Zero(t, allocs.PerRun(1, many))
}

func TestTableRuns(t *testing.T) {
	s := newSample(t)
	for i := range packed.PageRows + 10 {
		assert.Equal(t, i, s.tiles.Append(0))
	}
	require.NoError(t, s.Save(0))
	for first, run := range s.tiles.Runs() {
		for i := range run {
			run[i] = uint16(first + i)
		}
	}
	require.NoError(t, s.Save(1))
	s.Load(0)
	s.Load(1)
	seen := 0
	for i, tile := range s.tiles.All() {
		require.Equal(t, uint16(i), tile)
		seen++
	}
	assert.Equal(t, packed.PageRows+10, seen)
	assert.PanicsWithValue(t, "table Tile has 522 rows, so no row 522", func() { s.tiles.Get(seen) })
}

func TestMistakesAreNamed(t *testing.T) {
	var c store.Catalog
	key := declare[int8](t, &c, "A", snapshot.RoleTable)
	_, err := store.Declare[int16](&c, "A", snapshot.RoleResource)
	require.ErrorContains(t, err, "A is declared twice")
	_, err = store.Declare[[70_000]byte](&c, "Big", snapshot.RoleTable)
	require.ErrorContains(t, err, "Big has 70000 bytes a row")

	s := newStore(t, &c)
	_, err = store.Declare[int8](&c, "Late", snapshot.RoleTable)
	require.ErrorContains(t, err, "declare it at package level")
	assert.PanicsWithValue(t, "slot 3 is empty: save to it first", func() { s.Load(3) })
	assert.PanicsWithError(t, "A belongs to another game: declare it with the rules of this one", func() { key.Column(newSample(t).Store) })
	assert.PanicsWithError(t, "over a limit: Entities has room for 1048576 rows", func() { newSample(t).entities.Set(snapshot.MaxEntities, 1) })
}

func TestStateIsBounded(t *testing.T) {
	var c store.Catalog
	declare[uint32](t, &c, "Alive", snapshot.RoleEntities)
	wide := declare[[snapshot.MaxRowBytes]byte](t, &c, "Wide", snapshot.RoleComponent)
	column := wide.Column(newStore(t, &c))
	assert.PanicsWithError(t, "over a limit: Wide would take the state past 256 MiB", func() {
		for page := range 9 {
			column.Set(page*packed.PageRows, [snapshot.MaxRowBytes]byte{})
		}
	})
	assert.Equal(t, 8, column.Len())
}
