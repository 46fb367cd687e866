package arena_test

import (
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/examples/arena"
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
