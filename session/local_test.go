package session_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session"
	"github.com/retick/retick/snapshot"
)

func unrecorded(m *machine) { m.config.Recorder = nil }

func TestALocalMatchSavesAndLoads(t *testing.T) {
	for _, every := range []int{1, 8} {
		tb := newTable(t, 1, clean, 0, 0).each(unrecorded).each(sparse(every)).each(func(m *machine) { m.config.Delay = every - 1 }).start().run(101)
		m := tb.machines[0]
		state := m.game.live
		saved, err := m.Save()
		require.NoError(t, err)

		for range 50 {
			tb.run(30)
			require.NoError(t, m.Load(saved))
			require.Equal(t, state, m.game.live)
		}
		assert.Less(t, len(m.game.slots), 8, "no slot is lost")

		tb.finish()
		require.Equal(t, session.Finished, m.Status())
		require.NoError(t, m.Load(saved), "after the end too")
		require.Equal(t, 102, tb.run(1).machines[0].Stats().Frame)

		_, err = m.Hold()
		require.NoError(t, err)
		require.NoError(t, m.Load(saved))
		require.Equal(t, state, tb.run(10).machines[0].game.live, "a held match stays so")
	}
}

func TestALoadThatFailsLeavesTheMatchAsItWas(t *testing.T) {
	tb := newTable(t, 1, clean, 0).each(unrecorded).start().run(50)
	m := tb.machines[0]
	state := m.game.live
	require.EqualError(t, m.Load([]byte("junk")), "the saved state does not load: not a retick save")
	save := func(change func(*snapshot.Save)) []byte {
		s := snapshot.Save{Manifest: m.game.manifest, State: (&mixer{slots: []mix{{frame: 301}}}).Encode(0)}
		change(&s)
		data, err := s.Encode()
		require.NoError(t, err)
		return data
	}
	require.ErrorContains(t, m.Load(save(func(s *snapshot.Save) { s.State = nil })), "not a mix")
	require.ErrorContains(t, m.Load(save(func(s *snapshot.Save) { s.Manifest.Version = 0 })), "the game version is 1 here and 0 in the save")
	require.ErrorContains(t, m.Load(save(func(s *snapshot.Save) { s.Manifest.Assets = []snapshot.Asset{{Name: "level"}} })), "asset level")
	late := save(func(s *snapshot.Save) { s.Manifest.Seed++ })
	require.EqualError(t, m.Load(late), "the first frame, 301, is not from 0 to the last, 300")
	require.Equal(t, state, m.game.live)
	require.Equal(t, 51, tb.run(1).machines[0].game.live.frame)

	require.ErrorContains(t, newTable(t, 1, clean, 0).start().machines[0].Load(late), "a log holds one course of play")
	require.ErrorContains(t, newTable(t, 1, clean, 0, 1).start().machines[0].Load(late), "only a local match can load")
}

func TestADroppedPeerCarriesOnAlone(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 2).each(brisk).start().run(100)
	m := tb.machines[2]
	_, err := m.CarryOn()
	require.ErrorContains(t, err, "has not ended")
	tb.partition(time.Hour, []int{2}, []int{0, 1})
	tb.finish().requireFinishers(0, 1)

	last := m.game.live
	alone, err := m.CarryOn()
	require.NoError(t, err)
	require.Equal(t, last, m.game.live)
	assert.Equal(t, []int{2}, alone.Players())
	for range 300 - last.frame {
		require.True(t, alone.Tick())
	}
	assert.Equal(t, session.Finished, alone.Status())
}

// recordMatch returns the log of a match in which seat 2 leaves.
func recordMatch(t *testing.T) (*table, *replay.Log) {
	tb := newTable(t, 1, lossy, 0, 1, 2).each(lasting(700))
	tb.commands = true
	var file bytes.Buffer
	writer := replay.NewWriter(&file, tb.machines[1].game, replay.Options{Keyframes: 100})
	tb.machines[1].config.Recorder = writer
	leaver := tb.start().run(400).machines[2]
	leaver.seats = nil
	leaver.Leave()
	tb.finish()
	require.NoError(t, writer.Close())
	log, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	return tb, log
}

func TestASeatIsTakenOverFromAnyFrameOfALog(t *testing.T) {
	tb, log := recordMatch(t)
	original := tb.machines[0]
	for _, frame := range []int{0, 1, 100, 333, 699, 700} {
		m := &machine{game: newMixer(3, tb.options)}
		match, err := session.TakeOver(m.game, log, frame, session.Config{Local: []int{0}, LastFrame: 720, Recorder: m})
		require.NoError(t, err)
		require.Equal(t, original.recorded[frame], m.game.live.digest)

		// It plays as it did then, until ten frames before the end.
		for at := frame; !match.Done(); at++ {
			if at < 690 {
				match.Input(0).CopyFrom(&original.steps[at][0])
			} else {
				match.Input(0).Input[0]++
			}
			match.Tick()
		}
		for at := frame; at < 700; at++ {
			require.Equal(t, original.steps[at][1:], m.steps[at-frame][1:])
			require.Equal(t, at < 690, original.recorded[at+1] == m.recorded[at+1-frame], "frame %d", at)
		}
		assert.False(t, m.steps[700-frame][1].Present, "the log has ended")
	}
	_, err := session.TakeOver(newMixer(3, tb.options), log, 701, session.Config{})
	require.EqualError(t, err, "the log holds frames 0 to 700, not 701")
}
