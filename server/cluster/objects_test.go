package cluster_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/server/cluster"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/snapshot"
)

func embed(t *testing.T, c cluster.Config) (*cluster.Node, error) {
	c.Address = "here"
	return cluster.Open(t.Context(), c)
}

// write adds entries to a room. Those that begin with a capital letter are whole.
func write(t *testing.T, node *cluster.Node, room string, entries ...string) error {
	_, add, err := node.OpenRoom(t.Context(), room)
	for _, entry := range entries {
		if err == nil {
			err = add(t.Context(), []byte(entry), entry[0] < 'a')
		}
	}
	return err
}

func read(t *testing.T, node *cluster.Node, room string) (string, error) {
	entries, _, err := node.OpenRoom(t.Context(), room)
	return string(bytes.Join(entries, []byte(" "))), err
}

func TestEntriesOutlastTheServerFromTheLastWholeOne(t *testing.T) {
	t.Parallel()
	config, long := cluster.Config{Dir: t.TempDir()}, strings.Repeat("Long", 400_000)
	node, err := embed(t, config)
	require.NoError(t, err)
	require.NoError(t, write(t, node, "a.*", "One", "two", long, "four"))
	require.NoError(t, write(t, node, "b", "Other"))
	_, err = embed(t, config)
	require.ErrorContains(t, err, "another server is using")
	node.Close()

	node, err = embed(t, config)
	require.NoError(t, err)
	defer node.Close()
	for room, want := range map[string]string{"a.*": long + " four", "b": "Other", "c": ""} {
		got, err := read(t, node, room)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAServerThatHasLostARoomCannotWriteToIt(t *testing.T) {
	t.Parallel()
	node, err := embed(t, cluster.Config{})
	require.NoError(t, err)
	defer node.Close()
	_, stale, err := node.OpenRoom(t.Context(), "den")
	require.NoError(t, err)
	require.NoError(t, write(t, node, "den", "New"))
	require.ErrorContains(t, stale(t.Context(), []byte("Old"), true), "another server has written")
	got, _ := read(t, node, "den")
	assert.Equal(t, "New", got)
}

func TestAFullStoreTakesOnlyWhatShrinks(t *testing.T) {
	t.Parallel()
	node, err := embed(t, cluster.Config{MaxStore: 10_000})
	require.NoError(t, err)
	defer node.Close()
	big := strings.Repeat("X", 9000)
	require.NoError(t, write(t, node, "den", big))
	require.ErrorIs(t, write(t, node, "hall", big), authority.ErrStoreFull)
	require.ErrorIs(t, write(t, node, "den", strings.ToLower(big)), authority.ErrStoreFull)
	require.NoError(t, write(t, node, "den", big[:2000]))
	require.NoError(t, write(t, node, "hall", big[:5000]))
}

func TestDamageIsNamedEachTimeAndNeverTakenForAnEmptyStore(t *testing.T) {
	t.Parallel()
	flip := func(words string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(words), []byte(strings.ToUpper(words)), 1) }
	}
	for name, c := range map[string]struct {
		file   string
		damage func([]byte) []byte // nil to remove it
	}{
		"no stream":         {"retick-1-objects", nil},
		"no messages":       {".blk", nil},
		"a broken stream":   {"meta.inf", flip("retick")},
		"a cut file":        {".blk", func(data []byte) []byte { return data[:len(data)-20] }},
		"an empty file":     {".blk", func([]byte) []byte { return []byte{} }},
		"a bad first entry": {".blk", flip("Whole of den")},
		"a bad middle one":  {".blk", flip("second of den")},
		"a bad last one":    {".blk", flip("third of den")},
		"a bad count":       {"objects.count", func([]byte) []byte { return []byte("many") }},
	} {
		config := cluster.Config{Dir: t.TempDir()}
		node, err := embed(t, config)
		require.NoError(t, err)
		require.NoError(t, write(t, node, "den", "Whole of den", "second of den", "third of den"))
		require.NoError(t, write(t, node, "hall", "Whole of hall"))
		node.Close()

		require.NoError(t, filepath.WalkDir(config.Dir, func(path string, _ fs.DirEntry, _ error) error {
			if !strings.HasSuffix(path, c.file) {
				return nil
			}
			if data, _ := os.ReadFile(path); c.damage != nil {
				return os.WriteFile(path, c.damage(data), 0o600)
			}
			return os.RemoveAll(path)
		}))
		for try := range 2 {
			if node, err = embed(t, config); err == nil {
				_, err = read(t, node, "den")
				node.Close()
			}
			assert.ErrorIs(t, err, snapshot.ErrDamaged, fmt.Sprint(name, try))
		}
	}
}
