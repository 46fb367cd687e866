//go:build !retick_offline

package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/cli"
)

// A report is a command's result, which can also be printed as JSON.
type report interface{ summarize(out io.Writer) }

func conclude(cmd *cobra.Command, r report, ok bool) error {
	if err := cli.Print(cmd, r, r.summarize); err != nil {
		return err
	}
	if !ok {
		return harness.ErrFailed
	}
	return nil
}
