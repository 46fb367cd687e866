//go:build !retick_offline

package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/retick/retick/harness"
)

// A report is a command's result, which can also be printed as JSON.
type report interface{ summarize(out io.Writer) }

func conclude(cmd *cobra.Command, r report, ok bool) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
		r.summarize(cmd.OutOrStdout())
	} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(r); err != nil {
		return err
	}
	if !ok {
		return harness.ErrFailed
	}
	return nil
}
