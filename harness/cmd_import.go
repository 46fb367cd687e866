package harness

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/session/desync"
)

type importReport struct {
	OK       bool        `json:"ok"`
	File     string      `json:"file"`
	Game     string      `json:"game"`
	Players  int         `json:"players"`
	Frames   int         `json:"frames"`
	Hash     desync.Hash `json:"hash"`
	Result   string      `json:"result,omitempty"` // if the rules ended the match
	Warnings []string    `json:"warnings"`
	Error    string      `json:"error,omitempty"`
}

func importCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE.csv --out LOG",
		Short: "Play the inputs in a CSV file, and write their log",
		Long: `Play the inputs in a CSV file under today's rules, and write their log.

The file may come from export, from a spreadsheet, or be as little as this:

  frame,seat,move
  0,0,1
  10..20,1,-1

An input holds until the seat's next row, or for its range of frames. Columns that
are left out stay neutral. Flags win over what the file says above its header.`,
		Example: "  retick import moves.csv " + games.sample(2) + " --frames 600 --out moves.rtlog",
		Args:    cobra.ExactArgs(1),

		ValidArgsFunction: cli.Files(".csv"),
	}
	flags := addScenarioFlags(cmd, games, "game", "players", "seed", "frames")
	record := addRecordingFlags(cmd)
	cmd.Flags().Lookup("record").Hidden = true // it works as in check, but --out is its name here
	cmd.Flags().StringVar(&record.path, "out", "", "write the log to `FILE`")
	cli.Complete(cmd, "out", cli.Files(replay.Extension))
	cmd.MarkFlagsMutuallyExclusive("out", "record")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case record.path == "":
			return errors.New("give the log a name, as in --out match" + replay.Extension)
		case sameFile(args[0], record.path), strings.EqualFold(filepath.Ext(record.path), ".csv"):
			return fmt.Errorf("--out %s is a CSV file: give the log a name of its own, such as match%s", record.path, replay.Extension)
		}
		report := &importReport{File: record.path, Warnings: []string{}}
		match, err := openSheet(args[0], flags.apply)
		if err != nil {
			return stopped(cmd, err)
		}
		warn(cmd, match.warnings)
		progress, erase := showProgress(cmd, "playing", match.frames)
		log, err := match.record(cmd.Context(), record.options(), progress)
		erase()
		if err != nil && !gameFailed(err) {
			return err
		}
		if report.describe(match, err); err == nil {
			if err := writeWhole(record.path, log); err != nil {
				return fmt.Errorf("--out %s: %w", record.path, err)
			}
		}
		return conclude(cmd, report, exitCode(report.OK))
	}
	return cmd
}

// stopped ends a command on an error, with the exit code that is due.
func stopped(cmd *cobra.Command, err error) error {
	if !gameFailed(err) {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: %v\n", cmd.Root().Name(), err)
	return exitStatus(exitFailed)
}

func (r *importReport) describe(match *sheetMatch, failure error) {
	manifest := match.world.Manifest()
	r.OK, r.Game, r.Players, r.Frames, r.Hash = failure == nil, manifest.Game, manifest.Players, match.played, match.hash
	r.Warnings = append(r.Warnings, match.warnings...)
	if failure != nil {
		r.Error = failure.Error()
	} else if match.world.Ended() {
		r.Result = match.world.Result().String()
	}
}

func (r *importReport) summarize(out io.Writer) {
	if !r.OK {
		fmt.Fprintf(out, "FAILED, so %s was not written: %s\n", r.File, r.Error)
		return
	}
	fmt.Fprintf(out, "wrote %s: %d frames of %s with %d players, ending on %v\n", r.File, r.Frames, r.Game, r.Players, r.Hash)
	if r.Result != "" {
		fmt.Fprintf(out, "the rules ended the match: %s\n", r.Result)
	}
}
