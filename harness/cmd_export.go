package harness

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/sheet"
	"github.com/retick/retick/session/desync"
)

type exportReport struct {
	OK       bool     `json:"ok"` // the log was whole
	File     string   `json:"file,omitempty"`
	Game     string   `json:"game"`
	Frames   int      `json:"frames"`
	Rows     int      `json:"rows"`
	Warnings []string `json:"warnings"`
	CSV      string   `json:"csv,omitempty"` // without a file
}

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export LOG",
		Short: "Write a log's inputs as CSV",
		Long: `Write a log's inputs as CSV, which import turns back into a log.

There is a row wherever a seat's presence or input changes, or it gives a command.
The log may be of any game.`,
		Example: "  retick export match.rtlog --out match.csv",
		Args:    cobra.ExactArgs(1),

		ValidArgsFunction: cli.Files(replay.Extension, desync.Extension),
	}
	var options sheet.Options
	out := cmd.Flags().String("out", "", "write to `FILE`, and not to stdout")
	cli.Complete(cmd, "out", cli.Files(".csv"))
	cmd.Flags().BoolVar(&options.EveryFrame, "every-frame", false, "write a row for every frame and seat")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *out != "" && (sameFile(args[0], *out) || isLog(*out)) {
			return fmt.Errorf("--out %s is a log, or named like one: give it a name such as match.csv", *out)
		}
		var data []byte
		report := &exportReport{File: *out}
		err := logSource{Path: args[0]}.with(func(file io.ReaderAt, size int64) (err error) {
			log, fault := replay.Open(interruptible{cmd.Context(), file}, size)
			if log == nil {
				return fault
			}
			report.describe(log, fault)
			data, report.Rows, err = sheet.Encode(log, options)
			return err
		})
		if err != nil {
			return stopped(cmd, fmt.Errorf("%s: %w", args[0], err))
		}

		if *out == "" {
			report.CSV = string(data)
		} else if err := writeWhole(*out, data); err != nil {
			return fmt.Errorf("--out %s: %w", *out, err)
		}
		warn(cmd, report.Warnings)
		if !report.OK {
			return conclude(cmd, report, exitUsage)
		}
		return conclude(cmd, report, exitOK)
	}
	return cmd
}

func (r *exportReport) describe(log *replay.Log, fault error) {
	r.OK, r.Game, r.Frames, r.Warnings = fault == nil, log.Manifest.Game, log.Last-log.First, []string{}
	if fault != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%v; only the %d frames before that are exported", fault, r.Frames))
	}
	if log.Options().FromSnapshot {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the log starts from a stored state at frame %d, which CSV does not hold, so import will refuse it", log.First))
	}
	if len(log.Recoveries) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the log holds recoveries from a desync, at frames %v, and CSV does not hold their states", log.Recoveries))
	}
}

func (r *exportReport) summarize(out io.Writer) {
	if r.File == "" {
		fmt.Fprint(out, r.CSV)
		return
	}
	fmt.Fprintf(out, "wrote %s: %d rows for %d frames of %s\n", r.File, r.Rows, r.Frames, r.Game)
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s\n", warning)
	}
}
