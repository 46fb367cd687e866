package arena_test

import (
	"bytes"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

func confirmed[T comparable](m *match, events sim.EventHandle[T]) (all []T) {
	for notice := range events.Drain(m.World) {
		if notice.Phase == sim.Confirmed {
			all = append(all, notice.Data)
		}
	}
	return all
}

func TestEventsTellWhatTheStateShows(t *testing.T) {
	m := botMatch(t, 60, 4, 1)
	var hits, finds, points int
	for range 3600 {
		m.step()
		for _, hit := range confirmed(m, arena.Hits) {
			look, _ := arena.Looks.Get(m, hit.Victim)
			assert.EqualValues(t, m.Frame()-1, look.HurtAt)
			assert.Positive(t, hit.Damage)
			hits++
		}
		finds += len(confirmed(m, arena.Finds))
		for notice := range arena.KnockOuts.Drain(m.World) {
			assert.Equal(t, sim.Confirmed, notice.Phase)
			assert.False(t, m.inPlay(int(notice.Data.Seat)))
			points += bits.OnesCount64(notice.Data.By)
		}
	}
	score := 0
	for seat := range m.fighters {
		score += int(m.fighter(seat).Score)
	}
	assert.Equal(t, score, points)
	assert.Positive(t, min(hits, finds, points))
}

func TestEachJumpIsHeardAndAThirdPressIsNot(t *testing.T) {
	m := newMatch(t, 60, sim.Config{Players: 1})
	m.until("it stands", func() bool { return m.grounded(0) })
	for range 3 {
		m.tap(arena.Jump, 0)
		m.step()
	}
	assert.Equal(t, []arena.Leap{{Seat: 0}, {Seat: 0}}, confirmed(m, arena.Leaps))
}

func TestATakeOverHearsNothingOfTheStepsBeforeIt(t *testing.T) {
	for _, options := range []replay.Options{{Keyframes: replay.NoKeyframes}, {Keyframes: 500}} {
		m := botMatch(t, 60, 4, 1)
		var file bytes.Buffer
		writer := replay.NewWriter(&file, m.World, options)
		recorded, err := session.New(m.World, session.Config{LastFrame: 900, Recorder: writer})
		require.NoError(t, err)
		for tick := 0; !recorded.Done(); tick++ {
			arena.Inputs.Set(recorded.Input(0), arena.Input{Buttons: arena.Jump * arena.Buttons(tick/20%2)})
			recorded.Tick()
		}
		require.NoError(t, writer.Close())
		log, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
		require.NoError(t, err)

		m = botMatch(t, 60, 4, 1)
		taken, err := session.TakeOver(m.World, log, 800, session.Config{Local: []int{1}, LastFrame: 900})
		require.NoError(t, err)
		require.Empty(t, confirmed(m, arena.Leaps))
		for !taken.Done() {
			taken.Tick()
		}
		assert.NotEmpty(t, confirmed(m, arena.Leaps))
	}
}
