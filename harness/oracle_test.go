package harness

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
)

// These tests do behind the scenario's back what a broken session would, and see that
// an oracle objects.

func trio(faults ...Fault) Scenario {
	s := DefaultScenario()
	s.Players, s.Spectators, s.Frames, s.Timeout = 3, 1, 600, time.Second
	s.Faults, s.Expect = faults, &Expect{Explained: true}
	return s
}

// meddled plays a scenario, with meddle called after two seconds.
func meddled(t *testing.T, game *sim.Game, s Scenario, meddle func(*match)) (*match, *Report) {
	m, err := newMatch(game, s, &replay.Options{Keyframes: replay.NoKeyframes})
	require.NoError(t, err)
	for m.network.Now() < 2*time.Second {
		require.True(t, m.tick())
	}
	meddle(m)
	r, err := m.judge(t.Context(), m.play(t.Context(), func(int) {}))
	require.NoError(t, err)
	return m, r
}

func requireFlaw(t *testing.T, r *Report, kind flaw, text string) {
	t.Helper()
	require.Contains(t, r.flaws, kind, r.Failures)
	require.Contains(t, strings.Join(r.Failures, "\n"), text)
}

// silenceTowards cuts what every other peer sends to one.
func silenceTowards(m *match, seat int) {
	for _, p := range m.peers {
		if link := p.links[seat]; link != nil {
			link.Cut(time.Minute)
		}
	}
}

func TestAMatchThatStandsStillIsAHang(t *testing.T) {
	_, r := meddled(t, rollcall.Game, trio(), func(m *match) {
		_, err := m.peers[0].session.Hold()
		require.NoError(t, err)
	})
	requireFlaw(t, r, hung, "the match hangs at frame 1")
}

func TestAPacketCountedMalformedIsAFailure(t *testing.T) {
	_, r := meddled(t, rollcall.Game, trio(Fault{At: 200, Do: Leave, Peer: 1}), func(m *match) {
		require.NoError(t, m.peers[1].links[2].SendMessage([]byte{0xff}))
	})
	requireFlaw(t, r, garbled, "peer 2 took 1 packets")
}

func TestALossThatNoFaultExplainsIsAFailure(t *testing.T) {
	_, r := meddled(t, rollcall.Game, trio(Fault{At: 100, Do: Freeze, Peer: 1, For: time.Second / 2}), func(m *match) {
		require.NoError(t, m.peers[0].session.Kick(1, "for nothing"))
	})
	requireFlaw(t, r, needlessLoss, "peer 1 should have finished, since no member with a quorum had missed it")

	// A peer that is cut off from all is no excuse for the loss of another.
	_, r = meddled(t, rollcall.Game, trio(Fault{At: 30, Do: Cut, Peer: 2, For: 3 * time.Second}), func(m *match) {
		require.NoError(t, m.peers[0].session.Kick(1, "for nothing"))
	})
	requireFlaw(t, r, needlessLoss, "peer 1 should have finished")

	// Two of three are a quorum, and must get over the loss of the third.
	_, r = meddled(t, rollcall.Game, trio(Fault{At: 110, Do: Vanish, Peer: 2}), func(m *match) {
		silenceTowards(m, 0)
		silenceTowards(m, 1)
	})
	requireFlaw(t, r, needlessLoss, "one of its last three timeouts was calm")

	_, r = meddled(t, rollcall.Game, trio(), func(m *match) { silenceTowards(m, 3) })
	requireFlaw(t, r, needlessLoss, "peer 3 should have finished")

	_, r = meddled(t, rollcall.Game, trio(Fault{At: 119, Do: Join, Peer: 3}), func(m *match) { silenceTowards(m, 3) })
	requireFlaw(t, r, needlessLoss, "it had a calm timeout in which to join")
}

func TestAMinorityIsExcused(t *testing.T) {
	_, r := meddled(t, rollcall.Game, trio(Fault{At: 130, Do: Vanish, Peer: 0}, Fault{At: 130, Do: Vanish, Peer: 2}), func(*match) {})
	assert.Empty(t, r.Failures)
	assert.False(t, r.playerFinished())
}

func TestADroppedPeerMustAgreeOnAllThatWasFinalForIt(t *testing.T) {
	vanish := Fault{At: 300, Do: Vanish, Peer: 2}
	skewed := *rollcall.Game
	skewed.Systems = append([]sim.System{func(f *sim.Frame) { rollcall.Total.Mut(f).Answers += uint64(f.Frame() / 99) }}, skewed.Systems...)
	late := trio(vanish)
	late.Delay = 1

	for want, other := range map[string]struct {
		game     *sim.Game
		scenario Scenario
	}{
		"the inputs of step":       {rollcall.Game, late},
		"who was present for step": {rollcall.Game, trio(vanish, Fault{At: 200, Do: Vanish, Peer: 1})},
		"the state after step 99":  {&skewed, trio(vanish)},
	} {
		m, r := meddled(t, rollcall.Game, trio(vanish), func(*match) {})
		require.Empty(t, r.Failures)
		elsewhere, _ := meddled(t, other.game, other.scenario, func(*match) {})
		m.peers[2].log = elsewhere.peers[2].log
		r, err := m.judge(t.Context(), nil)
		require.NoError(t, err)
		requireFlaw(t, r, disagreed, "peer 0 and peer 2 disagree on "+want)
	}
}

func TestFinishersMayDifferOnlyAfterAFork(t *testing.T) {
	s := trio(Fault{At: 150, Do: Cut, For: time.Minute})
	s.Players, s.Spectators = 2, 0
	m, r := meddled(t, rollcall.Game, s, func(*match) {})
	require.Empty(t, r.Failures)
	require.True(t, r.OK && r.Forked)

	m.peers[1].partings = nil
	r, err := m.judge(t.Context(), nil)
	require.NoError(t, err)
	requireFlaw(t, r, disagreed, "peer 1 finished on")
	assert.False(t, r.OK)
}

func TestShrinkingKeepsOnlyWhatAFailureNeeds(t *testing.T) {
	fails := func(s Scenario) bool {
		kicked := -1
		for _, f := range s.Faults {
			if f.Do == Kick {
				kicked = f.Peer
			} else if f.Do == Join && f.Peer == kicked && s.Recover && s.Frames >= 7 {
				return true
			}
		}
		return false
	}
	failing := 0
	for seed := range uint64(300) {
		if s := randomScenario(rollcall.Game, 60, nil, seed); fails(s) {
			failing++
			s = shrink(s, fails)
			require.True(t, fails(s))
			require.Len(t, s.Faults, 2)
			require.Equal(t, []int{1, 0, 7, 8}, []int{s.Players, s.Spectators, s.Frames, s.Window})
			require.Zero(t, s.Net.Loss)
		}
	}
	assert.Greater(t, failing, 3)
}

func TestRandomScenariosAreValidVariedAndSurviveTheirFile(t *testing.T) {
	players, done := map[int]bool{}, map[Action]bool{}
	for seed := range uint64(1000) {
		s := randomScenario(rollcall.Game, 60, nil, seed)
		require.NoError(t, s.validate(s.Players))
		read, err := ParseScenario(s.Encode())
		require.NoError(t, err)
		require.Equal(t, s, read)
		players[s.Players] = true
		for _, f := range s.Faults {
			done[f.Do] = true
		}
	}
	assert.Len(t, players, 15)
	assert.Len(t, done, len(actions))
}
