package session_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/session"
)

func recovering(m *machine) { m.config.Recover = true }

func TestTheLargestGroupWinsARecoveryAndInATieTheLowestSeat(t *testing.T) {
	for _, c := range []struct {
		owners, wrong []int
		wrongWins     bool
	}{
		{[]int{0, 1, 2}, []int{0}, false},
		{[]int{0, 1, 2}, []int{1, 2}, true},
		{[]int{0, 1}, []int{0}, true},
		{[]int{0, 1}, []int{1}, false},
		{[]int{0, 1, 2, 3}, []int{0, 3}, true},
		{[]int{0, 0, 0, 1, 2}, []int{0}, false},
	} {
		for seed := range uint64(10) {
			rng := rand.New(rand.NewPCG(seed, 2))
			tb, frame := newTable(t, seed, lossy, c.owners...).each(recovering), pick(rng, 1, 300, 30+rng.IntN(270), 30+rng.IntN(270))
			tb.commands = true
			var everyone []int
			for i := range tb.machines {
				everyone = append(everyone, i)
			}
			for _, i := range c.wrong {
				tb.machines[i].game.flipAt = frame
			}
			watcher := tb.start().spectate()
			tb.finish().requireFinishers(append(everyone, len(everyone))...)

			tb.each(func(m *machine) {
				if m == watcher && watcher.first.frame >= frame {
					return
				}
				events := m.heard(session.MatchRecovered)
				require.Len(t, events, 1, "%v, seed %d", c, seed)
				desync, _ := errors.AsType[*session.Desync](events[0].Err)
				require.Equal(t, frame, desync.Frame)
				require.Len(t, m.recovered, 1, "the log has it too")
				require.Equal(t, c.wrongWins, m.recovered[frame].digest == desync.Hashes[tb.machines[c.wrong[0]].seats[0]])
				require.Equal(t, m != watcher, desync.State != nil)
			})
		}
	}
}

func TestARecoveryAndAJoinMayOverlap(t *testing.T) {
	for frame := 100; frame < 200; frame += 3 {
		tb := newTable(t, uint64(frame), lossy, 0, 1, nobody).each(recovering).each(lasting(400))
		tb.machines[frame%2].game.flipAt = frame
		joiner := tb.start().run(100).join(2)
		tb.finish().requireFinishers(0, 1, 2)
		require.True(t, joiner.Playing())
	}
}

func TestAGameThatNeverAgreesIsNotRecoveredForEver(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 2).each(recovering)
	tb.machines[1].game.flipFrom = 100
	tb.start().finish().each(func(m *machine) {
		require.ErrorIs(t, m.Err(), session.ErrDesync)
		assert.Len(t, m.heard(session.MatchRecovered), 9)
	})
}

func sparse(every int) func(m *machine) { return func(m *machine) { m.config.SaveEvery = every } }

func TestSparseSavingSavesLessAndPlaysTheSame(t *testing.T) {
	saves := map[int]int{}
	for _, every := range []int{1, 7, 16} {
		tb := newTable(t, 1, lossy, 0, 1, nobody).each(sparse(every)).start().run(60)
		tb.spectate()
		tb.join(2)
		tb.finish().requireFinishers(0, 1, 2, 3)
		m := tb.machines[0]
		saves[every] = m.game.saves
		for frame := 1; frame <= 300; frame++ {
			require.Equal(t, frame%every == 0 || frame == 300, m.recorded[frame] != 0, "frame %d", frame)
		}
		assert.Less(t, m.Stats().MaxRollback, session.DefaultWindow+every)
	}
	assert.Less(t, saves[7], saves[1]/5)
	assert.Less(t, saves[16], saves[1]/10)
}

func TestSparseSavingStillFindsADesync(t *testing.T) {
	for frame := 281; frame <= 300; frame++ {
		found := min((frame+7)/8*8, 300)
		tb := newTable(t, uint64(frame), lossy, 0, 1, 2).each(sparse(8))
		tb.machines[1].game.flipAt = frame
		tb.start().finish().each(func(m *machine) {
			require.EqualError(t, m.Err(), fmt.Sprintf("desync: the peers' states differ at frame %d or shortly before", found))
		})

		tb = newTable(t, uint64(frame), lossy, 0, 1, 2).each(sparse(8)).each(recovering)
		tb.machines[0].game.flipAt = frame
		tb.start().finish().requireFinishers(0, 1, 2)
		require.Contains(t, tb.machines[0].recovered, found)
	}
}

func TestWithSparseSavingAMatchEndsOnASavedState(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1).each(sparse(8)).each(func(m *machine) { m.game.endAt = 100 }).start()
	tb.spectate()
	tb.finish().requireFinishers(0, 1, 2)
	last := tb.machines[0].game.live
	assert.True(t, last.ended && last.frame < 300 && last.frame%8 == 0, "%+v", last)
}

func TestASpectatorOfALoserGetsTheWinningState(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 2).each(recovering).each(sparse(16)).each(func(m *machine) { m.game.endAt = 150 }).start().run(30)
	tb.watchThroughTap(tb.machines[2])
	tb.machines[3].game.endAt, tb.machines[2].game.flipAt = 150, 148
	tb.finish().requireFinishers(0, 1, 2, 3)
}

func TestARecoveryAtAnyPointOfTheEnding(t *testing.T) {
	for seed := range uint64(96) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tb := newTable(t, seed, lossy, 0, 1, 2, nobody).each(recovering).each(sparse([]int{1, 1, 5}[seed%3])).each(func(m *machine) { m.game.endAt = 150 }).start().run(30)
			tb.spectate()
			tb.machines[seed%4].game.flipAt = 149 + int(seed/4%4)
			tb.run(30 + int(seed/16)*12).join(3)
			tb.finish().requireFinishers(0, 1, 2, 3, 4)
		})
	}
}

func TestAJoinerIsMendedThoughItGoesAstrayAtAnyPoint(t *testing.T) {
	for at := 60; at < 110; at++ {
		tb := newTable(t, 1, clean, 0, nobody).each(recovering).each(lasting(150)).start().run(60)
		joiner := tb.arrive(1)
		joiner.game.flipAt = at
		tb.boot(joiner)
		tb.finish().requireFinishers(0, 1)
	}
}

func TestAHopelessMatchEndsForAPeerThatHearsOfItAsTheLinkCloses(t *testing.T) {
	for seed := range uint64(20) {
		tb := newTable(t, seed, lossy, 0, 1).each(recovering).each(lasting(3000)).start()
		tb.runUntil(func() bool {
			tb.machines[1].game.flipAt = tb.machines[1].Stats().Frame + 1
			for i, m := range tb.machines {
				if m.Done() {
					require.NoError(t, m.links[1-i].Close())
				}
			}
			return tb.machines[0].Done() && tb.machines[1].Done()
		})
		tb.each(func(m *machine) { require.Equal(t, session.Desynced, m.Status(), "seed %d", seed) })
	}
}
