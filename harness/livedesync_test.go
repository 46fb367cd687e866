package harness_test

import (
	"log/slog"
	"net"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/server"
	"github.com/retick/retick/session/desync"
)

func TestLivePeersEachWriteAReportOfBothSides(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go server.New(server.Config{Logger: slog.New(slog.DiscardHandler)}).Serve(t.Context(), listener) //nolint:errcheck // it ends with the test

	var results [2]result
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			results[i] = runWith(t, simple(1, adding(30, int64(i))), "peer", "--server", listener.Addr().String(), "--bind", "127.0.0.1", "--bot", "--json")
		})
	}
	group.Wait()
	for _, r := range results {
		r.want(t, 1, "first differ at frame 31")
		data, err := os.ReadFile(r.json(t)["report"].(string))
		require.NoError(t, err)
		report, err := desync.Parse(data)
		require.NoError(t, err)
		assert.Equal(t, "Sum", report.Place.Field)
		assert.Contains(t, report.Place.System, "counting")
		assert.NotEmpty(t, report.Accounts[1-report.Author].Build.Go)
	}
}
