package examples_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
)

// TestRecordedLogsVerify is the test that every platform must pass. It needs only
// the core, so it runs under Node and qemu too.
func TestRecordedLogsVerify(t *testing.T) {
	for _, game := range examples.Games() {
		paths, err := filepath.Glob("../testdata/logs/" + game.Name() + "*" + replay.Extension)
		require.NoError(t, err)
		require.NotEmpty(t, paths, "%s has no recorded log", game.Name())

		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			log, err := replay.Open(bytes.NewReader(data), int64(len(data)))
			require.NoError(t, err, path)
			world, err := sim.NewWorld(game, sim.ConfigOf(log.Manifest))
			require.NoError(t, err, path)
			hash, err := log.Verify(world)
			require.NoError(t, err, path)
			assert.Equal(t, log.Last, world.Frame(), path)

			// A state stored on one platform must play on, alike, on any other.
			if log.Options().Keyframes > 0 {
				require.NoError(t, log.Seek(world, log.Last*2/3), path)
			}
			t.Logf("%s/%s: %s: %d frames, %016x", runtime.GOOS, runtime.GOARCH, filepath.Base(path), log.Last, hash)
		}
	}
}
