package snapshot_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/snapshot"
)

func (s sample) stir(rand *fixed.Rand) {
	for range rand.IntN(30) {
		i := rand.IntN(70) + 1000*rand.IntN(3)
		switch what := rand.IntN(8); {
		case what == 0:
			s.RemoveEntity(i)
		case what == 1:
			s.tiles.Truncate(rand.IntN(200))
		case what == 2:
			for range i % 70 {
				s.tiles.Append(uint16(rand.IntN(3)))
			}
		case !s.entities.Has(i):
			s.entities.Set(i, rand.Uint32()|1)
		case what == 3:
			s.glows.Set(i, uint8(i))
		case what == 4:
			s.score.Set(0, padded{int32(i), int64(rand.Uint64())})
		default:
			s.heroes.Set(i, hero{Alive: what == 5, Pos: fixed.V(rand.IntN(9), i)}).Bag.Append(int16(i))
		}
		s.Sweep()
	}
}

func TestAPatchGivesTheStateOfItsDelta(t *testing.T) {
	s, rand := newSample(t), fixed.NewRand(1, 0)
	images := []*snapshot.Image{backstage.Of(s.image(t)).Blank()}
	for range 300 {
		s.stir(&rand)
		state, base := s.image(t), images[rand.IntN(len(images))]
		before := base.Encode()
		patched, err := backstage.Of(base).Patch(backstage.Of(state).AppendDelta(nil, base))
		require.NoError(t, err)
		require.Equal(t, state.Encode(), patched.Encode())
		require.Equal(t, before, base.Encode())
		images = append(images, patched)
	}
}

func TestADeltaHoldsOnlyWhatChanged(t *testing.T) {
	s := filledSample(t)
	base := s.image(t)
	assert.Len(t, backstage.Of(base).AppendDelta(nil, base), len(base.Schema()))
	s.heroes.Edit(70, 1)[0].Pos.Y = fixed.Int(3)
	assert.Len(t, backstage.Of(s.image(t)).AppendDelta(nil, base), len(base.Schema())+6)
}

func TestADamagedDeltaGivesAnErrorOrASoundState(t *testing.T) {
	s, rand, refused := filledSample(t), fixed.NewRand(2, 0), 0
	base := s.image(t)
	s.stir(&rand)
	delta := backstage.Of(s.image(t)).AppendDelta(nil, base)
	for range 5000 {
		damaged := bytes.Clone(delta[:len(delta)-rand.IntN(20)/19*rand.IntN(len(delta))])
		damaged[rand.IntN(len(damaged))] ^= byte(1 + rand.IntN(255))
		patched, err := backstage.Of(base).Patch(damaged)
		if err != nil {
			require.ErrorIs(t, err, snapshot.ErrDamaged)
			refused++
			continue
		}
		require.NoError(t, decode(s.Store, 1, patched.Encode()))
	}
	assert.Greater(t, refused, 1000)
}

func indices(im *snapshot.Image, column string) (all []int) {
	for row := range im.Rows(column) {
		all = append(all, row.Index)
	}
	return all
}

func only(wanted ...uint32) func(snapshot.ID) bool {
	return func(id snapshot.ID) bool { return slices.Contains(wanted, id.Index) }
}

func TestSelectLeavesOutEntitiesAndColumns(t *testing.T) {
	whole, want := filledSample(t).image(t), filledSample(t)
	want.RemoveEntity(70)
	want.glows.Remove(3)
	want.glows.Remove(5000)
	want.tiles.Truncate(0)
	want.score.Set(0, padded{})
	assert.Equal(t, want.encode(t), backstage.Of(whole).Select(only(3, 5000), "Glow", "Tile", "Score").Encode())
	assert.Equal(t, []int{3, 70, 5000}, indices(whole, "Hero"))
}

func TestMergePutsWholeEntitiesOverOthers(t *testing.T) {
	top, want := newSample(t), filledSample(t)
	for _, s := range []sample{top, want} {
		s.RemoveEntity(70)
		s.Sweep()
		s.entities.Set(70, 9)
		s.glows.Set(70, 1)
		s.entities.Set(71, 10)
		s.heroes.Set(71, hero{Alive: true})
	}
	bottom := filledSample(t).image(t)
	assert.Equal(t, want.encode(t), backstage.Of(bottom).Merge(top.image(t), bottom).Encode())
}

func TestTowardMovesOnlyTheNumbersOfOneEntity(t *testing.T) {
	from, to, want := filledSample(t), filledSample(t), filledSample(t)
	to.heroes.Set(3, hero{Pos: fixed.V(-1, 10)})
	to.entities.Set(70, 99)
	to.heroes.Edit(70, 1)[0].Pos = fixed.Vec{}
	to.RemoveEntity(5000)
	want.heroes.Edit(3, 1)[0].Pos = fixed.V(2, 4)
	assert.Equal(t, want.encode(t), backstage.Of(from.image(t)).Toward(to.image(t), 1, 4).Encode())
}

func TestNearAllowsOnlyNumbersToDiffer(t *testing.T) {
	for name, c := range map[string]struct {
		change func(sample)
		near   bool
	}{
		"at the tolerance": {func(s sample) { s.heroes.Edit(70, 1)[0].Pos = fixed.V(69, 3) }, true},
		"past it":          {func(s sample) { s.heroes.Edit(70, 1)[0].Pos.Y = fixed.Int(3).Add(fixed.FromRaw(1)) }, false},
		"at the far end":   {func(s sample) { s.heroes.Edit(70, 1)[0].Pos.Y = fixed.MinNum().Add(fixed.Int(2)) }, false},
		"cosmetic":         {func(s sample) { s.glows.Remove(3) }, true},
		"a whole number":   {func(s sample) { s.score.Edit(0, 1)[0].Large++ }, false},
		"another entity":   {func(s sample) { s.entities.Set(3, 8) }, false},
		"a missing row":    {func(s sample) { s.heroes.Remove(5000) }, false},
	} {
		s := filledSample(t)
		before := s.image(t)
		c.change(s)
		assert.Equal(t, c.near, backstage.Of(before).Near(s.image(t), fixed.One().Raw()), name)
	}
}

func FuzzPatch(f *testing.F) {
	s, rand := filledSample(f), fixed.NewRand(2, 0)
	base := s.image(f)
	encoded := base.Encode()
	s.stir(&rand)
	mutate.Seed(f, 100, backstage.Of(s.image(f)).AppendDelta(nil, base))
	f.Fuzz(func(t *testing.T, delta []byte) {
		patched, err := backstage.Of(base).Patch(delta)
		require.Equal(t, encoded, base.Encode())
		if err != nil {
			require.True(t, errors.Is(err, snapshot.ErrDamaged) || errors.Is(err, snapshot.ErrLimit), err)
			return
		}
		require.True(t, checkAccepted(t, patched.Encode()))
		again, err := backstage.Of(base).Patch(backstage.Of(patched).AppendDelta(nil, base))
		require.NoError(t, err)
		require.Equal(t, patched.Encode(), again.Encode())
	})
}
