package baseline

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRecordingAddsPromisesAndNeverDropsOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "promises.txt")
	require.ErrorIs(t, hold(path, []string{"b"}, false), os.ErrNotExist)
	require.NoError(t, hold(path, []string{"b"}, true))
	require.NoError(t, hold(path, []string{"b"}, false))

	require.ErrorContains(t, hold(path, []string{"b", "a"}, false), "lacks:\n+ a\n")
	require.NoError(t, hold(path, []string{"b", "a"}, true))
	for _, record := range []bool{false, true} {
		require.ErrorContains(t, hold(path, []string{"a", "c"}, record), "- b\nand there is now:\n+ c\n")
	}
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "a\nb\n", string(kept))

	require.NoError(t, os.WriteFile(path, []byte("a\r\nb\r\n"), 0o600)) // as git may leave it on Windows
	assert.NoError(t, hold(path, []string{"a", "b"}, false))
}
