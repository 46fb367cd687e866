package vet

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checked is the findings of all the test's games and the examples, loaded once.
var checked = sync.OnceValues(func() ([]Finding, error) { return Check("testdata", "./...", "../../examples/...") })

func findingsIn(t *testing.T, dir string) []Finding {
	all, err := checked()
	require.NoError(t, err)
	dir, err = filepath.Abs(dir)
	require.NoError(t, err)
	require.DirExists(t, dir)
	return slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return !strings.HasPrefix(f.File, dir+string(filepath.Separator)) })
}

// wanted lists what the comments "want" of a directory ask for.
func wanted(t *testing.T, dir string) (wants []string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		for i, line := range strings.Split(string(text), "\n") {
			_, hazards, _ := strings.Cut(line, "// want ")
			for hazard := range strings.FieldsSeq(hazards) {
				wants = append(wants, fmt.Sprintf("%s:%d %s", entry.Name(), i+1, hazard))
			}
		}
		return err
	}))
	return wants
}

func assertAsWanted(t *testing.T, dir string) {
	wants := wanted(t, dir)
	require.NotEmpty(t, wants)
	for _, f := range findingsIn(t, dir) {
		i := slices.Index(wants, brief(f.Position)+" "+string(f.Hazard))
		if assert.GreaterOrEqual(t, i, 0, "not wanted: %v", f) {
			wants = slices.Delete(wants, i, i+1)
		}
	}
	assert.Empty(t, wants, "not found")
}

func TestEachHazardousOperationIsFound(t *testing.T)      { assertAsWanted(t, "testdata/hazards") }
func TestStateOutsideTheWorldIsFound(t *testing.T)        { assertAsWanted(t, "testdata/state") }
func TestATableIsAsGoodAsWhatFilledIt(t *testing.T)       { assertAsWanted(t, "testdata/tables") }
func TestEveryKindOfRootAndOfCallIsFollowed(t *testing.T) { assertAsWanted(t, "testdata/calls") }
func TestAWaiverAllowsOnlyWhatItNamesAndWhy(t *testing.T) { assertAsWanted(t, "testdata/waivers") }

func TestAMemoIsSimulationCodeAndReadOnly(t *testing.T) { assertAsWanted(t, "testdata/memos") }

func TestCleanGamesAndTheExamplesAreSilent(t *testing.T) {
	for _, dir := range []string{"testdata/siege", "testdata/rogue", "../examples"} {
		for _, f := range findingsIn(t, dir) {
			t.Error(f)
		}
	}
}

func TestAFindingHasTheChainFromItsSystem(t *testing.T) {
	findings := findingsIn(t, "testdata/calls/deep")
	require.Len(t, findings, 1)
	var chain []string
	for _, call := range findings[0].Chain {
		text, err := os.ReadFile(call.File)
		require.NoError(t, err)
		chain = append(chain, call.Function+": "+strings.TrimSpace(strings.Split(string(text), "\n")[call.Line-1]))
	}
	assert.Equal(t, []string{
		"calls.shake: offset()",
		"calls.offset: func offset() int64 { return util.Jitter() + int64(util.Level()) }",
		"util.Jitter: func Jitter() int64 { return deep.Stamp() % 4 }",
		"deep.Stamp: return time.Now().Unix() // want clock",
	}, chain)
}

func TestAMessageNamesTheVariableAndWhoChangesIt(t *testing.T) {
	var messages []string
	for _, f := range findingsIn(t, "testdata") {
		messages = append(messages, f.Message)
	}
	assert.Subset(t, messages, []string{
		"reads the global deep.Level, which is changed outside the simulation at main.go:10",
		"writes the global state.table, which no rollback restores",
		"writes the captured variable history, which no rollback restores",
		"writes a field of the system's receiver, which no rollback restores",
		"keeps a pointer into the state in a cache, but it lasts only as long as the system",
	})
}

func TestEveryHazardIsTestedAndDocumentedWithItsRemedy(t *testing.T) {
	page, err := os.ReadFile("../docs/vet.md")
	require.NoError(t, err)
	findings := findingsIn(t, "testdata")
	for hazard, remedy := range remedies {
		assert.Contains(t, string(page), "| `"+hazard+"` |")
		assert.True(t, slices.ContainsFunc(findings, func(f Finding) bool { return f.Hazard == hazard && f.Remedy == remedy }), hazard)
	}
}

func TestWhatCannotBeCheckedIsAnError(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":             "module game\n\ngo 1.26\n",
		"fine/a.go":          "package fine\n",
		"empty/notes":        "",
		"types/a.go":         "package types\n\nvar n int = \"one\"\n",
		"syntax/a.go":        "package syntax\n\nfunc {\n",
		"imports/a.go":       "package imports\n\nimport _ \"game/types\"\n",
		"dangling/a.go":      "package dangling\n\nimport _ \"game/gone\"\n",
		"untested/a_test.go": "package untested\n",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for pattern, cause := range map[string]string{
		"./types":     "a.go:3:13",
		"./syntax":    "a.go:3:6",
		"./imports":   "game/types does not build",
		"./dangling":  "game/gone",
		"./empty/...": "./empty/... matches no packages",
		"./missing":   "missing",
		"./fine/a.go": "name its directory",
	} {
		_, err := Check(dir, "./fine", pattern)
		require.ErrorContains(t, err, cause, pattern)
	}
	findings, err := Check(dir, "./fine", "./untested")
	require.NoError(t, err)
	assert.Empty(t, findings)
}
