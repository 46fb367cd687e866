package lobby

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
	"github.com/retick/retick/netpeer/rtc"
)

// Via is a path to another player.
type Via string

// The paths.
const (
	WebRTC    Via = "webrtc"            // direct
	TURN      Via = "turn"              // WebRTC through a TURN server
	QUIC      Via = socket.ViaQUIC      // relayed by the server; not in browsers
	WebSocket Via = socket.ViaWebSocket // the same, over TCP
)

// Config says which room to join. It needs a Server, and one of Room, Code and Queue.
type Config struct {
	// Server is HOST:PORT, or a ws, wss, http or https URL. A URL's path is the
	// prefix under which a proxy serves it.
	Server string

	// Fingerprint, if set, is the one that the server printed as it started. We then speak
	// only over QUIC to a server with that key, or over a wss or https URL.
	Fingerprint string

	// Credential is for the server's hook, if it has one, to tell who we are. Up to 4 KiB.
	Credential string

	// Room is a name: printable text of up to 64 bytes. Its first player creates it.
	Room string

	// Code is the Gathering.Code of a room that exists. Case, spaces and dashes do not matter.
	Code string

	// Queue asks for a match with anyone who gives the same Game, Mode and Players.
	Queue bool

	// Game and Mode are of the same kind of text as Room. Everyone in a room must give
	// the same Game, so put the game's version in it.
	Game, Mode string

	// Players is the size of the room, from 2 to 16. A spectator, or one with a Code, may leave it 0.
	Players int

	// Hosted makes the room a star. Its one player is the host, to whom every client is linked as
	// a spectator, and so comes by Room.Arrivals. Players is then up to 64, and only for the list.
	Hosted bool

	// Password must be the same as that of the room's first player. Up to 64 bytes.
	Password string

	// Name is the player's, and of the same kind of text as Room. Data is up to 256 bytes more
	// for the others to see, such as a colour. Both are optional.
	Name string
	Data []byte

	// Ready says that we would start as soon as the room has its MinPlayers.
	Ready bool

	// A room keeps the next four from its first player, as it does Mode.

	// MinPlayers, if set, lets the match start before the room is full, once so many have come
	// and all are ready. The other seats are for latecomers.
	MinPlayers int

	// Listed has List show the room while it has a seat to offer.
	Listed bool

	// Terms is printable text of up to 256 bytes, and Setup is up to MaxSetup bytes. They mean
	// nothing to the server, which gives them to all.
	Terms string
	Setup []byte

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
	// It needs a server that has some, and does nothing for a spectator. In a hosted room it
	// asks for a host.
	Fill bool

	// StandIn says that this peer is such a bot. It creates no room, takes only an
	// empty seat, and gives that up to a person.
	StandIn bool

	// Via is the path to use. WebRTC, the default, and TURN fall back to the server's relay
	// where they do not connect, or when they break. QUIC and WebSocket use nothing else.
	Via Via

	// RTC has the settings of WebRTC. The server's own STUN and TURN need none.
	RTC rtc.Config

	// Waiting, if set, is called by Join at each change in the room before the match starts,
	// beginning with our own arrival. It should return promptly.
	Waiting func(Gathering)
}

// MaxSetup is the size in bytes of the largest Config.Setup.
const MaxSetup = signal.MaxSetup

// Validate returns an error that names the first setting that cannot work. It
// sends nothing.
func (c Config) Validate() error {
	if _, err := c.target(); err != nil {
		return err
	}
	if err := c.request().CheckNames(); err != nil {
		return fmt.Errorf("%w: %w", ErrBadName, err)
	}
	if err := c.request().CheckSettings(); err != nil || c.way() == signal.Relayed {
		return err
	}
	c.RTC.RelayOnly = false // the server may have the TURN server that it needs
	return c.RTC.Validate()
}

func (c Config) way() signal.Way {
	switch {
	case c.Via == QUIC, c.Via == WebSocket:
		return signal.Relayed
	case c.Via == TURN, c.RTC.RelayOnly:
		return signal.ThroughTURN
	}
	return signal.Either
}

func (c Config) request() signal.Request {
	if len(c.Token) > signal.MaxToken {
		c.Token = "" // no server made it
	}
	seats := 0
	if c.Hosted {
		c.Players, seats = 1, c.Players
	}
	return signal.Request{
		Hosted: c.Hosted, Seats: seats,
		Room: c.Room, Join: cmp.Or(signal.Tidy(c.Code), c.Code), Queue: c.Queue, Game: c.Game, Mode: c.Mode, Players: c.Players,
		Password: c.Password, Credential: c.Credential, Token: c.Token, Name: c.Name, Data: c.Data, Ready: c.Ready,
		MinPlayers: c.MinPlayers, Listed: c.Listed, Terms: c.Terms, Setup: c.Setup, Path: c.way(),
		NeedsTURN: c.way() == signal.ThroughTURN && !slices.ContainsFunc(c.RTC.ICEServers, func(s rtc.ICEServer) bool { return strings.HasPrefix(s.URL, "turn") }),
		Open:      c.Open || c.Watch, Watch: c.Watch, Fill: c.Fill, StandIn: c.StandIn, Confirms: c.Confirms,
	}
}

const fingerprintBytes = 32

func (c Config) target() (t socket.Target, err error) {
	if t.URL, err = endpoint(c.Server); err != nil {
		return t, err
	}
	switch c.Via {
	case QUIC, WebSocket:
		t.Via = string(c.Via)
	case "", WebRTC, TURN:
	default:
		return t, fmt.Errorf("the path is %s, %s, %s or %s, not %.20q", WebRTC, QUIC, WebSocket, TURN, c.Via)
	}
	t.Fingerprint = strings.ToLower(strings.ReplaceAll(signal.Tidy(c.Fingerprint), ":", ""))
	switch key, err := hex.DecodeString(t.Fingerprint); {
	case c.Fingerprint == "":
	case err != nil || len(key) != fingerprintBytes:
		return t, fmt.Errorf("a fingerprint is %d hexadecimal digits, which %.80q is not", 2*fingerprintBytes, c.Fingerprint)
	case c.Via == WebSocket && t.URL.Scheme == "ws":
		return t, errors.New("a WebSocket without TLS cannot be checked against a fingerprint")
	}
	return t, nil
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
