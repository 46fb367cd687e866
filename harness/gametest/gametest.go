// Package gametest runs the harness's commands from go test:
//
//	func TestGame(t *testing.T) { gametest.All(t, pong.Game, "testdata") }
//
// Some of them start the test again in another process, or build it for another platform.
// That process runs the same test function up to the first call here that has the game, so
// do nothing before that which may happen only once.
package gametest

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/sim"
)

// The harness starts a test with probeVariable set, to have it do one job. A probe for
// another game exits with elsewhere.
const (
	probeVariable = "RETICK_PROBE"
	elsewhere     = 3
)

// Run runs a command of the harness for a game, as in Run(t, game, "check", "--loss", "10%").
// If that fails, so does the test, with all that the command printed.
func Run(t testing.TB, game *sim.Game, args ...string) {
	t.Helper()
	if folder := os.Getenv(probeVariable); folder != "" {
		code, said := execute(t, game, "probe", folder)
		if code == elsewhere {
			return
		}
		_, _ = os.Stderr.WriteString(said) // the harness reads it, if the probe failed
		os.Exit(code)
	}
	if code, said := execute(t, game, args...); code != 0 {
		t.Errorf("%s exits with %d:\n%s", strings.Join(args, " "), code, said)
	} else {
		t.Log(said)
	}
}

func execute(t testing.TB, game *sim.Game, args ...string) (code int, said string) {
	var out strings.Builder
	root := harness.Command(game.Name(), game)
	root.SetArgs(append([]string{"--test", t.Name()}, args...))
	root.SetOut(&out)
	root.SetErr(&out)
	ctx := t.Context()
	if deadline, ok := deadlineOf(t); ok {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-time.Until(deadline)/20))
		defer cancel()
	}
	if code = harness.Execute(ctx, root); code != 0 && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		out.WriteString("the test has run out of time: give go test -short or a longer -timeout, or call SyncTest and Check with fewer --frames\n")
	}
	return code, out.String()
}

func deadlineOf(t testing.TB) (time.Time, bool) {
	if test, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		return test.Deadline()
	}
	return time.Time{}, false
}

// All runs Vet on the test's package, SyncTest and Check, each as a subtest. Given logs or
// folders of them, it runs Replay and Cross too. With -short it builds nothing: it leaves
// out Vet, Cross and the checked build. For a game whose steps take a millisecond that is
// minutes of work: call each by itself, with fewer --frames.
func All(t *testing.T, game *sim.Game, logs ...string) {
	t.Helper()
	if !testing.Short() {
		t.Run("vet", func(t *testing.T) { Vet(t, ".") })
	}
	t.Run("synctest", func(t *testing.T) { SyncTest(t, game) })
	t.Run("check", func(t *testing.T) { Check(t, game) })
	if len(logs) > 0 {
		t.Run("replay", func(t *testing.T) { Replay(t, game, logs...) })
	}
	if len(logs) > 0 && !testing.Short() {
		t.Run("cross", func(t *testing.T) { Cross(t, game, logs...) })
	}
}

// SyncTest runs the synctest command, with any flags. With -short it makes no checked build.
func SyncTest(t testing.TB, game *sim.Game, flags ...string) {
	t.Helper()
	args := []string{"synctest"}
	if testing.Short() {
		args = append(args, "--checked=false")
	}
	Run(t, game, append(args, flags...)...)
}

// Check plays a match over a simulated network, as a scenario file or flags say.
func Check(t testing.TB, game *sim.Game, args ...string) {
	t.Helper()
	Run(t, game, append([]string{"check"}, args...)...)
}

// Replay verifies logs, and folders of them.
func Replay(t testing.TB, game *sim.Game, args ...string) {
	t.Helper()
	Run(t, game, append([]string{"replay"}, args...)...)
}

// Cross verifies them on each platform that this machine can run. Add "--require-all" to
// fail for one that it cannot.
func Cross(t testing.TB, game *sim.Game, args ...string) {
	t.Helper()
	Run(t, game, append([]string{"cross"}, args...)...)
}
