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

	// Players is the size of the room, from 2 to 16.
	Players int

	// RTC says how to reach the other players.
	RTC rtc.Config

	// Waiting, if set, is called by Join each time that a player comes or goes,
	// beginning with our own arrival. It should return promptly.
	Waiting func(joined, players int)
}

// Validate returns an error that names the first setting that cannot work. It
// sends nothing.
func (c Config) Validate() error {
	if _, err := endpoint(c.Server); err != nil {
		return err
	}
	if err := signal.CheckNames(c.Room, c.Game); err != nil {
		return fmt.Errorf("%w: %w", ErrBadName, err)
	}
	if err := signal.CheckPlayers(c.Players); err != nil {
		return err
	}
	return c.RTC.Validate()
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
