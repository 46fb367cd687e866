//go:build !retick_offline

package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/starter"
)

func addNew(root *cobra.Command) {
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Start a game project",
		Long: `Start a game project in a new or empty folder, after which the game is named.

It is a small game that works: rules, a bot, a look, a typed message, tests, a
recorded log and a CI workflow. Since retick is not published, the project builds
against a copy of its source on this machine.`,
		Example:           "  retick new coins\n  retick new coins --module example.org/me/coins --retick ../retick",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	module := cmd.Flags().String("module", "", "the `PATH` of the project's Go module (default example.com/ and the game's name)")
	retick := cmd.Flags().String("retick", "", "the copy of retick to build against, as a `DIR` (default the one that this program was built from)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, err := starter.Create(args[0], *module, *retick)
		if err != nil {
			return err
		}
		return conclude(cmd, newProject{project}, true)
	}
	root.AddCommand(cmd)
}

type newProject struct{ *starter.Project }

func (p newProject) summarize(out io.Writer) {
	fmt.Fprintf(out, `wrote the game %s to %s, against the retick in %s
in that folder:
  go run . check         bots play over a lossy simulated network, and must agree
  go run . demo          play them in a browser
  go test -short ./...   the tests
`, p.Game, p.Folder, p.Retick)
}
