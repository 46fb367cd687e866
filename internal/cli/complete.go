// Package cli holds what the harness's commands and those of retick alone have in common:
// results, completion in shells, and the refusal of flags that would do nothing.
package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choicesKey annotates a flag with the values that it can have.
const choicesKey = "retick_choices"

// Offer has shells complete a flag with some values, after any that were offered before.
func Offer[T ~string](cmd *cobra.Command, name string, values ...T) {
	flag := cmd.Flag(name)
	choices := Choices(flag)
	if choices == nil {
		Complete(cmd, name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return matching(flag, typed), cobra.ShellCompDirectiveNoFileComp
		})
	}
	for _, value := range values {
		choices = append(choices, string(value))
	}
	must(cmd.Flags().SetAnnotation(name, choicesKey, choices))
}

// Choices returns the values that were offered for a flag.
func Choices(flag *pflag.Flag) []string { return flag.Annotations[choicesKey] }

// matching completes a flag's value, or the last item of one that is a list.
func matching(flag *pflag.Flag, typed string) (matches []string) {
	earlier := ""
	if flag.Value.Type() == "stringSlice" {
		earlier = typed[:strings.LastIndex(typed, ",")+1]
	}
	for _, choice := range Choices(flag) {
		if strings.HasPrefix(earlier+choice, typed) && !slices.Contains(strings.Split(earlier, ","), choice) {
			matches = append(matches, earlier+choice)
		}
	}
	return matches
}

// Complete has shells complete a flag as a function says.
func Complete(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	must(cmd.RegisterFlagCompletionFunc(name, complete))
}

// Files completes folders, and the files that have one of some extensions, or with none any file.
func Files(extensions ...string) cobra.CompletionFunc {
	if len(extensions) == 0 {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	var bare []string
	for _, extension := range extensions {
		bare = append(bare, strings.TrimPrefix(extension, "."))
	}
	return cobra.FixedCompletions(bare, cobra.ShellCompDirectiveFilterFileExt)
}

// CompleteTheRest goes by the help of a command's subcommands, for each flag or argument that has
// no completion yet: a FILE is any file, a DIR or a PACKAGE is a folder, and all else is no path.
func CompleteTheRest(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if _, arguments, _ := strings.Cut(cmd.Use, " "); cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
			cmd.ValidArgsFunction = byPlaceholder(strings.Trim(arguments, "[]."))
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if _, has := cmd.GetFlagCompletionFunc(flag.Name); !has && flag.NoOptDefVal == "" {
				placeholder, _ := pflag.UnquoteUsage(flag)
				Complete(cmd, flag.Name, byPlaceholder(placeholder))
			}
		})
	}
}

func byPlaceholder(placeholder string) cobra.CompletionFunc {
	switch placeholder {
	case "FILE":
		return Files()
	case "DIR", "PACKAGE", "PACKAGES":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	}
	return cobra.NoFileCompletions
}

// must is for what fails only if the program names a flag that it lacks.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
