package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/session/desync"
)

// A program is the running one, as it can be started again or built anew to do a job.
type program struct {
	command []string // that runs it; nil if it is a test that cannot reach its games again
	words   []string // that lead to the probe command
	test    string   // the name of the test that has the games, if it is one
	source  string   // the folder of its main package, if that is known to be here
}

// thisProgram must be called on the goroutine that runs the command.
func thisProgram(cmd *cobra.Command) program {
	p := program{words: append(strings.Fields(cmd.Parent().CommandPath())[1:], "probe"), source: mainFolder()}
	p.test, _ = cmd.Flags().GetString("test")
	if self, err := os.Executable(); err == nil && (p.test != "" || flag.Lookup("test.run") == nil) {
		p.command = []string{self}
	}
	return p
}

func mainFolder() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "main.main" {
			if _, err := os.Stat(frame.File); err == nil && filepath.IsAbs(frame.File) {
				return filepath.Dir(frame.File)
			}
		}
	}
	return ""
}

// invocation returns a command of the harness as the user would write it.
func (p program) invocation(args ...string) string {
	if p.test != "" {
		for i, arg := range args {
			args[i] = strconv.Quote(arg)
		}
		return "gametest.Run(t, game, " + strings.Join(args, ", ") + ")"
	}
	words := []string{os.Args[0]}
	if strings.Contains(os.Args[0], "go-build") {
		words = []string{"go", "run", desync.ThisBuild().Program}
	}
	words = slices.Concat(words, p.words[:len(p.words)-1], args)
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

// shellWord quotes a word if a shell needs that.
func shellWord(word string) string {
	if strings.ContainsFunc(word, func(c rune) bool { return plainLetter(c) != c && !strings.ContainsRune("/._=:", c) }) {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

var (
	errNoGo     = errors.New("the go command is not on the PATH: install Go")
	errNoSource = errors.New("the program's source is not here: run it from within its module, or install it with go install")
)

// canBuild returns why the program cannot be built on this machine, if it cannot.
func (p program) canBuild(ctx context.Context) error {
	if p.command == nil {
		return errors.New("a test must use package gametest for that")
	}
	if _, err := exec.LookPath("go"); err != nil {
		return errNoGo
	}
	if _, err := p.goTool(ctx, nil, "list", p.target()); err != nil {
		return errNoSource
	}
	return nil
}

// folder returns that of the program's main package.
func (p program) folder(ctx context.Context) (string, error) {
	if err := p.canBuild(ctx); err != nil {
		return "", err
	}
	return p.goTool(ctx, nil, "list", "-f", "{{.Dir}}", p.target())
}

func (p program) target() string {
	if p.test != "" || p.source != "" {
		return "."
	}
	return desync.ThisBuild().Program
}

// build makes the program again, with more environment, flags and tags. Its commands that
// need a network are left out, which saves most of the time.
func (p program) build(ctx context.Context, file string, env, flags []string, tags ...string) (program, error) {
	verb := []string{"build"}
	if p.test != "" {
		verb = []string{"test", "-c", "-vet=off"}
	}
	tags = append(tags, "retick_offline", desync.ThisBuild().Tags)
	_, err := p.goTool(ctx, env, slices.Concat(verb, flags, []string{"-o", file, "-ldflags=-w", "-tags", strings.Join(tags, ","), p.target()})...)
	p.command = []string{file}
	return p, err
}

func (p program) goTool(ctx context.Context, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = p.source, append(os.Environ(), env...)
	return outputOf(cmd)
}

// outputOf runs a command. If it fails, the error holds the start of what it said.
func outputOf(cmd *exec.Cmd) (string, error) {
	const most = 2000
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if said := strings.TrimSpace(complaint.String() + string(out)); err != nil && said != "" {
		err = fmt.Errorf("%w: %s", err, said[:min(len(said), most)])
	}
	return strings.TrimSpace(string(out)), err
}

// do has a new process of the program do a job. If env is nil, that has this one's.
func (p program) do(ctx context.Context, env []string, j job) (a answer, err error) {
	folder, err := os.MkdirTemp("", "retick-")
	if err != nil {
		return a, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // it is the system's to clear in the end
	data, err := json.Marshal(j)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, jobFile), data, 0o600)
	}
	if err != nil {
		return a, err
	}

	args := append(slices.Clone(p.words), folder)
	if env == nil {
		env = os.Environ()
	}
	if p.test != "" {
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(p.test), "/", "$/^") + "$"
		args, env = []string{"-test.run=" + pattern}, append(env, probeVariable+"="+folder)
	}
	cmd := exec.CommandContext(ctx, p.command[0], slices.Concat(p.command[1:], args)...)
	cmd.Env = slices.Concat(env, []string{"TMPDIR=" + folder, "TMP=" + folder}) // so that it leaves nothing if it is killed
	if _, err := outputOf(cmd); ctx.Err() != nil {
		return a, errInterrupted
	} else if err != nil {
		return a, err
	}
	if data, err = os.ReadFile(filepath.Join(folder, answerFile)); err != nil {
		return a, errors.New("it ended without reaching the game")
	}
	return a, json.Unmarshal(data, &a)
}
