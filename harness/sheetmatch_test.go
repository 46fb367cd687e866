package harness

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
)

func TestASheetStandsInForALog(t *testing.T) {
	games, path := catalogue(examples.Games()), filepath.Join(t.TempDir(), "inputs.csv")
	require.NoError(t, os.WriteFile(path, []byte("game,tally\nframe,seat,buttons\n29,1,7\n"), 0o600))
	data, err := logFromCSV(t.Context(), games, path)
	require.NoError(t, err)
	game, err := games.find("tally")
	require.NoError(t, err)
	log, _, err := verifyBytes(t.Context(), game, data)
	require.NoError(t, err)
	assert.Equal(t, 30, log.Last)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = logFromCSV(cancelled, games, path)
	require.ErrorIs(t, err, errInterrupted)
}
