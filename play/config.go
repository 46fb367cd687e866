package play

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A Config says which match to join, and how to take part.
type Config struct {
	Game *sim.Game

	// Room needs a Server, and a Room, a Code or a Queue. Players is 2 unless set, or as near
	// as the game allows. Join sets Game, Terms, Setup, Open and Confirms. With Hosted the
	// match is that of a Host, which decides the number of players.
	Room lobby.Config

	// World may give a setup and assets. The room gives the players and the seed, and its first
	// player's setup to a peer that has none, if that is no larger than lobby.MaxSetup.
	World sim.Config

	// Prepare, if set, may change those once the room is known, as by writing Room.SeatData into
	// the setup. It must do the same on every peer.
	Prepare func(room *lobby.Room, world *sim.Config) error

	// Messages are the registries for Match.Messages.
	Messages []*message.Registry

	// Session holds this peer's settings. Join sets Links, Local, Recorder and Witness.
	// LastFrame, Recover and SaveEvery must be the same for all, so they are taken from
	// the first player in the room.
	Session session.Config

	// Insist keeps those three as they are given. If the room's differ, the match is refused.
	Insist bool

	// Client holds the settings for a hosted room, in place of Session. Join sets Watch, Name and
	// Token from Room. Session.LastFrame is then only for a host that Room.Fill asks for.
	Client reconcile.ClientConfig

	// Bot has the game's bot play this peer's seat.
	Bot bool

	// Log, if set, is where the match is recorded. Of a hosted match only the host keeps one.
	Log        io.Writer
	LogOptions replay.Options
}

// RoomGame returns the name by which rooms know a game, which tells its versions apart.
func RoomGame(game *sim.Game) string {
	return fmt.Sprintf("%s version %d", game.Name(), game.Version())
}

// Validate returns an error that names the first setting that cannot work. It sends nothing.
func (c Config) Validate() error {
	if c.Game == nil {
		return errors.New("there is no game to play: set Config.Game")
	}
	room := c.room()
	c.World.Players = cmp.Or(room.Players, c.defaultPlayers())
	world, err := sim.NewWorld(c.Game, c.World)
	switch {
	case err != nil:
	case !room.Hosted:
		settings := c.Session
		settings.Links, settings.Local, settings.Recorder, settings.Witness = nil, nil, nil, nil
		_, err = session.New(world, settings)
	case c.Log != nil:
		err = errors.New("a client of a host keeps no log: record the match at the host")
	default:
		_, err = reconcile.NewClient(world, nil, c.Client)
	}
	return cmp.Or(err, room.Validate())
}

func (c Config) defaultPlayers() int {
	least, most := c.Game.Players()
	return min(max(2, least), most)
}

func (c Config) room() lobby.Config {
	room := c.Room
	if room.Players == 0 && room.Code == "" {
		room.Players = c.defaultPlayers()
	}
	room.Setup = nil
	if setup := c.Game.DefaultSetup(); c.World.Setup.Type != nil && setup.Type != nil && len(setup.Data) <= lobby.MaxSetup && setup.CopyFrom(c.World.Setup) == nil {
		room.Setup = setup.Data
	}
	room.Game, room.Terms = RoomGame(c.Game), termsOf(c.Session)
	if room.Open, room.Confirms = true, true; room.Hosted {
		room.Watch, room.Terms = true, hostedTerms(cmp.Or(room.Players, c.defaultPlayers()), c.Session.LastFrame)
	}
	return room
}

// world returns the config of a room's world.
func (c Config) world(room *lobby.Room) (sim.Config, error) {
	world := c.World
	if world.Players, world.Seed = len(room.Links), room.Seed; c.Room.Hosted {
		world.Players, _ = readHostedTerms(room.Terms)
	}
	if setup := c.Game.DefaultSetup(); world.Setup.Type == nil && len(room.Setup) > 0 && len(room.Setup) == len(setup.Data) {
		world.Setup = snapshot.Value{Type: setup.Type, Data: room.Setup}
	}
	if c.Prepare == nil {
		return world, nil
	}
	err := c.Prepare(room, &world)
	return world, err
}

// termsOf words the settings that every peer must share, as in "frames=600&recover=false&save_every=0".
func termsOf(c session.Config) string {
	return fmt.Sprintf("frames=%d&recover=%t&save_every=%d", c.LastFrame, c.Recover, c.SaveEvery)
}

func hostedTerms(players, lastFrame int) string {
	return fmt.Sprintf("players=%d&frames=%d", players, lastFrame)
}

// readHostedTerms gives 0 for what a room that another kind of host made does not say.
func readHostedTerms(terms string) (players, lastFrame int) {
	values, _ := url.ParseQuery(terms)
	players, _ = strconv.Atoi(values.Get("players"))
	lastFrame, _ = strconv.Atoi(values.Get("frames"))
	return players, lastFrame
}

// adopt returns the settings with a room's terms. A room that another kind of client made may
// have none, and then the session's handshake has the last word.
func adopt(c session.Config, terms string) session.Config {
	values, _ := url.ParseQuery(terms)
	if frames, err := strconv.Atoi(values.Get("frames")); err == nil {
		c.LastFrame = frames
	}
	if recovers, err := strconv.ParseBool(values.Get("recover")); err == nil {
		c.Recover = recovers
	}
	if every, err := strconv.Atoi(values.Get("save_every")); err == nil {
		c.SaveEvery = every
	}
	return c
}
