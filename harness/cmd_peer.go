//go:build !retick_offline

package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// DefaultServer is the address at which the server listens, and peers look for
// it, unless they are told otherwise.
const DefaultServer = "127.0.0.1:3536"

type peerReport struct {
	OK           bool   `json:"ok"`
	Via          string `json:"via"`
	Frame        int    `json:"frame"`
	Hash         Hash   `json:"hash"`
	Rollbacks    int    `json:"rollbacks"`
	PlayersAtEnd int    `json:"players_at_end"`
	Seat         int    `json:"seat"`
	Result       string `json:"result,omitempty"`
	Error        string `json:"error,omitempty"`
	Desync       *Place `json:"desync"`
	Panic        *Crash `json:"panic"`
	kept
}

// A livePeer plays one seat of a real match, as the flags of the peer command say.
type livePeer struct {
	cmd     *cobra.Command
	record  *recording
	out     *outFolder
	witness *desync.Witness // nil until there is a match

	server, room, via      string
	stun, turn, bind       []string
	turnUser, turnPassword string
	bot                    bool
}

func addOnlineCommands(root *cobra.Command, games catalogue) { root.AddCommand(peerCommand(games)) }

func peerCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "peer",
		Short: "Play one seat of a real match",
		Long: `Play one seat of a real match.

The peer waits in a room until it is full, connects to the others, and plays in
real time. By default it is 2 players for 3,600 frames. Ctrl-C leaves the match,
and the others play on.`,
		Example: "  retick peer --room friday --bot --frames 600 --record match.rtlog",
		Args:    cobra.NoArgs,
	}
	p := &livePeer{cmd: cmd}
	f := cmd.Flags()
	f.StringVar(&p.server, "server", cmp.Or(os.Getenv("RETICK_SERVER"), DefaultServer), "the server, as `HOST:PORT` or a URL; $RETICK_SERVER sets the default")
	f.StringVar(&p.room, "room", "default", "the `NAME` of the room")
	f.BoolVar(&p.bot, "bot", false, "let the game's bot play; otherwise the input stays neutral")
	flags := addScenarioFlags(cmd, games, "game", "players", "frames", "window", "delay", "timeout", "recover", "save_every", "auto_delay")
	p.record, p.out = addRecordingFlags(cmd), addOutFlag(cmd)
	f.StringVar(&p.via, "via", "webrtc", "the `PATH` to other peers: webrtc, or turn to always use the TURN server")
	f.StringArrayVar(&p.stun, "stun", nil, "a STUN server, as a `URL` such as stun:example.org:3478")
	f.StringArrayVar(&p.turn, "turn", nil, "a TURN server, as a `URL` such as turn:example.org:3478")
	f.StringVar(&p.turnUser, "turn-user", "", "the `NAME` to give the TURN server")
	f.StringVar(&p.turnPassword, "turn-password", "", "its `PASSWORD`; $RETICK_TURN_PASSWORD sets the default")
	f.StringArrayVar(&p.bind, "bind", nil, "use only this local `ADDRESS`; may be repeated")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scenario := DefaultScenario()
		game, err := flags.apply(&scenario)
		if err != nil {
			return err
		}
		return p.run(cmd.Context(), game, scenario)
	}
	return cmd
}

func (p *livePeer) run(ctx context.Context, game *sim.Game, scenario Scenario) error {
	// All that can be wrong with the flags is found before others wait on us.
	config, world, err := scenario.newWorld(game)
	if err != nil {
		return err
	}
	if _, err := session.New(world, scenario.sessionConfig()); err != nil {
		return err
	}
	room, err := p.lobbyConfig(world)
	if err != nil {
		return err
	}
	if err := p.record.open(); err != nil {
		return err
	}

	report := &peerReport{Via: p.via}
	err = catch(func() error { return p.join(ctx, room, game, config, scenario, report) })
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

func (p *livePeer) lobbyConfig(world *sim.World) (lobby.Config, error) {
	manifest := world.Manifest()
	config := lobby.Config{
		Server: p.server, Room: p.room, Game: fmt.Sprintf("%s version %d", manifest.Game, manifest.Version), Players: manifest.Players,
		RTC: rtc.Config{RelayOnly: p.via == "turn"},
		Waiting: func(joined, players int) {
			fmt.Fprintf(p.cmd.ErrOrStderr(), "room %q has %d of %d players\n", p.room, joined, players)
		},
	}
	if p.via != "webrtc" && p.via != "turn" {
		return config, fmt.Errorf("--via wants webrtc or turn, which are all that this version supports, not %q", p.via)
	}
	for _, url := range p.stun {
		config.RTC.ICEServers = append(config.RTC.ICEServers, rtc.ICEServer{URL: url})
	}
	for _, url := range p.turn {
		password := cmp.Or(p.turnPassword, os.Getenv("RETICK_TURN_PASSWORD"))
		config.RTC.ICEServers = append(config.RTC.ICEServers, rtc.ICEServer{URL: url, Username: p.turnUser, Password: password})
	}
	for _, text := range p.bind {
		address, err := netip.ParseAddr(text)
		if err != nil {
			return config, fmt.Errorf("--bind wants an IP address, such as 127.0.0.1, not %q", text)
		}
		config.RTC.Bind = append(config.RTC.Bind, address)
	}
	return config, config.Validate()
}

func (p *livePeer) join(ctx context.Context, where lobby.Config, game *sim.Game, config sim.Config, scenario Scenario, report *peerReport) (err error) {
	room, err := joinPatiently(ctx, where)
	if err != nil {
		return err
	}
	defer room.Close() //nolint:errcheck // the outcome of the match is settled by then

	config.Seed = room.Seed
	world, err := sim.NewWorld(game, config)
	if err != nil {
		return err
	}
	sessionConfig := scenario.sessionConfig()
	p.witness = desync.NewWitness(world, desync.DefaultBudget)
	sessionConfig.Links, sessionConfig.Witness = room.Links, p.witness
	if p.record.path != "" {
		writer := replay.NewWriter(p.record, world, p.record.options())
		sessionConfig.Recorder = writer
		defer func() { err = errors.Join(err, writer.Close()) }()
	}
	var me player
	if me.session, err = session.New(world, sessionConfig); err != nil {
		return err
	}
	if p.bot {
		me.bot = world.NewBot(room.Seat, room.Seed, me.session.Input(room.Seat))
	}
	fmt.Fprintf(p.cmd.ErrOrStderr(), "playing %s in seat %d\n", game.Name(), room.Seat)

	defer func() { // also after a panic in the game
		frame, hash := me.session.Final()
		report.Seat, report.Frame, report.Hash, report.Rollbacks = room.Seat, frame, Hash(hash), me.session.Stats().Rollbacks
		report.PlayersAtEnd = len(me.session.Players())
	}()
	if err = p.play(ctx, &me, scenario); err == nil {
		if result := world.Result(); result.Type != nil {
			report.Result = result.String()
		}
	}
	return err
}

// joinPatiently allows for a server that was started at the same moment.
func joinPatiently(ctx context.Context, where lobby.Config) (*lobby.Room, error) {
	const patience, pause = 2 * time.Second, 100 * time.Millisecond
	for began := time.Now(); ; time.Sleep(pause) {
		room, err := lobby.Join(ctx, where)
		if !errors.Is(err, lobby.ErrNoServer) || time.Since(began) > patience || ctx.Err() != nil {
			return room, err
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
	who := fmt.Sprintf("%d players agree", r.PlayersAtEnd)
	if r.PlayersAtEnd == 1 {
		who = "1 player ends"
	}
	fmt.Fprintf(out, "ok: %s on %v after %d frames over %s, with %d rollbacks here\n", who, r.Hash, r.Frame, r.Via, r.Rollbacks)
}
