package session_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

func lasting(frames int) func(m *machine) {
	return func(m *machine) { m.config.LastFrame = frames }
}

func TestAJoinerComesInOnOneFrameAndStallsNobody(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody, 1, nobody).start().run(100)
	joiner := tb.join(1, 3)
	require.False(t, joiner.Playing())
	tb.finish().requireFinishers(0, 1, 2)

	frame := joiner.heard(session.PlayerJoined)[0].Frame
	assert.Less(t, frame, 100+90, "it takes a second or so")
	tb.each(func(m *machine) {
		require.Equal(t, []session.Event{{Kind: session.PlayerJoined, Frame: frame, Seat: 1}, {Kind: session.PlayerJoined, Frame: frame, Seat: 3}}, m.heard(session.PlayerJoined))
		require.Equal(t, []int{frame}, m.presence(1))
		require.Equal(t, []int{0, 1, 2, 3}, m.Players())
	})
	assert.Zero(t, tb.machines[0].Stats().StalledTicks+tb.machines[1].Stats().StalledTicks)
	assert.InDelta(t, tb.machines[0].Stats().Rollbacks, 2*joiner.Stats().Rollbacks, 40, "it plays as the others do")
	given := joiner.given[3]
	assert.Equal(t, given[len(given)-1].Input, joiner.steps[len(joiner.steps)-1][3].Input)
}

func TestALocalMatchTakesJoinersUpToSixteen(t *testing.T) {
	owners := append([]int{0}, make([]int, 15)...)
	for seat := 1; seat < 16; seat++ {
		owners[seat] = nobody
	}
	tb := newTable(t, 1, lossy, owners...).each(lasting(900)).start()
	tb.commands = false
	for seat := 1; seat < 16; seat++ {
		tb.run(seat % 3 * 10).join(seat)
	}
	tb.finish().requireFinishers(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
	assert.Len(t, tb.machines[0].Players(), 16)
}

func TestARestartedPeerTakesItsSeatBackWithoutATimeout(t *testing.T) {
	for seed := range uint64(20) {
		tb := newTable(t, seed, lossy, 0, 1, 2).each(lasting(500))
		tb.commands = true
		tb.start().run(100).machines[1].frozen = true
		tb.join(1)
		tb.finish().requireFinishers(0, 2, 3)
		require.ErrorContains(t, tb.machines[0].heard(session.PlayerLeft)[0].Err, "it has started again")
		changes := tb.machines[0].presence(1)
		require.Len(t, changes, 2)
		assert.Less(t, tb.machines[0].Stats().StalledTicks, 150)
	}
}

func TestALargeSnapshotTravelsInCompressedChunks(t *testing.T) {
	const size = 8 << 20
	ballast, rng := make([]byte, size), rand.New(rand.NewPCG(1, 1))
	for i := 0; i < size; i += 16 {
		ballast[i] = byte(rng.Uint32())
	}
	tb := newTable(t, 1, clean, 0, nobody).each(lasting(600))
	host := tb.machines[0]
	host.game.ballast = ballast
	tb.start().run(50)
	joiner := tb.arrive(1)
	link := joiner.tap(0)
	tb.boot(joiner)
	watcher := tb.spectate()
	tb.finish().requireFinishers(0, 1, 2)

	chunks := link.messages(kindChunk)
	assert.Len(t, chunks, size>>16+1)
	assert.Less(t, len(bytes.Join(chunks, nil)), size/4)
	assert.Equal(t, 1, host.game.encodes, "followers that come together share one")
	assert.Equal(t, joiner.first, watcher.first)
	assert.True(t, joiner.Playing())
	assert.Zero(t, host.Stats().StalledTicks)
}

func TestAJoinerOutlastsTheLossOfItsSourceAtAnyPoint(t *testing.T) {
	for wait := 0; wait < 90; wait += 3 {
		tb := newTable(t, uint64(wait), lossy, 0, 1, 2, nobody).each(lasting(600)).each(brisk)
		tb.each(func(m *machine) { m.game.ballast = make([]byte, 1<<19) })
		taps := map[int]*tap{}
		joiner := tb.start().run(50).arrive(3)
		for seat := range 3 {
			taps[seat] = joiner.tap(seat)
		}
		tb.boot(joiner)
		source := -1
		tb.runUntil(func() bool {
			for seat := range 3 {
				if len(taps[seat].messages(kindState)) > 0 {
					source = seat
				}
			}
			return source >= 0
		})
		tb.run(wait).machines[source].frozen = true
		tb.finish().requireFinishers(joiner.Players()...)
		require.Len(t, joiner.Players(), 3, "after %d ticks", wait)
	}
}

func TestAJoinerThatDiesAtAnyPointLeavesTheMatchWhole(t *testing.T) {
	for wait := 0; wait < 100; wait += 2 {
		tb := newTable(t, uint64(wait), lossy, 0, 1, nobody).each(brisk).start().run(30)
		joiner := tb.join(2)
		tb.run(wait)
		joiner.frozen = true
		tb.finish().requireFinishers(0, 1)
		require.Equal(t, []int{0, 1}, tb.machines[0].Players())
	}
}

func TestTheOnlyPlayerMayLeaveWhileAJoinerComesIn(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody).start().run(30)
	host, joiner := tb.machines[0], tb.join(1)
	tb.runUntil(func() bool { return len(host.Players()) == 2 })
	host.seats = nil
	host.Leave()
	tb.finish().requireFinishers(1)
	assert.Equal(t, []int{1}, joiner.Players())
}

func TestAJoinerThatCannotReachEveryPlayerIsNotAdmitted(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, nobody).each(lasting(600)).each(brisk).start().run(30)
	joiner := tb.arrive(2)
	joiner.config.Links[1] = nil
	tb.boot(joiner)
	tb.finish().requireFinishers(0, 1)
	require.EqualError(t, joiner.Err(), "this peer timed out: it was not admitted within 3s, for want of word from seat 1")
	assert.Zero(t, tb.machines[0].Stats().StalledTicks)
}

func TestAJoinerOfAnotherMatchIsRefusedAtOnce(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, nobody).start().run(30)
	joiner := tb.arrive(2)
	joiner.game.manifest.Version++
	tb.boot(joiner)
	require.ErrorContains(t, tb.run(10).machines[2].Err(), "refused: mismatch: the game version is 2 here and 1")
	require.ErrorIs(t, tb.machines[0].heard(session.LinkEnded)[0].Err, session.ErrRefused)
	tb.finish().requireFinishers(0, 1)
}

func TestLinksThatCannotBeUsedAreRefused(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).start()
	m, watcher := tb.machines[0], tb.spectate()
	fresh := func() netpeer.Link { link, _ := tb.network.Pair(clean); return link }
	require.EqualError(t, m.Connect(fresh(), 0), "seat 0 is played here")
	require.EqualError(t, m.Connect(fresh(), 2), "seat 2 is not from 0 to 1")
	require.ErrorContains(t, m.Connect(fresh()), "needs its seats")
	require.ErrorContains(t, m.Connect(m.config.Links[1], 1), "has that link already")
	require.EqualError(t, m.AddSpectator(nil), "the link is nil")
	require.ErrorContains(t, watcher.AddSpectator(fresh()), "not another spectator")
	require.ErrorIs(t, watcher.Kick(0, ""), session.ErrNotPlaying)
	require.ErrorIs(t, tb.finish().machines[0].Connect(fresh(), 1), session.ErrOver)

	_, err := session.Join(m.game, session.Config{Local: []int{0}, Timeout: time.Second})
	require.EqualError(t, err, "a joiner needs a link to a player")
	_, err = session.Spectate(m.game, session.Config{Local: []int{0}})
	require.EqualError(t, err, "a spectator has no local seat")
}

// Each decision voids a joiner's request. A vote called on word that is older than the
// decision would fail, and void the next request, and so on.
func TestNoVoteOnAJoinIsCalledBeforeAllAreWilling(t *testing.T) {
	for seed := range uint64(10) {
		far := simnet.Conditions{Delay: 150 * time.Millisecond, Loss: 0.25, Reorder: 0.3}
		tb := newTable(t, seed, far, 0, 1, 2, 3, 4, 5, nobody, nobody).each(lasting(0))
		link := tb.tapped()
		first := tb.start().run(100).join(6)
		second := tb.run(40).join(7)
		tb.runUntil(func() bool { return first.Playing() && second.Playing() })
		tb.run(100)
		require.LessOrEqual(t, len(link.messages(kindDecision)), 2, "seed %d", seed)
	}
}

// Nobody touches a pad here, so nothing else causes a rollback.
func TestAJoinThatIsDecidedLateTakesBackTheFramesPlayedWithoutIt(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, nobody)
	tb.options.Neutral = pad{}
	var withheld []func()
	withholding := true
	for i, m := range tb.machines {
		m.game = newMixer(3, tb.options)
		link := m.tap(1 - i)
		link.rewrite = func(event netpeer.Event) netpeer.Event {
			if withholding && isMessage(event, kindPromise) {
				data := bytes.Clone(event.Data)
				withheld = append(withheld, func() { link.inject(netpeer.Message, data...) })
				return netpeer.Event{}
			}
			return event
		}
	}
	joiner := tb.start().run(30).join(2)
	tb.each(func(m *machine) { m.seats = nil }).run(150)
	ahead := max(tb.machines[0].Stats().Frame, tb.machines[1].Stats().Frame)
	require.Empty(t, joiner.heard(session.PlayerJoined))
	withholding = false
	for _, deliver := range withheld {
		deliver()
	}
	tb.finish().requireFinishers(0, 1, 2)
	assert.Less(t, joiner.heard(session.PlayerJoined)[0].Frame, ahead)
}

func TestJoinersMayShareOutTheSeatsOfOneMember(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 1, 2, nobody).each(lasting(600))
	tb.commands = true
	tb.start().run(60).spectate()
	tb.run(40).machines[1].frozen = true
	tb.join(2, 4)
	tb.run(5).join(1)
	tb.finish().requireFinishers(0, 2, 3, 4, 5)
	require.Equal(t, []int{0, 1, 2, 3, 4}, tb.machines[0].Players())
}

func TestAJoinerThatIsGivenAnotherSeatIsRefusedAtOnce(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody, nobody).start().run(30)
	joiner := tb.arrive(2)
	joiner.seats, joiner.config.Local = []int{1}, []int{1}
	tb.boot(joiner)
	require.ErrorIs(t, tb.run(15).machines[1].Err(), session.ErrRefused)
	require.ErrorContains(t, joiner.Err(), "the list of its seats is [2] here and [1]")
}

func TestAJoinerGetsNoSnapshotThatIsOlderThanItsArrival(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody).start().run(60)
	tb.spectate()
	final, _ := tb.run(20).machines[0].Final()
	joiner := tb.join(1)
	tb.finish().requireFinishers(0, 1, 2)
	assert.GreaterOrEqual(t, joiner.first.frame, final)
}

func TestAJoinerThatMissesTheEndIsToldSo(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody).each(brisk).start().run(298)
	joiner := tb.join(1)
	tb.finish().requireFinishers(0)
	require.ErrorContains(t, joiner.Err(), "the players finished the match")
}
