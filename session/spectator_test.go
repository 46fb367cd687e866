package session_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
)

func TestSpectatorsComeAtAnyTimeAndSeeDeparturesOnThePlayersFrame(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 2).each(lasting(500)).each(brisk)
	tb.commands = true
	early := tb.start().spectate()
	tb.run(100).spectate()
	tb.run(60).machines[1].frozen = true
	tb.run(300).spectate()
	tb.finish().requireFinishers(0, 2, 3, 4, 5)

	left := tb.machines[0].heard(session.PlayerLeft)
	assert.Equal(t, left, early.heard(session.PlayerLeft))
	assert.Equal(t, []int{left[0].Frame}, early.presence(1))
	assert.Zero(t, early.Stats().Rollbacks)
	assert.False(t, early.Playing())
}

func TestASpectatorSwitchesWhenItsPlayerFallsSilentAndLosesNoFrame(t *testing.T) {
	for victim := range 3 {
		tb := newTable(t, 1, lossy, 0, 1, 2).each(brisk).start()
		watcher := tb.spectate()
		tb.run(100).machines[victim].frozen = true
		tb.finish().requireFinishers(append(watcher.Players(), 3)...)
		assert.Greater(t, len(watcher.steps), 280)
	}
}

func TestASpectatorThatPausesCatchesUp(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).each(lasting(2000)).start()
	watcher := tb.spectate()
	behind := func() int { return tb.machines[0].Stats().Frame - watcher.Stats().Frame }
	tb.run(100)
	usual := behind()
	require.Less(t, usual, 25)

	watcher.frozen = true
	tb.run(600)
	watcher.frozen = false
	tb.run(1)
	assert.Greater(t, behind(), 590, "it takes only a few steps in a tick")
	tb.run(100)
	assert.Less(t, behind(), usual+10)
	tb.finish().requireFinishers(0, 1, 2)
}

func TestASlowOrDeadSpectatorCostsThePlayersNothing(t *testing.T) {
	play := func(mistreat func(tb *table, watcher *machine)) (*machine, *machine) {
		tb := newTable(t, 1, clean, 0, 1).each(lasting(6000)).each(brisk).start()
		watcher := tb.spectate()
		for tb.run(100); !tb.machines[0].Done(); tb.turn() {
			mistreat(tb, watcher)
			require.Less(t, tb.machines[0].links[2].Backlog()+tb.machines[1].links[2].Backlog(), 200<<10)
		}
		require.Equal(t, session.Finished, tb.machines[0].Status())
		require.Zero(t, tb.machines[0].Stats().StalledTicks+tb.machines[1].Stats().StalledTicks)
		return tb.machines[0], watcher
	}

	player, _ := play(func(_ *table, watcher *machine) { watcher.frozen = true })
	require.EqualError(t, player.heard(session.LinkEnded)[0].Err, "a spectator timed out: nothing came over its link for 3s")

	player, watcher := play(func(tb *table, watcher *machine) { watcher.frozen = tb.turns%20 != 0 })
	assert.Empty(t, player.heard(session.LinkEnded))
	assert.InDelta(t, 6000*8/20, watcher.Stats().Frame, 200, "it goes on as fast as it can")
}

func TestASpectatorWithNoPlayerDropsAfterThreeTimeouts(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).each(brisk).start()
	watcher := tb.spectate()
	tb.run(100)
	tb.machines[0].frozen, tb.machines[1].frozen = true, true
	require.NoError(t, tb.run(175).machines[2].Err())
	tb.run(45)
	require.ErrorIs(t, watcher.Err(), session.ErrTimeout)
}

func TestASpectatorIsToldWhenThereIsNothingLeftToWatch(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1)
	tb.machines[1].game.flipAt = 100
	watcher := tb.start().spectate()
	tb.run(140)
	require.ErrorContains(t, watcher.Err(), "first differ at frame 100")

	tb = newTable(t, 1, clean, 0).start()
	watcher = tb.spectate()
	tb.run(50).machines[0].Leave()
	tb.run(20)
	require.ErrorContains(t, watcher.Err(), "every player has left")
}

func TestAPlayerFeedsSixtyFourSpectators(t *testing.T) {
	tb := newTable(t, 1, lossy, 0).start()
	finishers := []int{0}
	for i := range session.MaxSpectators {
		tb.run(1).spectate()
		finishers = append(finishers, i+1)
	}
	var extra netpeer.Link
	extra, _ = tb.network.Pair(clean)
	require.ErrorContains(t, tb.machines[0].AddSpectator(extra), "64 spectators already")
	tb.finish().requireFinishers(finishers...)
}

func TestASpectatorsDesyncIsItsOwn(t *testing.T) {
	for _, recovers := range []bool{false, true} {
		tb := newTable(t, 1, lossy, 0, 1).each(func(m *machine) { m.config.Recover = recovers }).start()
		watcher := tb.spectate()
		watcher.game.flipAt = 100
		if tb.finish(); recovers {
			tb.requireFinishers(0, 1, 2)
			assert.Equal(t, 100, watcher.heard(session.MatchRecovered)[0].Frame)
		} else {
			tb.requireFinishers(0, 1)
			require.EqualError(t, watcher.Err(), "desync: the peers' states first differ at frame 100")
		}
		assert.Empty(t, tb.machines[0].heard(session.MatchRecovered))
	}
}

func TestARematchHasANewSetupAndTheSameLinks(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1).start()
	tb.spectate()
	tb.finish().requireFinishers(0, 1, 2)
	first := tb.machines[0].game.live

	tb.each(func(m *machine) {
		m.game.live, m.game.manifest.Seed, m.config.Match, m.config.Timeout = mix{digest: 5}, 5, 1, time.Second
		if m.seats != nil {
			m.watchers = []netpeer.Link{m.links[2]}
		}
	}).start().finish().requireFinishers(0, 1, 2)
	assert.NotEqual(t, first, tb.machines[2].game.live)
}

func TestASpectatorReturnsToAPlayerThatOnceDeniedIt(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody).each(lasting(2000)).start().run(30)
	watcher := tb.spectate()
	tb.run(400).cut(3*time.Second, []int{0}, []int{1})
	joiner := tb.run(30).join(1)
	tb.run(600)
	require.True(t, joiner.Playing())
	require.InDelta(t, joiner.Stats().Frame, watcher.Stats().Frame, 90, "it has caught up")
	tb.machines[0].Leave()
	tb.finish()
	require.Equal(t, session.Finished, watcher.Status())
}

func TestASpectatorMakesUpTheAgeOfASharedSnapshot(t *testing.T) {
	tb := newTable(t, 1, clean, 0).start().run(60)
	first := tb.spectate()
	second := tb.run(28).spectate()
	tb.run(40)
	require.Equal(t, first.first, second.first)
	assert.InDelta(t, first.Stats().Frame, second.Stats().Frame, 10)
}
