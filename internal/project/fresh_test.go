package project

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/sim"
)

// continuation plays on with bots, which see only the world, and lists the hashes.
func continuation(t *testing.T, world *sim.World, frames int) string {
	seats := world.Input().NewSeats(2)
	bots := []*sim.Bot{world.NewBot(0, 5, &seats[0]), world.NewBot(1, 5, &seats[1])}
	var hashes strings.Builder
	for range frames {
		for _, bot := range bots {
			bot.Out.ClearCommands()
			bot.Play()
		}
		world.Advance(seats)
		require.NoError(t, world.Save(0))
		fmt.Fprintf(&hashes, "%d %016x\n", world.Frame(), world.Hash(0))
	}
	return hashes.String()
}

func TestAWorldDecodedInAFreshProcessContinuesIdentically(t *testing.T) {
	const frames, childVariable = 300, "RETICK_TEST_SNAPSHOT"
	games := examples.Games()
	if path := os.Getenv(childVariable); path != "" {
		// Another seed, so that all that matters must come from the snapshot.
		game := games[slices.IndexFunc(games, func(g *sim.Game) bool { return g.Name() == filepath.Base(path) })]
		world, err := sim.NewWorld(game, sim.Config{Players: 2, Seed: 99})
		require.NoError(t, err)
		require.NoError(t, world.Decode(0, []byte(read(t, path))))
		world.Load(0)
		fmt.Print(continuation(t, world, frames))
		return
	}

	for _, game := range games {
		world, err := sim.NewWorld(game, sim.Config{Players: 2, Seed: 1})
		require.NoError(t, err)
		for _, before := range []int{1, 700} {
			continuation(t, world, before)
			path := filepath.Join(t.TempDir(), game.Name())
			require.NoError(t, os.WriteFile(path, world.Encode(0), 0o600))

			child := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
			child.Env = append(os.Environ(), childVariable+"="+path)
			out, err := child.Output()
			require.NoError(t, err, string(out))
			require.True(t, bytes.HasPrefix(out, []byte(continuation(t, world, frames))), game.Name())
		}
	}
}
