package harness

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func syncTestCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "synctest",
		Short: "Roll back on every frame, and restore into a fresh world",
		Long: `Roll back on every frame, and restore into a fresh world.

Both must match a run that never rolls back. They do not if the game keeps state
outside the world. By default it is 2 players for 3,600 frames.`,
		Example: "  retick synctest --frames 600 --seed 7",
		Args:    cobra.NoArgs,
	}
	flags := addScenarioFlags(cmd, games, "game", "players", "frames", "seed", "window")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scenario := DefaultScenario()
		game, err := flags.apply(&scenario)
		if err != nil {
			return err
		}
		progress, erase := showProgress(cmd, "testing", scenario.Frames)
		report, err := syncTest(cmd.Context(), game, scenario, progress)
		erase()
		if err != nil {
			return err
		}
		return conclude(cmd, report, exitCode(report.OK))
	}
	return cmd
}

func (r *SyncReport) summarize(out io.Writer) {
	if !r.OK {
		fmt.Fprintf(out, "FAILED: %s\n", r.Failure)
		return
	}
	fmt.Fprintf(out, "ok: %s stays in sync through %d frames of rollbacks and restores, and ends on %v\n", r.Game, r.Frames, r.Hash)
}
