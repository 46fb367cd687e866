//go:build !retick_offline

package harness

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
)

type roomList struct {
	Rooms []lobby.Listing `json:"rooms"`
}

func roomsCommand(games catalogue) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rooms",
		Short:   "List the rooms that have a seat to offer",
		Long:    "List the rooms that have a seat to offer. Only those whose first player asked for it, as with peer --listed, are shown.",
		Example: "  retick rooms --server 127.0.0.1:3536",
		Args:    cobra.NoArgs,
	}
	flags := addServerFlags(cmd)
	name := cmd.Flags().String("game", "", "only the rooms of this `GAME`: "+games.names())
	cli.Offer(cmd, "game", games.list()...)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := flags.config(0)
		if err != nil {
			return err
		}
		if *name != "" {
			game, err := games.find(*name)
			if err != nil {
				return err
			}
			config.Game = play.RoomGame(game)
		}
		rooms, err := lobby.List(cmd.Context(), config)
		if err != nil {
			return err
		}
		return conclude(cmd, roomList{rooms}, exitOK)
	}
	return cmd
}

func (l roomList) summarize(out io.Writer) {
	if len(l.Rooms) == 0 {
		fmt.Fprintln(out, "no room is open")
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "room\tgame\tmode\tplayers\tstate")
	for _, r := range l.Rooms {
		state := "waiting"
		if r.Playing {
			state = "playing"
		}
		if r.Hosted {
			state = "hosted"
		}
		if r.Locked {
			state += ", with a password"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d of %d\t%s\n", r.Room, r.Game, r.Mode, r.Joined, r.Players, state)
	}
	_ = table.Flush() // a failed write to the terminal has nowhere to be reported
}
