//go:build !retick_offline

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/vet"
)

const engine = "github.com/retick/retick"

// userModule makes a game that uses the engine and a library, each through a replace directive.
func userModule(t *testing.T) string {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	requirements, err := os.ReadFile(filepath.Join(root, "go.mod"))
	require.NoError(t, err)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	require.NoError(t, err)

	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": strings.Replace(string(requirements), engine, "war", 1) +
			"require (\n" + engine + " v0.0.0\nexample.com/dice v0.0.0\n)\n" +
			"replace " + engine + " => " + filepath.ToSlash(root) + "\nreplace example.com/dice => ./dice\n",
		"go.sum":       string(sums),
		"dice/go.mod":  "module example.com/dice\n\ngo 1.26\n",
		"dice/dice.go": "package dice\n\nvar rolls int\n\nfunc Roll() int { rolls++; return rolls }\n",
		"tune/tune.go": "package tune\n\nvar Speed int\n",
		"luck/luck.go": "package luck\n\nimport \"example.com/dice\"\n\nfunc Try() int { return dice.Roll() }\n",
		"game/game.go": `package game

import ("war/luck"; "war/tune"; "` + engine + `/sim")

func Fight(*sim.Frame) int { return luck.Try() }

func March(*sim.Frame) int { return tune.Speed }
`,
		"game/game_test.go": "package game\n\nimport \"war/tune\"\n\nfunc hurry() { tune.Speed++ }\n",
		"main.go":           "package main\n\nimport (_ \"war/game\"; \"war/tune\")\n\nfunc main() { tune.Speed = 2 }\n",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestVetReportsAndExits(t *testing.T) {
	dir := userModule(t)
	run := func(code int, args ...string) *process {
		p := command(t, append([]string{"vet"}, args...)...)
		p.Dir = dir
		_ = p.Run()
		require.Equal(t, code, p.ProcessState.ExitCode(), p.stdout.String()+p.stderr.String())
		return p
	}

	var result vetResult
	require.NoError(t, json.Unmarshal(run(1, "--json").stdout.Bytes(), &result))
	assert.False(t, result.OK)
	require.Len(t, result.Findings, 2)
	assert.Equal(t, vet.Position{File: filepath.Join("game", "game.go"), Line: 7, Column: 42}, result.Findings[0].Position)

	assert.Contains(t, filepath.ToSlash(run(1, "./game").stdout.String()),
		`luck/luck.go:5:34: global: writes the global dice.rolls, which no rollback restores
	in game.Fight, at game/game.go:5
	in luck.Try, at luck/luck.go:5
	in dice.Roll, at dice/dice.go:5
	Keep state in a sim.Resource`)
	assert.JSONEq(t, `{"ok": true, "findings": []}`, run(0, "--json", "./luck").stdout.String())
	assert.Contains(t, run(2, "./nowhere").stderr.String(), "nowhere")
}

func TestGoVetRunsTheCommandAsItsTool(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), "go", "vet", "-vettool="+self, "./...")
	cmd.Dir, cmd.Env = userModule(t), append(os.Environ(), asCommand+"=1", "GORACE=atexit_sleep_ms=0")
	out, err := cmd.CombinedOutput()
	require.Error(t, err, string(out))

	var found []string
	for line := range strings.Lines(filepath.ToSlash(string(out))) {
		if what, _, ok := strings.Cut(line, ", which"); ok {
			found = append(found, strings.TrimPrefix(what, "./"))
		}
	}
	assert.ElementsMatch(t, []string{
		"game/game.go:5:45: global: writes the global dice.rolls",
		"main.go:5:20: global: reads the global tune.Speed",
	}, found, string(out))
	assert.Contains(t, string(out), "(game.Fight > luck.Try > dice.Roll, at dice.go:5). Keep state in")
}
