//go:build !retick_offline

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/retick/retick/examples/plaza"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/site"
	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority/visit"
)

// plazaFrames is how long a peer stays by default, in sixtieths of a second.
const plazaFrames = 3600

// plazaReport has the keys of any peer. A plaza has no hash and no rollbacks.
type plazaReport struct {
	OK           bool      `json:"ok"`
	Via          lobby.Via `json:"via"`
	Frame        int       `json:"frame"`
	Hash         string    `json:"hash"`
	Rollbacks    int       `json:"rollbacks"`
	PlayersAtEnd int       `json:"players_at_end"`
	Made         int       `json:"made"`    // cubes that the server acknowledged
	Objects      int       `json:"objects"` // in the room at the end
	Error        string    `json:"error,omitempty"`
}

// addPlaza teaches peer and demo the one example that is not a simulation.
func addPlaza(root *cobra.Command) {
	if demo, _, err := root.Find([]string{"demo"}); err == nil {
		_ = demo.Flags().Set("app", site.Module+"/examples/plaza") // it takes any text
		cli.Offer(demo, "game", plaza.Name)
	}
	peer, _, err := root.Find([]string{"peer"})
	if err != nil {
		return
	}
	cli.Offer(peer, "game", plaza.Name)
	match := peer.RunE
	peer.Long += "\n\nWith --game plaza it visits a shared room, for --frames sixtieths of a second."
	peer.RunE = func(cmd *cobra.Command, args []string) error {
		if !strings.EqualFold(cmd.Flag("game").Value.String(), plaza.Name) {
			return match(cmd, args)
		}
		return visitPlaza(cmd)
	}
}

func visitPlaza(cmd *cobra.Command) error {
	flag := func(name string) string { return cmd.Flag(name).Value.String() }
	via := lobby.Via(typed.Name(flag("via")))
	if err := refuseMatchFlags(cmd, via); err != nil {
		return err
	}
	frames, err := strconv.Atoi(cmp.Or(flag("frames"), strconv.Itoa(plazaFrames)))
	if err != nil || frames < 1 {
		return fmt.Errorf("--frames wants a whole number from 1 up, not %q", flag("frames"))
	}
	visitor, err := plaza.New(flag("name"), plaza.Look{Colour: uint8(rand.IntN(plaza.Colours)), Hat: uint8(rand.IntN(plaza.Hats))})
	if err != nil {
		return err
	}
	config := visitConfig(flag("server"), lobby.Config{
		Room: flag("room"), Game: plaza.Name, Name: flag("name"), Via: via,
		Fingerprint: flag("fingerprint"), Credential: cmp.Or(flag("credential"), os.Getenv("RETICK_CREDENTIAL")),
	})
	v := visit.Start(visitor.Client, config)
	defer v.Close()

	var r plazaReport
	if err := r.stroll(cmd, v, visitor, frames, flag("bot") == "true"); errors.Is(err, context.Canceled) {
		r.Error = "interrupted"
	} else if err != nil {
		r.Error = err.Error()
	}
	r.OK, r.Via, r.Made = r.Error == "", v.Via(), visitor.Made
	for range visitor.Players() {
		r.PlayersAtEnd++
	}
	for range visitor.Objects() {
		r.Objects++
	}
	return conclude(cmd, r, r.OK)
}

// plazaFlags are those of peer that a visit obeys. It obeys --bind by using no WebRTC at all.
var plazaFlags = []string{"json", "game", "server", "fingerprint", "credential", "room", "name", "via", "bind", "frames", "bot"}

func refuseMatchFlags(cmd *cobra.Command, via lobby.Via) (err error) {
	cmd.Flags().Visit(func(given *pflag.Flag) {
		if !slices.Contains(plazaFlags, given.Name) {
			err = fmt.Errorf("plaza is a shared room and no match, so it has no --%s", given.Name)
		}
	})
	return cmp.Or(err, cli.Refuse(cmd, via != lobby.QUIC && via != lobby.WebSocket, "wants quic or websocket for plaza, whose players speak only to the server", "via"))
}

// visitConfig takes one server, or several of a cluster with commas between.
func visitConfig(servers string, room lobby.Config) visit.Config {
	all := strings.Split(servers, ",")
	room.Server = all[0]
	return visit.Config{Room: room, Spares: all[1:]}
}

func (r *plazaReport) stroll(cmd *cobra.Command, v *visit.Visit, visitor *plaza.Visitor, frames int, plays bool) error {
	const tick = time.Second / 60
	bot, ticker := plaza.Bot{Visitor: visitor}, time.NewTicker(tick)
	defer ticker.Stop()
	for ; r.Frame < frames; r.Frame++ {
		<-ticker.C
		if err := cmp.Or(v.Await(cmd.Context(), visitor.Connected), cmd.Context().Err()); err != nil {
			return err
		}
		if plays {
			bot.Play(tick)
		}
		for _, remark := range visitor.Remarks {
			if from := visitor.Player(remark.From); from != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: %q\n", from.Name(), remark.Text)
			} else {
				fmt.Fprintln(cmd.ErrOrStderr(), remark.Text)
			}
		}
		visitor.Remarks = nil
	}
	return v.Await(cmd.Context(), func() bool { return visitor.Connected() && visitor.Pending() == 0 })
}

func (r plazaReport) summarize(out io.Writer) {
	if !r.OK {
		fmt.Fprintf(out, "FAILED: %s\n", r.Error)
		return
	}
	fmt.Fprintf(out, "ok: made %d cubes over %s, and left a room of %d players and %d objects\n", r.Made, r.Via, r.PlayersAtEnd, r.Objects)
}
