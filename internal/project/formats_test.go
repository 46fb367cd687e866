package project

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// frozen has the SHA-256 of each file in testdata/formats. Users have files like these, so none
// may ever be written again: a new version of a format adds one. The log is packed, or else
// "retick replay testdata" would look for its game. The tests of cmd/retick open the objects and the data.
var frozen = map[string]string{
	"data-1.json":       "7ea42e2285f5b9f642f1332d4fa566af3faf233a0c21ac43d8a1b97a59f57eeb",
	"data-1.tar.gz":     "d087fca71abf91a2b19313dbb328eb63b0d7d1291eb3a6e6aed376ae029f77bd",
	"log-1.rtlog.gz":    "527f9dc02134718618342410fe25e08e09c6dfc8c140c2368b5c9f3fe750f141",
	"objects-1.json":    "342c60a558ef76b2b81ad0844381841ba434d7dacf841e294a28452e9e1bc601",
	"report-1.zip":      "e844a61b95abfea16de27289edf2deebfa5ece4ae41f82a201aebf2ea02d4921",
	"save-1.rtsav":      "88721daf64d2bebf75d2e7793ad75a5c55ae3d1e9e6db9ccfac0577d31ee33d7",
	"snapshot-1.rtsnap": "e44597e088b99bee4b9f26bf6026a2b8deeddc29cc84968bf8d49a0fa371f707",
}

func stored(t *testing.T, name string) []byte {
	data := []byte(read(t, filepath.Join(root, "testdata", "formats", name)))
	if !strings.HasSuffix(name, ".rtlog.gz") {
		return data
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(t, err)
	data, err = io.ReadAll(unpacked)
	require.NoError(t, err)
	return data
}

func TestTheStoredFilesAreNeverWrittenAgain(t *testing.T) {
	folder, found := filepath.Join(root, "testdata", "formats"), map[string]string{}
	entries, err := os.ReadDir(folder)
	require.NoError(t, err)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			found[entry.Name()] = fmt.Sprintf("%x", sha256.Sum256([]byte(read(t, filepath.Join(folder, entry.Name())))))
		}
	}
	assert.Equal(t, frozen, found)

	for pattern, latest := range map[string]int{
		"log-%d.rtlog.gz": versions.Log, "snapshot-%d.rtsnap": versions.Snapshot, "save-%d.rtsav": versions.Save,
		"report-%d.zip": versions.Report, "objects-%d.json": versions.Objects, "data-%d.tar.gz": versions.Objects,
	} {
		for version := 1; version <= latest; version++ {
			assert.Contains(t, frozen, fmt.Sprintf(pattern, version), "each version needs a file")
		}
	}
}

// The relic's match at frame 10.
const (
	hashAtTen  = uint64(0xa7c80947cf4b6a7e)
	stateAtTen = `table Entry[0] null {Frame: 4}
cosmetic Gleam[0] 0#1 {Level: 200}
cosmetic Gleam[1] 1#2 {Level: 201}
component Urn[0] 0#1 {Weight: 1.5, Beside: null, Marks: [-5, -8]}
component Urn[1] 1#2 {Weight: 4.5, Beside: 0#1, Marks: [-5, -8]}
resource Vault[0] null {Total: 1037, Motto: "Öl & co", Latest: [7, 65535], Luck: 17454036056956194106}
resource sim.Clock[0] null {Frame: 10, Spawned: 2, Rand: {state: 11191085797200817781, stream: 0}}
entities sim.Entities[0] 0#1 1
entities sim.Entities[1] 1#2 2
resource sim.Match[0] null {Seats: 2, Ended: false}
resource sim.Result[0] null {Total: 0}
resource sim.Setup[0] null {Last: 12}
`
)

func rowsOf(t *testing.T, state []byte) (rows string, hash uint64) {
	image, err := snapshot.Parse(state)
	require.NoError(t, err)
	for _, column := range image.Schema() {
		for row := range image.Rows(column.Name) {
			rows += fmt.Sprintf("%s %s[%d] %v %v\n", column.Role, column.Name, row.Index, row.Entity, row.Value)
		}
	}
	return rows, image.Hash()
}

func assertAtTen(t *testing.T, state []byte) {
	t.Helper()
	rows, hash := rowsOf(t, state)
	assert.Equal(t, stateAtTen, rows)
	assert.Equal(t, hashAtTen, hash)
}

// relicWorld returns the world in which the log, the save and the snapshot were made.
func relicWorld(t *testing.T) *sim.World {
	world, err := sim.NewWorld(relic, sim.Config{Players: 2, Seed: 7, Setup: terms.Value(Terms{12}), Assets: []snapshot.Asset{weights.Value([]int32{3, 9})}})
	require.NoError(t, err)
	return world
}

func TestAStoredSnapshotAndSaveOpenWhole(t *testing.T) {
	save, err := snapshot.ParseSave(stored(t, "save-1.rtsav"))
	require.NoError(t, err)
	require.NoError(t, relicWorld(t).Manifest().Compare(save.Manifest, "in the save"))
	for _, state := range [][]byte{stored(t, "snapshot-1.rtsnap"), save.State} {
		assertAtTen(t, state)
		world := relicWorld(t)
		require.NoError(t, world.Decode(0, state))
		world.Load(0)
		world.Advance(relicSeats(world, 10))
		world.Advance(relicSeats(world, 11))
		assert.Equal(t, "{Total: 1056}", world.Result().String())
	}
}

func openLog(data []byte) (*replay.Log, error) {
	return replay.Open(bytes.NewReader(data), int64(len(data)))
}

// verified plays a log in a world that is made from nothing but what the log holds.
func verified(t *testing.T, log *replay.Log) (*sim.World, uint64) {
	world, err := sim.NewWorld(relic, sim.ConfigOf(log.Manifest))
	require.NoError(t, err)
	hash, err := log.Verify(world)
	require.NoError(t, err)
	return world, hash
}

func TestAStoredLogOpensWhole(t *testing.T) {
	log, err := openLog(stored(t, "log-1.rtlog.gz"))
	require.NoError(t, err)
	require.NoError(t, relicWorld(t).Manifest().Compare(log.Manifest, "in the log"))
	assert.Equal(t, []int{0, 5, 10, 12}, log.Keyframes)
	assert.Equal(t, []int{8}, log.Recoveries)
	assert.True(t, log.Finished)
	assert.Equal(t, "{Total: 1056}", log.Result.String())

	world, _ := verified(t, log)
	assert.Equal(t, "{Total: 1056}", world.Result().String()) // of which the recovery brings 1000
	var hashes []uint64
	for step, err := range log.Steps(0) {
		require.NoError(t, err)
		for seat, want := range relicSeats(world, len(hashes)) {
			got := step.Seats[seat]
			assert.Equal(t, fmt.Sprintf("%t %x %x", want.Present, want.Input, want.Commands), fmt.Sprintf("%t %x %x", got.Present, got.Input, got.Commands), "frame %d", step.Frame)
		}
		hashes = append(hashes, step.Hash)
	}
	require.Len(t, hashes, 12)
	assert.NotContains(t, hashes, uint64(0))
	assert.Equal(t, hashAtTen, hashes[9])
	keyframe, err := log.State(10)
	require.NoError(t, err)
	assertAtTen(t, keyframe)
}

func indexOf(t *testing.T, report []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(report), int64(len(report)))
	require.NoError(t, err)
	require.Equal(t, "report.json", archive.File[0].Name)
	index, err := fs.ReadFile(archive, "report.json")
	require.NoError(t, err)
	return index
}

// valuesIn returns each value of some JSON, by its path.
func valuesIn(t *testing.T, data []byte) map[string]any {
	values := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(path+"/"+key, inner)
			}
		case []any:
			for i, inner := range value {
				walk(fmt.Sprint(path, "/", i), inner)
			}
		default:
			values[path] = value
		}
	}
	var whole any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&whole))
	walk("", whole)
	return values
}

func TestAStoredReportOpensWhole(t *testing.T) {
	file := stored(t, "report-1.zip")
	report, err := desync.Parse(file)
	require.NoError(t, err)
	assert.Equal(t, "17 sim.Setup Last", fmt.Sprint(report.Place.Frame, " ", report.Place.Component, " ", report.Place.Field))
	assert.Equal(t, []string{"99", "115"}, report.Place.Values)
	before, _ := rowsOf(t, report.Before)
	assert.Contains(t, before, "{Frame: 16,")
	require.Len(t, report.Accounts, 2)
	for i, account := range report.Accounts {
		rows, hash := rowsOf(t, account.State)
		assert.Contains(t, rows, "{Last: "+report.Place.Values[i]+"}")
		assert.Equal(t, []uint64{0x2cee2b2ade4ab6c4, 0x02d7078b48362f4b}[i], hash)
		assert.Len(t, backstage.Of(account.Steps)[0].Edits, 3)
	}
	assert.Equal(t, session.Moment{Tick: 24, Frame: 19, Confirmed: 19, Rollback: 1, Arrived: []int{19, 19}}, report.Accounts[0].Timeline[23])
	log, err := openLog(report.Log)
	require.NoError(t, err)
	_, hash := verified(t, log)
	assert.EqualValues(t, report.Accounts[report.Author].Hash, hash)

	// Every other value was read too, if it can be written again.
	again, err := report.Encode()
	require.NoError(t, err)
	values := valuesIn(t, indexOf(t, file))
	delete(values, "/format")
	require.Greater(t, len(values), 400)
	assert.Subset(t, valuesIn(t, indexOf(t, again)), values)
}

func TestEachFormatBeginsWithItsVersionAndRefusesANewer(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	for _, f := range []struct {
		name, magic string
		open        func([]byte) error
	}{
		{"log-1.rtlog.gz", "\x89RTKLOG\n", func(data []byte) error { return errorOf(openLog(data)) }},
		{"snapshot-1.rtsnap", "\x89RTKSNP\n", func(data []byte) error { return errorOf(snapshot.Parse(data)) }},
		{"save-1.rtsav", "\x89RTKSAV\n", func(data []byte) error { return errorOf(snapshot.ParseSave(data)) }},
	} {
		data := stored(t, f.name)
		require.Equal(t, f.magic+"\x01\x00", string(data[:10]))
		// Nothing after the version need make sense to this build.
		err := f.open([]byte(f.magic + "\x63\x00" + strings.Repeat("?", 99)))
		require.ErrorIs(t, err, snapshot.ErrNewer, f.name)
		require.ErrorContains(t, err, "99, and this build reads up to", f.name)
	}

	assert.Regexp(t, `^\{\s*"version": 1,`, string(stored(t, "objects-1.json")))
	assert.Regexp(t, `^\{"format":1,`, string(indexOf(t, stored(t, "report-1.zip"))))
	var newer bytes.Buffer
	archive := zip.NewWriter(&newer)
	index, err := archive.Create("report.json")
	require.NoError(t, err)
	fmt.Fprint(index, `{"format":99,"accounts":"of another shape"}`)
	require.NoError(t, archive.Close())
	_, err = desync.Parse(newer.Bytes())
	require.ErrorIs(t, err, snapshot.ErrNewer)
	assert.ErrorContains(t, err, "99, and this build reads up to")
}
