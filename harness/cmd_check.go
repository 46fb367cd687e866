package harness

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

func checkCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [SCENARIO.toml]",
		Short: "Play a match of bots over a simulated network, and compare the peers",
		Long: `Play a match of bots over a simulated network, and compare the peers.

Without a file it is 4 players for 3,600 frames, at a round trip of 100 ms and
5% loss. A file starts from 2 players and a clean link. Flags win over the file.`,
		Example: "  retick check " + games.sample(3) + " --rtt 200ms --loss 10%\n  retick check scenario.toml --record match.rtlog",
		Args:    cobra.MaximumNArgs(1),

		ValidArgsFunction: cli.Files(".toml"),
	}
	flags, record := addScenarioFlags(cmd, games), addRecordingFlags(cmd)
	out := addOutFlag(cmd)
	reportFile := cmd.Flags().String("report", "", "write a desync report to `FILE` whatever the outcome, for inspect")
	cli.Complete(cmd, "report", cli.Files(desync.Extension))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		scenario := DefaultScenario()
		if len(args) == 0 {
			scenario.Net.Loss = 0.05
		} else if scenario, err = readScenario(args[0]); err != nil {
			return err
		}
		game, err := flags.apply(&scenario)
		if err != nil {
			return err
		}
		if err := flags.refuseOtherModel(scenario.Model); err != nil {
			return err
		}
		if len(args) == 0 && scenario.Players == 0 {
			scenario.Players = playersNear(game, 4)
		}

		if len(args) > 0 && sameFile(args[0], record.path) {
			return fmt.Errorf("--record would overwrite the scenario %s", args[0])
		}
		if len(args) > 0 && sameFile(args[0], *reportFile) {
			return fmt.Errorf("--report would overwrite the scenario %s", args[0])
		}
		if err := record.open(); err != nil {
			return err
		}
		defer record.close() //nolint:errcheck // for a panic; otherwise it is closed below
		progress, erase := showProgress(cmd, "playing", scenario.Frames)
		report, err := check(cmd.Context(), game, scenario, record.options(), progress)
		erase()
		if err == nil {
			_, err = record.Write(report.Log)
		}
		if err := errors.Join(err, record.close()); err != nil {
			return err
		}
		files, err := report.keep(out, game, *reportFile, record.path)
		if err != nil {
			return err
		}
		net := scenario.Net
		title := fmt.Sprintf("%s, seed %d, round trip %v, %.4g%% loss", game.Name(), scenario.Seed, 2*net.Delay, 100*net.Loss)
		return conclude(cmd, titledReport{report, files, title}, exitCode(len(report.Failures) == 0))
	}
	return cmd
}

// keep writes the evidence of a failure that the scenario did not cause, unless that has
// been given a file of its own.
func (r *Report) keep(out *outFolder, game *sim.Game, reportFile, logFile string) (kept, error) {
	var report *desync.Report
	var log []byte
	if r.Desync != nil && r.Corrupted == nil && len(r.Failures) > 0 && reportFile == "" {
		report = r.Evidence
	}
	if r.Panic != nil && logFile == "" {
		log = r.Log
	}
	files := out.keep(report, "panic", game, log)
	if r.Panic != nil && logFile != "" {
		files.LogFile = logFile
	}
	if reportFile == "" {
		return files, nil
	}
	data, err := r.Evidence.Encode()
	if files.ReportFile = reportFile; err == nil {
		err = writeWhole(reportFile, data)
	}
	if err != nil {
		return files, fmt.Errorf("--report %s: %w", reportFile, err)
	}
	return files, nil
}

type titledReport struct {
	*Report
	kept
	title string
}

func (r *Report) hosted() bool { return r.Peers[0].ClientReport != nil }

func (r *Report) tabulate(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if r.hosted() {
		fmt.Fprintln(table, "peer\tstate\tframe\thash\tcorrections\tlate\tmax lead\tstalled\tbytes/s up\tdown")
	} else {
		fmt.Fprintln(table, "peer\tstate\tframe\thash\trollbacks\tmean\tmax\tstalled\tbytes/s up")
	}
	for _, p := range r.Peers {
		name := fmt.Sprint(p.Peer)
		if p.Spectator {
			name += " (spectator)"
		}
		if fmt.Fprintf(table, "%s\t%s\t%d\t%v\t", name, p.State, p.Frame, p.Hash); r.hosted() {
			fmt.Fprintf(table, "%d\t%d\t%d\t%.2f%%\t%.0f\t%.0f\n", p.Corrections, p.LateInputs, p.MaxLead, 100*p.stalledShare(), p.BytesPerSecond, p.DownBytesPerSecond)
		} else {
			fmt.Fprintf(table, "%d\t%.1f\t%d\t%.2f%%\t%.0f\n", p.Rollbacks, p.MeanRollback, p.MaxRollback, 100*p.stalledShare(), p.BytesPerSecond)
		}
	}
	_ = table.Flush()
}

func (r titledReport) summarize(out io.Writer) {
	fmt.Fprintf(out, "%s\n\n", r.title)
	r.tabulate(out)
	fmt.Fprintln(out)

	for _, p := range r.Peers {
		if p.Error != "" {
			fmt.Fprintf(out, "peer %d: %s\n", p.Peer, p.Error)
		}
	}
	for _, change := range r.Changes {
		fmt.Fprintf(out, "frame %d: %v\n", change.Frame, change)
	}
	for _, recovery := range r.Recoveries {
		fmt.Fprintf(out, "frame %d: peers %v recovered from a desync\n", recovery.Frame, recovery.Peers)
	}
	if r.Corrupted != nil {
		fmt.Fprintf(out, "corrupted: %v\n", r.Corrupted)
	}
	if r.Desync != nil {
		fmt.Fprintf(out, "desync: %v\n%s", r.Desync, r.Desync.Describe())
	}
	if r.Result != "" {
		fmt.Fprintf(out, "result: %s\n", r.Result)
	}
	for _, failure := range r.Failures {
		fmt.Fprintf(out, "FAILED: %s\n", failure)
	}
	r.list(out)
	switch {
	case len(r.Failures) > 0:
	case r.OK && r.Forked:
		fmt.Fprintln(out, "ok: the match forked, and each side agrees with an offline replay of its own")
	case r.OK && r.hosted() && r.Peers[0].Filtered:
		fmt.Fprintf(out, "ok: the host and an offline replay agree on %v after %d frames, and the clients on what they may know\n", r.Hash, r.Frames)
	case r.OK && r.hosted():
		fmt.Fprintf(out, "ok: the host, its clients and an offline replay agree on %v after %d frames\n", r.Hash, r.Frames)
	case r.OK:
		fmt.Fprintf(out, "ok: the peers and an offline replay agree on %v after %d frames\n", r.Hash, r.Frames)
	case r.Desync != nil:
		fmt.Fprintln(out, "passed, as [expect] allows a desync")
	case r.playerFinished():
		fmt.Fprintln(out, "passed, as [expect] allows that a corrupted peer finished with no witness left")
	default:
		fmt.Fprintln(out, "passed, as [expect] allows that no player finished")
	}
}
