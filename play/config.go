package play

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// A Config says which match to join, and how to take part.
type Config struct {
	Game *sim.Game

	// Room needs a Server and a Room. Players is 2 unless set, or as near as the game allows.
	// Join sets Game, Terms, Open and Confirms.
	Room lobby.Config

	// World may give a setup and assets. The room gives the players and the seed.
	World sim.Config

	// Session holds this peer's settings. Join sets Links, Local, Recorder and Witness.
	// LastFrame, Recover and SaveEvery must be the same for all, so they are taken from
	// the first player in the room.
	Session session.Config

	// Insist keeps those three as they are given. If the room's differ, the match is refused.
	Insist bool

	// Bot has the game's bot play this peer's seat.
	Bot bool

	// Log, if set, is where the match is recorded.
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
	c.World.Players = room.Players
	world, err := sim.NewWorld(c.Game, c.World)
	if err != nil {
		return err
	}
	settings := c.Session
	settings.Links, settings.Local, settings.Recorder, settings.Witness = nil, nil, nil, nil
	if _, err := session.New(world, settings); err != nil {
		return err
	}
	return room.Validate()
}

func (c Config) room() lobby.Config {
	room := c.Room
	if room.Players == 0 {
		least, most := c.Game.Players()
		room.Players = min(max(2, least), most)
	}
	room.Game, room.Terms = RoomGame(c.Game), termsOf(c.Session)
	room.Open, room.Confirms = true, true
	return room
}

// termsOf words the settings that every peer must share, as in "frames=600&recover=false&save_every=0".
func termsOf(c session.Config) string {
	return fmt.Sprintf("frames=%d&recover=%t&save_every=%d", c.LastFrame, c.Recover, c.SaveEvery)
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
