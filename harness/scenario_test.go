package harness_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer/simnet"
)

const fullScenario = `# Every key.
game = "arena"
model = "rollback"
players = 3
spectators = 1
frames = 1_200
seed = 9
window = 6
delay = 2
timeout = "30s"
recover = true
save_every = 4
auto_delay = 3

[setup]
score_limit = 4
classes = [2, 1]

[net]
rtt = "120 ms"
jitter = "10ms"
loss = "7%"
burst = 3
duplicate = 0.05

[[fault]]
at = 700
do = "cut"
peer = 2
to = 0
for = "1s"

[[fault]]
at = 0
do = "drift"
peer = 1
value = -1.5

[expect]
finished = [0, 1, 2]
desync = false
explained = true
max_stalled = 0.01
max_rollback_gap = 1
`

func TestAScenarioReadsHoweverItWasSaved(t *testing.T) {
	want := harness.Scenario{
		Game: "arena", Model: harness.Rollback, Players: 3, Frames: 1200, Seed: 9, Window: 6, Delay: 2, Timeout: 30 * time.Second,
		Spectators: 1, Recover: true, SaveEvery: 4, AutoDelay: 3,
		Setup: []harness.Assignment{{"classes[0]", "2"}, {"classes[1]", "1"}, {"score_limit", "4"}},
		Net:   simnet.Conditions{Delay: 60 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.07, Burst: 3, Duplicate: 0.05},
		Faults: []harness.Fault{
			{At: 700, Do: harness.Cut, Peer: 2, To: new(0), For: time.Second},
			{Do: harness.Drift, Peer: 1, Value: -1.5},
		},
		Expect: &harness.Expect{Finished: []int{0, 1, 2}, Desync: new(false), MaxStalled: new(0.01), MaxRollbackGap: new(1.0), Explained: true},
	}
	windows := "\ufeff" + strings.ReplaceAll(fullScenario, "\n", "\r\n")
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(windows)))
	require.NoError(t, err)
	capitals := strings.NewReplacer("[net]", "[Net]", "rtt", "RTT", `"cut"`, `"Cut"`).Replace(fullScenario)

	for _, text := range []string{fullScenario, windows, string(wide), capitals, string(want.Encode())} {
		got, err := harness.ParseScenario([]byte(text))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}

	empty, err := harness.ParseScenario(nil)
	require.NoError(t, err)
	assert.Equal(t, harness.DefaultScenario(), empty)
}

func TestABadScenarioGetsItsKeyAndTheFormWanted(t *testing.T) {
	for text, want := range map[string]string{
		"[net]\nloss = 10":                     `net.loss wants a share from 0 to 1, such as 0.1, or a percentage, such as "10%", not "10"`,
		"[net]\nloss = '110%'":                 "net.loss wants a share",
		"[net]\nloss = nan":                    "net.loss wants a share",
		"[net]\nrtt = 100":                     `net.rtt wants a time with its unit, such as "100ms" or "2s", not "100"`,
		"[net]\nrtt = '-1s'":                   "net.rtt wants a time from 0s to 1m0s",
		"frames = 5\n[net":                     "line 2: toml:",
		"[net]\nping = '1s'":                   `"net.ping" is not a key: the keys there are rtt, jitter, loss`,
		"[net]\nframes = 5":                    "frames belongs at the top of the file",
		"rtt = '1s'":                           "rtt belongs under [net]",
		"player = 2":                           `"player" is not a key: the keys there are game, model, players`,
		"[network]":                            `"network" is not a key`,
		"net = 3":                              "net wants a table",
		"setup = 3":                            "setup wants a table",
		"players = 2.5":                        "players wants a whole number from 1 to 64",
		"players = 2\nPlayers = 3":             "players is given twice",
		"frames = 0":                           "frames wants a whole number from 1",
		"[fault]\nat = 1":                      "write [[fault]]",
		"[[fault]]\nwhen = 1":                  `fault 1: "fault.when" is not a key: the keys there are at, do, peer`,
		"[[fault]]\ndo = 'melt'":               `fault 1: do wants one of [vanish leave kick join cut freeze drift delay corrupt hold], not "melt"`,
		"[[fault]]\ndo = 'cut'":                `cut needs a length, such as for = "1s"`,
		"[[fault]]\ndo = 'corrupt'\npeer = 2":  "peer wants a peer from 0 to 1, not 2",
		"[[fault]]\ndo = 'drift'\nto = 1":      "drift has a key that it does not take",
		"[[fault]]\ndo = 'delay'\nvalue = 1.5": "value wants a whole number of frames",
		"spectators = 1\n[[fault]]\ndo = 'kick'\npeer = 2": "kick wants a player, and peer 2 is a spectator",
		"players = 1\n[[fault]]\ndo = 'join'":              "nobody starts the match",
		"model = 'lockstep'":                               "model wants rollback or server",
		"[expect]\nfinished = 'all'":                       "expect.finished wants a list of peers",
		"[expect]\nfinished = [5]":                         "expect.finished wants a peer from 0 to 1, not 5",
		"[setup]\nbogus = []":                              `there is no field "bogus"`,
		"[[fault]]\ndo = 'drift'":                          "drift needs a percentage",
		"[setup]\nscore_limit = 'many'":                    "ScoreLimit wants a whole number",
	} {
		run(t, "check", write(t, "s.toml", text)).want(t, 2, want)
	}
}

func TestFlagsWinOverTheFile(t *testing.T) {
	report := run(t, "check", write(t, "s.toml", "game = 'pong'\nframes = 50\nplayers = 2\n"), "--game", "tally", "--players", "3", "--json").json(t)
	assert.Subset(t, report, map[string]any{"game": "tally", "frames": 50.0})
	assert.Len(t, report["peers"], 3)
}

func FuzzParseScenario(f *testing.F) {
	mutate.Seed(f, 200, []byte(fullScenario))
	f.Fuzz(func(t *testing.T, data []byte) {
		if scenario, err := harness.ParseScenario(data); err == nil {
			require.Positive(t, scenario.Frames)
		}
	})
}
