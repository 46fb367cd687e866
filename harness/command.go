package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/sim"
)

// The exit codes of every command.
const (
	exitOK     = 0
	exitFailed = 1 // the thing checked failed
	exitUsage  = 2 // bad usage, or a file that cannot be read
)

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// ErrFailed makes Execute return 1 without a message. It is for an added subcommand that has
// reported why the thing checked failed.
var ErrFailed error = exitStatus(exitFailed)

// Main runs the command line for the games, of which the first is the default,
// and exits.
func Main(games ...*sim.Game) {
	os.Exit(Execute(context.Background(), pointToRetick(Command(strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"), games...))))
}

// pointToRetick answers for the commands that only retick has.
func pointToRetick(root *cobra.Command) *cobra.Command {
	for _, name := range []string{"serve", "load", "objects", "vet", "new"} {
		root.AddCommand(&cobra.Command{Use: name, Hidden: true, DisableFlagParsing: true, RunE: func(*cobra.Command, []string) error {
			return fmt.Errorf("%s is the same for every game, so it is retick's: run retick %[1]s, or go tool retick %[1]s", name)
		}})
	}
	return root
}

// Command returns the command that Main runs, for a program that adds its own
// subcommands to it. Run it with Execute.
func Command(name string, games ...*sim.Game) *cobra.Command {
	if len(games) == 0 {
		panic("harness: there is no game: pass at least one")
	}
	root := &cobra.Command{
		Use:           name,
		Short:         "Test, play, replay and time deterministic games",
		Long:          "Test, play, replay and time deterministic games: " + catalogue(games).names() + ".",
		Example:       "  retick check\n  retick help check",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().Bool("json", false, "print the result as one JSON object")
	root.PersistentFlags().String("test", "", "the test that has these games, if this is one")
	root.PersistentFlags().Lookup("test").Hidden = true
	root.AddCommand(checkCommand(games), syncTestCommand(games), soakCommand(games), replayCommand(games), benchCommand(games), drawCommand(games))
	root.AddCommand(crossCommand(games), exportCommand(), importCommand(games), probeCommand(games))
	root.AddCommand(inspectCommand(), diffCommand())
	addOnlineCommands(root, games)
	addVersion(root, games)
	cli.CompleteTheRest(root)
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Example = strings.ReplaceAll(cmd.Example, "  retick ", "  "+name+" ")
	}
	return root
}

// Execute runs a command, and returns the exit code: 0 if all is well, 1 if the
// thing checked failed, and 2 for any other error. An interrupt cancels the
// command's context, so that it can close its files or leave its match; another, a second or more
// later, kills it.
func Execute(ctx context.Context, root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(ctx, interrupts()...)
	defer stop()
	// One interrupt can arrive twice: for the process, and for its group.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })()

	cli.AddBuiltins(root)
	err := catch(func() error { return root.ExecuteContext(ctx) })
	if errors.Is(err, errPanic) { // as in a game's Start
		fmt.Fprintf(root.ErrOrStderr(), "%s: %v\n", root.Name(), err)
		if asJSON, _ := root.PersistentFlags().GetBool("json"); asJSON {
			_ = json.NewEncoder(root.OutOrStdout()).Encode(crashReport{Error: err.Error()})
		}
		return exitFailed
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil {
		fmt.Fprintf(root.ErrOrStderr(), "%s: %v\n", root.Name(), err)
		return exitUsage
	}
	return exitOK
}

// A crashReport stands in for the result of a command that panicked.
type crashReport struct {
	OK    bool   `json:"ok"`
	Error string `json:"error"`
}

// A summarizer is a command's result, which can also be printed as JSON.
type summarizer interface{ summarize(out io.Writer) }

// conclude prints a command's result, and ends the command with an exit code.
func conclude(cmd *cobra.Command, result summarizer, code int) error {
	if err := cli.Print(cmd, result, result.summarize); err != nil {
		return err
	}
	if code != exitOK {
		return exitStatus(code)
	}
	return nil
}

func exitCode(ok bool) int {
	if ok {
		return exitOK
	}
	return exitFailed
}

// A catalogue is the games that a command knows.
type catalogue []*sim.Game

// find returns the named game, or the first if name is empty.
func (c catalogue) find(name string) (*sim.Game, error) {
	i := slices.IndexFunc(c, func(g *sim.Game) bool { return name == "" || strings.EqualFold(g.Name(), name) })
	if i < 0 {
		return nil, fmt.Errorf("there is no game %q here, only %s", name, c.names())
	}
	return c[i], nil
}

func (c catalogue) list() (names []string) {
	for _, game := range c {
		names = append(names, game.Name())
	}
	return names
}

func (c catalogue) names() string { return strings.Join(c.list(), ", ") }

// sample returns flags for an example: the first game, with as near to so many players as it allows.
func (c catalogue) sample(players int) string {
	return fmt.Sprintf("--game %s --players %d", shellWord(c[0].Name()), playersNear(c[0], players))
}
