package harness_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/sim"
)

func TestTheDefaultCheckHasEveryKeyThatScriptsRelyOn(t *testing.T) {
	r := run(t, "check", "--json")
	require.Zero(t, r.code)
	report := r.json(t)
	assert.Subset(t, report, map[string]any{"ok": true, "game": "arena", "frames": 3600.0, "forked": false, "corrupted": nil, "desync": nil})
	assert.Regexp(t, "^[0-9a-f]{16}$", report["hash"])
	require.Len(t, report["peers"], 4)
	for i, peer := range report["peers"].([]any) {
		assert.Subset(t, peer, map[string]any{"peer": float64(i), "state": "finished", "frame": 3600.0, "hash": report["hash"]})
		assert.Contains(t, peer, "stalled_ticks")
		for _, key := range []string{"rollbacks", "max_rollback", "mean_rollback", "bytes_per_second", "packets_per_second"} {
			assert.Positive(t, peer.(map[string]any)[key], key)
		}
	}
	assert.Equal(t, r, run(t, "check", "--json"), "a seed gives one run")
	assert.NotEqual(t, report["hash"], run(t, "check", "--json", "--seed", "2").json(t)["hash"])
}

func TestEveryExamplePassesCheckAndSyncTest(t *testing.T) {
	for _, game := range examples.Games() {
		run(t, "check", "--game", game.Name(), "--frames", "70").want(t, 0, "agree on")
		run(t, "synctest", "--game", game.Name(), "--frames", "70").want(t, 0, "stays in sync through 70 frames")
	}
	run(t, "synctest", "--players", "4").want(t, 0, "3600 frames")
}

func TestManySeedsOfEveryStoredScenarioPass(t *testing.T) {
	paths, err := filepath.Glob("../testdata/scenarios/*.toml")
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(paths), 11)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for seed := range 20 {
				r := run(t, "check", path, "--seed", fmt.Sprint(seed))
				require.Zero(t, r.code, "seed %d: %s", seed, r.stdout+r.stderr)
			}
		})
	}
}

func TestAMatchRunsAtEachTickRate(t *testing.T) {
	for rate, depth := range map[int]int{20: 2, 45: 3, 60: 4, 120: 7} {
		game, scenario := *arena.Game, harness.DefaultScenario()
		game.TickRate, scenario.Frames = rate, 900
		report := check(t, &game, scenario)
		require.Empty(t, report.Failures, rate)
		assert.InDelta(t, rate, report.Peers[0].PacketsPerSecond, 1)
		assert.InDelta(t, depth, report.Peers[0].MaxRollback, 1, "50 ms at %d Hz", rate)
	}
}

// Bytes and stalls come from a virtual clock, so they are the same on any machine.
func TestTallyMeetsItsBandwidthAndStallTargets(t *testing.T) {
	scenario := harness.DefaultScenario()
	for _, peer := range check(t, tally.Game, scenario).Peers {
		assert.LessOrEqual(t, peer.BytesPerSecond, 1000.0)
		assert.LessOrEqual(t, peer.PacketsPerSecond, 62.0)
	}

	scenario.Net.Delay, scenario.Net.Loss = 100*time.Millisecond, 0.1
	stalled, ticks := 0, 0
	for scenario.Seed = range 40 {
		for _, peer := range check(t, tally.Game, scenario).Peers {
			stalled, ticks = stalled+peer.StalledTicks, ticks+peer.Ticks
		}
	}
	assert.Positive(t, stalled)
	assert.LessOrEqual(t, float64(stalled)/float64(ticks), 0.007)
}

func TestManySeedsOfAFlippedBitAreReportedByBothPeersAndPlaced(t *testing.T) {
	scenario := harness.DefaultScenario()
	scenario.Frames, scenario.Net.Loss = 400, 0.1
	components := map[string]bool{}
	for scenario.Seed = range 1000 {
		scenario.Faults = []harness.Fault{{At: int(scenario.Seed % 150 * 2), Do: harness.Corrupt, Peer: int(scenario.Seed % 2)}}
		report := check(t, arena.Game, scenario)
		require.False(t, report.OK)
		require.Len(t, report.Failures, 1)

		flipped, found := *report.Corrupted, *report.Desync
		assert.ElementsMatch(t, flipped.Values, found.Values)
		require.Contains(t, found.Explanation, "none of them made the difference")
		flipped.Values, found.Values, found.Sides, found.Explanation = nil, nil, nil, ""
		require.Equal(t, flipped, found)
		for _, peer := range report.Peers {
			require.Equal(t, "desynced", peer.State)
			require.Contains(t, peer.Error, fmt.Sprint("first differ at frame ", flipped.Frame))
		}
		components[flipped.Component] = true
	}
	assert.Greater(t, len(components), 4)
}

func TestAnEndingIsReportedAndRecorded(t *testing.T) {
	log := filepath.Join(t.TempDir(), "won.rtlog")
	report := run(t, "check", write(t, "s.toml", "frames = 100000\n[setup]\nscore_limit = 2\nclasses = [1, 2]\n"), "--json", "--record", log).json(t)
	assert.Less(t, report["frames"], 100000.0)
	assert.Regexp(t, `Winner: [01]`, report["result"])
	run(t, "replay", log).want(t, 0, fmt.Sprint(report["frames"], " frames, ending on ", report["hash"]))
}

func TestCheckFailsWhenItShould(t *testing.T) {
	scenario := func(text string) string { return write(t, "s.toml", "frames = 300\n"+text) }
	for want, text := range map[string]string{
		"the peers desynced at frame":           "[[fault]]\nat = 50\ndo = 'corrupt'\n",
		"no player finished":                    "players = 3\ntimeout = '1s'\n[net]\nloss = 1\n",
		"timed out":                             "players = 3\n[[fault]]\ndo = 'vanish'\n[[fault]]\ndo = 'vanish'\npeer = 1\n",
		"the peer was not running":              "[[fault]]\ndo = 'vanish'\n[[fault]]\nat = 9\ndo = 'leave'\n",
		"with no witness left":                  "[[fault]]\ndo = 'leave'\n[[fault]]\nat = 99\ndo = 'corrupt'\npeer = 1\n",
		"fault at tick 9000 never fired":        "[[fault]]\nat = 9000\ndo = 'freeze'\nfor = '1s'\n[expect]\n",
		"peers [0 1] finished, and [0]":         "[expect]\nfinished = [0]\n",
		"there was no desync":                   "[expect]\ndesync = true\n",
		"of its ticks, and may on 1.00%":        "[net]\nrtt = '400ms'\n[expect]\nmax_stalled = '1%'\n",
		"the players' mean rollback depths are": "[[fault]]\ndo = 'drift'\nvalue = 30\n[expect]\nmax_rollback_gap = 1\n",
	} {
		run(t, "check", "--game", "tally", scenario(text)).want(t, 1, want)
	}

	calls := int64(0)
	runWith(t, simple(1, func(_ *sim.Frame, c *counter) { calls++; c.Sum += calls / 100 }), "check").want(t, 1, "counter Sum:")
	runWith(t, simple(1, func(f *sim.Frame, c *counter) { c.Sum /= int64(50 - f.Frame()) }), "check").want(t, 1, "divide by zero")

	strict := simple(1, nil)
	strict[0].Invariants = append(strict[0].Invariants, func(v sim.View) error {
		if v.Frame() == 77 {
			return errors.New("unlucky")
		}
		return nil
	})
	runWith(t, strict, "check").want(t, 1, "an invariant fails at frame 77: unlucky")
	desyncsLater := scenario("[[fault]]\nat = 200\ndo = 'corrupt'\n[expect]\ndesync = true\n")
	runWith(t, strict, "check", desyncsLater).want(t, 1, "an invariant fails at frame 77: unlucky")
	strict[0].Invariants[0] = func(v sim.View) error { return map[int]error{0: errors.New("stillborn")}[v.Frame()] }
	runWith(t, strict, "check").want(t, 1, "an invariant fails at frame 0: stillborn")
}

func TestSyncTestFindsStateOutsideTheWorld(t *testing.T) {
	perWorld := map[*sim.Frame]int64{}
	hidden := simple(1, func(f *sim.Frame, c *counter) {
		if f.Frame() == 40 {
			perWorld[f]++
			c.Sum += perWorld[f]
		}
	})
	r := runWith(t, hidden, "synctest", "--json")
	r.want(t, 1, "differs at frame 41")
	assert.Subset(t, r.json(t)["desync"], map[string]any{"frame": 41.0, "component": "counter", "field": "Sum", "entity": nil})
	assert.Contains(t, r.json(t)["desync"].(map[string]any)["system"], "counting")

	// This survives any rollback, and only a fresh world lacks it.
	warm := map[*sim.Frame]bool{}
	runWith(t, simple(1, func(f *sim.Frame, c *counter) {
		if warm[f] = warm[f] || f.Frame() == 0; !warm[f] {
			c.Sum++
		}
	}), "synctest").want(t, 1, "a world restored from bytes differs at frame 31")
}

func TestBenchHasEveryKeyThatScriptsRelyOn(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "cpu.out")
	report := run(t, "bench", "--game", "pong", "--frames", "100", "--json", "--profile", profile).json(t)
	assert.FileExists(t, profile)
	require.Len(t, report["systems"], 3)
	assert.Subset(t, report["systems"].([]any)[1], map[string]any{"name": "pong.fly"})
	assert.Subset(t, report, map[string]any{"game": "pong", "entities": 2.0})
	assert.Contains(t, report, "allocs_per_frame")
	assert.NotContains(t, report, "mean_height", "pong has no physics")
	for _, key := range []string{"state_bytes", "step_ns", "save_ns", "restore_ns", "hash_ns", "worst_frame_ns", "session_tick_ns", "copy_ns", "xxhash_ns"} {
		assert.Positive(t, report[key], key)
	}
}

// endingAt returns a game that adds up its inputs, and ends after so many steps.
func endingAt(version, steps int, played *int) []*sim.Game {
	rules := sim.NewRules("sprint", version)
	inputs, total, ending := sim.Input[stick](rules), sim.Resource[counter](rules), sim.Ending[counter](rules)
	return []*sim.Game{{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		*played++
		if total.Mut(f).Sum += int64(inputs.Of(f, 0).X); f.Frame()+1 == steps {
			ending.End(f, total.Get(f))
		}
	}}}}
}

func TestBenchStartsAShortMatchAgain(t *testing.T) {
	var played int
	report := runWith(t, endingAt(1, 40, &played), "bench", "--json").json(t)
	assert.Positive(t, report["session_tick_ns"])
	assert.Greater(t, played, 900)

	calls := int64(0)
	runWith(t, simple(1, func(_ *sim.Frame, c *counter) { calls++; c.Sum += calls }), "bench").want(t, 1, "desync")
}

func TestAnOutputNeverOverwritesAnInput(t *testing.T) {
	scenario, log := write(t, "s.toml", "frames = 10"), record(t)
	before := read(t, log)
	run(t, "check", scenario, "--record", scenario).want(t, 2, "would overwrite the scenario")
	run(t, "replay", "--junit", log, "../testdata").want(t, 2, "would overwrite the log")
	assert.Equal(t, []string{"frames = 10", before}, []string{read(t, scenario), read(t, log)})
}

func TestBadUsageExitsWithTwo(t *testing.T) {
	for want, args := range map[string][]string{
		`there is no game "chess" here, only arena, pong`: {"check", "--game", "chess"},
		"game pong: it is for 2 players, not 3":           {"check", "--game", "pong", "--players", "3"},
		"rollback is for up to 16 players, not 17":        {"check", "--players", "17"},
		`--rtt wants a time with its unit`:                {"check", "--rtt", "100"},
		`--loss wants a share from 0 to 1`:                {"check", "--loss", "10"},
		"--model wants rollback or server":                {"check", "--model", "lockstep"},
		`there is no field "lives"; the fields are Score`: {"check", "--set", "lives=3"},
		"game pong has none":                              {"bench", "--game", "pong", "--set", "lives=3"},
		"--set wants FIELD=VALUE":                         {"synctest", "--set", "lives"},
		"--record: open":                                  {"check", "--record", t.TempDir()},
		"missing.toml":                                    {"check", "missing.toml"},
		"unknown flag: --fast":                            {"check", "--fast"},
		`unknown command "chek"`:                          {"chek"},
		"--via wants webrtc, quic, websocket or turn":     {"peer", "--via", "pigeon"},
		"has a port above 65535":                          {"peer", "--server", "127.0.0.1:99999"},
		"--bind wants an IP address":                      {"peer", "--bind", "here"},
		"--save-every wants a whole number":               {"check", "--save_every", "17"},
		"a soak wants 1 or more seeds":                    {"soak", "--seeds", "0"},
		"--out: mkdir":                                    {"soak", "--out", write(t, "file", "")},
		"requires at least 1 arg":                         {"replay"},
	} {
		r := run(t, args...)
		r.want(t, 2, want)
		assert.Empty(t, r.stdout)
	}
}
