package harness_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/sim"
)

func TestManySeedsOfASoakPass(t *testing.T) {
	report, err := harness.Soak(t.Context(), rollcall.Game, harness.SoakOptions{Seeds: 300, From: 1})
	require.NoError(t, err)
	for _, f := range report.Findings {
		t.Errorf("%s\n%s", f.Failure, f.Scenario.Encode())
	}
	assert.True(t, report.OK)
	assert.Equal(t, 300, report.Runs)
}

// In each of these a member is lost, or cannot be heard, while a joiner is being voted in.
func TestRareSeedsOfASoakPass(t *testing.T) {
	for _, seed := range []uint64{12668, 23076, 27057, 30044} {
		report, err := harness.Soak(t.Context(), rollcall.Game, harness.SoakOptions{Seeds: 1, From: seed})
		require.NoError(t, err)
		assert.Empty(t, report.Findings)
	}
}

// fragile is a game that panics when its first or last seat is absent.
func fragile() []*sim.Game {
	return simple(1, func(f *sim.Frame, _ *counter) {
		if !f.Present(f.Seats()-1) || !f.Present(0) {
			panic("no host")
		}
	})
}

func TestAFailureIsShrunkToAFileOnWhichCheckFailsAlike(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	soak := func(workers string) result {
		return runWith(t, fragile(), "soak", "--seeds", "16", "--json", "--out", dir, "--workers", workers)
	}
	r := soak("1")
	r.want(t, 1, "no host")
	report := r.json(t)
	assert.Subset(t, report, map[string]any{"ok": false, "runs": 16.0})
	findings := report["findings"].([]any)
	require.Len(t, findings, int(report["failures"].(float64)))

	var path string
	for _, finding := range findings {
		path = finding.(map[string]any)["file"].(string)
		runWith(t, fragile(), "check", path).want(t, 1, ": no host")
		assert.LessOrEqual(t, strings.Count(read(t, path), "[[fault]]"), 2)
	}

	before := read(t, path)
	require.NoError(t, os.WriteFile(path, []byte("mine"), 0o600))
	soak("3").want(t, 1, "-2.toml")
	assert.Equal(t, "mine", read(t, path))
	assert.Equal(t, before, read(t, strings.TrimSuffix(path, ".toml")+"-2.toml"))
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, files, len(findings)+1, "the other files are the same again")
}

func TestASoakFindsStateThatOutlivesARollback(t *testing.T) {
	var mutex sync.Mutex
	steps := map[*sim.Frame]int64{}
	leaky := simple(1, func(f *sim.Frame, c *counter) {
		mutex.Lock()
		defer mutex.Unlock()
		steps[f]++
		c.Sum += steps[f]
	})
	report, err := harness.Soak(t.Context(), leaky[0], harness.SoakOptions{Seeds: 3, From: 1})
	require.NoError(t, err)
	require.NotEmpty(t, report.Findings)

	scenario := write(t, "s.toml", "frames = 200\n[[fault]]\nat = 150\ndo = 'corrupt'\n[expect]\nexplained = true")
	runWith(t, leaky, "check", scenario).want(t, 1, "nothing had been corrupted")
}

func TestAnInterruptedSoakSaysHowFarItGot(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	report, err := harness.Soak(ctx, rollcall.Game, harness.SoakOptions{Seeds: 1_000_000, Progress: func(runs int) {
		if runs == 3 {
			interrupt()
		}
	}})
	require.NoError(t, err)
	assert.Equal(t, &harness.SoakReport{Runs: 3, Findings: []harness.Finding{}}, report)
}
