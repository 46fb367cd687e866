package harness_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
)

// withoutTheGame runs a command that knows none of the games that made its files.
func withoutTheGame(t *testing.T, args ...string) result {
	return runWith(t, []*sim.Game{{Rules: sim.NewRules("another", 1)}}, args...)
}

func TestInspectNamesTheSystemOfARealBugWithoutTheGame(t *testing.T) {
	calls := int64(0) // outside the state, and so the bug
	buggy := simple(1, func(f *sim.Frame, c *counter) {
		if calls++; f.Frame() == 30 {
			c.Sum += calls
		}
	})
	report, page := filepath.Join(t.TempDir(), "r.zip"), filepath.Join(t.TempDir(), "r.html")
	runWith(t, buggy, "check", "--players", "3", "--frames", "60", "--report", report).want(t, 1, "desync")

	r := withoutTheGame(t, "inspect", report, "--html", page)
	r.want(t, 0, "desync\n  frame      31\n  system     harness_test.")
	r.want(t, 0, "1 field differs at frame 31")
	r.want(t, 0, "By hash they fall into 3 groups: (seat 0), (seat 1), (seat 2).")
	assert.Contains(t, read(t, page), "<h1>Desync at frame 31 of count</h1>")

	object := withoutTheGame(t, "inspect", report, "--json", "--html", page).json(t)
	assert.Equal(t, "report", object["kind"])
	assert.Equal(t, "Sum", object["desync"].(map[string]any)["field"])
	assert.Len(t, object["peers"], 3)
}

func TestInspectAndDiffExitByWhatTheyFind(t *testing.T) {
	const won, four = "../testdata/logs/arena-won.rtlog", "../testdata/logs/arena-four.rtlog"
	log := read(t, won)
	cut := write(t, "cut", log[:len(log)/2])
	for _, c := range []struct {
		code int
		text string
		args []string
	}{
		{0, "the rules ended the match", []string{"inspect", won}},
		{0, "and 1 more row", []string{"inspect", four, "--frame", "0", "--limit", "3"}},
		{0, "3#4  {Pos:", []string{"inspect", four, "--frame", "0", "--limit", "0"}},
		{2, "the log is cut off after frame", []string{"inspect", cut}},
		{2, `"ok":false`, []string{"inspect", cut, "--json"}},
		{2, "there is no frame 9999999", []string{"inspect", won, "--frame", "9999999"}},
		{2, "--frame wants", []string{"inspect", won, "--frame", "-1"}},
		{2, "not a retick log, desync report, save or snapshot", []string{"inspect", write(t, "x.rtlog", "some text")}},
		{2, "the file is empty", []string{"inspect", write(t, "x", "")}},
		{2, "not a regular file", []string{"inspect", t.TempDir()}},
		{2, `cannot read "gone\x1b"`, []string{"diff", won, "gone\x1b"}},
		{0, "They are the same", []string{"diff", won, write(t, "copy", log)}},
		{0, `"same":true`, []string{"diff", won, won, "--json"}},
		{1, "The manifests differ", []string{"diff", won, four}},
		{1, "The manifests differ", []string{"diff", won, "../testdata/logs/pong.rtlog"}},
		{2, "They agree from frame 0 to", []string{"diff", won, cut}},
		{2, "accepts 2 arg(s)", []string{"diff", won}},
	} {
		r := withoutTheGame(t, c.args...)
		r.want(t, c.code, c.text)
		assert.NotContains(t, r.stdout+r.stderr, "\x1b")
	}
}

func TestAPageIsWrittenWholeOrNotAtAllAndNeverOverAnInput(t *testing.T) {
	const pong = "../testdata/logs/pong.rtlog"
	log := write(t, "match.rtlog", read(t, pong))
	link := filepath.Join(t.TempDir(), "link.html")
	require.NoError(t, os.Link(log, link))
	withoutTheGame(t, "inspect", log, "--html", log).want(t, 2, "--html would overwrite")
	withoutTheGame(t, "diff", pong, log, "--html", link).want(t, 2, "--html would overwrite")
	assert.Equal(t, read(t, pong), read(t, log))

	page := write(t, "page.html", "as it was")
	withoutTheGame(t, "diff", log, pong, "--frame", "1", "--html", page).want(t, 2, "cannot be compared")
	assert.Equal(t, "as it was", read(t, page))
	withoutTheGame(t, "diff", log, pong, "--html", page).want(t, 0, "wrote "+page)
	assert.Contains(t, read(t, page), "<h1>They are the same")
	withoutTheGame(t, "inspect", log, "--html", filepath.Join(page, "below.html")).want(t, 2, "cannot write")
}
