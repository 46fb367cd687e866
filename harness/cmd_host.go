//go:build !retick_offline

package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

const (
	// hostSeats is how many a host has by default, or as near as the game allows.
	hostSeats = 16

	// farewell is how long a host that is stopped goes on telling its clients of the end.
	farewell = 2 * time.Second
)

type hostReport struct {
	OK     bool        `json:"ok"`
	Frame  int         `json:"frame"`
	Hash   desync.Hash `json:"hash"`
	Joined int         `json:"joined"` // how many times a client took a seat
	Room   string      `json:"room"`
	Result string      `json:"result,omitempty"`
	Error  string      `json:"error,omitempty"`
}

func hostCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Run a game as its authoritative server",
		Long: `Run a game as its authoritative server.

The host opens a room on a running "retick serve". The match begins with the first
client, and others come and go at any time. By default it has 16 seats, or as near as
the game allows, and lasts until its rules end it. Ctrl-C ends it for all.
Join it with "peer --model server", or in a page with model=server.`,
		Example: "  retick host --room friday " + games.sample(64) + " --bots --record match.rtlog",
		Args:    cobra.NoArgs,
	}
	room := addRoomFlags(cmd)
	bots := cmd.Flags().Bool("bots", false, "let the game's bot play each seat that no client does")
	flags, record := addScenarioFlags(cmd, games, "game", "players", "frames", "seed", "timeout", "interval", "lead"), addRecordingFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var scenario Scenario
		game, err := flags.apply(&scenario)
		if err != nil {
			return err
		}
		if err := cli.Refuse(cmd, scenario.Seed == 0, "wants 1 or more here: leave it out for a random one", "seed"); err != nil {
			return err
		}
		config, err := hostConfig(game, scenario, room)
		if err != nil {
			return err
		}
		if config.Host.Bots = *bots; record.path != "" {
			config.Log, config.LogOptions = record, record.options()
		}
		if err := config.Validate(); err != nil {
			return err
		}
		if err := record.open(); err != nil {
			return err
		}
		report := &hostReport{Room: config.Room.Room}
		if err := errors.Join(catch(func() error { return report.host(cmd, config) }), record.close()); err != nil {
			report.Error = err.Error()
		}
		report.OK = report.Error == ""
		return conclude(cmd, report, exitCode(report.OK))
	}
	return cmd
}

func hostConfig(game *sim.Game, scenario Scenario, room *roomFlags) (config play.HostConfig, err error) {
	if scenario.Players == 0 {
		scenario.Players = playersNear(game, hostSeats)
	}
	config = play.HostConfig{Game: game, Host: scenario.hostConfig()}
	if config.World, err = scenario.worldConfig(game); err == nil {
		config.Room, err = room.config(scenario.Players)
	}
	return config, err
}

func (r *hostReport) host(cmd *cobra.Command, config play.HostConfig) (err error) {
	var code string
	config.Room.Waiting = func(g lobby.Gathering) { code = g.Code }
	host, err := patiently(cmd.Context(), func() (*play.Host, error) { return play.NewHost(cmd.Context(), config) })
	if err != nil {
		return err
	}
	defer func() { // also after a panic in the game
		frame, hash := host.Session.Final()
		r.Frame, r.Hash, err = frame, desync.Hash(hash), errors.Join(err, host.Close())
	}()
	fmt.Fprintf(cmd.ErrOrStderr(), "hosting %s for %d players in room %q; its code is %s\n", config.Game.Name(), config.Room.Players, r.Room, code)
	err = runHost(cmd.Context(), host, func() {
		for event := range host.Events() {
			if news := newsOf(event); news != "" {
				fmt.Fprintln(cmd.ErrOrStderr(), news)
			}
			if event.Kind == session.PlayerJoined {
				r.Joined++
			}
		}
	})
	if result := host.World.Result(); result.Type != nil {
		r.Result = result.String()
	}
	return err
}

// runHost lasts until the match is done. Once ctx is cancelled it ends the match.
func runHost(ctx context.Context, host *play.Host, afterEach func()) error {
	update := func(now time.Time) time.Time {
		host.Update(now)
		afterEach()
		return host.Next()
	}
	if repeat(ctx, host.Done, update); !host.Done() {
		host.Session.End()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
		defer cancel()
		repeat(ctx, host.Done, update)
	}
	return host.Err()
}

func (r *hostReport) summarize(out io.Writer) {
	if !r.OK {
		fmt.Fprintf(out, "FAILED: %s\n", r.Error)
		return
	}
	if r.Result != "" {
		fmt.Fprintf(out, "result: %s\n", r.Result)
	}
	fmt.Fprintf(out, "ok: the match ends on %v after %d frames, and %d joined it\n", r.Hash, r.Frame, r.Joined)
}
