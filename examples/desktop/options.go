package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/play"
	"github.com/retick/retick/sim"
)

const usage = `Usage: desktop [flags] [LINK]

Play a match in a window. LINK is an invitation from the demo's page; a flag wins over it.
Arrows or WASD move, Space, J, K and L are the buttons, and F11 fills the display.
With --bot or --frames, the window closes by itself at the end.

`

// options are what the command line asks for.
type options struct {
	play.Config
	unattended bool // nobody may be there to close the window
}

func parseOptions(args []string, games []*sim.Game) (o options, err error) {
	room, flags := &o.Room, pflag.NewFlagSet("desktop", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Print(usage, flags.FlagUsages()) }
	flags.StringVar(&room.Server, "server", cmp.Or(os.Getenv("RETICK_SERVER"), "127.0.0.1:3536"), "the server, as `HOST:PORT` or a URL; $RETICK_SERVER sets the default")
	flags.StringVar(&room.Room, "room", "default", "the `NAME` of the room")
	game := flags.String("game", games[0].Name(), "the `NAME` of the game")
	flags.IntVar(&room.Players, "players", 0, "the room has `N` seats (default 2)")
	flags.StringVar(&room.Name, "name", "", "the `NAME` by which others see this player")
	flags.BoolVar(&o.Bot, "bot", false, "let the game's bot play")
	flags.BoolVar(&room.Watch, "watch", false, "be a spectator")
	flags.Func("model", "rollback, or server for a room that has a host, a `NAME`", func(text string) error {
		if room.Hosted = text == "server"; !room.Hosted && text != "rollback" {
			return errors.New("it is rollback or server")
		}
		return nil
	})
	flags.BoolVar(&room.Fill, "fill", false, "ask the demo for bots in the empty seats")
	flags.IntVar(&o.Session.LastFrame, "frames", 0, "end after `N` frames; the first in the room decides")
	flags.BoolVar(&o.Session.Recover, "recover", false, "play on after a desync; the first in the room decides")
	flags.IntVar(&o.Session.Delay, "delay", 0, "delay this player's input by `N` frames")
	flags.Func("stun", "a STUN server, as a `URL` such as stun:example.org:3478", func(text string) error {
		room.RTC.ICEServers = append(room.RTC.ICEServers, rtc.ICEServer{URL: text})
		return nil
	})
	flags.Func("bind", "use only this local `ADDRESS`; may be repeated", func(text string) error {
		address, err := netip.ParseAddr(text)
		room.RTC.Bind = append(room.RTC.Bind, address)
		return err
	})

	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 1 {
		return o, fmt.Errorf("unexpected argument %q: give one link at most", flags.Arg(1))
	}
	var site site
	if flags.NArg() == 1 {
		if site, err = follow(flags.Arg(0), flags); err != nil {
			return o, err
		}
	}
	if o.Bot && room.Watch {
		return o, errors.New("a spectator has no seat for a bot: give --bot or --watch")
	}
	if o.Game, err = findGame(*game, games); err != nil {
		return o, err
	}
	if err := site.apply(&o.Config); err != nil {
		return o, err
	}
	o.Client.Delay = o.Session.Delay
	o.unattended = o.Bot || o.Session.LastFrame > 0
	return o, o.Validate()
}

func findGame(name string, games []*sim.Game) (*sim.Game, error) {
	var names []string
	for _, game := range games {
		if strings.EqualFold(game.Name(), name) {
			return game, nil
		}
		names = append(names, game.Name())
	}
	return nil, fmt.Errorf("there is no game %.64q, only %s", name, strings.Join(names, ", "))
}
