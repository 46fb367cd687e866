package harness

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/session/desync"
)

type replayReport struct {
	OK      bool           `json:"ok"`
	Results []replayResult `json:"results"`
}

func replayCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "replay PATH...",
		Short:   "Verify recorded logs, and folders of them",
		Example: "  retick replay testdata --junit report.xml",
		Args:    cobra.MinimumNArgs(1),

		ValidArgsFunction: cli.Files(replay.Extension, desync.Extension),
	}
	r := replayer{games: games}
	junit := addJUnitFlag(cmd)
	cmd.Flags().BoolVar(&r.inputsOnly, "inputs-only", false, "play the inputs under today's rules, and check invariants and rollbacks but not hashes")
	cmd.Flags().BoolVar(&r.update, "update", false, "rewrite each log that no longer verifies with today's hashes, and say what changed")
	cmd.Flags().BoolVar(&r.discard, "discard", false, "let --update lose the inputs that today's rules have no field for")
	workers := cmd.Flags().Uint("workers", 0, "play `N` logs at once (default one for each core)")
	cmd.MarkFlagsMutuallyExclusive("inputs-only", "update")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := cli.Refuse(cmd, !r.update, "is for --update", "discard"); err != nil {
			return err
		}
		files, err := junit.findLogs(paths)
		if err != nil {
			return err
		}
		report, done := &replayReport{Results: make([]replayResult, len(files))}, 0
		for i, file := range files {
			report.Results[i] = replayResult{File: file, Error: errInterrupted.Error(), code: exitFailed}
		}
		progress, erase := showProgress(cmd, "replaying", len(files))
		var mutex sync.Mutex
		inParallel(cmd.Context(), int(min(*workers, maxWorkers)), len(files), func(i int) {
			began := time.Now()
			report.Results[i] = r.replay(cmd.Context(), logSource{Path: files[i]})
			report.Results[i].seconds, report.Results[i].evidence = time.Since(began).Seconds(), nil
			mutex.Lock()
			defer mutex.Unlock()
			done++
			progress(done)
		})
		erase()
		return junit.after(conclude(cmd, report, report.judge()), report)
	}
	return cmd
}

const maxWorkers = 1024

// judge sets OK, and returns the exit code.
func (r *replayReport) judge() (code int) {
	for _, result := range r.Results {
		code = max(code, result.code)
	}
	r.OK = code == exitOK
	return code
}

func (r *replayReport) summarize(out io.Writer) {
	passed := 0
	for _, result := range r.Results {
		if !result.OK {
			fmt.Fprintf(out, "FAILED   %s: %s\n%s", result.File, result.Error, result.details())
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
		if result.Updated {
			result.Changes.summarize(out)
		}
	}
	fmt.Fprintf(out, "%d of %d logs verify on %s/%s\n", passed, len(r.Results), runtime.GOOS, runtime.GOARCH)
}

// details returns the lines that say where a replay went wrong.
func (r *replayResult) details() string {
	var text strings.Builder
	if r.Desync != nil {
		text.WriteString(r.Desync.Describe())
	}
	switch {
	case r.Nearest != nil && r.Nearest.Count == 0:
		fmt.Fprintf(&text, "  by frame %d, the next that the log stores, the states agree again\n", r.Nearest.Frame)
	case r.Nearest != nil:
		fmt.Fprintf(&text, "  at frame %d, the next that the log stores, here and in the log:\n%s", r.Nearest.Frame, r.Nearest.lines())
	case r.Desync != nil && r.Desync.Component == "":
		text.WriteString("  the log stores no later state to compare, before a recovery or its end: record with more --keyframes\n")
	}
	if r.ReportFile != "" {
		fmt.Fprintf(&text, "  the report is in %s\n", r.ReportFile)
	}
	return text.String()
}
