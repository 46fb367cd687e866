// Command retick tests, plays, replays and times the example games, and runs the
// server on which peers find each other.
package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/cli"
)

func main() { os.Exit(harness.Execute(context.Background(), newRoot())) }

func newRoot() *cobra.Command {
	root := harness.Command("retick", examples.Games()...)
	addServe(root)
	addLoad(root)
	addObjects(root)
	addPlaza(root)
	addVet(root)
	addNew(root)
	// The protocol is what is soaked here, so the default is the game that tests it best.
	if soak, _, err := root.Find([]string{"soak"}); err == nil {
		game := soak.Flag("game")
		game.DefValue = rollcall.Game.Name()
		_ = soak.Flags().Set(game.Name, game.DefValue) // it takes any text
	}
	cli.CompleteTheRest(root)
	return root
}
