package harness_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
)

func logIn(t *testing.T, path string) *replay.Log {
	data := read(t, path)
	log, err := replay.Open(strings.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	return log
}

// stepsOf lists each step's hash and seats.
func stepsOf(t *testing.T, log *replay.Log) (steps []replay.Step) {
	for step, err := range log.Steps(log.First) {
		require.NoError(t, err)
		seats := step.Seats
		step.Seats = nil
		for i := range seats {
			step.Seats = append(step.Seats, input.Seat{})
			step.Seats[i].CopyFrom(&seats[i])
		}
		steps = append(steps, step)
	}
	return steps
}

func TestEveryStoredLogSurvivesExportAndImport(t *testing.T) {
	paths, err := filepath.Glob("../testdata/logs/*" + replay.Extension)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			exported := runWith(t, simple(1, nil), "export", path) // by a command that lacks the game
			again := filepath.Join(t.TempDir(), "again.rtlog")
			imported := run(t, "import", write(t, "inputs.csv", exported.stdout), "--out", again, "--keyframes", "-1")
			imported.want(t, 0, "wrote")
			assert.Empty(t, exported.stderr+imported.stderr)

			want, got := logIn(t, path), logIn(t, again)
			require.NoError(t, got.Manifest.Compare(want.Manifest, "in the stored log"))
			assert.Equal(t, []any{want.FirstHash, want.Finished, want.Result}, []any{got.FirstHash, got.Finished, got.Result})
			assert.Equal(t, stepsOf(t, want), stepsOf(t, got))
		})
	}
}

func TestATypedSheetBecomesALogThatVerifies(t *testing.T) {
	out := filepath.Join(t.TempDir(), "moves.rtlog")
	source := write(t, "moves.csv", "Frame;Seat;Move\r\n0;0;1\r\n10-19;2;-1\r\n")
	report := run(t, "import", source, "--out", out, "--json").json(t)
	assert.Subset(t, report, map[string]any{"ok": true, "file": out, "game": "arena", "players": 3.0, "frames": 20.0})
	run(t, "replay", out).want(t, 0, "20 frames, ending on "+report["hash"].(string))

	exported := run(t, "export", out, "--json").json(t)
	assert.Subset(t, exported, map[string]any{"ok": true, "game": "arena", "frames": 20.0, "rows": 4.0})
	assert.Contains(t, exported["csv"], "\n10,2,true,-1,0,\n")
	run(t, "export", out, "--every-frame", "--out", source).want(t, 0, "60 rows for 20 frames")
	assert.Contains(t, read(t, source), "\n19,2,true,-1,0,\n")
}

func TestFlagsWinOverTheSheet(t *testing.T) {
	out := filepath.Join(t.TempDir(), "moves.rtlog")
	source := write(t, "moves.csv", "game,pong\nplayers,2\nseed,5\nframes,90\nsetup.score_limit,2\nsetup.classes[0],2\nframe,seat\n80,0")
	run(t, "import", source, "--out", out, "--game", "arena", "--players", "3", "--seed", "6", "--frames", "7", "--set", "score_limit=9", "--embed-assets").
		want(t, 0, "7 frames of arena with 3 players")
	log := logIn(t, out)
	assert.EqualValues(t, 6, log.Manifest.Seed)
	assert.Contains(t, log.Manifest.Setup.String(), "ScoreLimit: 9, Classes: [2, 1")
	assert.True(t, log.Options().EmbedAssets)
}

func TestAFailedImportOrExportChangesNoFile(t *testing.T) {
	const moves = "frame,seat,x\n0,0,5\n9,0,1"
	source, out := write(t, "moves.txt", moves), write(t, "old.rtlog", "precious")
	run(t, "import", source).want(t, 2, "give the log a name")
	run(t, "import", source, "--out", source).want(t, 2, "a name of its own")
	run(t, "import", source, "--out", out).want(t, 2, `moves.txt: line 1, column 3 (x): the game has no input field "x"`)
	run(t, "import", write(t, "empty.csv", "frame,seat"), "--out", out).want(t, 2, "there are no rows")
	run(t, "import", "../testdata/logs/pong.rtlog", "--out", out).want(t, 2, "it is a log, not CSV")
	run(t, "export", "../testdata/logs/pong.rtlog", "--out", out).want(t, 2, "is a log, or named like one")
	run(t, "export", out, "--out", source).want(t, 2, "old.rtlog: ")

	panicking := simple(1, func(_ *sim.Frame, c *counter) { _ = 1 / (c.Sum - 15) })
	runWith(t, panicking, "import", source, "--out", out).want(t, 1, "divide by zero")
	strict := simple(1, nil)
	strict[0].Invariants = []func(sim.View) error{func(v sim.View) error {
		if v.Frame() == 4 {
			return errors.New("too far")
		}
		return nil
	}}
	runWith(t, strict, "import", source, "--out", out).want(t, 1, "too far")
	assert.Equal(t, []string{moves, "precious"}, []string{read(t, source), read(t, out)})
}

func TestWhatCannotCarryOverIsSaid(t *testing.T) {
	dir := t.TempDir()
	log, sheet, again := filepath.Join(dir, "match.rtlog"), filepath.Join(dir, "match.csv"), filepath.Join(dir, "again.rtlog")

	run(t, "check", write(t, "s.toml", "game = 'tally'\nframes = 200\nrecover = true\n[[fault]]\nat = 60\ndo = 'corrupt'\n[expect]"), "--record", log).want(t, 0, "")
	run(t, "export", log, "--out", sheet).want(t, 0, "warning: the log holds recoveries")
	run(t, "import", sheet, "--out", again).want(t, 0, "warning: its log held recoveries")

	run(t, "check", write(t, "s.toml", "game = 'tally'\nplayers = 3\nframes = 200\n[[fault]]\nat = 60\ndo = 'join'\n[expect]"), "--record", log).want(t, 0, "")
	run(t, "export", log, "--out", sheet).want(t, 0, "warning: the log starts from a stored state")
	run(t, "import", sheet, "--out", again).want(t, 2, "its log began at a stored state")

	run(t, "import", write(t, "a.csv", "asset.stage,hash 0000000000000001\nframe,seat\n0,0"), "--out", again).want(t, 0, "warning: its log had another asset stage")

	whole := read(t, "../testdata/logs/pong.rtlog")
	require.NoError(t, os.WriteFile(log, []byte(whole[:len(whole)/2]), 0o600))
	run(t, "export", log, "--out", sheet).want(t, 2, "frames before that are exported")
	run(t, "import", sheet, "--out", again).want(t, 0, "wrote")
	assert.False(t, logIn(t, again).Finished)
}
