package harness_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/ambush"
	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/sim"
)

func peersOf(object map[string]any) (peers []map[string]any) {
	for _, p := range object["peers"].([]any) {
		peers = append(peers, p.(map[string]any))
	}
	return peers
}

func TestTheExamplesRunWithAHostWhoseLogVerifies(t *testing.T) {
	for _, game := range []string{"arena", "kickabout", "ambush"} {
		log := filepath.Join(t.TempDir(), "host.rtlog")
		got := run(t, "check", "--json", "--model", "server", "--game", game, "--frames", "600", "--rtt", "200ms", "--loss", "10%", "--record", log).json(t)
		assert.Equal(t, true, got["ok"])
		for _, p := range peersOf(got) {
			assert.Equal(t, game != "ambush", p["hash"] == got["hash"] && p["corrections"].(float64) > 0, game)
			assert.InDelta(t, 24, p["max_lead"], 12)
		}
		run(t, "replay", log).want(t, 0, got["hash"].(string))
	}
	assert.NotContains(t, peersOf(run(t, "check", "--json", "--frames", "10").json(t))[0], "corrections")
}

func TestACorruptedClientIsCorrectedAndTheHostUntouched(t *testing.T) {
	const lone = "model = 'server'\ngame = 'tally'\nplayers = 1\nframes = 300\n"
	honest := run(t, "check", "--json", write(t, "a.toml", lone)).json(t)
	got := run(t, "check", "--json", write(t, "b.toml", lone+"[[fault]]\nat = 100\ndo = 'corrupt'\npeer = 0")).json(t)
	assert.InDelta(t, 0, peersOf(honest)[0]["corrections"], 0)
	assert.InDelta(t, 1, peersOf(got)[0]["corrections"], 0)
	assert.Equal(t, honest["hash"], got["hash"])
	assert.NotNil(t, got["corrupted"])
	assert.Nil(t, got["desync"])
}

func TestAClientThatKeepsPaceIsNeverLate(t *testing.T) {
	for _, drift := range []string{"-2", "2"} {
		path := write(t, "a.toml", "model = 'server'\nplayers = 1\n[[fault]]\nat = 0\ndo = 'drift'\npeer = 0\nvalue = "+drift)
		p := peersOf(run(t, "check", "--json", path).json(t))[0]
		assert.Equal(t, []any{0.0, 0.0, 0.0}, []any{p["late_inputs"], p["corrections"], p["skipped_ticks"]}, drift)
	}
}

func TestAHostsClientsFindStateThatOutlivesAReplay(t *testing.T) {
	steps := uint64(0)
	leaky := *rollcall.Game
	leaky.Systems = []sim.System{func(f *sim.Frame) {
		if steps++; f.Frame() == 100 {
			rollcall.Total.Mut(f).Hash = steps
		}
	}}
	got := runWith(t, []*sim.Game{&leaky}, "check", "--model", "server", "--frames", "200", "--loss", "0")
	got.want(t, 1, "desynced at frame 101")
	got.want(t, 1, "run synctest")
}

func TestFaultsThatAHostCannotHaveAreNamed(t *testing.T) {
	for want, fault := range map[string]string{
		"no peer can hold its match":                  "do = 'hold'\npeer = 0\nfor = '1s'",
		"kick wants a client, and peer 2 is the host": "do = 'kick'\npeer = 2",
		"only to the host, which is peer 2":           "do = 'cut'\npeer = 0\nto = 1\nfor = '1s'",
	} {
		run(t, "check", write(t, "a.toml", "model = 'server'\n[[fault]]\nat = 9\n"+fault)).want(t, 2, want)
	}
	run(t, "check", write(t, "a.toml", "model = 'server'\n[[fault]]\nat = 99\ndo = 'vanish'\npeer = 2")).want(t, 1, "the host has been silent for 5s")
}

func TestASoakOfHostsPasses(t *testing.T) {
	for game, seeds := range map[*sim.Game]int{rollcall.Game: 200, arena.Game: 20, ambush.Game: 12} {
		report, err := harness.Soak(t.Context(), game, harness.SoakOptions{Seeds: seeds, Model: harness.Server})
		require.NoError(t, err)
		assert.True(t, report.OK, "%s: %+v", game.Name(), report.Findings)
	}
}
