package play_test

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/play"
	"github.com/retick/retick/snapshot"
)

func TestAReplayKeepsTimeAndSeeksBothWays(t *testing.T) {
	data, err := os.ReadFile("../testdata/logs/pong.rtlog")
	require.NoError(t, err)
	log, err := replay.Open(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	_, err = play.NewReplay(tally.Game, log)
	require.ErrorIs(t, err, snapshot.ErrMismatch)
	r, err := play.NewReplay(pong.Game, log)
	require.NoError(t, err)

	now := time.Unix(0, 0)
	after := func(wait time.Duration, speed float64) int {
		now, r.Speed = now.Add(wait), speed
		require.NoError(t, r.Update(now))
		assert.Equal(t, r.Frame(), r.World.Frame())
		return r.Frame()
	}
	assert.Equal(t, 0, after(0, 1))
	assert.Equal(t, 7, after(125*time.Millisecond, 1))
	assert.InDelta(t, 0.5, r.Blend(), 1e-6)
	assert.Equal(t, 7, after(time.Second, 0))
	assert.Equal(t, 37, after(time.Hour, 2), "a hidden tab makes up a quarter of a second")
	ball := pong.TheBall.Get(r.World)

	require.NoError(t, r.Seek(log.Last+100))
	assert.True(t, r.Done())
	assert.Equal(t, log.Last, after(time.Second, 1))
	require.NoError(t, r.Seek(37))
	assert.Equal(t, ball, pong.TheBall.Get(r.World))
}
