package harness

import (
	"cmp"
	"fmt"
	"io"
	"runtime/debug"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/session/desync"
)

type versionReport struct {
	Name      string           `json:"name"`
	Version   string           `json:"version"`
	Commit    string           `json:"commit,omitempty"`
	Modified  bool             `json:"modified"` // the source had changes that were not committed
	Retick    string           `json:"retick"`
	Go        string           `json:"go"`
	Platform  string           `json:"platform"`
	Games     []gameVersion    `json:"games"`
	Results   int              `json:"results"` // the latest
	Protocols protocolVersions `json:"protocols"`
	Formats   formatVersions   `json:"formats"`

	isRetick bool
}

type gameVersion struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Results int    `json:"results"`
}

type protocolVersions struct {
	Session    int `json:"session"`
	Host       int `json:"host"`
	Messages   int `json:"messages"`
	Signalling int `json:"signalling"`
}

type formatVersions struct {
	Log      int `json:"log"`
	Snapshot int `json:"snapshot"`
	Save     int `json:"save"`
	Report   int `json:"report"`
	Objects  int `json:"objects"`
}

// addVersion adds the version command, and the flag --version that does the same.
func addVersion(root *cobra.Command, games catalogue) {
	show := func(cmd *cobra.Command, _ []string) error {
		return conclude(cmd, versionOf(root.Name(), games), exitOK)
	}
	root.AddCommand(&cobra.Command{
		Use:     "version",
		Short:   "Print the versions of this program, its games, its protocols and its file formats",
		Example: "  retick version\n  retick version --json",
		Args:    cobra.NoArgs,
		RunE:    show,
	})
	asked := root.Flags().Bool("version", false, "print the versions, as the command version does")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *asked {
			return show(cmd, args)
		}
		if err := cli.Refuse(cmd, true, "needs a command, such as check", "json"); err != nil {
			return err
		}
		return cmd.Help()
	}
}

func versionOf(name string, games catalogue) versionReport {
	build := desync.ThisBuild()
	r := versionReport{
		Name: name, Version: cmp.Or(versions.Release, known(build.Version)), Commit: build.Revision, Modified: build.Modified,
		Go: build.Go, Platform: build.Platform, Results: versions.Results,
		Protocols: protocolVersions{versions.Session, versions.Host, versions.Messages, versions.Signalling},
		Formats:   formatVersions{versions.Log, versions.Snapshot, versions.Save, versions.Report, versions.Objects},
		isRetick:  build.Program == versions.Module+"/cmd/retick",
	}
	r.Retick = r.Version
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path != versions.Module {
		r.Retick = requiredRetick(info.Deps)
	}
	for _, game := range games {
		r.Games = append(r.Games, gameVersion{game.Name(), game.Version(), cmp.Or(game.Results, 1)})
	}
	return r
}

// requiredRetick returns the version of retick among a program's modules.
func requiredRetick(modules []*debug.Module) string {
	for _, m := range modules {
		switch {
		case m.Path != versions.Module:
		case m.Replace != nil:
			return known(m.Replace.Version) + " from " + m.Replace.Path
		default:
			return known(m.Version)
		}
	}
	return known("")
}

// known gives one word for the ways in which Go says that it has no version, as under go run.
func known(version string) string {
	if version == "" || version == "(devel)" {
		return "devel"
	}
	return version
}

func (r versionReport) summarize(out io.Writer) {
	fmt.Fprintln(out, r.Name, r.Version)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if r.Commit != "" && r.Modified {
		fmt.Fprintf(table, "commit\t%s, with changes\n", r.Commit)
	} else if r.Commit != "" {
		fmt.Fprintf(table, "commit\t%s\n", r.Commit)
	}
	if !r.isRetick {
		fmt.Fprintf(table, "retick\t%s\n", r.Retick)
		for _, game := range r.Games {
			fmt.Fprintf(table, "game\t%s, version %d, with results %d\n", game.Name, game.Version, game.Results)
		}
	}
	p, f := r.Protocols, r.Formats
	fmt.Fprintf(table, "built\twith %s for %s\n", r.Go, r.Platform)
	fmt.Fprintf(table, "results\t%d\n", r.Results)
	fmt.Fprintf(table, "protocols\tsession %d, host %d, messages %d, signalling %d\n", p.Session, p.Host, p.Messages, p.Signalling)
	fmt.Fprintf(table, "formats\tlog %d, snapshot %d, save %d, report %d, objects %d\n", f.Log, f.Snapshot, f.Save, f.Report, f.Objects)
	_ = table.Flush() // a failed write to the terminal has nowhere to be reported
}
