package web

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// keyframeSeconds keeps a seek short enough to follow a dragged bar.
const keyframeSeconds = 10

// options are those of join in retick.js.
type options struct {
	Server, Room, Game, Name, Token string
	Players, Frames, Delay          int
	Bot, Watch, Fill, Recover       bool
	Setup                           [][2]string // a path and a value each
	ICEServers                      []rtc.ICEServer
}

// join takes the options, a callback for each change in the room, and one for the outcome. It
// returns an object by which to cancel.
func (e engine) join(args []js.Value) (js.Value, error) {
	o, err := fromJSON[options](args[0])
	if err != nil {
		return js.Undefined(), err
	}
	game, err := e.find(o.Game)
	if err != nil {
		return js.Undefined(), err
	}
	config, err := o.config(game)
	if err != nil {
		return js.Undefined(), err
	}
	m := new(match)
	config.Log = &m.log
	config.Room.Waiting = func(joined, players int) { args[1].Invoke(joined, players) }

	ctx, cancel := context.WithCancelCause(context.Background())
	later(args[2], func() (_ js.Value, err error) {
		defer cancel(nil)
		if m.Match, err = play.Join(ctx, config); err != nil {
			return js.Undefined(), err
		}
		return m.expose(), nil
	})
	return expose(methods{"cancel": action(func([]js.Value) error {
		cancel(errors.New("joining was cancelled"))
		return nil
	})}), nil
}

func (o options) config(game *sim.Game) (play.Config, error) {
	c := play.Config{
		Game: game, Bot: o.Bot,
		Room: lobby.Config{
			Server: o.Server, Room: o.Room, Players: o.Players, Name: o.Name, Token: o.Token,
			Watch: o.Watch, Fill: o.Fill, RTC: rtc.Config{ICEServers: o.ICEServers},
		},
		World:      sim.Config{Setup: game.DefaultSetup()},
		Session:    session.Config{LastFrame: o.Frames, Recover: o.Recover, Delay: o.Delay},
		LogOptions: replay.Options{Keyframes: keyframeSeconds * max(game.TickRate, 60)},
	}
	for _, field := range o.Setup {
		if c.World.Setup.Type == nil {
			return c, fmt.Errorf("setup: game %s has none, so no field %.64q", game.Name(), field[0])
		}
		if err := c.World.Setup.Set(field[0], field[1]); err != nil {
			return c, fmt.Errorf("setup: %w", err)
		}
	}
	return c, nil
}

// A tape is a log in memory.
type tape []byte

func (t *tape) Write(data []byte) (int, error) {
	if len(*t)+len(data) > maxLog {
		return 0, fmt.Errorf("the log has reached %d MiB", maxLog>>20)
	}
	*t = append(*t, data...)
	return len(data), nil
}
