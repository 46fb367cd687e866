package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// loading is how each shell takes in the script of a program called NAME.
var loading = map[string]string{
	"bash":       "  source <(NAME completion bash)",
	"zsh":        "  source <(NAME completion zsh)",
	"fish":       "  NAME completion fish | source",
	"powershell": "  NAME completion powershell | Out-String | Invoke-Expression",
}

// AddBuiltins adds cobra's commands help and completion, with examples. The root must have its
// output by now. A program's own command of either name is left as it is.
func AddBuiltins(root *cobra.Command) {
	own := map[*cobra.Command]bool{}
	for _, cmd := range root.Commands() {
		own[cmd] = true
	}
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	dress := func(cmd *cobra.Command, example string) {
		cmd.Example = strings.ReplaceAll(example, "NAME", root.Name())
		cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
			return Refuse(cmd, true, "is for a command that has a result, and this one prints only text", "json")
		}
	}
	for _, cmd := range root.Commands() {
		switch {
		case own[cmd]:
		case cmd.Name() == "help":
			dress(cmd, "  NAME help check")
		case cmd.Name() == "completion":
			dress(cmd, loading["bash"]+"\n"+loading["fish"])
			// Only a command that can be run has its arguments checked, and so refuses an unknown shell.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
			for _, shell := range cmd.Commands() {
				dress(shell, loading[shell.Name()])
			}
		}
	}
}
