package cli

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"
)

// Print writes a command's result: its summary, or with --json the result as one object.
func Print[Result any](cmd *cobra.Command, result Result, summarize func(io.Writer)) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
	}
	summarize(cmd.OutOrStdout())
	return nil
}
