package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
)

type replayReport struct {
	OK      bool           `json:"ok"`
	Results []replayResult `json:"results"`
}

type replayResult struct {
	File       string `json:"file"`
	Platform   string `json:"platform"`
	OK         bool   `json:"ok"`
	Frames     int    `json:"frames"` // that were played
	Hash       Hash   `json:"hash"`
	Finished   bool   `json:"finished"`
	Recoveries []int  `json:"recoveries"` // the frames at which the peers recovered from a desync
	Updated    bool   `json:"updated,omitempty"`
	Error      string `json:"error,omitempty"`

	code int
}

// A replayer verifies logs, as the flags of the replay command say.
type replayer struct {
	games              catalogue
	inputsOnly, update bool
}

func replayCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "replay PATH...",
		Short:   "Verify recorded logs, and folders of them",
		Example: "  retick replay testdata --junit report.xml",
		Args:    cobra.MinimumNArgs(1),
	}
	r := replayer{games: games}
	junit := cmd.Flags().String("junit", "", "also write the results as JUnit XML to `FILE`")
	cmd.Flags().BoolVar(&r.inputsOnly, "inputs-only", false, "play the inputs under today's rules, and check invariants but not hashes")
	cmd.Flags().BoolVar(&r.update, "update", false, "rewrite each log that no longer verifies, with today's hashes")
	cmd.MarkFlagsMutuallyExclusive("inputs-only", "update")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *junit != "" && isLog(*junit) {
			return fmt.Errorf("--junit would overwrite the log %s: give it a file name of its own", *junit)
		}
		files, err := findLogs(paths)
		if err != nil {
			return err
		}
		report, code := new(replayReport), exitOK
		progress, erase := showProgress(cmd, "replaying", len(files))
		for i, file := range files {
			result := r.replay(cmd.Context(), file)
			result.Platform = runtime.GOOS + "/" + runtime.GOARCH
			report.Results, code = append(report.Results, result), max(code, result.code)
			progress(i + 1)
		}
		erase()
		report.OK = code == exitOK

		verdict := conclude(cmd, report, code)
		if *junit != "" {
			if err := writeJUnit(*junit, report); err != nil {
				return fmt.Errorf("--junit: %w", err)
			}
		}
		return verdict
	}
	return cmd
}

func (r replayer) replay(ctx context.Context, path string) replayResult {
	result := replayResult{File: path, Recoveries: []int{}}
	var updated bytes.Buffer
	err := withFile(path, func(file *os.File, size int64) error {
		log, fault := replay.Open(interruptible{ctx, file}, size)
		if log == nil {
			return fault
		}
		// What is whole of a broken log is still played, but never rewritten.
		r.update = r.update && fault == nil
		err := catch(func() error { return r.play(ctx, log, &result, &updated) })
		if err == nil && fault != nil {
			return fmt.Errorf("%w; the %d frames before that are good", fault, result.Frames)
		}
		return err
	})
	if err == nil && updated.Len() > 0 {
		err = replaceFile(path, updated.Bytes())
		result.Updated = err == nil
	}

	if result.OK = err == nil; err != nil {
		result.Error, result.code = err.Error(), exitUsage
		if errors.Is(err, replay.ErrDiverged) || errors.Is(err, errPanic) || errors.Is(err, errInterrupted) || errors.As(err, new(brokenInvariant)) {
			result.code = exitFailed
		}
	}
	return result
}

func (r replayer) play(ctx context.Context, log *replay.Log, result *replayResult, updated *bytes.Buffer) error {
	game, err := r.games.find(log.Manifest.Game)
	if err != nil {
		return err
	}
	world, err := worldFor(game, log)
	if err != nil {
		return err
	}
	watched := watch(world)
	result.Finished, result.Recoveries = log.Finished, append(result.Recoveries, log.Recoveries...)
	defer func() { result.Frames = watched.steps }()
	if r.inputsOnly {
		result.Hash, err = playInputs(log, watched, nil)
		return err
	}
	if result.Hash, err = verifyLog(log, watched); err == nil || !r.update {
		return err
	}
	if len(log.Recoveries) > 0 {
		return fmt.Errorf("it is left as it was, since today's rules cannot remake the states that it recovered to: %w", err)
	}

	if world, err = worldFor(game, log); err != nil {
		return err
	}
	watched = watch(world)
	writer := replay.NewWriter(updated, world, log.Options())
	result.Hash, err = playInputs(log, watched, writer)
	if err := cmp.Or(err, writer.Close()); err != nil {
		return err
	}
	if _, _, err := verifyBytes(ctx, game, updated.Bytes()); err != nil {
		return fmt.Errorf("it is left as it was, since today's rules do not repeat themselves: %w", err)
	}
	return nil
}

// worldFor returns a world for a log's match. If the game refuses to build one
// because its rules have changed since, the error says so.
func worldFor(game *sim.Game, log *replay.Log) (*sim.World, error) {
	world, err := sim.NewWorld(game, sim.ConfigOf(log.Manifest))
	if err == nil {
		return world, nil
	}
	if usual, failed := sim.NewWorld(game, sim.Config{Players: playersNear(game, 1)}); failed == nil {
		err = cmp.Or(usual.Manifest().CompareRules(log.Manifest, "in the log"), err)
	}
	return nil, err
}

func (r *replayReport) summarize(out io.Writer) {
	passed := 0
	for _, result := range r.Results {
		if !result.OK {
			fmt.Fprintf(out, "FAILED   %s: %s\n", result.File, result.Error)
			continue
		}
		passed++
		verdict, remark := "ok", ""
		if result.Updated {
			verdict = "updated"
		}
		if !result.Finished {
			remark = ", where the match was broken off"
		}
		if len(result.Recoveries) > 0 {
			remark += fmt.Sprintf("; it holds recoveries from a desync, at frames %v", result.Recoveries)
		}
		fmt.Fprintf(out, "%-8s %s: %d frames, ending on %v%s\n", verdict, result.File, result.Frames, result.Hash, remark)
	}
	fmt.Fprintf(out, "%d of %d logs verify on %s/%s\n", passed, len(r.Results), runtime.GOOS, runtime.GOARCH)
}
