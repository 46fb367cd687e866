package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/inspect"
	"github.com/retick/retick/session/desync"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Show what a log, a desync report or a save holds, without the game",
		Long: `Show what a log, a desync report, a save or a snapshot holds, without the game.

It exits 0 for any file that is whole, even the report of a desync.`,
		Example: "  retick inspect match.rtlog --frame 1800\n  retick inspect desync.zip --html desync.html",
		Args:    cobra.ExactArgs(1),
	}
	examine(cmd, "show the inputs, the hash and any stored state of this frame", func(files []*inspect.File, options inspect.Options) (examination, int, error) {
		in, err := inspect.Inspect(files[0], options)
		if err != nil || !in.OK {
			return in, exitUsage, err
		}
		return in, exitOK, nil
	})
	return cmd
}

// An examination is the result of inspect or of diff.
type examination interface {
	WriteText(out io.Writer)
	Page() ([]byte, error)
}

// An examiner makes something of open files, and gives the exit code.
type examiner func([]*inspect.File, inspect.Options) (examination, int, error)

// examine gives a command the flags and the course that inspect and diff share.
func examine(cmd *cobra.Command, frameHelp string, study examiner) {
	const defaultLimit = 20
	settings := []setting[inspect.Options]{
		{"frame", "N", frameHelp, func(o *inspect.Options, text string) error {
			o.Frame = new(int)
			return whole(o.Frame, text, 0, math.MaxInt32-1)
		}},
		{"limit", "N", "list at most this many rows of a column, or differences; by default 20, and 0 for all", func(o *inspect.Options, text string) error {
			err := whole(&o.Limit, text, 0, math.MaxInt32)
			if o.Limit == 0 {
				o.Limit = inspect.Unlimited
			}
			return err
		}},
	}
	addFlags(cmd, settings)
	page := cmd.Flags().String("html", "", "also write a page that needs nothing else to `FILE`")
	cli.Complete(cmd, "html", cli.Files(".html"))
	cmd.ValidArgsFunction = cli.Files(replay.Extension, desync.Extension, ".rtsnap", ".rtsav")

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		options := inspect.Options{Limit: defaultLimit, Program: cmd.Root().Name()}
		if err := applyFlags(cmd, settings, &options); err != nil {
			return err
		}
		if cmd.Flags().Changed("html") && *page == "" {
			return fmt.Errorf("--html wants the name of a file, not %q", *page)
		}
		for _, path := range paths {
			if sameFile(path, *page) {
				return fmt.Errorf("--html would overwrite %q: give the page a file name of its own", path)
			}
		}
		return withOpened(cmd.Context(), paths, nil, func(files []*inspect.File) error {
			result, code, err := study(files, options)
			if err == nil && *page != "" {
				err = writePage(cmd, result, *page)
			}
			if cmd.Context().Err() != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "FAILED:", errInterrupted)
				return exitStatus(exitFailed)
			} else if err != nil {
				return err
			}
			return conclude(cmd, examined{result}, code)
		})
	}
}

// withOpened keeps files open for a while, since a log is read as it is needed.
func withOpened(ctx context.Context, paths []string, opened []*inspect.File, use func([]*inspect.File) error) error {
	if len(paths) == 0 {
		return use(opened)
	}
	reached := false
	err := withFile(paths[0], func(file *os.File, size int64) error {
		reached = true
		f, err := inspect.Open(paths[0], interruptible{ctx, file}, size)
		if err != nil {
			return err
		}
		return withOpened(ctx, paths[1:], append(opened, f), use)
	})
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && !reached {
		err = pathErr.Err // it would give the path as it is, and a player may have chosen that
	}
	if err != nil && !reached {
		return fmt.Errorf("cannot read %q: %w", paths[0], err)
	}
	return err
}

func writePage(cmd *cobra.Command, result examination, path string) error {
	page, err := result.Page()
	if err = cmp.Or(err, cmd.Context().Err()); err == nil {
		err = writeWhole(path, page)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "wrote", path)
	return nil
}

type examined struct{ examination }

func (e examined) summarize(out io.Writer)      { e.WriteText(out) }
func (e examined) MarshalJSON() ([]byte, error) { return json.Marshal(e.examination) }
