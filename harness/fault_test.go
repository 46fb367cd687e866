package harness_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/harness"
)

// withFaults returns a short match of three players, whose every loss needs a cause.
func withFaults(spectators int, faults ...harness.Fault) harness.Scenario {
	s := harness.DefaultScenario()
	s.Players, s.Spectators, s.Frames, s.Timeout = 3, spectators, 400, time.Second
	s.Faults, s.Expect = faults, &harness.Expect{Explained: true}
	return s
}

func states(r *harness.Report) (states []string) {
	for _, p := range r.Peers {
		states = append(states, p.State)
	}
	return states
}

func TestManySeedsOfOneOfThreeVanishingLeaveTheSurvivorsAgreed(t *testing.T) {
	s := withFaults(0)
	s.Frames, s.Net.Loss, s.Expect = 120, 0.1, nil
	for s.Seed = range 1000 {
		gone := int(s.Seed % 3)
		s.Faults = []harness.Fault{{At: int(s.Seed % 100), Do: harness.Vanish, Peer: gone}}
		r := check(t, tally.Game, s)
		want := []string{"finished", "finished", "finished"}
		want[gone] = "dropped"
		require.Equal(t, want, states(r), "seed %d", s.Seed)
		require.Empty(t, r.Failures, "seed %d", s.Seed)
		require.True(t, r.OK && !r.Forked)
	}
}

func TestEachFaultEndsAsItShould(t *testing.T) {
	const finished, dropped = "finished", "dropped"
	for _, c := range []struct {
		fault   harness.Fault
		state   string
		changes string
	}{
		{harness.Fault{Do: harness.Vanish, Peer: 1}, dropped, "1 left;"},
		{harness.Fault{Do: harness.Leave, Peer: 1}, "left", "1 left;"},
		{harness.Fault{Do: harness.Kick, Peer: 0}, dropped, "0 left;"},
		{harness.Fault{Do: harness.Join, Peer: 2}, finished, "2 joined;"},
		{harness.Fault{Do: harness.Cut, Peer: 2, To: new(0), For: 2 * time.Second}, dropped, "2 left;"},
		{harness.Fault{Do: harness.Freeze, Peer: 2, For: 2 * time.Second}, dropped, "2 left;"},
		{harness.Fault{Do: harness.Hold, Peer: 2, For: 5 * time.Second}, finished, ""},
		{harness.Fault{Do: harness.Vanish, Peer: 3}, dropped, ""},
		{harness.Fault{Do: harness.Leave, Peer: 3}, "left", ""},
		{harness.Fault{Do: harness.Join, Peer: 3}, finished, ""},
		{harness.Fault{Do: harness.Corrupt, Peer: 3}, "desynced", ""},
	} {
		c.fault.At = 100
		r := check(t, rollcall.Game, withFaults(1, c.fault))
		require.Empty(t, r.Failures, c.fault)
		want, changes := []string{finished, finished, finished, finished}, ""
		want[c.fault.Peer] = c.state
		assert.Equal(t, want, states(r), c.fault)
		for _, change := range r.Changes {
			changes += fmt.Sprint(change.Seat, " ", change.What, ";")
		}
		assert.Equal(t, c.changes, changes, c.fault)
		assert.Greater(t, r.Peers[(c.fault.Peer+1)%3].Ticks, 400+int(c.fault.For/time.Second)*25, c.fault)
	}
}

func TestAVanishedPeerIsMissedOnlyAfterATimeout(t *testing.T) {
	r := check(t, rollcall.Game, withFaults(0, harness.Fault{At: 100, Do: harness.Vanish, Peer: 1}))
	assert.Greater(t, r.Peers[0].StalledTicks, 50)
	assert.Contains(t, r.Changes[0].Why, "timed out")
}

func TestADelayFaultSparesTheOthersRollbacks(t *testing.T) {
	s := withFaults(0, harness.Fault{Do: harness.Delay, Value: 5}, harness.Fault{Do: harness.Delay, Peer: 1, Value: 5})
	s.Players = 2
	assert.Less(t, check(t, tally.Game, s).Peers[0].Rollbacks, 3)
	s.Faults = nil
	assert.Greater(t, check(t, tally.Game, s).Peers[0].Rollbacks, 20)
}

func TestACutOutlastsARestart(t *testing.T) {
	for from, to := range map[int]int{0: 2, 2: 0} {
		r := check(t, rollcall.Game, withFaults(0,
			harness.Fault{At: 99, Do: harness.Drift, Peer: 2},
			harness.Fault{At: 99, Do: harness.Cut, Peer: from, To: &to, For: 2 * time.Second},
			harness.Fault{At: 100, Do: harness.Join, Peer: 2}))
		require.Empty(t, r.Failures)
		require.Len(t, r.Changes, 2)
		assert.Equal(t, "finished", r.Peers[2].State)
		assert.Greater(t, r.Changes[1].Frame, 190, "the cut ends at tick 219")
	}
}

func TestTimeSyncStretchesTheTicksOfAFastClock(t *testing.T) {
	s := withFaults(0, harness.Fault{Do: harness.Drift, Value: 2})
	s.Frames = 1200
	fast := check(t, tally.Game, s).Peers[0]
	assert.Zero(t, fast.StalledTicks+fast.SkippedTicks)
}

func TestEachFlipIsRecoveredFromAcrossJoinsAndSparseSaving(t *testing.T) {
	s := withFaults(1)
	s.Recover = true
	for s.Seed = range 24 {
		s.SaveEvery = []int{1, 3, 16}[s.Seed/4%3]
		victim := int(s.Seed % 4)
		s.Faults = []harness.Fault{
			{At: 30, Do: harness.Join, Peer: victim},
			{At: 150, Do: harness.Corrupt, Peer: victim},
			{At: 280, Do: harness.Corrupt, Peer: victim},
		}
		r := check(t, rollcall.Game, s)
		require.Empty(t, r.Failures, "seed %d", s.Seed)
		require.Equal(t, []string{"finished", "finished", "finished", "finished"}, states(r))
		require.Len(t, r.Recoveries, 2, "seed %d", s.Seed)
		assert.Contains(t, r.Recoveries[1].Peers, victim)

		flipped, found := *r.Corrupted, *r.Desync
		assert.ElementsMatch(t, flipped.Values, found.Values, "seed %d", s.Seed)
		flipped.Values, found.Values, found.Sides, found.Candidates, found.Explanation = nil, nil, nil, nil, ""
		require.Equal(t, flipped, found, "seed %d", s.Seed)
	}
}

func TestALogSaysWhereItRecoveredAndIsNotRewritten(t *testing.T) {
	// Of two players the lower wins, so the log goes on from the corrupted state.
	path := filepath.Join(t.TempDir(), "match.rtlog")
	scenario := write(t, "s.toml", "frames = 300\n[[fault]]\nat = 100\ndo = 'corrupt'\n[expect]\ndesync = true")
	runWith(t, simple(1, nil), "check", scenario, "--recover").want(t, 0, "peers [0 1] recovered from a desync")
	report := runWith(t, simple(1, nil), "check", scenario, "--recover", "--save-every", "4", "--json", "--record", path).json(t)
	frame, before := report["recoveries"].([]any)[0].(map[string]any)["frame"], read(t, path)

	runWith(t, simple(1, nil), "replay", path).want(t, 0, fmt.Sprintf("%s; it holds recoveries from a desync, at frames [%v]", report["hash"], frame))
	runWith(t, simple(1, nil), "replay", path, "--json").want(t, 0, fmt.Sprintf(`"recoveries":[%v]`, frame))
	straight := runWith(t, simple(2, nil), "replay", "--inputs-only", path)
	straight.want(t, 0, "300 frames")
	assert.NotContains(t, straight.stdout, report["hash"])
	runWith(t, simple(1, changedAt(20)), "replay", "--update", path).want(t, 1, "cannot remake the states")
	assert.Equal(t, before, read(t, path))
}

func TestAJoinersLogUpdatesFromItsSnapshot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.rtlog")
	runWith(t, simple(1, nil), "check", write(t, "s.toml", "frames = 300\n[[fault]]\nat = 100\ndo = 'join'"), "--record", path).want(t, 0, "seat 0 joined")
	runWith(t, simple(1, changedAt(20)), "replay", path).want(t, 0, "ok")
	runWith(t, simple(1, changedAt(250)), "replay", "--update", path).want(t, 0, "updated")
	runWith(t, simple(2, nil), "replay", "--inputs-only", path).want(t, 0, "ok")
	runWith(t, simple(0, nil), "replay", "--inputs-only", path).want(t, 2, "the log starts from a stored state")
}
