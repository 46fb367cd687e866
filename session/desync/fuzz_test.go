package desync_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

// FuzzArchives reads whole reports. Their files are not compressed, and have the checksum 0,
// which package zip takes for none.
func FuzzArchives(f *testing.F) {
	data := shortSample(f)
	var plain bytes.Buffer
	to := zip.NewWriter(&plain)
	rezip(f, data, func(name, content string) string {
		size := uint64(len(content))
		w, err := to.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: size, UncompressedSize64: size})
		require.NoError(f, err)
		_, err = io.WriteString(w, content)
		require.NoError(f, err)
		return content
	})
	require.NoError(f, to.Close())
	_, err := desync.Parse(plain.Bytes())
	require.NoError(f, err)
	mutate.Seed(f, 60, plain.Bytes(), data)

	f.Fuzz(func(t *testing.T, data []byte) {
		const deflatedAtMost = 1100 // times
		var report *desync.Report
		var err error
		require.Less(t, allocs.Bytes(func() { report, err = desync.Parse(data) }), uint64(4<<20+deflatedAtMost*len(data)))
		if err != nil {
			require.True(t, errors.Is(err, snapshot.ErrForeign) || errors.Is(err, snapshot.ErrNewer) || errors.Is(err, snapshot.ErrDamaged), err)
			return
		}
		first, err := report.Encode()
		require.NoError(t, err)
		again, err := desync.Parse(first)
		require.NoError(t, err)
		require.Equal(t, report.Place.Describe(), again.Place.Describe())
		require.Equal(t, report.Log, again.Log)
		require.Len(t, again.Accounts, len(report.Accounts))
		for i, a := range report.Accounts {
			require.Equal(t, a.State, again.Accounts[i].State)
		}
		report.Diagnose(nil)
	})
}
