package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
)

// A recording is the file that --record names, and the flags that go with it.
type recording struct {
	cmd         *cobra.Command
	path        string
	keyframes   int
	embedAssets bool

	file             *os.File
	created, written bool
}

func addRecordingFlags(cmd *cobra.Command) *recording {
	r := &recording{cmd: cmd}
	cmd.Flags().StringVar(&r.path, "record", "", "write the match's log to `FILE`")
	cmd.Flags().IntVar(&r.keyframes, "keyframes", 0, "store the state in the log every `N` frames, or with -1 never (default every 30 seconds)")
	cmd.Flags().BoolVar(&r.embedAssets, "embed-assets", false, "store the game's assets in the log")
	cli.Complete(cmd, "record", cli.Files(replay.Extension))
	return r
}

func (r *recording) options() replay.Options {
	if r.path == "" || r.keyframes < 0 {
		return replay.Options{Keyframes: replay.NoKeyframes, EmbedAssets: r.embedAssets}
	}
	return replay.Options{Keyframes: r.keyframes, EmbedAssets: r.embedAssets}
}

// open makes sure, before the match, that the file can be written. What it holds
// stays until the first write, so a match that never starts destroys nothing.
func (r *recording) open() (err error) {
	if r.path == "" {
		return cli.Refuse(r.cmd, true, "is for a log: give --record FILE too", "keyframes", "embed-assets")
	}
	_, err = os.Lstat(r.path)
	r.created = errors.Is(err, fs.ErrNotExist)
	if r.file, err = os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE, 0o644); err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	return nil
}

func (r *recording) Write(data []byte) (int, error) {
	if r.file == nil || len(data) == 0 {
		return len(data), nil
	}
	if !r.written {
		r.written = true
		if info, err := r.file.Stat(); err == nil && info.Mode().IsRegular() {
			if err := r.file.Truncate(0); err != nil {
				return 0, err
			}
		}
	}
	return r.file.Write(data)
}

func (r *recording) close() error {
	if r.file == nil {
		return nil
	}
	err := r.file.Close()
	r.file = nil
	if r.created && !r.written {
		return errors.Join(err, os.Remove(r.path))
	}
	return err
}
