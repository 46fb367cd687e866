package lobby

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/rtc"
)

// Config says which room to join.
type Config struct {
	// Server is HOST:PORT, or a ws, wss, http or https URL. A URL's path is the
	// prefix under which a proxy serves it.
	Server string

	// Room and Game are printable text of up to 64 bytes. Everyone in a room must
	// give the same Game, so put the game's version in it.
	Room, Game string

	// Players is the size of the room, from 2 to 16. A spectator may leave it 0.
	Players int

	// Name is the player's, for Room.Occupants. It is optional, and of the same kind
	// of text as Room.
	Name string

	// Terms is printable text of up to 256 bytes, which means nothing to the server.
	// A room keeps that of its first player, and gives it to all as Room.Terms.
	Terms string

	// Open says that the caller handles Room.Late and Room.Arrivals. Without it a
	// room that is playing is full, and ours takes no latecomers or spectators.
	Open bool

	// Confirms says that the caller will call Room.Confirm. Until then, if we are late,
	// the room does not count on us to give others the state of the match.
	Confirms bool

	// Token is an earlier Room.Token. With Open it gets that seat back, as a latecomer.
	// One that is unknown or stale is ignored.
	Token string

	// Watch joins as a spectator, who waits for the match to start and is always late.
	// It implies Open.
	Watch bool

	// Fill asks for bots in the room's empty seats, now and whenever one falls vacant.
	// It needs a server that has some, and does nothing for a spectator.
	Fill bool

	// StandIn says that this peer is such a bot. It creates no room, takes only an
	// empty seat, and gives that up to a person.
	StandIn bool

	// RTC says how to reach the other players.
	RTC rtc.Config

	// Waiting, if set, is called by Join each time that a player comes or goes
	// before the match starts, beginning with our own arrival. It should return promptly.
	Waiting func(joined, players int)
}

// Validate returns an error that names the first setting that cannot work. It
// sends nothing.
func (c Config) Validate() error {
	if _, err := endpoint(c.Server); err != nil {
		return err
	}
	if err := c.request().CheckNames(); err != nil {
		return fmt.Errorf("%w: %w", ErrBadName, err)
	}
	if err := c.request().CheckSettings(); err != nil {
		return err
	}
	return c.RTC.Validate()
}

func (c Config) request() signal.Request {
	if len(c.Token) > signal.MaxToken {
		c.Token = "" // no server made it
	}
	return signal.Request{
		Room: c.Room, Game: c.Game, Players: c.Players, Name: c.Name, Terms: c.Terms, Token: c.Token,
		Open: c.Open || c.Watch, Watch: c.Watch, Fill: c.Fill, StandIn: c.StandIn, Confirms: c.Confirms,
	}
}

var socketSchemes = map[string]string{"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}

// endpoint returns the URL of a server's WebSocket.
func endpoint(server string) (*url.URL, error) {
	text, bare := server, !strings.Contains(server, "://")
	if bare {
		text = "ws://" + server
	}
	u, err := url.Parse(text)
	if err != nil || socketSchemes[u.Scheme] == "" || u.Hostname() == "" || bare && u.Port() == "" {
		return nil, fmt.Errorf("the server's address, %q, is neither HOST:PORT nor a ws, wss, http or https URL", server)
	}
	if _, err := strconv.ParseUint(cmp.Or(u.Port(), "0"), 10, 16); err != nil {
		return nil, fmt.Errorf("the server's address, %q, has a port above 65535", server)
	}
	u.Scheme = socketSchemes[u.Scheme]
	u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), signal.Path) + signal.Path
	return u, nil
}
