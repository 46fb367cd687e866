package starter

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A reader does what the tutorial says.
type reader struct {
	*testing.T
	retick, folder string
	server         string
	built          bool   // the game's program is up to date
	said           string // by the commands of the last block
}

func TestTheTutorial(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds programs")
	}
	page, err := os.ReadFile("../../docs/tutorial.md")
	require.NoError(t, err)
	r := &reader{T: t, retick: program(t.TempDir(), "retick"), folder: t.TempDir()}
	out, err := exec.Command("go", "build", "-ldflags=-s", "-o", r.retick, "../../cmd/retick").CombinedOutput()
	require.NoError(t, err, string(out))

	steps := map[string]func(string){"sh": r.shell, "text": r.expect, "go": r.code, "diff": r.patch}
	seen := map[string]bool{}
	for _, block := range regexp.MustCompile("(?s)```(\\w*)\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1) {
		require.Contains(t, steps, block[1])
		steps[block[1]](block[2])
		seen[block[1]] = true
	}
	require.Len(t, seen, len(steps))
}

func program(folder, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(folder, name)
}

func (r *reader) shell(block string) {
	r.said = ""
	for line := range strings.Lines(block) {
		line, fails := strings.CutSuffix(strings.TrimSpace(line), "# fails")
		line, background := strings.CutSuffix(line, "&")
		switch words := strings.Fields(line); {
		case words[0] == "cd":
			r.folder = filepath.Join(r.folder, words[1])
		case background && words[1] == "serve":
			r.serve(r.command(append(words, "--listen", "127.0.0.1:0", "--json")))
		case background:
			cmd := r.command(words)
			require.NoError(r, cmd.Start())
			defer func() { require.NoError(r, cmd.Wait(), line) }()
		default:
			cmd := r.command(words)
			out, err := cmd.CombinedOutput()
			require.Equal(r, map[bool]int{true: 1}[fails], cmd.ProcessState.ExitCode(), "%s: %v\n%s", line, err, out)
			r.said += filepath.ToSlash(string(out))
		}
	}
}

// command builds the game only when it has changed, where go run would link it each time.
func (r *reader) command(words []string) *exec.Cmd {
	switch game := program(r.folder, "coins"); {
	case words[0] == "retick":
		words[0] = r.retick
	case strings.HasPrefix(strings.Join(words, " "), "go run ."):
		if !r.built {
			out, err := r.command([]string{"go", "build", "-ldflags=-s", "-o", game}).CombinedOutput()
			require.NoError(r, err, string(out))
		}
		words, r.built = append([]string{game}, words[3:]...), true
	}
	cmd := exec.CommandContext(r.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = r.folder, append(os.Environ(), "RETICK_SERVER="+r.server, "RETICK_OUT=", "GOWORK=off")
	return cmd
}

func (r *reader) serve(cmd *exec.Cmd) {
	out, err := cmd.StdoutPipe()
	require.NoError(r, err)
	cmd.Env = append(cmd.Env, "TMPDIR="+r.TempDir()) // it is killed, and cannot clear up
	require.NoError(r, cmd.Start())
	r.Cleanup(func() { _ = cmd.Wait() })
	var started struct{ Listen string }
	require.NoError(r, json.NewDecoder(bufio.NewReader(out)).Decode(&started))
	r.server = started.Listen
}

func (r *reader) expect(block string) {
	for line := range strings.Lines(block) {
		require.Contains(r, r.said, strings.TrimSpace(line))
	}
}

// code takes a whole file, or a quotation from one.
func (r *reader) code(block string) {
	head, body, _ := strings.Cut(block, "\n")
	if name, quoted := strings.CutPrefix(head, "// in "); quoted {
		require.Contains(r, r.read(name), body)
	} else {
		r.write(strings.TrimPrefix(head, "// "), body)
	}
}

func (r *reader) patch(block string) {
	head, body, _ := strings.Cut(block, "\n")
	name := strings.TrimPrefix(head, "--- ")
	signs := regexp.MustCompile(`(?m)^[-+]|\n\z`)
	for _, change := range regexp.MustCompile(`(?m)((?:^-.*\n)+)((?:^\+.*\n)+)`).FindAllStringSubmatch(body, -1) {
		text, old := r.read(name), signs.ReplaceAllString(change[1], "")
		require.Equal(r, 1, strings.Count(text, old), old)
		r.write(name, strings.Replace(text, old, signs.ReplaceAllString(change[2], ""), 1))
	}
}

func (r *reader) read(name string) string {
	data, err := os.ReadFile(filepath.Join(r.folder, name))
	require.NoError(r, err)
	return string(data)
}

func (r *reader) write(name, text string) {
	require.NoError(r, os.WriteFile(filepath.Join(r.folder, name), []byte(text), 0o600))
	r.built = false
}
