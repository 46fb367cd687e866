//go:build !retick_offline

package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/server"
	"github.com/retick/retick/server/cluster"
	"github.com/retick/retick/session/authority"
)

type serveFlags struct {
	server.Config
	listen, metricsListen, static, data string
	nats, natsCredentials, advertise    string
	certificate, key, authURL           string
	public, turnPorts                   string
	logFormat, logLevel                 string
	proxies                             []string
	shared                              authority.RoomConfig
	maxStore                            int64
	drainTime                           time.Duration
	noUDP, attached                     bool
}

func addServeFlags(cmd *cobra.Command) *serveFlags {
	s, f := new(serveFlags), cmd.Flags()
	f.StringVar(&s.listen, "listen", harness.DefaultServer, "the `HOST:PORT` to listen on, for TCP and UDP; port 0 picks a free one")
	f.BoolVar(&s.noUDP, "no-udp", false, "open no UDP port, and so have no QUIC, STUN or TURN")
	f.StringVar(&s.data, "data", "", "keep the stored objects, the server's key and its operator token in `DIR` (default a temporary one)")
	f.StringVar(&s.static, "static", "", "also serve the files in `DIR`, such as a site from demo --export")

	f.StringVar(&s.nats, "nats", "", "share rooms and queues through the NATS at this `URL`, or several with commas between")
	f.StringVar(&s.natsCredentials, "nats-creds", "", "a credentials `FILE` for that NATS")
	f.StringVar(&s.advertise, "advertise", "", "the `ADDRESS` to which other servers send players, as HOST:PORT or a URL (default that of --listen)")

	f.StringVar(&s.certificate, "tls-cert", "", "serve TLS with the certificates in this PEM `FILE`")
	f.StringVar(&s.key, "tls-key", "", "the PEM `FILE` of their key")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	f.StringArrayVar(&s.Origins, "origin", nil, "let in pages from another `HOST`; may be repeated")
	f.StringArrayVar(&s.proxies, "proxy", nil, "trust X-Forwarded-For from this `ADDRESS` or subnet; may be repeated")
	f.StringVar(&s.authURL, "auth-url", "", "ask the service at this `URL` whether each player may come in")

	f.StringVar(&s.public, "public-address", "", "the `IP` address at which players reach this machine's UDP ports")
	f.StringVar(&s.turnPorts, "turn-ports", "", "the UDP ports of TURN's relays, as `LOW-HIGH` (default any)")
	f.BoolVar(&s.TURNToPrivate, "turn-to-private", false, "let TURN relay to loopback, private and link-local addresses")
	f.BoolVar(&s.NoRelay, "no-relay", false, "relay nothing over QUIC or WebSocket")

	limits := server.DefaultLimits()
	f.IntVar(&s.MaxConnections, "max-connections", limits.MaxConnections, "refuse more than `N` players")
	f.IntVar(&s.MaxRooms, "max-rooms", limits.MaxRooms, "refuse more than `N` rooms")
	f.IntVar(&s.MaxConnectionsPerAddress, "max-connections-per-address", limits.MaxConnectionsPerAddress, "refuse more than `N` players from one address, unless it is loopback")
	f.IntVar(&s.MaxRoomsPerAddress, "max-rooms-per-address", limits.MaxRoomsPerAddress, "likewise refuse more than `N` rooms")

	f.IntVar(&s.shared.MaxPlayers, "max-shared-players", authority.DefaultMaxPlayers, "refuse more than `N` players in a shared room")
	f.IntVar(&s.shared.MaxObjects, "max-objects", authority.DefaultMaxObjects, "refuse more than `N` objects in one")
	f.IntVar(&s.shared.ObjectsPerPlayer, "max-objects-per-player", authority.DefaultObjectsPerPlayer, "refuse a player more than `N` objects that it made")
	f.Int64Var(&s.maxStore, "max-store", cluster.DefaultMaxStore, "refuse to store more than so many `BYTES` of objects")
	f.DurationVar(&s.shared.IdleTimeout, "idle", authority.DefaultIdleTimeout, "put a player out of a shared room after this `TIME` of doing nothing")

	f.DurationVar(&s.drainTime, "drain", 10*time.Minute, "after SIGTERM, the longest `TIME` to wait for matches to finish")
	f.StringVar(&s.metricsListen, "metrics-listen", "", "serve /metrics at this `HOST:PORT`, and not to players")
	f.StringVar(&s.logFormat, "log-format", "text", "write the log as text or json, a `FORMAT`")
	f.StringVar(&s.logLevel, "log-level", "info", "the least `LEVEL` to log: debug, info, warn or error")
	f.BoolVar(&s.attached, "attached", false, "for demo: print a line of JSON for each seat that wants a bot, and end when stdin does")
	f.Lookup("attached").Hidden = true
	cli.Offer(cmd, "log-format", "text", "json")
	cli.Offer(cmd, "log-level", "debug", "info", "warn", "error")
	return s
}

func (f *serveFlags) refuseIdleFlags(cmd *cobra.Command) error {
	return cmp.Or(
		cli.Refuse(cmd, f.nats == "", "is for a cluster: give --nats URL too", "nats-creds", "advertise"),
		cli.Refuse(cmd, f.noUDP, "does nothing with --no-udp", "public-address", "turn-ports", "turn-to-private"),
	)
}

func (f *serveFlags) config(log io.Writer) (c server.Config, err error) {
	c = f.Config
	if min(c.MaxConnections, c.MaxRooms, c.MaxConnectionsPerAddress, c.MaxRoomsPerAddress, f.shared.MaxPlayers, f.shared.MaxObjects, f.shared.ObjectsPerPlayer) < 1 || f.maxStore < 1 {
		return c, errors.New("each --max flag wants a number from 1 up")
	}
	if f.drainTime < 0 {
		return c, fmt.Errorf("--drain wants a time from 0 up, not %v", f.drainTime)
	}
	if f.shared.IdleTimeout <= 0 {
		return c, fmt.Errorf("--idle wants a time above 0, not %v", f.shared.IdleTimeout)
	}
	c.Shared.Room = func(string) authority.RoomConfig { return f.shared }
	if err := checkOrigins(c.Origins); err != nil {
		return c, err
	}
	if c.Logger, err = f.logger(log); err != nil {
		return c, err
	}
	if f.public != "" {
		if c.PublicAddress, err = netip.ParseAddr(f.public); err != nil || c.PublicAddress.IsUnspecified() || c.PublicAddress.IsMulticast() {
			return c, fmt.Errorf("--public-address wants an IP address, such as 203.0.113.7, not %q", f.public)
		}
	}
	if c.TURNPorts, err = parsePorts(f.turnPorts); err != nil {
		return c, err
	}
	if c.Proxies, err = parseSubnets(f.proxies); err != nil {
		return c, err
	}
	if f.authURL != "" {
		if c.Authenticate, err = askService(f.authURL, c.Logger); err != nil {
			return c, err
		}
	}
	if f.certificate != "" {
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return c, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		c.Certificate = &certificate
	} else if f.data != "" {
		if c.Key, err = keepKey(filepath.Join(f.data, "quic-key.pem")); err != nil {
			return c, fmt.Errorf("--data: %w", err)
		}
	}
	tokenFile := ""
	if f.data != "" {
		tokenFile = filepath.Join(f.data, "operator.token")
	}
	c.Shared.OperatorToken, err = keepToken(tokenFile)
	return c, err
}

func (f *serveFlags) logger(out io.Writer) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(f.logLevel)) != nil {
		return nil, fmt.Errorf("--log-level wants debug, info, warn or error, not %q", f.logLevel)
	}
	switch options := (&slog.HandlerOptions{Level: level}); f.logFormat {
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	}
	return nil, fmt.Errorf("--log-format wants text or json, not %q", f.logFormat)
}

// checkOrigins refuses what no page's origin could match.
func checkOrigins(origins []string) error {
	for _, origin := range origins {
		host := origin
		if _, after, found := strings.Cut(origin, "://"); found {
			host = after
		}
		if host = strings.TrimSuffix(host, "/"); host == "" || strings.ContainsAny(host, "/, \\") {
			return fmt.Errorf("--origin wants one host without a path, such as example.org or https://*.example.org, not %q", origin)
		}
	}
	return nil
}

func parsePorts(text string) (ports [2]uint16, err error) {
	if text == "" {
		return ports, nil
	}
	first, last, _ := strings.Cut(text, "-")
	low, errLow := strconv.ParseUint(strings.TrimSpace(first), 10, 16)
	high, errHigh := strconv.ParseUint(strings.TrimSpace(last), 10, 16)
	if errLow != nil || errHigh != nil || low == 0 || low > high {
		return ports, fmt.Errorf("--turn-ports wants a range such as 49152-49999, not %q", text)
	}
	return [2]uint16{uint16(low), uint16(high)}, nil
}

func parseSubnets(texts []string) (subnets []netip.Prefix, err error) {
	for _, text := range texts {
		subnet, err := netip.ParsePrefix(text)
		if address, errAddress := netip.ParseAddr(text); errAddress == nil {
			subnet = netip.PrefixFrom(address, address.BitLen())
		} else if err != nil {
			return nil, fmt.Errorf("--proxy wants an IP address or a subnet, such as 10.0.0.0/8, not %q", text)
		}
		subnets = append(subnets, subnet)
	}
	return subnets, nil
}

func (f *serveFlags) clusterConfig(listening net.Addr, log *slog.Logger) (cluster.Config, error) {
	c := cluster.Config{Address: f.advertise, URL: f.nats, Credentials: f.natsCredentials, MaxStore: f.maxStore, Logger: log}
	if f.data != "" {
		c.Dir = filepath.Join(f.data, "nats")
	}
	if c.Address != "" {
		if err := (lobby.Config{Server: c.Address, Queue: true, Players: 2, Via: lobby.WebSocket}).Validate(); err != nil {
			return c, fmt.Errorf("--advertise: %w", err)
		}
		return c, nil
	}
	if f.nats != "" && (listening.(*net.TCPAddr).IP.IsUnspecified() || f.certificate != "") {
		return c, errors.New("--nats needs --advertise here, the address at which players reach this server and no other")
	}
	c.Address = listening.String()
	return c, nil
}
