package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// Given reports whether a flag was given, with dashes in its name or with underscores.
func Given(cmd *cobra.Command, name string) bool {
	return cmd.Flags().Changed(name) || cmd.Flags().Changed(strings.ReplaceAll(name, "-", "_"))
}

// Refuse returns an error for the first of some flags that was given, if they would be idle.
// The reason follows the flag's name, as in "is for --export".
func Refuse(cmd *cobra.Command, idle bool, reason string, names ...string) error {
	for _, name := range names {
		if idle && Given(cmd, name) {
			return fmt.Errorf("--%s %s", name, reason)
		}
	}
	return nil
}
