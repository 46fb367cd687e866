package harness_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/sim"
)

// The evidence of the failures that tests cause goes to a folder of their own.
func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "evidence-")
	if err = errors.Join(err, os.Setenv("RETICK_OUT", folder)); err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder) //nolint:errcheck // it is only temporary
	m.Run()
}

// A result is what a command gave.
type result struct {
	code           int
	stdout, stderr string
}

func runWith(t *testing.T, games []*sim.Game, args ...string) result {
	var stdout, stderr strings.Builder
	root := harness.Command("retick", games...)
	root.SetArgs(args)
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	code := harness.Execute(t.Context(), root)
	return result{code, stdout.String(), stderr.String()}
}

func run(t *testing.T, args ...string) result { return runWith(t, examples.Games(), args...) }

func (r result) want(t *testing.T, code int, text string) {
	t.Helper()
	require.Equal(t, code, r.code, r.stdout+r.stderr)
	require.Contains(t, r.stdout+r.stderr, text)
}

func (r result) json(t *testing.T) (object map[string]any) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &object), r.stdout+r.stderr)
	return object
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func check(t *testing.T, game *sim.Game, scenario harness.Scenario) *harness.Report {
	report, err := harness.Check(t.Context(), game, scenario)
	require.NoError(t, err)
	return report
}

type counter struct{ Sum int64 }

// counting returns a game that adds up its inputs, and then runs extra.
func counting[I any](version int, value func(I) int64, extra func(*sim.Frame, *counter)) *sim.Game {
	rules := sim.NewRules("count", version)
	inputs, total := sim.Input[I](rules), sim.Resource[counter](rules)
	return &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		for seat := range f.Seats() {
			total.Mut(f).Sum += value(inputs.Of(f, seat))
		}
		if extra != nil {
			extra(f, total.Mut(f))
		}
	}}}
}

type stick struct{ X int8 }

func simple(version int, extra func(*sim.Frame, *counter)) []*sim.Game {
	return []*sim.Game{counting(version, func(in stick) int64 { return int64(in.X) }, extra)}
}
