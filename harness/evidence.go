package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// An outFolder is where a command leaves the evidence of a failure. No file in it is overwritten.
type outFolder struct{ path string }

func addOutFlag(cmd *cobra.Command) *outFolder {
	o := new(outFolder)
	cmd.Flags().StringVar(&o.path, "out", cmp.Or(os.Getenv("RETICK_OUT"), "."), "leave the evidence of a failure in `DIR`; $RETICK_OUT sets the default")
	return o
}

// kept are the files that a command left.
type kept struct {
	ReportFile string `json:"report,omitempty"`
	LogFile    string `json:"log,omitempty"`
	KeepError  string `json:"keep_error,omitempty"` // why one could not be written
}

// keep writes a report and a log, each unless nil. The log's name begins with why.
func (o *outFolder) keep(report *desync.Report, why string, game *sim.Game, log []byte) (files kept) {
	if report == nil && log == nil {
		return files
	}
	err := os.MkdirAll(o.path, 0o777)
	if err == nil && report != nil {
		files.ReportFile, err = report.Save(o.path)
	}
	if err == nil && log != nil {
		files.LogFile, err = o.create(why+"-"+strings.Map(plainLetter, game.Name()), replay.Extension, log)
	}
	if err != nil {
		files.KeepError = err.Error()
	}
	return files
}

func (o *outFolder) create(name, extension string, data []byte) (string, error) {
	for path, n := filepath.Join(o.path, name+extension), 2; ; n++ {
		if err := createFile(path, data); err == nil {
			return path, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		path = filepath.Join(o.path, fmt.Sprint(name, "-", n, extension))
	}
}

func plainLetter(c rune) rune {
	if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
		return c
	}
	return '-'
}

func (k kept) list(out io.Writer) {
	if k.ReportFile != "" {
		fmt.Fprintf(out, "the report is in %s\n", k.ReportFile)
	}
	if k.LogFile != "" {
		fmt.Fprintf(out, "the log that leads to it is in %s\n", k.LogFile)
	}
	if k.KeepError != "" {
		fmt.Fprintf(out, "the evidence could not be kept: %s\n", k.KeepError)
	}
}

// A Crash is a panic in a step.
type Crash struct {
	Frame  int    `json:"frame"`  // of the state that the step began from
	System string `json:"system"` // empty if it was a cache's build, or an input's validation
	Cause  string `json:"cause"`
}

// crashIn returns the panic of a step that an error holds, or nil.
func crashIn(err error) *Crash {
	if p, ok := errors.AsType[*sim.Panic](err); ok {
		return &Crash{p.Frame, p.System, p.Cause.Error()}
	}
	return nil
}
