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
	"github.com/retick/retick/screen"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// keyframeSeconds keeps a seek short enough to follow a dragged bar.
const keyframeSeconds = 10

// options are those of join in retick.js.
type options struct {
	Server, Room, Code, Game, Mode, Name string
	Model, Token, Password, Credential   string
	Via                                  lobby.Via
	Players, MinPlayers, Frames, Delay   int
	Queue, Listed, Ready                 bool
	Bot, Watch, Fill, Recover            bool
	Setup                                [][2]string // a path and a value each
	ICEServers                           []rtc.ICEServer
}

// join takes the options, a callback for each change in the room, and one for the outcome. It
// returns an object by which to cancel, or to say that the player is ready.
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
	if !config.Room.Hosted {
		config.Log = &m.log
	}
	var latest *lobby.Gathering
	config.Room.Waiting = func(g lobby.Gathering) {
		latest = &g
		news, _ := toJSON(gatheringOf(g)) // it holds only numbers and text
		args[1].Invoke(news)
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	later(args[2], func() (_ js.Value, err error) {
		defer cancel(nil)
		if m.Match, err = play.Join(ctx, config); err != nil {
			return js.Undefined(), err
		}
		return m.expose(), nil
	})
	return expose(methods{
		"cancel": action(func([]js.Value) error {
			cancel(errors.New("joining was cancelled"))
			return nil
		}),
		"ready": action(func(args []js.Value) error {
			latest.SetReady(args[0].Bool())
			return nil
		}),
	}), nil
}

// A gathering is Gathering in match.js.
type gathering struct {
	Room       string     `json:"room"`
	Code       string     `json:"code"`
	Players    int        `json:"players"`
	MinPlayers int        `json:"minPlayers"`
	Self       int        `json:"self"`
	Occupants  []occupant `json:"occupants"`
}

type occupant struct {
	Name  string `json:"name"`
	Ready bool   `json:"ready"`
}

func gatheringOf(g lobby.Gathering) gathering {
	all := make([]occupant, len(g.Occupants))
	for i, o := range g.Occupants {
		all[i] = occupant{o.Name, o.Ready}
	}
	return gathering{g.Room, g.Code, g.Players, g.MinPlayers, g.Self, all}
}

// rooms takes the options, and a callback for the list.
func (e engine) rooms(args []js.Value) (js.Value, error) {
	o, err := fromJSON[options](args[0])
	if err != nil {
		return js.Undefined(), err
	}
	game, err := e.find(o.Game)
	if err == nil {
		later(args[1], func() (js.Value, error) {
			rooms, err := lobby.List(context.Background(), lobby.Config{Server: o.Server, Game: play.RoomGame(game), Mode: o.Mode, Credential: o.Credential})
			list, _ := toJSON(rooms) // it holds only numbers and text
			return list, err
		})
	}
	return js.Undefined(), err
}

func (o options) config(game *sim.Game) (play.Config, error) {
	c := play.Config{
		Game: game, Bot: o.Bot, Messages: append(screen.Messages(game), chatMessages),
		Room: lobby.Config{
			Server: o.Server, Room: o.Room, Players: o.Players, Name: o.Name, Token: o.Token,
			Code: o.Code, Queue: o.Queue, Mode: o.Mode, Password: o.Password, Credential: o.Credential,
			MinPlayers: o.MinPlayers, Listed: o.Listed, Ready: o.Ready, Via: o.Via,
			Hosted: o.Model == "server", Watch: o.Watch, Fill: o.Fill, RTC: rtc.Config{ICEServers: o.ICEServers},
		},
		Session:    session.Config{LastFrame: o.Frames, Recover: o.Recover, Delay: o.Delay},
		Client:     reconcile.ClientConfig{Delay: o.Delay},
		LogOptions: replay.Options{Keyframes: keyframeSeconds * max(game.TickRate, 60)},
	}
	if o.Model != "" && o.Model != "rollback" && !c.Room.Hosted {
		return c, fmt.Errorf("the model is rollback or server, not %.20q", o.Model)
	}
	if len(o.Setup) > 0 { // otherwise the room's is taken
		c.World.Setup = game.DefaultSetup()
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
