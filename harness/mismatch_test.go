package harness_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
)

func firstResult(t *testing.T, r result) map[string]any {
	return r.json(t)["results"].([]any)[0].(map[string]any)
}

func adding(frame int, amount int64) func(*sim.Frame, *counter) {
	return func(f *sim.Frame, c *counter) {
		if f.Frame() == frame {
			c.Sum += amount
		}
	}
}

func TestAMismatchShowsTheClosestFieldThatTheLogAllows(t *testing.T) {
	path := record(t)
	small := firstResult(t, runWith(t, simple(1, adding(299, 3)), "replay", "--json", path))
	assert.Subset(t, small["desync"], map[string]any{"frame": 300.0, "component": "counter", "field": "Sum", "system": nil})
	assert.Nil(t, small["nearest"], "the hash alone shows it")

	large := runWith(t, simple(1, adding(299, 123456789)), "replay", path)
	large.want(t, 1, "diverges at frame 300")
	large.want(t, 1, "at frame 500, the next that the log stores, here and in the log:\n    counter.Sum: ")

	runWith(t, simple(1, nil), "check", "--frames", "500", "--keyframes", "-1", "--record", path).want(t, 0, "ok")
	runWith(t, simple(1, adding(299, 123456789)), "replay", path).want(t, 1, "the log stores no later state")
}

func TestAFirstStateThatDiffersIsTheWorkOfStart(t *testing.T) {
	changed := simple(1, nil)
	changed[0].Start = func(f *sim.Frame) { f.Spawn() }
	assert.Subset(t, firstResult(t, runWith(t, changed, "replay", "--json", record(t)))["desync"], map[string]any{"frame": 0.0, "system": "Start"})
}

func TestTheLogOfAReportReplays(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.zip")
	scenario := write(t, "s.toml", "[[fault]]\nat = 50\ndo = 'corrupt'\n[expect]\ndesync = true\n")
	found := run(t, "check", scenario, "--report", report, "--json").json(t)["desync"].(map[string]any)
	replayed := firstResult(t, run(t, "replay", "--json", report))["desync"].(map[string]any)
	for _, key := range []string{"frame", "entity", "component", "field"} {
		assert.Equal(t, found[key], replayed[key], key)
	}

	before := read(t, report)
	run(t, "replay", "--update", report).want(t, 1, "diverges")
	assert.Equal(t, before, read(t, report))
	run(t, "synctest", "--log", report).want(t, 0, "stays in sync")
	run(t, "check", scenario, "--report", scenario).want(t, 2, "would overwrite")
}

func TestInputsOnlyChecksRollbacksToo(t *testing.T) {
	runs := map[*sim.Frame]int{}
	forgetful := simple(2, func(f *sim.Frame, c *counter) {
		if runs[f]++; runs[f] > 1000 {
			c.Sum++
		}
	})
	runWith(t, forgetful, "replay", "--inputs-only", record(t)).want(t, 1, "a world that rolled back differs")
}

func TestAnUpdateSaysWhatChanged(t *testing.T) {
	type outcome struct{ Sum int64 }
	scoring := func(version int, bonus int64) []*sim.Game {
		rules := sim.NewRules("scoring", version)
		sim.Input[stick](rules)
		sim.Resource[stick](rules, sim.Named(fmt.Sprint("Stick", version)))
		total, ending := sim.Resource[counter](rules), sim.Ending[outcome](rules)
		return []*sim.Game{{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
			if total.Mut(f).Sum += bonus; total.Get(f).Sum >= 100 {
				ending.End(f, outcome(total.Get(f)))
			}
		}}}}
	}
	path := filepath.Join(t.TempDir(), "match.rtlog")
	runWith(t, scoring(1, 1), "check", "--record", path).want(t, 0, "ok")
	runWith(t, scoring(2, 1), "replay", path).want(t, 2, "--update records it anew")
	runWith(t, scoring(2, 1), "replay", "--update", path).want(t, 0, "the result is still {Sum: 100}\n  the last state is as it was, in every field that both have\n  gone, and so not compared: Stick1")
	r := runWith(t, scoring(2, 3), "replay", "--update", path)
	r.want(t, 0, "the hashes change from frame 1 on")
	r.want(t, 0, "the result CHANGES from {Sum: 100} to {Sum: 102}\n  the match now ends at frame 34\n")
	r.want(t, 0, "counter.Sum: 100 and 102")
}

func TestAnUpdateLosesNoInputUnlessToldTo(t *testing.T) {
	path := record(t)
	before, renamed := read(t, path), []*sim.Game{counting(2, func(in struct{ Across int8 }) int64 { return int64(in.Across) }, nil)}
	runWith(t, renamed, "replay", "--update", path).want(t, 2, "gives the input X = ")
	runWith(t, simple(0, nil), "replay", "--update", path).want(t, 2, "of a later version")
	require.Equal(t, before, read(t, path))
	runWith(t, renamed, "replay", "--update", "--discard", path).want(t, 0, "updated")
}

func TestAStartThatDiffersOrPanicsIsReported(t *testing.T) {
	starts, game := 0, simple(1, nil)
	game[0].Start = func(f *sim.Frame) {
		if starts++; starts%4 == 0 { // so that a majority agrees, and would play on
			f.Spawn()
		}
	}
	for _, command := range []string{"check", "synctest"} {
		r := runWith(t, game, command, "--frames", "20", "--json")
		assert.Equal(t, 1, r.code)
		assert.Subset(t, r.json(t)["desync"], map[string]any{"frame": 0.0, "system": "Start"})
	}
	game[0].Start = func(*sim.Frame) { panic("stillborn") }
	r := runWith(t, game, "check", "--json")
	r.want(t, 1, "mismatch_test.go")
	assert.Contains(t, r.json(t)["error"], "stillborn")
}

func TestALogThatBeginsAtASnapshotOutlastsANewSchema(t *testing.T) {
	path := filepath.Join(t.TempDir(), "late.rtlog")
	scenario := write(t, "s.toml", "frames = 300\n[[fault]]\nat = 50\ndo = 'join'\n")
	runWith(t, simple(1, nil), "check", scenario, "--record", path).want(t, 0, "ok")
	grown := simple(2, nil)
	sim.Resource[stick](grown[0].Rules)
	runWith(t, grown, "replay", "--update", path).want(t, 0, "the last state is as it was")
	runWith(t, grown, "replay", path).want(t, 0, "1 of 1")
}

func TestAPanicIsPlacedAndItsLogLeadsToIt(t *testing.T) {
	fragile := simple(1, func(f *sim.Frame, _ *counter) {
		if f.Frame() == 70 {
			panic(errors.New("<b>&\x01"))
		}
	})
	folder := t.TempDir()
	report := runWith(t, fragile, "check", "--json", "--out", folder).json(t)
	assert.Subset(t, report["panic"], map[string]any{"frame": 70.0})
	assert.Contains(t, report["panic"].(map[string]any)["system"], "counting")
	require.Equal(t, filepath.Join(folder, "panic-count.rtlog"), report["log"])

	junit := filepath.Join(folder, "junit.xml")
	runWith(t, fragile, "replay", folder, "--junit", junit).want(t, 1, "panicked in the step from frame 70: <b>&")
	var suite struct {
		Failure struct {
			Message string `xml:"message,attr"`
			Details string `xml:",chardata"`
		} `xml:"testcase>failure"`
	}
	require.NoError(t, xml.Unmarshal([]byte(read(t, junit)), &suite))
	assert.Contains(t, suite.Failure.Message, "<b>&")
	assert.Contains(t, suite.Failure.Details, "mismatch_test.go")

	blocked := filepath.Join(folder, "file")
	require.NoError(t, os.WriteFile(blocked, nil, 0o600))
	runWith(t, fragile, "check", "--out", blocked).want(t, 1, "the evidence could not be kept")
}

func TestASyncTestTakesItsInputsFromACSV(t *testing.T) {
	picky := simple(1, func(_ *sim.Frame, c *counter) { c.Sum /= 1 - min(c.Sum/14, 1) })
	inputs := write(t, "inputs.csv", "frame;seat;x\r\n0;0;0\r\n20;1;7\r\n99;1;0\r\n")
	report := runWith(t, picky, "synctest", "--log", inputs, "--json").json(t)
	assert.Equal(t, "panic", report["kind"])
	runWith(t, picky, "synctest", "--log", write(t, "bad.csv", "frame,seat,y\n0,0,1\n")).want(t, 2, `"y"`)
}
