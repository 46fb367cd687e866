package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

// A syncOutcome is a report, and what was made of its failure.
type syncOutcome struct {
	*SyncReport
	kept
	LogFrames int    `json:"log_frames,omitempty"`
	Command   string `json:"command,omitempty"` // that fails alike on that log
	Repeats   bool   `json:"repeats,omitempty"` // it did so when it was tried
}

// A syncTester runs sync tests, as the flags of the synctest command say.
type syncTester struct {
	cmd                     *cobra.Command
	games                   catalogue
	flags                   *scenarioFlags
	out                     *outFolder
	log                     string
	checked, shrink, always bool
}

func syncTestCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "synctest",
		Short: "Find what would desync, on one machine",
		Long: `Find what would desync, on one machine.

A run that never rolls back is watched for writes that go round the engine. It must
be matched by a world that rolls back on every frame, by one whose caches are built
afresh, by fresh worlds and fresh processes, and by a build in which overflow panics.
A failure is shrunk to a short log. By default bots play 2 seats for 3,600 frames.`,
		Example: "  retick synctest " + games.sample(2) + " --frames 600 --seed 7\n  retick synctest --log match.rtlog",
		Args:    cobra.NoArgs,
	}
	s := &syncTester{cmd: cmd, games: games, flags: addScenarioFlags(cmd, games, "game", "players", "frames", "seed", "window")}
	cmd.Flags().StringVar(&s.log, "log", "", "take the match and its inputs from `FILE`: a log, a desync report or a CSV")
	cli.Complete(cmd, "log", cli.Files(replay.Extension, desync.Extension, ".csv"))
	cmd.Flags().BoolVar(&s.checked, "checked", true, "build the program again with overflow checks, and replay in that")
	cmd.Flags().BoolVar(&s.shrink, "shrink", true, "shrink a failure, and leave its log and report")
	cmd.Flags().BoolVar(&s.always, "trace", false, "trace every world however large, so that a system can be named")
	s.out = addOutFlag(cmd)
	for _, chosen := range []string{"game", "players", "frames", "seed", "set"} {
		cmd.MarkFlagsMutuallyExclusive("log", chosen)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return s.run(cmd.Context()) }
	return cmd
}

func (s *syncTester) prepare(ctx context.Context, self program) (*syncRun, error) {
	scenario := DefaultScenario()
	game, err := s.flags.apply(&scenario)
	if err != nil {
		return nil, err
	}
	if scenario.Window == 0 {
		return nil, errors.New("--window 0 would roll nothing back: synctest wants 1 or more")
	}
	if err := cli.Refuse(s.cmd, !s.shrink, "does nothing with --shrink=false, which leaves no evidence", "out"); err != nil {
		return nil, err
	}
	options := syncOptions{Window: scenario.Window, Budget: traceBudget, Processes: self.command != nil}
	if s.always {
		options.Budget = math.MaxInt32
	}
	if s.log == "" {
		return syncTestOfBots(game, scenario, options)
	}
	source := logSource{Path: s.log}
	if _, err := source.read(); errors.Is(err, snapshot.ErrForeign) {
		if source.Data, err = logFromCSV(ctx, s.games, s.log); err != nil {
			return nil, err
		}
	}
	t, err := syncTestOfLog(ctx, s.games, source, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.log, err)
	}
	return t, nil
}

func (s *syncTester) run(ctx context.Context) error {
	self := thisProgram(s.cmd)
	t, err := s.prepare(ctx, self)
	if err != nil {
		return err
	}
	progress, erase := showProgress(s.cmd, "testing", t.frames)
	t.progress = progress
	t.run(ctx)
	erase()
	if cause := t.report.cause; cause != nil && !gameFailed(cause) && s.log != "" {
		return fmt.Errorf("%s: %w", s.log, cause)
	}
	t.runElsewhere(ctx, self)

	folder, err := os.MkdirTemp("", "retick-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // it is the system's to clear in the end
	failing := self
	if s.checked {
		if checked := t.runChecked(ctx, self, folder); t.report.Kind == KindOverflow {
			failing = checked
		}
	}

	outcome := &syncOutcome{SyncReport: t.report}
	if stepless := t.report.Kind == KindOverflow && t.report.Panic == nil; t.report.Kind != "" && !stepless && s.shrink {
		fmt.Fprintln(s.cmd.ErrOrStderr(), "shrinking the failure")
		log, frames := t.shrink(ctx, failing)
		if outcome.Repeats = log != nil; log == nil {
			log, frames = t.report.Log, t.tape.steps
		}
		if outcome.kept = s.out.keep(t.report.Evidence, "synctest", t.game, log); outcome.LogFile != "" {
			outcome.LogFrames = frames
			outcome.Command = self.invocation("synctest", "--log", outcome.LogFile, "--window", strconv.Itoa(t.Window), "--shrink=false")
		}
	}
	return conclude(s.cmd, outcome, exitCode(outcome.OK))
}

func (r *syncOutcome) summarize(out io.Writer) {
	for _, skipped := range r.Skipped {
		fmt.Fprintf(out, "not checked: %s\n", skipped)
	}
	if r.OK {
		fmt.Fprintf(out, "ok: %s stays in sync through %d frames of rollbacks and restores, and ends on %v\n", r.Game, r.Frames, r.Hash)
		return
	}
	fmt.Fprintf(out, "FAILED: %s\n", r.Failure)
	r.explain(out)
	r.list(out)
	if r.Command != "" {
		how := "to reproduce it"
		if !r.Repeats {
			how = "it did not come again on a second try, but may"
		}
		fmt.Fprintf(out, "%s, with a log of length %d:\n  %s\n", how, r.LogFrames, r.Command)
	}
}
