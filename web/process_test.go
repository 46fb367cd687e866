//go:build !js

package web_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience is long, because other packages' tests may be compiling on every core.
const patience = 3 * time.Minute

// A program is the path of a built command.
type program string

func build(t *testing.T, pkg string) program {
	// go test does not see what the build reads, and would keep a stale result.
	require.NoError(t, filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	}))
	file := filepath.Join(t.TempDir(), filepath.Base(pkg))
	out, err := exec.Command("go", "build", "-o", file, pkg).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program(file)
}

// A transcript is what a process has written so far.
type transcript struct {
	mutex sync.Mutex
	text  []byte
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.text = append(s.text, data...)
	return len(data), nil
}

func (s *transcript) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return string(s.text)
}

type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr transcript
	ended          chan struct{}
}

// start runs a command with --json, and interrupts it when the test ends.
func (name program) start(t *testing.T, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), string(name), append(args, "--json")...), t: t, ended: make(chan struct{})}
	p.Stdout, p.Stderr, p.WaitDelay = &p.stdout, &p.stderr, 10*time.Second
	p.Env = append(os.Environ(), "RETICK_OUT="+t.TempDir())
	p.Cancel = func() error { return p.Process.Signal(os.Interrupt) }
	require.NoError(t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		if <-p.ended; t.Failed() {
			t.Logf("%v said:\n%s%s", args, &p.stderr, &p.stdout)
		}
	})
	return p
}

func (p *process) await(in *transcript, words string) {
	p.t.Helper()
	for began, ended := time.Now(), false; !strings.Contains(in.String(), words); {
		require.False(p.t, ended || time.Since(began) > patience, "it never said %q", words)
		select {
		case <-p.ended:
			ended = true
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// A result has the keys of every command's JSON.
type result struct {
	OK                       bool
	Hash, Error, Listen, URL string
	Seat, Frame, Rollbacks   int
	PlayersAtEnd             int `json:"players_at_end"`
	GzippedBytes             int `json:"gzipped_bytes"`
	Results                  []result
}

// result waits for the object that the process prints.
func (p *process) result() (r result) {
	p.t.Helper()
	p.await(&p.stdout, "}\n")
	require.NoError(p.t, json.Unmarshal([]byte(p.stdout.String()), &r))
	return r
}
