package harness_test

import (
	"context"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/sim"
)

// record returns a log of the counting game, version 1.
func record(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "match.rtlog")
	runWith(t, simple(1, nil), "check", "--frames", "500", "--record", path).want(t, 0, "ok")
	return path
}

func TestTheStoredLogsVerify(t *testing.T) {
	r := run(t, "replay", "--json", "../testdata")
	require.Zero(t, r.code, r.stdout)
	results := r.json(t)["results"].([]any)
	require.GreaterOrEqual(t, len(results), 5)
	for _, key := range []string{"file", "platform", "ok", "frames", "hash"} {
		assert.NotEmpty(t, results[0].(map[string]any)[key], key)
	}
}

func TestReplaySaysWhatIsWrongWithEachFile(t *testing.T) {
	whole := read(t, record(t))
	middle := len(whole) / 2
	for want, content := range map[string]string{
		"the file is empty":                                          "",
		"the file is not a retick log":                               "frames = 500",
		"the log is in a newer format":                               whole[:8] + "\x02" + whole[9:],
		"the log is damaged at byte":                                 whole[:middle] + "junk" + whole[middle+4:],
		"the log is cut off after frame 500: it is whole up to byte": whole[:len(whole)-1],
		"the 240 frames before that are good":                        whole[:middle],
	} {
		runWith(t, simple(1, nil), "replay", write(t, "bad.rtlog", content)).want(t, 2, want)
	}

	path := record(t)
	runWith(t, simple(2, nil), "replay", path).want(t, 2, "the game version is 2 here and 1 in the log")
	fewer := simple(2, nil)
	fewer[0].MaxPlayers = 2
	runWith(t, fewer, "replay", path).want(t, 2, "the game version is 2 here and 1 in the log")
	run(t, "replay", path).want(t, 2, `there is no game "count" here`)
	run(t, "replay", "missing.rtlog").want(t, 2, "missing.rtlog")
	run(t, "replay", t.TempDir()).want(t, 2, "there are no logs in")
}

func changedAt(frame int) func(*sim.Frame, *counter) {
	return func(f *sim.Frame, c *counter) {
		if f.Frame() == frame {
			c.Sum++
		}
	}
}

func TestAFolderIsVerifiedWholeAndReportedAsJUnit(t *testing.T) {
	dir := filepath.Dir(record(t))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("not a log, and left alone"), 0o600))
	runWith(t, simple(1, nil), "check", "--frames", "100", "--record", filepath.Join(dir, "R&D.bin")).want(t, 0, "ok")

	junit := filepath.Join(t.TempDir(), "report.xml")
	r := runWith(t, simple(1, changedAt(299)), "replay", dir, "--junit", junit)
	r.want(t, 1, "diverges at frame 300")
	r.want(t, 1, "1 of 2 logs verify")

	var suite struct {
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name string `xml:"name,attr"`
		} `xml:"testcase"`
	}
	require.NoError(t, xml.Unmarshal([]byte(read(t, junit)), &suite))
	assert.Equal(t, 1, suite.Failures)
	assert.Equal(t, "R&D.bin", filepath.Base(suite.Cases[0].Name))
}

func TestAnOlderLogPlaysAndUpdatesUnderNewRules(t *testing.T) {
	type widerStick struct {
		Boost bool
		X     int32
	}
	path := record(t)
	before := read(t, path)
	original := runWith(t, simple(1, nil), "replay", "--update", "--json", path).json(t)["results"].([]any)[0].(map[string]any)
	require.Equal(t, before, read(t, path), "a log that verifies is left alone")

	renewed := []*sim.Game{counting(2, func(in widerStick) int64 { return int64(in.X) }, nil)}
	runWith(t, renewed, "replay", path).want(t, 2, "the game version")
	runWith(t, renewed, "replay", "--inputs-only", path).want(t, 0, original["hash"].(string))
	require.Equal(t, before, read(t, path))

	runWith(t, renewed, "replay", "--update", path).want(t, 0, "updated")
	runWith(t, renewed, "replay", path).want(t, 0, "500 frames, ending on "+original["hash"].(string))

	cut := write(t, "cut.rtlog", before[:len(before)-1])
	runWith(t, renewed, "replay", "--update", cut).want(t, 2, "FAILED")
	assert.Equal(t, before[:len(before)-1], read(t, cut), "a broken log is never rewritten")
}

func TestAnUpdateLosesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.rtlog")
	hash := runWith(t, endingAt(1, 300, new(0)), "check", "--json", "--record", path).json(t)["hash"].(string)
	runWith(t, endingAt(2, 6, new(0)), "replay", "--update", path).want(t, 0, "300 frames")
	runWith(t, endingAt(3, 300, new(0)), "replay", "--update", path).want(t, 0, hash)

	path = record(t)
	before, calls := read(t, path), int64(0)
	erratic := simple(1, func(_ *sim.Frame, c *counter) { calls++; c.Sum += calls })
	runWith(t, erratic, "replay", "--update", path).want(t, 1, "it is left as it was: a second run of the same inputs differs at frame 1")
	assert.Equal(t, before, read(t, path))
}

func TestAnInterruptEndsAReplayWithinTheLog(t *testing.T) {
	path := record(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	reached := 0
	root := harness.Command("retick", simple(1, func(f *sim.Frame, _ *counter) {
		reached = f.Frame()
		interrupt()
	})...)
	root.SetArgs([]string{"replay", path})
	root.SetOut(io.Discard)
	assert.Equal(t, 1, harness.Execute(ctx, root))
	assert.Less(t, reached, 200)
}

func TestCommandsSurviveAnUpdate(t *testing.T) {
	build := func(version int, earlier bool) []*sim.Game {
		type Add struct{ N int8 }
		rules := sim.NewRules("orders", version)
		sim.Input[struct{}](rules)
		if earlier {
			sim.Command[bool](rules, sim.Named("Aardvark")) // which renumbers Add
		}
		adds, total := sim.Command[Add](rules), sim.Resource[counter](rules)
		return []*sim.Game{{
			Rules: rules,
			Bot:   func(b *sim.Bot) { require.NoError(t, adds.Send(b.Out, Add{int8(b.Rand.IntN(100))})) },
			Systems: []sim.System{func(f *sim.Frame) {
				for _, add := range adds.All(f) {
					total.Mut(f).Sum += int64(add.N)
				}
			}},
		}}
	}
	path := filepath.Join(t.TempDir(), "match.rtlog")
	hash := runWith(t, build(1, false), "check", "--json", "--frames", "100", "--record", path).json(t)["hash"].(string)
	runWith(t, build(2, true), "replay", "--update", path).want(t, 0, hash)
}
