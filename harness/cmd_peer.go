//go:build !retick_offline

package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// DefaultServer is the address at which the server listens, and peers look for
// it, unless they are told otherwise.
const DefaultServer = "127.0.0.1:3536"

type peerReport struct {
	OK           bool          `json:"ok"`
	Via          lobby.Via     `json:"via"`
	Frame        int           `json:"frame"`
	Hash         desync.Hash   `json:"hash"`
	Rollbacks    int           `json:"rollbacks"`
	PlayersAtEnd int           `json:"players_at_end"`
	Corrections  *int          `json:"corrections,omitempty"` // only of a host's client
	Filtered     bool          `json:"filtered,omitempty"`
	Seat         int           `json:"seat"`
	Room         string        `json:"room"`
	Paths        []lobby.Via   `json:"paths"`
	Result       string        `json:"result,omitempty"`
	Error        string        `json:"error,omitempty"`
	Desync       *desync.Place `json:"desync"`
	Panic        *Crash        `json:"panic"`
	kept
}

// A livePeer plays one seat of a real match, as the flags of the peer command say.
type livePeer struct {
	cmd     *cobra.Command
	record  *recording
	out     *outFolder
	witness *desync.Witness // nil until there is a match

	room  *roomFlags
	bot   bool
	paths []lobby.Via // by seat, as they were last seen
}

func addOnlineCommands(root *cobra.Command, games catalogue) {
	root.AddCommand(peerCommand(games), hostCommand(games), roomsCommand(games), demoCommand(games))
}

func peerCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "peer",
		Short: "Play one seat of a real match",
		Long: `Play one seat of a real match.

The peer waits in a room until it is full, connects to the others, and plays in
real time. If the match is under way it takes a free seat, or a bot's. By default
it is 2 players for 3,600 frames, or as long as the first in the room said.
Where WebRTC finds no path, the server relays. Ctrl-C leaves the match, and the others play on.

With --model server it is a client of the room's host, which decides the players
and the length.`,
		Example: "  retick peer --room friday --bot --frames 600 --record match.rtlog\n  retick peer --queue --mode ranked " + games.sample(4) + " --bot",
		Args:    cobra.NoArgs,
	}
	p := &livePeer{cmd: cmd, room: addPlayerFlags(cmd)}
	cmd.Flags().BoolVar(&p.bot, "bot", false, "let the game's bot play; otherwise the input stays neutral")
	cmd.MarkFlagsMutuallyExclusive("bot", "watch")
	flags := addScenarioFlags(cmd, games, "game", "model", "players", "frames", "window", "delay", "timeout", "recover", "save_every", "auto_delay", "batch")
	p.record, p.out = addRecordingFlags(cmd), addOutFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scenario := DefaultScenario()
		scenario.Timeout = 0 // each model has its own
		game, err := flags.apply(&scenario)
		if err != nil {
			return err
		}
		if err := cmp.Or(flags.refuseOtherModel(scenario.Model), p.refuseIdleFlags(scenario.Model == Server)); err != nil {
			return err
		}
		return p.run(cmd.Context(), game, scenario)
	}
	return cmd
}

// refuseIdleFlags refuses those that are not for this way of taking part.
func (p *livePeer) refuseIdleFlags(hosted bool) error {
	return cmp.Or(
		cli.Refuse(p.cmd, hosted, "is the host's to decide: give it to the command host", "players", "frames", "mode", "listed"),
		cli.Refuse(p.cmd, hosted, "is for rollback, and does nothing with --model server", "min-players", "ready", "out"),
		cli.Refuse(p.cmd, p.room.Watch, "is for a player, and does nothing with --watch", "window", "batch", "delay", "auto-delay", "ready", "min-players", "mode", "listed"),
		cli.Refuse(p.cmd, p.room.Code != "", "is for a new room, and --code joins one that exists", "min-players", "mode", "listed"),
	)
}

func (p *livePeer) run(ctx context.Context, game *sim.Game, scenario Scenario) error {
	config := play.Config{
		Game: game, Session: scenario.sessionConfig(), Client: scenario.clientConfig(), Bot: p.bot,
		Insist: slices.ContainsFunc([]string{"frames", "recover", "save-every", "save_every"}, p.cmd.Flags().Changed),
	}
	var err error
	if config.World, err = scenario.worldConfig(game); err != nil {
		return err
	}
	if config.Room, err = p.room.config(config.World.Players); err != nil {
		return err
	}
	if config.Room.Hosted = scenario.Model == Server; p.record.path != "" {
		config.Log, config.LogOptions = p.record, p.record.options()
	}
	if err := config.Validate(); err != nil {
		return err
	}
	if err := p.record.open(); err != nil {
		return err
	}

	report := &peerReport{Via: config.Room.Via}
	err = catch(func() error { return p.join(ctx, config, report) })
	p.keepEvidence(game, report, err)
	if ctx.Err() != nil && err != nil {
		err = errInterrupted
	}
	if err = errors.Join(err, p.record.close()); err != nil {
		report.Error = err.Error()
	}
	report.OK = err == nil
	return conclude(p.cmd, report, exitCode(report.OK))
}

func (p *livePeer) keepEvidence(game *sim.Game, report *peerReport, outcome error) {
	if p.witness == nil {
		return
	}
	var log []byte
	if report.Panic = crashIn(outcome); report.Panic != nil {
		log = p.witness.LogThrough(report.Panic.Frame)
	}
	evidence := p.witness.Report()
	if evidence != nil {
		report.Desync = evidence.Place
	}
	report.kept = p.out.keep(evidence, "panic", game, log)
}

func (p *livePeer) join(ctx context.Context, config play.Config, report *peerReport) (err error) {
	match, err := patiently(ctx, func() (*play.Match, error) { return play.Join(ctx, config) })
	if err != nil {
		return err
	}
	p.witness = match.Witness
	defer func() { // also after a panic in the game
		health := match.Health()
		report.Seat, report.Frame, report.Hash = match.Seat, health.Frame, desync.Hash(health.Hash)
		if report.Rollbacks, report.PlayersAtEnd = health.Rollbacks, len(match.Players()); match.Client != nil {
			report.Corrections, report.Filtered = &health.Corrections, match.Client.Filtered()
		}
		report.Room, report.Paths, report.Via = match.Room.Name, p.paths, commonest(p.paths, report.Via)
		err = errors.Join(err, match.Close())
	}()

	if config.Room.Watch {
		fmt.Fprintf(p.cmd.ErrOrStderr(), "watching %s\n", config.Game.Name())
	} else {
		fmt.Fprintf(p.cmd.ErrOrStderr(), "playing %s in seat %d\n", config.Game.Name(), match.Seat)
	}
	if err = p.play(ctx, match, cmp.Or(config.Session.Timeout, session.DefaultTimeout)); err == nil {
		if result := match.World.Result(); result.Type != nil {
			report.Result = result.String()
		}
	}
	return err
}

// commonest returns the path that most links take, and in a tie the one that was asked for.
func commonest(paths []lobby.Via, asked lobby.Via) lobby.Via {
	links := map[lobby.Via]int{}
	best := asked
	for _, via := range paths {
		if via != "" {
			links[via]++
		}
	}
	for _, via := range paths {
		if links[via] > links[best] {
			best = via
		}
	}
	return best
}

// patiently allows for a server that was started at the same moment.
func patiently[T any](ctx context.Context, join func() (T, error)) (T, error) {
	const patience, pause = 2 * time.Second, 100 * time.Millisecond
	for began := time.Now(); ; time.Sleep(pause) {
		joined, err := join()
		if !errors.Is(err, lobby.ErrNoServer) || time.Since(began) > patience || ctx.Err() != nil {
			return joined, err
		}
	}
}

func (r *peerReport) summarize(out io.Writer) {
	if r.Desync != nil {
		fmt.Fprintf(out, "desync: %v\n%s", r.Desync, r.Desync.Describe())
	}
	if r.list(out); !r.OK {
		fmt.Fprintf(out, "FAILED: %s\n", r.Error)
		return
	}
	if r.Result != "" {
		fmt.Fprintf(out, "result: %s\n", r.Result)
	}
	if r.Corrections != nil {
		part := ""
		if r.Filtered {
			part = ", for what it may know,"
		}
		fmt.Fprintf(out, "ok: the client agrees with the host%s on %v after %d frames over %s, with %d corrections\n", part, r.Hash, r.Frame, r.Via, *r.Corrections)
		return
	}
	who := fmt.Sprintf("%d players agree", r.PlayersAtEnd)
	if r.PlayersAtEnd == 1 {
		who = "1 player ends"
	}
	fmt.Fprintf(out, "ok: %s on %v after %d frames over %s, with %d rollbacks here\n", who, r.Hash, r.Frame, r.Via, r.Rollbacks)
}
