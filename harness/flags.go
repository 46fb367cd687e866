package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/sim"
)

// scenarioFlags are the keys of a scenario that a command takes as flags.
type scenarioFlags struct {
	cmd      *cobra.Command
	games    catalogue
	settings []setting[Scenario]
	setup    []string
}

// addScenarioFlags gives a command --set, and a flag for each of keys. With no
// keys, it gives it all of them.
func addScenarioFlags(cmd *cobra.Command, games catalogue, keys ...string) *scenarioFlags {
	f := &scenarioFlags{cmd: cmd, games: games}
	cmd.Flags().SortFlags = false
	for _, s := range slices.Concat(matchSettings, netSettings) {
		if len(keys) == 0 || slices.Contains(keys, s.key) {
			f.settings = append(f.settings, s)
		}
	}
	addFlags(cmd, f.settings)
	cmd.Flags().StringArrayVar(&f.setup, "set", nil, "change the game's setup, as `FIELD=VALUE`; may be repeated")
	cli.Complete(cmd, "set", f.completeSetup)
	cli.Offer(cmd, "game", games.list()...)
	if cmd.Flag("model") != nil {
		cli.Offer(cmd, "model", Rollback, Server)
	}
	return f
}

var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// completeSetup offers the fields of the chosen game's setup, spelled as in score_limit.
func (f *scenarioFlags) completeSetup(cmd *cobra.Command, _ []string, typed string) (fields []string, _ cobra.ShellCompDirective) {
	if game, err := f.games.find(cmd.Flag("game").Value.String()); err == nil && game.DefaultSetup().Type != nil {
		for path, value := range game.DefaultSetup().Leaves() {
			if key := strings.ToLower(wordBreak.ReplaceAllString(path, "${1}_$2")); strings.HasPrefix(key, typed) {
				fields = append(fields, cobra.CompletionWithDesc(key+"=", "by default "+value.String()))
			}
		}
	}
	return fields, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// refuseOtherModel refuses the flags that are not for a model.
func (f *scenarioFlags) refuseOtherModel(model Model) error {
	return cmp.Or(
		cli.Refuse(f.cmd, model == Server, "is for rollback, and does nothing with --model server", "window", "recover", "save-every", "auto-delay"),
		cli.Refuse(f.cmd, model != Server, "is for --model server, and does nothing with rollback", "batch", "interval", "lead"),
	)
}

// apply changes a scenario by the flags that were given, and returns its game.
func (f *scenarioFlags) apply(to *Scenario) (*sim.Game, error) {
	if err := applyFlags(f.cmd, f.settings, to); err != nil {
		return nil, err
	}
	for _, assignment := range f.setup {
		path, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("--set wants FIELD=VALUE, not %q", assignment)
		}
		to.Setup = append(to.Setup, Assignment{path, value})
	}
	return f.games.find(to.Game)
}

// addFlags makes a flag of each key. That of save_every is --save-every, and the key's
// own spelling works too.
func addFlags[T any](cmd *cobra.Command, settings []setting[T]) {
	for _, s := range settings {
		value := &textFlag{kind: s.kind}
		if flag := cmd.Flags().VarPF(value, flagName(s.key), "", s.help); s.kind == "bool" {
			flag.NoOptDefVal = "true"
		}
		if flagName(s.key) != s.key {
			cmd.Flags().VarPF(value, s.key, "", s.help).Hidden = true
		}
	}
}

func flagName(key string) string { return strings.ReplaceAll(key, "_", "-") }

// applyFlags applies the settings whose flags were given.
func applyFlags[T any](cmd *cobra.Command, settings []setting[T], to *T) error {
	for _, s := range settings {
		if flag := cmd.Flags().Lookup(flagName(s.key)); flag.Changed || cmd.Flags().Changed(s.key) {
			if err := s.apply(to, "--"+flag.Name, flag.Value.String()); err != nil {
				return err
			}
		}
	}
	return nil
}

// A textFlag keeps what was typed, to be applied after the scenario file is read.
type textFlag struct{ kind, text string }

func (f *textFlag) String() string { return f.text }
func (f *textFlag) Type() string   { return f.kind }

func (f *textFlag) Set(text string) error {
	f.text = text
	return nil
}
