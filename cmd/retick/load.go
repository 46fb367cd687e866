//go:build !retick_offline

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/load"
	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/netpeer/lobby"
)

func addLoad(root *cobra.Command) {
	cmd := &cobra.Command{
		Use:   "load",
		Short: "Measure a server's relay with bots",
		Long: `Measure a server's relay with bots.

The bots are matched through a queue. Each then sends every other in its match a
datagram of 30 bytes a tick, as a session does. The times are from send to receipt,
so they include the network, and the work of this process. It fails if a bot is
refused or cut off, or if over 1% of the datagrams are lost.`,
		Example: "  retick load --matches 40 --players 4 --duration 30s\n  retick load --matches 0 --waiting 10000",
		Args:    cobra.NoArgs,
	}
	var o load.Options
	f := cmd.Flags()
	f.StringVar(&o.Server.Server, "server", cmp.Or(os.Getenv("RETICK_SERVER"), harness.DefaultServer), "the server, as `HOST:PORT` or a URL; $RETICK_SERVER sets the default")
	f.StringVar(&o.Server.Fingerprint, "fingerprint", "", "trust only the server that printed this `HEX` as it started")
	f.StringVar((*string)(&o.Server.Via), "via", string(lobby.QUIC), "the `PATH` to the server: quic or websocket")
	cli.Offer(cmd, "via", lobby.QUIC, lobby.WebSocket)
	f.IntVar(&o.Matches, "matches", 10, "play `N` matches at once")
	f.IntVar(&o.Players, "players", 4, "of `N` players each")
	f.IntVar(&o.Rate, "rate", 60, "with `N` ticks a second")
	f.IntVar(&o.Waiting, "waiting", 0, "also keep `N` players waiting in queues")
	f.BoolVar(&o.Together, "together", false, "have the players of a match tick at one moment, which real ones do not")
	objects := f.Int("objects", 0, "load a shared room instead: the players make `N` objects, of which a tenth move at 20 Hz")
	f.DurationVar(&o.Duration, "duration", 10*time.Second, "the `TIME` to play for, once all have joined")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o.Server.Credential, o.Server.Via = os.Getenv("RETICK_CREDENTIAL"), lobby.Via(typed.Name(string(o.Server.Via)))
		o.Started = func() { fmt.Fprintf(cmd.ErrOrStderr(), "all have joined; measuring for %v\n", o.Duration) }
		if err := cmp.Or(
			cli.Refuse(cmd, f.Changed("objects"), "is for the relay, and --objects loads a shared room", "matches", "rate", "waiting", "together"),
			cli.Refuse(cmd, o.Matches == 0, "does nothing with --matches 0", "players", "rate", "together"),
			cli.Refuse(cmd, o.Server.Via != lobby.QUIC && o.Server.Via != lobby.WebSocket, fmt.Sprintf("wants quic or websocket, not %q", o.Server.Via), "via"),
		); err != nil {
			return err
		}
		if f.Changed("objects") {
			r, err := load.RunShared(cmd.Context(), o, *objects)
			if err != nil {
				return err
			}
			return conclude(cmd, sharedReport(r), r.OK)
		}
		r, err := load.Run(cmd.Context(), o)
		if err != nil {
			return err
		}
		return conclude(cmd, relayReport(r), r.OK)
	}
	root.AddCommand(cmd)
}

type sharedReport load.SharedReport

func (r sharedReport) summarize(out io.Writer) {
	if !r.OK {
		fmt.Fprintf(out, "FAILED: %s\n", r.Error)
		return
	}
	fmt.Fprintf(out, "a client was sent %.0f kB/s and sent %.1f, and had %.0f%% of the moves\n", r.Down/1000, r.Up/1000, 100*r.Fresh)
	fmt.Fprintf(out, "ok: %d players had %d objects, of which %d moved; one more joined in %.0f ms\n", r.Players, r.Objects, r.Moving, r.Join)
}

type relayReport load.Report

func (r relayReport) summarize(out io.Writer) {
	if r.Sent > 0 {
		fmt.Fprintf(out, "%d of %d datagrams delivered, in %.2f ms at the median, %.2f at the 99th percentile and %.2f at worst\n", r.Delivered, r.Sent, r.P50, r.P99, r.Max)
	}
	if r.OK {
		fmt.Fprintf(out, "ok: %d played and %d waited\n", r.Players, r.Waiting)
	} else {
		fmt.Fprintf(out, "FAILED: %s\n", r.Error)
	}
}
