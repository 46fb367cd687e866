package snapshot_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/snapshot"
)

// rowsOf returns every row of an image, by its column and index.
func rowsOf(image *snapshot.Image) map[string]string {
	rows := map[string]string{}
	for _, heading := range image.Schema() {
		for row := range image.Rows(heading.Name) {
			rows[fmt.Sprint(heading.Name, row.Index)] = string(row.Value.Data)
		}
	}
	return rows
}

func (s sample) changeAtRandom(rand *fixed.Rand) {
	switch index := rand.IntN(6) * 200; rand.IntN(5) {
	case 0:
		s.entities.Set(index, 1+rand.Uint32()%9)
		s.heroes.Set(index, hero{Pos: fixed.V(rand.IntN(3), 0)})
	case 1:
		s.RemoveEntity(index)
	case 2:
		s.score.Edit(0, 1)[0].Large = int64(rand.IntN(3))
	case 3:
		s.tiles.Append(uint16(index))
	case 4:
		s.tiles.Truncate(rand.IntN(4))
	}
}

func TestEditsLeadFromOneStateToTheNextAcrossSavesAndLoads(t *testing.T) {
	for seed := range uint64(20) {
		s, rand := filledSample(t), fixed.NewRand(seed, 0)
		require.NoError(t, s.Save(1))
		watcher, rows := s.Watch(), rowsOf(s.image(t))
		apply := func(e store.Edit) {
			key := fmt.Sprint(e.Column, e.Index)
			before, had := rows[key]
			require.False(t, e.Stray)
			require.Equal(t, had, e.Before != nil)
			require.Equal(t, before, string(e.Before))
			require.Equal(t, e.Column == "Hero" || e.Column == "Entities", e.Entity.Generation != 0)
			if rows[key] = string(e.After); e.After == nil {
				delete(rows, key)
			}
		}
		for range 60 {
			var journal store.Journal
			watcher.Begin(&journal, 0)
			for range rand.IntN(4) {
				s.changeAtRandom(&rand)
				s.Sweep()
				watcher.Look(&journal, 0)
			}
			watcher.End()
			for _, edit := range journal.Edits() {
				apply(edit)
			}
			switch rand.IntN(4) {
			case 0:
				s.Load(1)
				image, err := snapshot.Parse(s.Export(1).Encode())
				require.NoError(t, err)
				rows = rowsOf(image)
			case 1:
				require.NoError(t, s.Save(1))
			case 2:
				require.Equal(t, rows, rowsOf(s.image(t)))
			}
		}
	}
}

func TestAWriteToARowThatWasOnlyReadIsStray(t *testing.T) {
	s := filledSample(t)
	watcher := s.Watch()
	var journal store.Journal
	s.score.Read(0, 1)[0].Small++
	watcher.Begin(&journal, 0)
	s.heroes.Edit(3, 1)[0].Alive = false
	watcher.Look(&journal, 1)
	s.heroes.Read(70, 1)[0].Alive = false // in a page that an earlier system has opened
	watcher.Look(&journal, 2)
	watcher.End()

	var edits []string
	for label, e := range journal.Edits() {
		edits = append(edits, fmt.Sprint(label, " ", e.Column, " ", e.Entity, e.Stray))
	}
	assert.Equal(t, []string{"0 Score null true", "1 Hero 3#1 false", "2 Hero 70#2 true"}, edits)
}

func TestAHashAloneShowsOneOrTwoFieldsThatAreNearlyRight(t *testing.T) {
	earlier := filledSample(t).image(t)
	differences := func(played, recorded func(sample)) (found []string) {
		a, b := filledSample(t), filledSample(t)
		played(a)
		recorded(b)
		mended := backstage.Of(a.image(t)).Mend(b.image(t).Hash(), earlier)
		if mended == nil {
			return nil
		}
		require.Equal(t, b.encode(t), mended.Encode())
		all, err := snapshot.Diff(a.image(t), mended)
		require.NoError(t, err)
		for d := range all {
			found = append(found, d.String())
		}
		return found
	}
	nothing := func(sample) {}
	far := func(s sample) { s.score.Set(0, padded{123456, 987654321}) }

	assert.Equal(t, []string{"Score.Large: 2 and -98"}, differences(nothing, func(s sample) { s.score.Edit(0, 1)[0].Large -= 100 }))
	assert.Equal(t, []string{"Score.Small: 123456 and 1", "Score.Large: 987654321 and 2"}, differences(far, nothing), "it did not change at all")
	assert.Equal(t, []string{"entity 70#2 Hero.Pos.Y: 2 and 2.5", "Tile[1]: 70 and 32838"}, differences(nothing, func(s sample) {
		s.heroes.Edit(70, 1)[0].Pos.Y = fixed.Ratio(5, 2)
		*s.tiles.Mut(1) ^= 1 << 15
	}))
	assert.Empty(t, differences(nothing, func(s sample) { s.score.Set(0, padded{5, 7}) }), "two in one block are out of reach")
	assert.Empty(t, differences(nothing, far), "it does not guess")
}

func TestAnArrayIsShortenedOnlyByItsZeros(t *testing.T) {
	var long, short store.Catalog
	key := declare[struct{ Bag [3]int8 }](t, &long, "Hero", snapshot.RoleResource)
	declare[struct{ Bag [2]int8 }](t, &short, "Hero", snapshot.RoleResource)
	s := sample{Store: newStore(t, &long)}
	for last := range int8(2) {
		key.Column(s.Store).Edit(0, 1)[0].Bag = [3]int8{1, 2, last}
		_, misfits, err := backstage.Of(s.image(t)).Reshape(newStore(t, &short).Schema(), nil)
		require.NoError(t, err)
		assert.Len(t, misfits, int(last))
	}
}

func TestASaveThatIsNotWholeIsRefused(t *testing.T) {
	manifest := snapshot.Manifest{Game: "g", TickRate: 60, Players: 1, Input: valueOf(t, int8(0))}
	data, err := snapshot.Save{Manifest: manifest, State: []byte("state")}.Encode()
	require.NoError(t, err)
	save, err := snapshot.ParseSave(data)
	require.NoError(t, err)
	assert.Equal(t, snapshot.Save{Manifest: manifest, State: []byte("state")}, save)

	for i := range data {
		_, err := snapshot.ParseSave(data[:i])
		require.Error(t, err)
		damaged := append([]byte(nil), data...)
		damaged[i] ^= 0x40
		_, err = snapshot.ParseSave(damaged)
		require.Error(t, err)
		require.NotPanics(t, func() { _, _ = snapshot.ParseSave(resealed(damaged)) })
	}
	data[8]++
	_, err = snapshot.ParseSave(data)
	require.ErrorIs(t, err, snapshot.ErrNewer)
}
