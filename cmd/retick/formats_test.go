//go:build !retick_offline

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/server/cluster"
)

const formats = "../../testdata/formats"

// storedData unpacks the folder that a server left with --data. Its room "imported" has one whole
// entry. Its room "test" has the same, and then objects that were made, removed and moved.
func storedData(t *testing.T) (data, tokenFile string) {
	dir := t.TempDir()
	unpack(t, readFile(t, formats, "data-1.tar.gz"), dir)
	return filepath.Join(dir, "data"), filepath.Join(dir, "data", "operator.token")
}

func exported(t *testing.T, address, room string) string {
	file := filepath.Join(t.TempDir(), "export.json")
	objects(t, 0, address, "--room", room, "--export", file)
	return string(readFile(t, file))
}

func TestAStoredDataFolderAndExportOpenWhole(t *testing.T) {
	t.Parallel()
	data, token := storedData(t)
	_, address := serve(t, "--data", data)
	assert.JSONEq(t, string(readFile(t, formats, "data-1.json")), exported(t, address, "test"))
	assert.JSONEq(t, string(readFile(t, formats, "objects-1.json")), exported(t, address, "imported"))

	// The key and the token still serve, and the store takes more.
	const fingerprint = "5b9c9123e66c5689c6284892ed8872b1f54b821e143efeba0a419dd1df456a31"
	objects(t, 0, address, "--room", "new", "--fingerprint", fingerprint, "--token-file", token, "--import", filepath.Join(formats, "objects-1.json"))
	assert.JSONEq(t, string(readFile(t, formats, "objects-1.json")), exported(t, address, "new"))
}

func TestObjectsOfANewerFormatAreRefused(t *testing.T) {
	t.Parallel()
	newer := []byte(`{"version":99,"game":"test","objects":{"of":"another shape"}}`)
	data, token := storedData(t)
	node, err := cluster.Open(t.Context(), cluster.Config{Address: "127.0.0.1:1", Dir: filepath.Join(data, "nats")})
	require.NoError(t, err)
	_, add, err := node.OpenRoom(t.Context(), "test")
	require.NoError(t, err)
	require.NoError(t, add(t.Context(), newer, true))
	node.Close()

	_, address := serve(t, "--data", data)
	assert.Contains(t, objects(t, 1, address).Error, "it has version 99, and this build reads")

	file := filepath.Join(t.TempDir(), "newer.json")
	require.NoError(t, os.WriteFile(file, newer, 0o600))
	p := start(t, "objects", "--server", address, "--room", "imported", "--token-file", token, "--clear", "--import", file)
	require.Error(t, p.Wait())
	assert.Contains(t, p.stderr.String(), "it has version 99, and this build reads")
	assert.JSONEq(t, string(readFile(t, formats, "objects-1.json")), exported(t, address, "imported"))
}
