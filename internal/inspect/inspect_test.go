package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/inspect"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

func TestALogShowsItsMatchAndWhoWasPresentWhen(t *testing.T) {
	r := run{seed: 42, awayFrom: 5, awayTo: 12, recoverAt: 14}.play(t)
	in := inspected(t, r.log, usual)
	assert.True(t, in.OK)
	says(t, in, "a log of walk, frames 0 to 20", "walk, version 1", "players 2", "seed 42", "played to its last frame",
		"last hash "+r.account.Hash.String(), "keyframes 0, 10, 20", "recoveries 14",
		"seat 0 present throughout; 1 command", "seat 1 present from 0 to 5, 12 to 20")
	assert.JSONEq(t, `[{"seat":0,"present":[[0,20]],"commands":1},{"seat":1,"present":[[0,5],[12,20]],"commands":0}]`, jsonAt(t, in, "log.seats"))
}

func TestAFrameShowsItsStepsAndItsStateOrElseWhichAreStored(t *testing.T) {
	r := run{awayFrom: 19, awayTo: 20}.play(t)
	says(t, inspected(t, r.log, at(20)), "frame 20: hash "+r.account.Hash.String(),
		`step from frame 19 to 20 seat 0 {X: 2} + chat {Text: "gg"} seat 1 absent`, "Pos (component, 3 rows) 0#1 {X: 39, Y: 0}")

	in := inspected(t, r.log, at(4))
	says(t, in, "from frame 3 to 4 seat 0 {X: 1}", "from frame 4 to 5 seat 0 {X: 2}", "not stored. The frames that are: 0, 10, 20.")
	assert.Equal(t, "null", jsonAt(t, in, "frame.state"))
	assert.Equal(t, jsonAt(t, in, "frame.hash"), jsonAt(t, in, "frame.previous_step.hash"))

	_, err := inspect.Inspect(open(t, "file", r.log), at(21))
	require.EqualError(t, err, "file: there is no frame 21: the log holds frames 0 to 20")
}

func TestACutOffLogShowsWhatIsWholeAndWhereItEnds(t *testing.T) {
	log := run{}.play(t).log
	in := inspected(t, log[:len(log)*3/4], usual)
	assert.False(t, in.OK)
	says(t, in, "frames 0 to 10", "ending not known", "FAILED: file: the log is cut off after frame 10")
}

func TestSavesAndSnapshotsAreListed(t *testing.T) {
	r := run{}.play(t)
	says(t, inspected(t, encode(t, snapshot.Save{Manifest: r.manifest, State: r.state}), usual), "a save of walk, at frame 20", "2#3 {X: 39, Y: 0}")
	says(t, inspected(t, r.state, usual), "a snapshot, at frame 20", "hash "+r.account.Hash.String(), "2#3 {X: 39, Y: 0}")
	says(t, inspected(t, encode(t, snapshot.Save{Manifest: r.manifest, State: []byte("own")}), usual), "3 bytes, which only the game can read")
}

func TestAReportGivesItsDiagnosisFirst(t *testing.T) {
	report := run{}.desynced(t)
	report.Accounts[1].Build.Platform = "js/wasm"
	in := inspected(t, encode(t, report), usual)
	assert.True(t, strings.HasPrefix(textOf(in), "file: a report of walk, written by seat 0\n\ndesync\n"+report.Place.Describe()), textOf(in))
	says(t, in, "system drift", "seat 1 20 "+report.Accounts[1].Hash.String()+" js/wasm", "The peers differ in platform",
		"step from frame 19 to 20 seat 0 {X: 2}", "1 field differs at frame 20 field seat 0 seat 1 both at 19 1#2 Pos.Y 0 7 0",
		"retick inspect file --html", "retick inspect file --frame 19", "retick replay file", "retick cross file", "retick synctest --game walk")
	assert.JSONEq(t, `["platform"]`, jsonAt(t, in, "builds_differ"))
	assert.JSONEq(t, `[{"entity":"1#2","component":"Pos","index":1,"field":"Y","before":"0","values":["0","7"]}]`, jsonAt(t, in, "differences.fields"))

	says(t, inspected(t, encode(t, report), at(19)), "step from frame 18 to 19", "0#1 {X: 37, Y: 0}")
}

func TestAReportShowsWhatItCanWithoutSomeOfItsParts(t *testing.T) {
	whole := run{}.desynced(t)
	for name, c := range map[string]struct {
		spoil func(*desync.Report)
		want  []string
	}{
		"the other's account": {func(r *desync.Report) { *r = *alone(r, 1) }, []string{"Only the hash of seat 0", "1#2 Pos.Y 0 7 0", "diff file THEIRS.zip"}},
		"both states":         {func(r *desync.Report) { r.Accounts[0].State, r.Accounts[1].State = nil, nil }, []string{"neither seat 0 nor seat 1"}},
		"the agreed state":    {func(r *desync.Report) { r.Before = nil }, []string{"field seat 0 seat 1 1#2 Pos.Y 0 7 match"}},
		"the log":             {func(r *desync.Report) { r.Log = nil }, []string{"timeline 1 field differs"}},
		"the end of the log":  {func(r *desync.Report) { r.Log = r.Log[:len(r.Log)-9] }, []string{"1#2 Pos.Y", "FAILED: file: the report's log: the log is cut off"}},
		"a desync":            {func(r *desync.Report) { r.Place = nil }, []string{"no desync", "1000 ticks: 1 rollback of up to 3 frames, 1 stalled, 1 skipped"}},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := desync.Parse(encode(t, whole))
			require.NoError(t, err)
			c.spoil(report)
			in := inspected(t, encode(t, report), usual)
			says(t, in, c.want...)
			_, err = in.Page()
			require.NoError(t, err)
		})
	}
}

func TestLongOutputIsBoundedAndSaysWhatItLeftOut(t *testing.T) {
	const walkers = 10_000
	report := encode(t, run{walkers: walkers, bugAll: true, frames: 2}.desynced(t))
	in := inspected(t, report, usual)
	says(t, in, "10000 fields differ", "19#20 Pos.Y 0 7 0 and 9980 more fields", "Pos 10000 of 10000")
	says(t, inspected(t, report, at(2)), "19#20 {X: 3, Y: 0} and 9980 more rows")
	assert.Less(t, len(textOf(in)), 4<<10)

	page, err := in.Page()
	require.NoError(t, err)
	assert.Less(t, len(page), 400<<10)
	assert.Contains(t, string(page), "Left out: 9800 fields that differ")

	says(t, inspected(t, report, inspect.Options{Limit: inspect.Unlimited}), fmt.Sprintf("%d#%d Pos.Y 0 7 0 match", walkers-1, walkers))
}
