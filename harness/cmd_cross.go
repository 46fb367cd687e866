package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/session/desync"
)

type crossReport struct {
	replayReport
	Skipped []absence `json:"skipped"`

	ran []string
}

// A crossing is the logs as one platform played them.
type crossing struct {
	platform
	port
	results []replayResult // by log
	absence *absence
}

func crossCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cross PATH...",
		Short: "Verify logs on amd64, amd64v3, arm64, 386 and wasm",
		Long: `Verify logs on amd64, amd64v3, arm64, 386 and wasm.

It builds this program for each from its source, runs those that this machine can, and
says what to install for the rest. Where a platform differs from one that verifies
the log, it names the system and the field.`,
		Example: "  retick cross testdata --require-all",
		Args:    cobra.MinimumNArgs(1),

		ValidArgsFunction: cli.Files(replay.Extension, desync.Extension),
	}
	chosen := cmd.Flags().StringSlice("platforms", nil, "use only these `NAMES`, separated by commas")
	for _, p := range platforms {
		cli.Offer(cmd, "platforms", p.name)
	}
	all := cmd.Flags().Bool("require-all", false, "fail if this machine cannot run one of them")
	junit, out := addJUnitFlag(cmd), addOutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		ctx, self := cmd.Context(), thisProgram(cmd)
		crossings, err := choosePlatforms(*chosen)
		if err != nil {
			return err
		}
		files, err := junit.findLogs(paths)
		if err != nil {
			return err
		}
		if err := self.canBuild(ctx); err != nil {
			return fmt.Errorf("cross builds the game for each platform, and %w", err)
		}
		folder, err := os.MkdirTemp("", "retick-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder) //nolint:errcheck // it is the system's to clear in the end

		for i := range crossings {
			fmt.Fprintf(cmd.ErrOrStderr(), "building and running for %s\n", crossings[i].name)
			crossings[i].play(ctx, self, folder, games[0].Name(), files)
		}
		report := &crossReport{Skipped: []absence{}}
		for i := range files {
			diagnoseCrossings(ctx, games, crossings, i, out)
			report.addResults(crossings, i)
		}
		code := report.judge()
		if len(report.ran) == 0 || *all && len(report.Skipped) > 0 {
			report.OK, code = false, max(code, exitFailed)
		}
		return junit.after(conclude(cmd, report, code), &report.replayReport)
	}
	return cmd
}

func choosePlatforms(names []string) (chosen []crossing, err error) {
	var known []string
	for _, p := range platforms {
		if known = append(known, p.name); len(names) == 0 || slices.Contains(names, p.name) {
			chosen = append(chosen, crossing{platform: p})
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--platforms wants some of %s, not %q", strings.Join(known, ", "), name)
		}
	}
	return chosen, nil
}

func (c *crossing) play(ctx context.Context, self program, folder, game string, files []string) {
	j := job{Game: game}
	for _, file := range files {
		j.Logs = append(j.Logs, logSource{Path: file})
	}
	var a answer
	var err error
	if c.port, err = c.platform.port(ctx, self, folder); err == nil {
		a, err = c.do(ctx, c.port.env, j)
	}
	if ctx.Err() != nil {
		err = errInterrupted
	}
	if c.absence, _ = errors.AsType[*absence](err); c.absence != nil {
		return
	}
	for i, file := range files {
		result := replayResult{File: file, Recoveries: []int{}, code: exitFailed}
		if err != nil {
			result.Error = err.Error()
		} else {
			result = a.Verdicts[i].replayResult
			result.code = a.Verdicts[i].Code
		}
		result.Platform = c.name
		c.results = append(c.results, result)
	}
}

// diagnoseCrossings has each platform that differs from a log, and one that does not, play
// it again with a trace, and compares the two.
func diagnoseCrossings(ctx context.Context, games catalogue, crossings []crossing, log int, out *outFolder) {
	at := slices.IndexFunc(crossings, func(c crossing) bool { return c.absence == nil && c.results[log].OK })
	for _, c := range crossings {
		if at < 0 || c.absence != nil || c.results[log].Desync == nil {
			continue
		}
		result, sound := &c.results[log], &crossings[at]
		source := logSource{Path: result.File}
		differing := evidenceFrom(ctx, c.program, c.port.env, games[0].Name(), source, look{Budget: math.MaxInt32})
		if differing == nil {
			continue
		}
		game, _ := games.find(differing.Manifest.Game) // without it, a diagnosis only names more candidates
		agreeing := evidenceFrom(ctx, sound.program, sound.port.env, games[0].Name(), source, look{math.MaxInt32, true, differing.Accounts[0].Frame})
		confront(differing, agreeing, [2]string{sound.name, c.name}, game)
		differing.Log, _ = source.read() // it has just been played
		files := out.keep(differing, "", game, nil)
		result.Desync, result.Nearest, result.ReportFile = differing.Place, nil, files.ReportFile
		if files.KeepError != "" {
			result.Error += "; its report could not be kept: " + files.KeepError
		}
	}
}

func (r *crossReport) addResults(crossings []crossing, log int) {
	for _, c := range crossings {
		if c.absence == nil {
			r.Results = append(r.Results, c.results[log])
		}
		if log == 0 && c.absence == nil {
			r.ran = append(r.ran, c.name)
		} else if log == 0 {
			r.Skipped = append(r.Skipped, *c.absence)
		}
	}
}

func (r *crossReport) summarize(out io.Writer) {
	passed := 0
	for results := range slices.Chunk(r.Results, max(len(r.ran), 1)) {
		failed := slices.DeleteFunc(slices.Clone(results), func(result replayResult) bool { return result.OK })
		if len(failed) == 0 {
			passed++
			fmt.Fprintf(out, "ok       %s: %d frames, ending on %v\n", results[0].File, results[0].Frames, results[0].Hash)
		}
		for len(failed) > 0 {
			first, alike := failed[0], []string(nil)
			failed = slices.DeleteFunc(failed, func(result replayResult) bool {
				if result.Error == first.Error {
					alike = append(alike, result.Platform)
				}
				return result.Error == first.Error
			})
			fmt.Fprintf(out, "FAILED   %s on %s: %s\n%s", first.File, strings.Join(alike, ", "), first.Error, first.details())
		}
	}
	for _, a := range r.Skipped {
		fmt.Fprintf(out, "NOT RUN  %s: %s. Install %s.\n", a.Platform, a.Why, a.Install)
	}
	if len(r.ran) > 0 {
		fmt.Fprintf(out, "%d of %d logs verify on %s\n", passed, len(r.Results)/len(r.ran), strings.Join(r.ran, ", "))
	}
}
