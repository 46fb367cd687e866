package harness

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/pprof"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

func benchCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Time step, save, restore, hash and the worst frame",
		Long: `Time step, save, restore, hash and the worst frame.

The worst frame is a rollback of 8 frames and then the new one: 1 restore, and 9
steps, saves and hashes. Times are medians, by default over 900 frames of 2 bots.`,
		Example: "  retick bench " + games.sample(4),
		Args:    cobra.NoArgs,
	}
	flags := addScenarioFlags(cmd, games, "game", "players", "frames", "seed")
	profile := cmd.Flags().String("profile", "", "write a CPU profile to `FILE`, for go tool pprof")
	inWasm := cmd.Flags().Bool("wasm", false, "time the game as a browser would run it: build it for wasm, and run that under Node")
	cmd.MarkFlagsMutuallyExclusive("wasm", "profile")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scenario := DefaultScenario()
		scenario.Frames = 900
		game, err := flags.apply(&scenario)
		if err != nil {
			return err
		}
		if *inWasm {
			return benchInWasm(cmd, game, scenario)
		}
		var samples bytes.Buffer
		if *profile != "" {
			if err := pprof.StartCPUProfile(&samples); err != nil {
				return err
			}
		}
		progress, erase := showProgress(cmd, "timing", scenario.Frames)
		report, err := runBench(cmd.Context(), game, scenario, progress)
		if erase(); *profile != "" {
			pprof.StopCPUProfile()
			err = cmp.Or(err, writeWhole(*profile, samples.Bytes()))
		}
		if errors.Is(err, errInterrupted) || errors.Is(err, errLostMatch) {
			fmt.Fprintln(cmd.ErrOrStderr(), "FAILED:", err)
			return exitStatus(exitFailed)
		} else if err != nil {
			return err
		}
		return conclude(cmd, report, exitOK)
	}
	return cmd
}

func (r *benchReport) summarize(out io.Writer) {
	fmt.Fprintf(out, "%s: %d entities and %d bytes of state, when the timing ended\n\n", r.Game, r.Entities, r.StateBytes)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := func(what string, ns float64, remark string, args ...any) {
		fmt.Fprintf(table, "%s\t%10.3f µs\t%s\n", what, ns/1000, fmt.Sprintf(remark, args...))
	}
	versus := func(what string, ns float64, bare string, bareNs float64) {
		if bareNs < 1000 { // too short to be timed well
			line(what, ns, "")
			return
		}
		line(what, ns, "%.3f of a bare %s", ns/bareNs, bare)
	}
	line("step", r.Step, "")
	for _, system := range r.Systems {
		line("  "+system.Name, system.Mean, "a mean")
	}
	versus("save", r.Save, "copy", r.Copy)
	versus("restore", r.Restore, "copy", r.Copy)
	versus("hash", r.Hash, "xxhash", r.XXHash)
	line("worst frame", r.WorstFrame, "1 restore; 9 steps, saves and hashes")
	line("session tick", r.SessionTick, "with bot and link; %.3g allocations", r.Allocations)
	line("bare copy", r.Copy, "of the whole state")
	line("bare xxhash", r.XXHash, "of the whole state")
	_ = table.Flush()
	fmt.Fprintf(out, "\niteration, in ns an entity: %.2f over plain slices, %.2f by runs, %.2f by entity\n", r.Slices, r.Runs, r.ByEntity)
	if r.bodyFigures != nil {
		fmt.Fprintf(out, "dynamic bodies at frame %d: mean height %.3f m, top %.3f m, greatest speed %.4f m/s\n", r.frame, r.MeanHeight, r.Top, r.MaxSpeed)
	}
}
