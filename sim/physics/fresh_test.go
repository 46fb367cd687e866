//go:build amd64

package physics_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The other process does without the vector path, so this compares the two as well.
func TestRandomScenesContinueInAFreshProcess(t *testing.T) {
	const childVariable = "RETICK_TEST_MAYHEM"
	onward := func(p player) string {
		var hashes strings.Builder
		for range 150 {
			fmt.Fprintf(&hashes, "%016x\n", p.play(t, order(99, p.Frame())))
		}
		return hashes.String()
	}
	if path := os.Getenv(childVariable); path != "" {
		state, err := os.ReadFile(path)
		require.NoError(t, err)
		p := newPlayer(t, 99)
		require.NoError(t, p.Decode(0, state))
		p.Load(0)
		fmt.Print(onward(p))
		return
	}

	for seed := range uint64(seeds(4)) {
		p := newPlayer(t, seed)
		for frame := range 40 + 50*int(seed%4) { // from the thick of it to a calm
			p.play(t, order(seed, frame))
		}
		path := filepath.Join(t.TempDir(), "state")
		require.NoError(t, os.WriteFile(path, p.Encode(p.Frame()%10), 0o600))
		child := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
		child.Env = append(os.Environ(), childVariable+"="+path, "GODEBUG=cpu.avx2=off")
		out, err := child.Output()
		require.NoError(t, err, string(out))
		require.True(t, strings.HasPrefix(string(out), onward(p)), "seed %d", seed)
	}
}
