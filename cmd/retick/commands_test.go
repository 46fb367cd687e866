//go:build !retick_offline

package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/baseline"
	"github.com/retick/retick/internal/cli"
)

// commandsOf returns a command and all that help shows below it.
func commandsOf(cmd *cobra.Command) []*cobra.Command {
	if !cmd.HasParent() {
		cli.AddBuiltins(cmd)
	}
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			all = append(all, commandsOf(sub)...)
		}
	}
	return all
}

func TestTheCommandsKeepToTheirBaseline(t *testing.T) {
	t.Setenv("RETICK_SERVER", "") // these set defaults
	t.Setenv("RETICK_OUT", "")
	var promises []string
	for _, cmd := range commandsOf(newRoot()) {
		promise := func(format string, args ...any) {
			promises = append(promises, cmd.CommandPath()+" "+fmt.Sprintf(format, args...))
		}
		for _, alias := range cmd.Aliases {
			promise("is also called %s", alias)
		}
		for n, count := range []string{"no arguments", "one argument", "two arguments", "three arguments"} {
			if cmd.ValidateArgs(make([]string, n)) == nil && (n == 0 || !cmd.HasSubCommands()) {
				promise("takes %s", count)
			}
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			kind := "takes a value"
			if _, repeats := f.Value.(pflag.SliceValue); repeats {
				kind = "takes values"
			} else if f.NoOptDefVal != "" {
				kind = "is a switch"
			}
			if f.DefValue != "" && f.DefValue != "[]" {
				kind += ", by default " + f.DefValue
			}
			if promise("--%s %s", f.Name, kind); f.Shorthand != "" {
				promise("--%s is also -%s", f.Name, f.Shorthand)
			}
			for _, choice := range cli.Choices(f) {
				promise("--%s can be %s", f.Name, choice)
			}
		})
	}
	baseline.Check(t, "../../testdata/api/commands.txt", promises)
}

func ownRoot() *cobra.Command { return harness.Command("mygame", pong.Game) }

// wordsOf returns the arguments that a line of shell gives to a program, unless it does not run that.
func wordsOf(line, program string) (words []string, runs bool) {
	line = strings.TrimPrefix(strings.TrimSpace(line), "source <(")
	line, _, _ = strings.Cut(strings.TrimSuffix(line, ")"), " | ")
	line, _, _ = strings.Cut(line, " && ")
	words = strings.Fields(line)
	return words[1:], words[0] == program
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	for _, fresh := range []func() *cobra.Command{newRoot, ownRoot} {
		for _, shown := range commandsOf(fresh()) {
			itself := false
			for line := range strings.Lines(shown.Example) {
				root := commandsOf(fresh())[0]
				words, runs := wordsOf(line, root.Name())
				if !runs {
					assert.Equal(t, "retick", root.Name(), "%q is for another program", line)
					continue
				}
				cmd, words, err := root.Find(words)
				require.NoError(t, err, line)
				require.NoError(t, cmd.ParseFlags(words), line)
				require.NoError(t, cmd.ValidateArgs(cmd.Flags().Args()), line)
				require.NoError(t, cmd.ValidateFlagGroups(), line)
				cmd.Flags().Visit(func(f *pflag.Flag) {
					if choices := cli.Choices(f); choices != nil {
						assert.Contains(t, choices, f.Value.String(), line)
					}
					if f.Name == "players" && root.Name() == "mygame" {
						assert.Equal(t, "2", f.Value.String(), "pong is for two: %s", line)
					}
				})
				itself = itself || strings.HasPrefix(cmd.CommandPath(), shown.CommandPath())
			}
			assert.True(t, itself, "%s has no example", shown.CommandPath())
		}
	}
}

func execute(t *testing.T, root *cobra.Command, args ...string) (code int, stdout, stderr string) {
	var out, complaint strings.Builder
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&complaint)
	code = harness.Execute(t.Context(), root)
	return code, out.String(), complaint.String()
}

// completions asks as a shell does, about the last word of a line.
func completions(t *testing.T, root *cobra.Command, line string) ([]string, cobra.ShellCompDirective) {
	_, out, _ := execute(t, root, append([]string{cobra.ShellCompNoDescRequestCmd}, strings.Split(line, " ")...)...)
	words := strings.Fields(out)
	directive, err := strconv.Atoi(strings.TrimPrefix(words[len(words)-1], ":"))
	require.NoError(t, err, out)
	return words[:len(words)-1], cobra.ShellCompDirective(directive)
}

func TestShellsAreOfferedWhatFits(t *testing.T) {
	const words, kinds, folders = cobra.ShellCompDirectiveNoFileComp, cobra.ShellCompDirectiveFilterFileExt, cobra.ShellCompDirectiveFilterDirs
	for _, c := range []struct {
		line, want string
		directive  cobra.ShellCompDirective
	}{
		{"ver", "version", words},
		{"check --game p", "pong pile pyramid", words},
		{"peer --game pl", "plaza", words},
		{"demo --game p", "pong pile pyramid plaza", words},
		{"rooms --game k", "kickabout", words},
		{"soak --model ", "rollback server", words},
		{"host --via ", "webrtc quic websocket turn", words},
		{"load --via ", "quic websocket", words},
		{"serve --log-level ", "debug info warn error", words},
		{"cross --platforms amd64,a", "amd64,amd64v3 amd64,arm64", words},
		{"check --game kickabout --set sc", "score_limit=", words | cobra.ShellCompDirectiveNoSpace},
		{"check --frames ", "", words},
		{"bench ", "", words},
		{"check ", "toml", kinds},
		{"check --record ", "rtlog", kinds},
		{"check --report ", "zip", kinds},
		{"replay a.rtlog ", "rtlog zip", kinds},
		{"diff a.zip ", "rtlog zip rtsnap rtsav", kinds},
		{"import ", "csv", kinds},
		{"objects --import ", "json", kinds},
		{"serve --data ", "", folders},
		{"vet ", "", folders},
		{"serve --tls-cert ", "", cobra.ShellCompDirectiveDefault},
	} {
		got, directive := completions(t, newRoot(), c.line)
		assert.Equal(t, c.want, strings.Join(got, " "), c.line)
		assert.Equal(t, c.directive, directive, c.line)
	}
	own, _ := completions(t, ownRoot(), "peer --game ")
	assert.Equal(t, []string{"pong"}, own)

	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		code, script, _ := execute(t, ownRoot(), "completion", shell)
		assert.Zero(t, code)
		assert.Regexp(t, "# "+shell+" completion.* for mygame", script)
		assert.Contains(t, script, cobra.ShellCompRequestCmd)
	}
}

func TestTheVersionIsACommandAndAFlag(t *testing.T) {
	for _, form := range [][]string{nil, {"--json"}} {
		code, byCommand, _ := execute(t, ownRoot(), append(form, "version")...)
		require.Zero(t, code)
		_, byFlag, _ := execute(t, ownRoot(), append(form, "--version")...)
		assert.Equal(t, byCommand, byFlag)
		assert.Contains(t, byFlag, runtime.Version())
		assert.Contains(t, byFlag, runtime.GOOS+"/"+runtime.GOARCH)
	}
	_, out, _ := execute(t, ownRoot(), "version", "--json")
	var got map[string]any
	require.NoError(t, json.Unmarshal([]byte(out), &got))
	assert.Equal(t, "mygame", got["name"])
	assert.Equal(t, []any{map[string]any{"name": "pong", "version": float64(pong.Game.Version()), "results": 1.0}}, got["games"])
	assert.Contains(t, got["formats"], "log")
	assert.Contains(t, got["protocols"], "session")
}

func TestAFlagThatWouldDoNothingIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("RETICK_SERVER", "127.0.0.1:1") // for one that is wrongly let through
	for command, flags := range map[string][]string{
		"check --model server":               {"--window=4", "--recover", "--save-every=2", "--auto-delay=2"},
		"check":                              {"--batch=3", "--interval=2", "--lead=9", "--keyframes=9", "--embed-assets"},
		"peer --model server":                {"--players=3", "--frames=9", "--window=4", "--recover", "--save-every=2", "--auto-delay=2", "--mode=m", "--listed", "--min-players=2", "--ready", "--out=x"},
		"peer":                               {"--batch=3", "--keyframes=9", "--turn-user=u", "--turn-password=p"},
		"peer --watch":                       {"--window=4", "--delay=2", "--auto-delay=2", "--ready", "--min-players=2", "--mode=m", "--listed"},
		"peer --code ABCD":                   {"--min-players=2", "--mode=m", "--listed"},
		"peer --via quic":                    {"--stun=stun:127.0.0.1:1", "--turn=turn:127.0.0.1:1"},
		"peer --game plaza":                  {"--players=3", "--window=4", "--timeout=1s", "--set=a=1", "--record=x", "--via=webrtc"},
		"host":                               {"--seed=0", "--embed-assets"},
		"replay a.rtlog":                     {"--discard"},
		"synctest --shrink=false --frames 1": {"--out=x", "--window=0"},
		"demo --export site":                 {"--data=x"},
		"demo --export site --game plaza":    {"--players=3", "--set=a=1"},
		"serve --static missing":             {"--nats-creds=x", "--advertise=127.0.0.1:1"},
		"serve --static missing --no-udp":    {"--public-address=127.0.0.1", "--turn-ports=5000-5001", "--turn-to-private"},
		"load --objects 9":                   {"--matches=2", "--rate=9", "--waiting=2", "--together", "--via=turn"},
		"load --matches 0 --waiting 1":       {"--players=3", "--rate=9", "--together"},
		"objects":                            {"--kick=", "--mute=", "--unmute=", "--announce="},
		"completion bash":                    {"--json"},
		"help check":                         {"--json"},
		"":                                   {"--json"},
	} {
		for _, flag := range flags {
			code, _, complaint := execute(t, newRoot(), slices.Concat(strings.Fields(command), []string{flag})...)
			name, _, _ := strings.Cut(flag, "=")
			assert.Equal(t, 2, code, "%s %s", command, flag)
			assert.Regexp(t, "^retick: (.* has no )?"+name+`\s`, complaint, "%s %s", command, flag)
		}
	}
	for want, args := range map[string][]string{
		"--save-every is for rollback": {"check", "--model", "server", "--save_every", "2"},
		`unknown command "tcsh"`:       {"completion", "tcsh"},
		`unknown command "chekc"`:      {"chekc"},
	} {
		code, _, complaint := execute(t, newRoot(), args...)
		assert.Equal(t, 2, code, args)
		assert.Contains(t, complaint, want)
	}
}
