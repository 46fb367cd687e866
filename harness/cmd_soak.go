package harness

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func soakCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "soak",
		Short: "Play random scenarios, and shrink those that fail",
		Long: `Play random scenarios, and shrink those that fail.

Each seed gives a match with its own size, network, settings and faults. A failure
is shrunk, and written as a scenario file on which check fails in the same way.`,
		Example: "  retick soak --seeds 10000 --out failures",
		Args:    cobra.NoArgs,
	}
	flags := addScenarioFlags(cmd, games, "game", "model")
	var options SoakOptions
	cmd.Flags().IntVar(&options.Seeds, "seeds", 100, "play `N` scenarios")
	cmd.Flags().Uint64Var(&options.From, "from", 1, "the `SEED` of the first")
	cmd.Flags().IntVar(&options.Workers, "workers", 0, "play `N` at once (default one for each core)")
	dir := &addOutFlag(cmd).path

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var chosen Scenario
		game, err := flags.apply(&chosen)
		if err != nil {
			return err
		}
		if options.Workers < 0 {
			return fmt.Errorf("--workers wants 1 or more, not %d", options.Workers)
		}
		if err := os.MkdirAll(*dir, 0o777); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		progress, erase := showProgress(cmd, "soaking", max(options.Seeds, 1))
		options.Setup, options.Model, options.Progress = chosen.Setup, chosen.Model, progress
		report, err := Soak(cmd.Context(), game, options)
		if erase(); err != nil {
			return err
		}
		var unwritten error
		for i := range report.Findings {
			unwritten = errors.Join(unwritten, report.Findings[i].write(*dir))
		}
		verdict := conclude(cmd, titledSoak{report, game.Name(), options}, exitCode(report.OK))
		if unwritten != nil {
			return fmt.Errorf("--out: %w", unwritten)
		}
		return verdict
	}
	return cmd
}

// write puts the scenario in a new file, unless an earlier soak wrote the very same.
func (f *Finding) write(dir string) error {
	content := fmt.Appendf(nil, "# Shrunk from seed %d of a soak. The failure: %s.\n%s", f.Seed, f.Kind, f.Scenario.Encode())
	for n := 1; ; n++ {
		name := fmt.Sprintf("soak-%d.toml", f.Seed)
		if n > 1 {
			name = fmt.Sprintf("soak-%d-%d.toml", f.Seed, n)
		}
		path := filepath.Join(dir, name)
		err := createFile(path, content)
		if errors.Is(err, fs.ErrExist) && !holds(path, content) {
			continue
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		f.File = path
		return nil
	}
}

func holds(path string, content []byte) (same bool) {
	return withFile(path, func(file *os.File, size int64) error {
		data, err := io.ReadAll(io.LimitReader(file, int64(len(content))))
		same = size == int64(len(content)) && bytes.Equal(data, content)
		return err
	}) == nil && same
}

type titledSoak struct {
	*SoakReport
	game    string
	options SoakOptions
}

func (r titledSoak) summarize(out io.Writer) {
	for _, f := range r.Findings {
		headline, _, _ := strings.Cut(f.Failure, "\n")
		fmt.Fprintf(out, "seed %d: %s\n", f.Seed, headline)
		if f.File != "" {
			fmt.Fprintf(out, "  written to %s\n", f.File)
		}
	}
	switch {
	case r.OK:
		fmt.Fprintf(out, "ok: %d scenarios of %s pass, from seed %d\n", r.Runs, r.game, r.options.From)
	case r.Runs < r.options.Seeds:
		fmt.Fprintf(out, "FAILED: interrupted after %d of %d scenarios, of which %d failed\n", r.Runs, r.options.Seeds, r.Failures)
	default:
		fmt.Fprintf(out, "FAILED: %d of %d scenarios of %s, from seed %d\n", r.Failures, r.Runs, r.game, r.options.From)
	}
}
