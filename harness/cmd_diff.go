package harness

import (
	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/inspect"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Find where two logs, desync reports or saves first differ, without the game",
		Long: `Find where two logs, desync reports, saves or snapshots first differ, without the game.

Two players' reports of one desync are combined, and diagnosed again.
It exits 0 if the files are the same, 1 if they differ, and 2 if one cannot be read.`,
		Example: "  retick diff mine.rtlog theirs.rtlog\n  retick diff mine.zip theirs.zip --html desync.html",
		Args:    cobra.ExactArgs(2),
	}
	examine(cmd, "compare the stored states of this frame; by default the nearest to the first mismatch", func(files []*inspect.File, options inspect.Options) (examination, int, error) {
		c, err := inspect.Diff(files[0], files[1], options)
		if err != nil || !c.OK {
			return c, exitUsage, err
		}
		return c, exitCode(c.Same), nil
	})
	return cmd
}
