package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input/replay"
)

const asCommand = "RETICK_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for the command, in a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func command(t *testing.T, args ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	p := &process{Cmd: exec.CommandContext(ctx, os.Args[0], args...)}
	p.Env = append(os.Environ(), asCommand+"=1")
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	t.Cleanup(func() {
		cancel()
		_ = p.Wait()
	})
	return p
}

func start(t *testing.T, args ...string) *process {
	p := command(t, args...)
	require.NoError(t, p.Start())
	return p
}

type outcome struct {
	OK           bool
	Via, Hash    string
	Error        string
	Frame        int
	PlayersAtEnd int `json:"players_at_end"`
	Results      []outcome
}

func (p *process) outcome(t *testing.T, code int) (o outcome) {
	t.Helper()
	_ = p.Wait()
	require.Equal(t, code, p.ProcessState.ExitCode(), p.stdout.String()+p.stderr.String())
	require.NoError(t, json.Unmarshal(p.stdout.Bytes(), &o), p.stdout.String())
	return o
}

// serve starts a server on loopback, and returns its address.
func serve(t *testing.T, args ...string) (*process, string) {
	return listen(t, command(t, append([]string{"serve", "--listen", "127.0.0.1:0", "--data", t.TempDir()}, args...)...))
}

func listen(t *testing.T, p *process) (*process, string) {
	p.Stdout = nil
	out, err := p.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, p.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return p, strings.TrimSpace(strings.TrimPrefix(line, "listening on"))
}

func peer(t *testing.T, server string, args ...string) *process {
	return start(t, append([]string{"peer", "--json", "--bot", "--bind", "127.0.0.1", "--server", server, "--room", "test"}, args...)...)
}

func TestTwoPeersPlayOverWebRTCAndEndOnOneHash(t *testing.T) {
	t.Parallel()
	_, server := serve(t)
	dir := t.TempDir()
	first := peer(t, server, "--frames", "180", "--record", filepath.Join(dir, "a.rtlog"))
	second := peer(t, server, "--frames", "180", "--record", filepath.Join(dir, "b.rtlog"))

	a := first.outcome(t, 0)
	assert.Equal(t, outcome{OK: true, Via: "webrtc", Hash: a.Hash, Frame: 180, PlayersAtEnd: 2}, a)
	assert.Equal(t, a, second.outcome(t, 0))
	verified := outcome{OK: true, Hash: a.Hash}
	assert.Equal(t, []outcome{verified, verified}, start(t, "replay", "--json", dir).outcome(t, 0).Results)
}

func TestAPeerWithAnotherSetupIsRefusedAndNoLogIsLost(t *testing.T) {
	t.Parallel()
	_, server := serve(t)
	path := filepath.Join(t.TempDir(), "precious.rtlog")
	require.NoError(t, os.WriteFile(path, []byte("yesterday"), 0o600))
	first, second := peer(t, server, "--record", path), peer(t, server, "--set", "score_limit=3")

	assert.Contains(t, first.outcome(t, 1).Error, "setup.ScoreLimit is 0 here and 3 at seat")
	assert.Contains(t, second.outcome(t, 1).Error, "setup.ScoreLimit is 3 here and 0 at seat")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "yesterday", string(kept))
}

func TestTheSoakPlaysRollcallUnlessToldOtherwise(t *testing.T) {
	t.Parallel()
	for game, args := range map[string][]string{"rollcall": nil, "pong": {"--game", "pong"}} {
		p := command(t, append([]string{"soak", "--seeds", "2", "--out", t.TempDir()}, args...)...)
		require.NoError(t, p.Run())
		assert.Contains(t, p.stdout.String(), "2 scenarios of "+game+" pass")
	}
}

// awaitFrames waits until a log that is being written holds some.
func awaitFrames(t *testing.T, path string) {
	require.Eventually(t, func() bool {
		data, _ := os.ReadFile(path)
		log, _ := replay.Open(bytes.NewReader(data), int64(len(data)))
		return log != nil && log.Last > 0
	}, time.Minute, 50*time.Millisecond)
}

func TestAKilledPeerLeavesAReadableLogAndTheOtherPlaysOn(t *testing.T) {
	t.Parallel()
	_, server := serve(t)
	killed, survived := filepath.Join(t.TempDir(), "a.rtlog"), filepath.Join(t.TempDir(), "b.rtlog")
	victim := peer(t, server, "--record", killed, "--frames", "240")
	survivor := peer(t, server, "--record", survived, "--frames", "240", "--timeout", "2s")
	awaitFrames(t, killed)
	require.NoError(t, victim.Process.Kill())

	assert.Equal(t, 1, survivor.outcome(t, 0).PlayersAtEnd)
	assert.Regexp(t, `(?s)seat \d is interrupted.*seat \d left: .*(timed out|disconnected)`, survivor.stderr.String())
	assert.Regexp(t, `cut off after frame [1-9]`, start(t, "replay", "--json", killed).outcome(t, 2).Results[0].Error)
	assert.True(t, start(t, "replay", "--json", survived).outcome(t, 0).OK)
}

func TestAnInterruptLeavesTheMatchAndClosesTheLogWhole(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	t.Parallel()
	serving, server := serve(t)
	path := filepath.Join(t.TempDir(), "a.rtlog")
	match := []string{"--frames", "300", "--recover", "--save-every", "4", "--auto-delay", "3"}
	leaver, other := peer(t, server, append(match, "--record", path)...), peer(t, server, match...)
	awaitFrames(t, path)
	require.NoError(t, leaver.Process.Signal(os.Interrupt))

	left := leaver.outcome(t, 1)
	assert.Equal(t, "interrupted", left.Error)
	assert.Equal(t, left.Hash, start(t, "replay", "--json", path).outcome(t, 0).Results[0].Hash)
	assert.Equal(t, 1, other.outcome(t, 0).PlayersAtEnd)
	assert.Regexp(t, `seat \d left`, other.stderr.String())
	assert.NotRegexp(t, "timed out|disconnected", other.stderr.String())

	require.NoError(t, serving.Process.Signal(os.Interrupt))
	require.NoError(t, serving.Wait())
	assert.Contains(t, peer(t, server).outcome(t, 1).Error, "cannot reach the server")
}

func TestPeersJoinAHostAndEndOnItsHash(t *testing.T) {
	t.Parallel()
	_, server := serve(t)
	log := filepath.Join(t.TempDir(), "host.rtlog")
	peers := []*process{peer(t, server, "--model", "server"), peer(t, server, "--model", "server", "--via", "quic", "--batch", "5")}
	host := start(t, "host", "--json", "--bind", "127.0.0.1", "--server", server, "--room", "test", "--players", "64", "--bots", "--frames", "420", "--record", log)

	ended := host.outcome(t, 0)
	for i, via := range []string{"webrtc", "quic"} {
		assert.Equal(t, outcome{OK: true, Via: via, Hash: ended.Hash, Frame: 420, PlayersAtEnd: 64}, peers[i].outcome(t, 0))
	}
	assert.Equal(t, []outcome{{OK: true, Hash: ended.Hash}}, start(t, "replay", "--json", log).outcome(t, 0).Results)
}
