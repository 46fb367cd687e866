//go:build !retick_offline

package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/site"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/play"
)

// demoPlayers is the size of the demo's rooms, where the game allows it.
const demoPlayers = 4

// A demo serves the games to browsers, as the flags of the demo command say.
type demo struct {
	cmd   *cobra.Command
	games catalogue

	listen, export, page, server, data string
	stun, apps                         []string
	noOpen                             bool

	settings site.Settings
	pages    fs.FS
	sample   play.Config // of the default game
}

func demoCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Play in a browser, with bots and whoever you invite",
		Long: `Play in a browser, with bots and whoever you invite.

It builds the games for browsers with your Go, unless this program is from a release
archive and carries them. It runs the server, and fills the empty seats with bots.
With --export it only writes the site to a folder, for "serve --static" or any web host.`,
		Example: "  retick demo\n  retick demo " + games.sample(2) + " --listen 0.0.0.0:3536\n  retick demo --export site",
		Args:    cobra.NoArgs,
	}
	d := &demo{cmd: cmd, games: games}
	f := cmd.Flags()
	f.StringVar(&d.listen, "listen", DefaultServer, "the `HOST:PORT` to listen on; 0.0.0.0 lets your network in, and port 0 picks a free one")
	flags := addScenarioFlags(cmd, games, "game", "players")
	f.StringVar(&d.page, "page", "", "add the files in `DIR` to the site; an index.html there replaces the demo's")
	f.StringArrayVar(&d.apps, "app", nil, "add a `PACKAGE` that has a program for browsers in wasm/ and its files in page/; may be repeated")
	f.StringVar(&d.data, "data", "", "keep the objects of shared rooms in `DIR` (default one for the port, among your settings)")
	f.StringArrayVar(&d.stun, "stun", nil, "a STUN server for the players, as a `URL` such as stun:example.org:3478")
	f.BoolVar(&d.noOpen, "no-open", false, "do not open a browser")
	f.StringVar(&d.export, "export", "", "write the site to `DIR`, and exit")
	f.StringVar(&d.server, "server", "", "with --export, the server that the site uses, as `HOST:PORT` or a URL (default where the site is)")
	cmd.MarkFlagsMutuallyExclusive("export", "listen")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := d.prepare(flags); err != nil {
			return err
		}
		if d.export != "" {
			return d.exportSite(cmd.Context())
		}
		return d.serve(cmd.Context())
	}
	return cmd
}

// prepare finds all that is wrong with the flags, before anything slow.
func (d *demo) prepare(flags *scenarioFlags) error {
	scenario, app := DefaultScenario(), d.takeApp()
	if err := cmp.Or(
		cli.Refuse(d.cmd, d.export != "", "is for the demo's server, and --export runs none: give it to serve", "data"),
		cli.Refuse(d.cmd, app != "", "is for a match, and "+app+" is none", "players", "set"),
	); err != nil {
		return err
	}
	game, err := flags.apply(&scenario)
	if err != nil {
		return err
	}
	d.settings = site.Settings{Server: d.server, Game: game.Name(), App: app, Players: demoPlayers, Command: d.cmd.Root().Name()}
	if scenario.Players != 0 {
		d.settings.Players = scenario.Players
	} else {
		scenario.Players = playersNear(game, demoPlayers)
	}
	for _, a := range scenario.Setup {
		d.settings.Setup = append(d.settings.Setup, [2]string{a.Path, a.Value})
	}
	d.sample = play.Config{Game: game, Room: lobby.Config{Server: DefaultServer, Room: "demo", Players: scenario.Players}}
	for _, url := range d.stun {
		d.settings.ICEServers = append(d.settings.ICEServers, site.ICEServer{URL: url})
		d.sample.Room.RTC.ICEServers = append(d.sample.Room.RTC.ICEServers, rtc.ICEServer{URL: url})
	}
	if d.server != "" {
		if d.sample.Room.Server = d.server; d.export == "" {
			return errors.New("--server is for --export: the demo runs a server of its own, on --listen")
		}
	}
	if d.page != "" {
		if _, err := os.ReadDir(d.page); err != nil {
			return fmt.Errorf("--page wants a folder: %w", err)
		}
		if d.pages = os.DirFS(d.page); d.export != "" && isWithin(d.export, d.page) {
			return fmt.Errorf("--export %s is within --page %s, so the site would hold itself: keep them apart", d.export, d.page)
		}
	}
	if d.sample.World, err = scenario.worldConfig(game); err != nil {
		return err
	}
	return d.sample.Validate()
}

// takeApp returns the app that --game names, if it does, and then leaves the default game.
func (d *demo) takeApp() string {
	game := d.cmd.Flag("game")
	for _, pkg := range d.apps {
		if name := path.Base(pkg); strings.EqualFold(name, game.Value.String()) {
			game.Changed = false
			return name
		}
	}
	return ""
}

func isWithin(file, folder string) bool {
	file, _ = filepath.Abs(file)
	folder, _ = filepath.Abs(folder)
	relative, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(relative)
}

// dataFolder returns nothing for a port that is picked anew each time, or a site without apps.
func (d *demo) dataFolder() string {
	_, port, _ := net.SplitHostPort(d.listen)
	settings, err := os.UserConfigDir()
	if d.data != "" || len(d.apps) == 0 || port == "0" || err != nil {
		return d.data
	}
	return filepath.Join(settings, "retick", "demo-"+port)
}

type exportedSite struct {
	Folder       string `json:"folder"`
	WasmBytes    int    `json:"wasm_bytes"`
	GzippedBytes int    `json:"gzipped_bytes"`
}

func (d *demo) exportSite(ctx context.Context) error {
	program, err := d.build(ctx, d.export)
	if err != nil {
		return err
	}
	return conclude(d.cmd, exportedSite{d.export, len(program.Wasm), len(program.Gzipped)}, exitOK)
}

func (e exportedSite) summarize(out io.Writer) {
	fmt.Fprintf(out, "wrote %s, whose program is %.2f MB gzipped\n", e.Folder, float64(e.GzippedBytes)/1e6)
	fmt.Fprintf(out, "serve it with: retick serve --static %s\n", e.Folder)
}
