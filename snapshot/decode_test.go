package snapshot_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/snapshot"
)

func TestDecodeGivesTheSameState(t *testing.T) {
	from, to := filledSample(t), newSample(t)
	data := from.encode(t)
	require.NoError(t, decode(to.Store, 2, data))
	assert.Zero(t, to.heroes.Len(), "the live state is left alone")
	to.Load(2)
	assert.Equal(t, from.heroes.Read(5000, 1), to.heroes.Read(5000, 1))
	assert.Equal(t, 3, to.tiles.Len())
	assert.Equal(t, from.Hash(0), to.Hash(2))
	assert.Equal(t, from.Hash(0), from.image(t).Hash())
	assert.Equal(t, data, to.encode(t))
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	data := filledSample(t).encode(t)
	_, err := snapshot.Parse([]byte("GIF89a and so on, at some length"))
	require.ErrorIs(t, err, snapshot.ErrForeign)

	newer := bytes.Clone(data)
	newer[8] = 2
	_, err = snapshot.Parse(newer)
	require.ErrorIs(t, err, snapshot.ErrNewer)

	for at := 10; at < len(data); at++ {
		_, err = snapshot.Parse(data[:at])
		require.ErrorIs(t, err, snapshot.ErrDamaged, "cut at %d", at)
		if at < len(data)-8 {
			_, err = snapshot.Parse(resealed(data[:at+8]))
			require.ErrorIs(t, err, snapshot.ErrDamaged, "cut at %d, and resealed", at)
		}
		flipped := bytes.Clone(data)
		flipped[at] ^= 4
		_, err = snapshot.Parse(flipped)
		require.ErrorIs(t, err, snapshot.ErrDamaged, "flipped at %d", at)
	}
}

// forge writes a snapshot of any schema and columns.
func forge(schema string, columns ...[]byte) []byte {
	data := binary.AppendUvarint([]byte("\x89RTKSNP\n\x01\x00"), uint64(len(schema)))
	return resealed(slices.Concat(data, []byte(schema), slices.Concat(columns...), make([]byte, 8)))
}

func forgeBlock(number uint32, mask uint64, rows ...byte) []byte {
	return append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(nil, number), mask), rows...)
}

func TestParseRefusesImpossibleStates(t *testing.T) {
	column := func(role, typ string) string { return fmt.Sprintf(`{"name":"X","role":%q,"type":%s}`, role, typ) }
	one := func(role, typ string) string { return "[" + column(role, typ) + "]" }
	const byteType, entities = `{"kind":"uint8"}`, `{"name":"A","role":"entities","type":{"kind":"uint32"}}`
	const huge = `{"kind":"array","len":16000000,"elem":`

	for want, data := range map[string][]byte{
		"a row is missing":          forge(one("resource", byteType), []byte{0}),
		"X: a row is missing":       forge(one("table", byteType), []byte{1}, forgeBlock(0, 2, 5)),
		"row 1 is out of range":     forge(one("resource", byteType), []byte{1}, forgeBlock(0, 3, 5, 5)),
		"is out of range":           forge(one("table", byteType), []byte{1}, forgeBlock(1<<32-1, 1, 5)),
		"empty or out of order":     forge(one("table", byteType), []byte{2}, forgeBlock(0, 1, 5), forgeBlock(0, 1, 5)),
		"a bool or a length":        forge(one("resource", `{"kind":"bool"}`), []byte{1}, forgeBlock(0, 1, 2)),
		"X: a bool or a length":     forge(one("resource", `{"kind":"text","len":1}`), []byte{1}, forgeBlock(0, 1, 2, 0, 0, 0, 'a')),
		"ends too soon":             forge(one("table", byteType), []byte{0xff, 0xff, 0xff, 0xff, 0x0f}),
		"follow the last column":    forge("[]", []byte{0}),
		"has no generation":         forge("["+entities+"]", []byte{1}, forgeBlock(0, 1, 0, 0, 0, 0)),
		"not alive":                 forge("["+entities+","+column("component", byteType)+"]", []byte{0, 1}, forgeBlock(0, 1, 5)),
		"one column of entities":    forge(one("component", byteType)),
		"unknown role":              forge(one("other", byteType)),
		"unknown kind":              forge(one("table", `{"kind":"float"}`)),
		"a type is missing":         forge(one("table", "null")),
		"a slice or string":         forge(one("table", `{"kind":"string"}`)),
		"a type of more than":       forge(one("resource", huge+huge+byteType+"}}")),
		"a part of no size":         forge(one("resource", huge+`{"kind":"struct"}}`)),
		"nest more than":            forge(one("resource", strings.Repeat(`{"kind":"array","len":1,"elem":`, 40)+byteType+strings.Repeat("}", 40))),
		"bytes of printable text":   forge(`[{"name":"\u001b[2J","role":"table","type":` + byteType + `}]`),
		"repeated or out of order":  forge("[" + column("table", byteType) + "," + column("table", byteType) + "]"),
		`malformed type of kind "a`: forge(one("table", `{"kind":"array","len":-1,"elem":`+byteType+`}`)),
	} {
		_, err := snapshot.Parse(data)
		require.ErrorIs(t, err, snapshot.ErrDamaged, want)
		require.ErrorContains(t, err, want)
	}
}

func TestASmallFileCannotClaimAHugeState(t *testing.T) {
	const schema = `[{"name":"A","role":"entities","type":{"kind":"uint32"}},
		{"name":"B","role":"component","type":{"kind":"array","len":4096,"elem":{"kind":"uint8"}}}]`
	const pages = 130
	entities, rows := binary.AppendUvarint(nil, pages), binary.AppendUvarint(nil, pages)
	for page := range uint32(pages) {
		entities = append(entities, forgeBlock(page*packed.PageRows/64, 1, 1, 0, 0, 0)...)
		rows = append(rows, forgeBlock(page*packed.PageRows/64, 1, make([]byte, 4096)...)...)
	}
	_, err := snapshot.Parse(forge(schema, entities, rows))
	require.ErrorIs(t, err, snapshot.ErrLimit)
}

func TestAnotherSchemaIsRefusedByName(t *testing.T) {
	var c store.Catalog
	declare[uint16](t, &c, "Tile", snapshot.RoleTable)
	err := decode(newStore(t, &c), 0, filledSample(t).encode(t))
	require.ErrorIs(t, err, snapshot.ErrMismatch)
	require.ErrorContains(t, err, "schema column Entities is absent here and present in the snapshot")
}

// checkAccepted holds whatever Parse lets through to the promises of a real state.
func checkAccepted(t *testing.T, data []byte) (accepted bool) {
	image, err := snapshot.Parse(resealed(data))
	if err != nil {
		return false
	}
	for _, column := range image.Schema() {
		for row := range image.Rows(column.Name) {
			require.NotEmpty(t, row.Value.String())
		}
	}
	if s := newSample(t); s.Import(0, image) == nil {
		s.Load(0)
		require.NoError(t, s.Save(1))
		require.Equal(t, image.Hash(), s.Hash(1))
	}
	return true
}

func TestMutatedSnapshotsAreRefusedOrSound(t *testing.T) {
	data, rng, accepted := filledSample(t).encode(t), rand.New(rand.NewPCG(3, 4)), 0
	for range 2000 {
		mutated := bytes.Clone(data)
		mutated[rng.IntN(len(mutated))] ^= 1 << rng.IntN(8)
		if checkAccepted(t, mutated) {
			accepted++
		}
	}
	assert.Greater(t, accepted, 100)
}

func FuzzParse(f *testing.F) {
	mutate.Seed(f, 200, filledSample(f).encode(f))
	f.Fuzz(func(t *testing.T, data []byte) { checkAccepted(t, data) })
}
