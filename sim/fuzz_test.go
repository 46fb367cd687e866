package sim_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint64(slices.Clip(body), xxhash.Sum64(body))
}

// FuzzSaves loads saves of this version of a game and of an earlier one. Their checksums are
// made to fit. One that is refused must leave the match as it was.
func FuzzSaves(f *testing.F) {
	migrate := func(j *joust, f *sim.Frame, save *sim.Save) error {
		for _, old := range sim.Stored[struct{ HP int16 }](save, "Knight") {
			j.purses.Mut(f).Coins[1] += int32(old.HP)
		}
		for _, old := range sim.Stored[oldPurse](save, "Purse") {
			j.purses.Mut(f).Coins[0] = old.Coins
		}
		return nil
	}
	const magicAndVersion, checksum = 10, 8
	older, _ := oldSave(f)
	j := newJoust(f, 2, migrate)
	require.NoError(f, j.match.Load(older))
	newer, err := j.match.Save()
	require.NoError(f, err)
	for _, data := range [][]byte{older, newer} {
		save, err := snapshot.ParseSave(data)
		require.NoError(f, err)
		manifest, err := save.Manifest.Encode()
		require.NoError(f, err)
		state := save.State[:len(save.State)-checksum]
		for _, damaged := range mutate.Of(30, manifest) {
			f.Add(damaged, state, int8(0))
		}
		for i, damaged := range mutate.Of(70, state) {
			f.Add(manifest, damaged, int8(i/69))
		}
	}

	f.Fuzz(func(t *testing.T, manifest, state []byte, slip int8) {
		length := binary.AppendUvarint(nil, uint64(len(manifest)+int(slip)))
		data := sealed(slices.Concat(older[:magicAndVersion], length, manifest, sealed(state)))
		j := newJoust(t, 2, migrate)
		before, err := j.match.Save()
		require.NoError(t, err)
		var refusal error
		require.Less(t, allocs.Bytes(func() { refusal = j.match.Load(data) }), uint64(snapshot.MaxStateBytes))
		after, err := j.match.Save()
		require.NoError(t, err)
		if refusal != nil {
			require.Equal(t, before, after)
			return
		}
		require.NoError(t, j.match.Load(after))
		again, err := j.match.Save()
		require.NoError(t, err)
		require.Equal(t, after, again)
		j.match.Tick()
		j.Run(func(f *sim.Frame) { j.knights.Set(f, f.Spawn(), knight{}) })
	})
}
