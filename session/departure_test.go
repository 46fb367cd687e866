package session_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
)

// brisk gives every machine a timeout of 60 ticks.
func brisk(m *machine) { m.config.Timeout = time.Second }

// requireDeparture checks that every finisher saw a seat go once, on the frame that
// its log has, and returns the event.
func (tb *table) requireDeparture(seat int, cause error) (event session.Event) {
	tb.Helper()
	for _, m := range tb.machines {
		if m.Status() != session.Finished {
			continue
		}
		events := slices.DeleteFunc(m.heard(session.PlayerLeft), func(e session.Event) bool { return e.Seat != seat })
		require.Len(tb, events, 1)
		event = events[0]
		require.ErrorIs(tb, event.Err, cause)
		require.False(tb, m.steps[event.Frame][seat].Present)
		require.True(tb, event.Frame == 0 || m.steps[event.Frame-1][seat].Present)
		require.NotContains(tb, m.Players(), seat)
	}
	return event
}

func TestALeaverGoesOnOneFrameAndStallsNobody(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2, 1).start().run(100)
	leaver := tb.machines[1]
	require.NoError(t, leaver.Input(1).AddCommand(0, []byte("farewell")))
	leaver.seats = nil
	leaver.Leave()
	tb.finish().requireFinishers(0, 2)

	event := tb.requireDeparture(1, nil)
	assert.Equal(t, event.Frame, tb.requireDeparture(3, nil).Frame)
	assert.Equal(t, []session.Event{{Kind: session.MatchLeft, Frame: event.Frame}}, leaver.heard(session.MatchLeft))
	assert.Equal(t, "left", leaver.Status().String())
	require.NoError(t, leaver.Err())

	stayer, given := tb.machines[0], len(leaver.given[1])
	assert.Zero(t, stayer.Stats().StalledTicks+tb.machines[2].Stats().StalledTicks)
	assert.Contains(t, string(stayer.steps[given][1].Commands), "farewell")
	for _, step := range stayer.steps[given:event.Frame] {
		assert.Equal(t, tb.options.Neutral[:], step[1].Input)
	}
	assert.Equal(t, stayer.config.Links[1], stayer.heard(session.LinkEnded)[0].Link)
}

func TestEveryoneMayLeaveAtOnce(t *testing.T) {
	for seed := range uint64(20) {
		tb := newTable(t, seed, lossy, 0, 1, 2, 3).start().run(int(seed))
		tb.each(func(m *machine) { m.seats = nil; m.Leave() }).finish()
		tb.each(func(m *machine) { require.Equal(t, session.Left, m.Status(), "seed %d: %v", seed, m.Err()) })
	}
}

func TestAKickedPeerIsToldWhy(t *testing.T) {
	for _, turns := range []int{0, 3, 100} {
		tb := newTable(t, 1, lossy, 0, 1, 2).start().run(turns)
		require.NoError(t, tb.machines[2].Kick(0, "rude \x1b[2J"))
		tb.finish().requireFinishers(1, 2)
		event := tb.requireDeparture(0, session.ErrKicked)
		require.EqualError(t, event.Err, "seat 0 was kicked: rude \ufffd[2J")
		require.Equal(t, event.Err, tb.machines[0].Err())
		assert.Equal(t, session.Dropped, tb.machines[0].Status())
		require.ErrorIs(t, tb.machines[1].Kick(2, ""), session.ErrOver)
	}
	require.EqualError(t, newTable(t, 1, clean, 0, 1).start().machines[0].Kick(0, ""), "no other peer plays seat 0")
}

func TestAPeerThatNeverComesIsRemovedBeforeFrameZero(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 2).each(brisk).start()
	tb.machines[0].frozen = true
	tb.finish().requireFinishers(1, 2)
	assert.Zero(t, tb.requireDeparture(0, session.ErrTimeout).Frame)
}

func TestSilenceIsAnnouncedBeforeItRemovesAPeer(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).each(func(m *machine) { m.config.Timeout = 2 * time.Second }).start().run(50)
	survivor, other := tb.machines[0], tb.machines[1]
	other.frozen = true
	tb.run(60)
	other.frozen = false
	tb.run(20)
	other.frozen = true
	tb.run(119)
	require.Equal(t, []int{0, 1}, survivor.Players())
	tb.run(6)
	require.Equal(t, []int{0}, survivor.Players())
	tb.finish().requireFinishers(0)

	var told []string
	for _, event := range survivor.events {
		told = append(told, event.String())
	}
	assert.Equal(t, []string{
		"the match started at frame 0",
		"seat 1 is interrupted at frame 51", "seat 1 is back at frame 51", "seat 1 is interrupted at frame 71",
		"seat 1 left at frame 63: seat 1 timed out: nothing came from it for 2s",
		"a link ended at frame 72: seat 1 timed out: nothing came from it for 2s",
		"the match finished at frame 300",
	}, told)
}

func TestAClosedLinkNeedsNoTimeout(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2).start().run(100)
	tb.machines[1].frozen = true
	for _, link := range tb.machines[1].links {
		require.NoError(t, link.Close())
	}
	tb.finish().requireFinishers(0, 2)
	tb.requireDeparture(1, session.ErrDisconnected)
	assert.Less(t, tb.machines[0].Stats().StalledTicks, 20)
}

// The commands make the decision several times longer than a link's longest message.
func TestSurvivorsPassOnWhatTheyHoldOfALostPeer(t *testing.T) {
	for better := range 2 {
		tb := newTable(t, 1, clean, 0, 1, 2).each(func(m *machine) { m.config.Window, m.config.Timeout = 64, 2*time.Second }).start().run(100)
		lost := tb.machines[2]
		lost.links[1-better].Cut(time.Hour)
		for i := range 50 {
			require.NoError(t, lost.Input(2).AddCommand(0, bytes.Repeat([]byte{byte(i)}, []int{60_000, 10, 60_000, 60_000}[i%4])))
			tb.turn()
		}
		lost.frozen = true
		tb.finish().requireFinishers(0, 1)

		require.Len(t, lost.given[2], tb.requireDeparture(2, session.ErrTimeout).Frame)
		for frame, seat := range lost.given[2] {
			played := tb.machines[1-better].steps[frame][2]
			require.True(t, bytes.Equal(seat.Input, played.Input) && bytes.Equal(seat.Commands, played.Commands), "frame %d", frame)
		}
	}
}

func TestASecondLossAtAnyPointOfTheAgreement(t *testing.T) {
	for offset := 55; offset < 85; offset++ {
		for _, second := range []int{0, 3} {
			tb := newTable(t, uint64(offset), lossy, 0, 1, 2, 3, 4).each(brisk).start().run(100)
			tb.machines[4].frozen = true
			tb.run(offset)
			tb.machines[second].frozen = true
			tb.finish().requireFinishers(slices.Delete([]int{0, 1, 2, 3}, second, second+1)...)
			tb.requireDeparture(4, session.ErrTimeout)
			tb.requireDeparture(second, session.ErrTimeout)
		}
	}
}

// Machine 4 removes machine 3 with the votes of all, and dies before any hears that
// it has. Nobody else has anything against machine 3, so only the rule that an
// accepted value stands keeps them from a decision other than the one that was made.
func TestAProposerAdoptsAValueThatWasAccepted(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2, 3, 4).each(brisk)
	for _, m := range tb.machines[:4] {
		m.tap(4).rewrite = func(event netpeer.Event) netpeer.Event {
			if isMessage(event, kindDecision) {
				return netpeer.Event{}
			}
			return event
		}
	}
	proposer := tb.start().run(100).machines[4]
	require.NoError(t, proposer.Kick(3, "once and for all"))
	tb.runUntil(func() bool { return len(proposer.Players()) == 4 })
	proposer.frozen = true

	tb.finish().requireFinishers(0, 1, 2)
	assert.Equal(t, proposer.heard(session.PlayerLeft)[0], tb.requireDeparture(3, session.ErrKicked))
}

func TestAOneWayCutRemovesThePeerThatIsNotHeard(t *testing.T) {
	for _, owners := range [][]int{{0, 1}, {0, 1, 2}} {
		for unheard := range 2 {
			tb := newTable(t, 1, lossy, owners...).each(brisk).start().run(100)
			tb.machines[unheard].links[1-unheard].Cut(time.Hour)
			tb.finish().requireFinishers(slices.Delete(slices.Clone(owners), unheard, unheard+1)...)
			require.Equal(t, tb.requireDeparture(unheard, session.ErrTimeout).Err, tb.machines[unheard].Err(), "it is told, though it noticed nothing")
		}
	}
}

func TestTwoPeersThatCannotHearEachOtherDoNotBlockTheThird(t *testing.T) {
	for seed := range uint64(30) {
		tb := newTable(t, seed, lossy, 0, 1, 2).each(func(m *machine) { m.config.Timeout = 2 * time.Second }).start().run(100)
		tb.partition(time.Hour, []int{0}, []int{1})
		tb.finish()
		tb.requireFinishers(tb.machines[2].Players()...)
		require.Len(t, tb.machines[2].Players(), 2)
	}
}

func TestOnlyTheSideWithAQuorumPlaysOn(t *testing.T) {
	for _, sides := range [][2][]int{{{2, 3, 4}, {0, 1}}, {{0, 3}, {1, 2}}, {{1, 2}, {0}}} {
		for _, length := range []time.Duration{2 * time.Second, time.Hour} {
			t.Run(fmt.Sprint(sides, length), func(t *testing.T) {
				tb := newTable(t, 1, lossy, slices.Sorted(slices.Values(slices.Concat(sides[:]...)))...).each(brisk).start().run(100)
				tb.partition(length, sides[0], sides[1])
				tb.finish().requireFinishers(sides[0]...)
				for _, i := range sides[1] {
					require.ErrorIs(t, tb.machines[i].Err(), session.ErrTimeout)
					assert.Empty(t, tb.machines[i].heard(session.PlayerLeft), "a minority decides nothing")
				}
			})
		}
	}
}

func TestPeersThatAreAllCutOffPlayOnWhenItHeals(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1, 2).each(brisk).start().run(100)
	tb.partition(2*time.Second, []int{0}, []int{1, 2})
	tb.partition(2*time.Second, []int{1}, []int{2})
	tb.finish().requireAgreement(mix{})
}

func TestTheLastTwoForkAndNeverMerge(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1).each(brisk).start().run(100)
	tb.partition(1500*time.Millisecond, []int{0}, []int{1})
	tb.finish().each(func(m *machine) {
		require.Equal(t, session.Finished, m.Status())
		require.Equal(t, m.seats, m.Players())
		m.requireSoundLog(tb)
	})
	assert.NotEqual(t, tb.machines[0].game.live, tb.machines[1].game.live)
}

func TestAPeerThatIsHeardButNeverDeliversIsRemoved(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2).each(brisk)
	culprit := tb.machines[0]
	links := []*tap{culprit.tap(1), culprit.tap(2)}
	tb.start().run(30)
	links[0].backedUp, links[1].backedUp = true, true
	require.NoError(t, culprit.Input(0).AddCommand(0, make([]byte, 100)))
	tb.finish().requireFinishers(1, 2)
	assert.Regexp(t, `seat 0 timed out: the match has waited for it at frame \d+ for 3s`, tb.requireDeparture(0, session.ErrTimeout).Err)
}

func TestAPeerThatIsHeardButNeverVotesIsRemoved(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2, 3, 4).each(brisk)
	mute := tb.machines[1].tap(0)
	tb.start().run(30)
	mute.backedUp = true
	require.NoError(t, tb.machines[0].Kick(4, ""))
	tb.finish()
	tb.requireDeparture(4, session.ErrKicked)
	require.Equal(t, session.Finished, tb.machines[0].Status())
}

func TestALinkIsReplacedWithoutLoss(t *testing.T) {
	for seed := range uint64(20) {
		tb := newTable(t, seed, lossy, 0, 1, 2)
		tb.commands = true
		a, b := tb.start().run(100).machines[0], tb.machines[1]
		old := a.links[1]
		tb.partition(time.Hour, []int{0}, []int{1})
		require.NoError(t, a.Input(0).AddCommand(0, make([]byte, 500)))
		tb.run(60)

		a.links[1], b.links[0] = tb.network.Pair(lossy)
		require.NoError(t, a.Connect(a.links[1], 1))
		tb.run(int(seed))
		require.NoError(t, b.Connect(b.links[0], 0))
		tb.finish().requireAgreement(mix{})
		assert.Equal(t, netpeer.Link(old), a.heard(session.LinkEnded)[0].Link)
	}
}

func TestAStalledLeaverStillGivesItsCommands(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2).each(func(m *machine) { m.config.Window, m.config.Delay, m.config.LastFrame = 64, 64, 600 }).start().run(100)
	tb.partition(3*time.Second, []int{0}, []int{1})
	leaver := tb.run(150).machines[0]
	require.NoError(t, leaver.Input(0).AddCommand(0, []byte("bye")))
	leaver.Leave()
	tb.finish().requireFinishers(1, 2)
	require.True(t, slices.ContainsFunc(tb.machines[1].steps, func(step []input.Seat) bool { return step[0].Commands != nil }))
}
