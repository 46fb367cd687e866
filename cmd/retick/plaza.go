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
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/examples/plaza"
	"github.com/retick/retick/internal/site"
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
	}
	peer, _, err := root.Find([]string{"peer"})
	if err != nil {
		return
	}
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
	for _, name := range []string{"code", "queue", "password", "watch", "record", "model"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("plaza is a shared room and no match, so it has no --%s", name)
		}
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
		Room: flag("room"), Game: plaza.Name, Name: flag("name"), Via: lobby.Via(flag("via")),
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
