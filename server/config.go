package server

import (
	"cmp"
	"context"
	"crypto"
	"crypto/tls"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"
	"time"
)

// Config holds a server's settings. Zero stands for the default.
type Config struct {
	// Logger is told of rooms and refusals. By default nothing is logged.
	Logger *slog.Logger

	// Limits bound what players can make the server hold.
	Limits

	// Timeout is how long a client may take to say hello, to take a message or to
	// answer a ping, and the time between pings: 10 s by default. The server's other
	// waits are in proportion to it.
	Timeout time.Duration

	// Grace is how long a seat is held for a player whose connection has dropped:
	// 20 s by default.
	Grace time.Duration

	// Authenticate, if set, decides who may come in. Its error is shown to the player. It may
	// return a name, to replace the one that the player gave. A player who resumes a seat after
	// losing the connection is not asked again.
	Authenticate func(context.Context, Visitor) (name string, err error)

	// Vacancy, if set, is called once for each bot that a room wants, and again after
	// each Timeout in which none has come. It should have one join as a stand-in. Each
	// call has a goroutine of its own, for which Serve does not wait.
	Vacancy func(Vacancy)

	// Directory, if set, shares rooms and queues with other servers. Package cluster has one.
	Directory Directory

	// Shared is for the rooms of package authority.
	Shared SharedConfig

	// Static, if set, holds files to serve at /, and Metrics answers at /metrics.
	Static  fs.FS
	Metrics http.Handler

	// Origins lists hosts whose pages may connect, beside the server's own:
	// "example.com", "example.com:8080", "https://example.com" or "*.example.com".
	Origins []string

	// Proxies are trusted to give a player's address in X-Forwarded-For.
	Proxies []netip.Prefix

	// Certificate, if set, is for TLS on TCP, and for QUIC. Without it TCP has no TLS, and QUIC a
	// self-signed certificate for Key. By default that is new each time, and so is the fingerprint.
	Certificate *tls.Certificate
	Key         crypto.Signer

	// PublicAddress is where players reach the UDP port, if that is not the host at which they
	// reach the TCP port. It is also the address of TURN's relays, which by default is the
	// listener's own, or else one of this machine's.
	PublicAddress netip.Addr

	// TURNPorts are the lowest and the highest port for TURN's relays. By default the system chooses.
	TURNPorts [2]uint16

	// TURNToPrivate lets TURN relay to loopback, private and link-local addresses, and so
	// lets players send to this machine's network.
	TURNToPrivate bool

	// NoRelay leaves players who cannot connect by WebRTC without a match.
	NoRelay bool
}

// Limits are the numbers past which a player is refused. An address is one of IPv4 or a /64
// of IPv6. Loopback has no limit of its own.
type Limits struct {
	MaxConnections           int // 32,768 by default
	MaxRooms                 int // 16,384
	MaxConnectionsPerAddress int // 256
	MaxRoomsPerAddress       int // that were opened from it: 64
}

// A Visitor is one who asks for a seat, or for the list of rooms.
type Visitor struct {
	Address    netip.Addr `json:"address"`
	Credential string     `json:"credential"` // as in lobby.Config
	Name       string     `json:"name"`
	Game       string     `json:"game"`
	Room       string     `json:"room"` // empty for a code, a queue or the list
}

// DefaultLimits returns those that zero stands for.
func DefaultLimits() Limits {
	return Limits{MaxConnections: 32768, MaxRooms: 16384, MaxConnectionsPerAddress: 256, MaxRoomsPerAddress: 64}
}

func (c Config) withDefaults() Config {
	if min(c.MaxConnections, c.MaxRooms, c.MaxConnectionsPerAddress, c.MaxRoomsPerAddress, c.Shared.MaxRooms) < 0 || c.Timeout < 0 || c.Grace < 0 {
		panic("server: a limit in Config is negative; use zero for the default")
	}
	const endless = 1 << 28 // more than a machine holds, and too few to overflow what follows from them
	d := DefaultLimits()
	c.Limits = Limits{
		min(cmp.Or(c.MaxConnections, d.MaxConnections), endless), cmp.Or(c.MaxRooms, d.MaxRooms),
		min(cmp.Or(c.MaxConnectionsPerAddress, d.MaxConnectionsPerAddress), endless), cmp.Or(c.MaxRoomsPerAddress, d.MaxRoomsPerAddress),
	}
	c.Shared.MaxRooms = cmp.Or(c.Shared.MaxRooms, defaultSharedRooms)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.Timeout = cmp.Or(c.Timeout, 10*time.Second)
	c.Grace = cmp.Or(c.Grace, 20*time.Second)
	return c
}
