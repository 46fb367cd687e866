package rtc

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// The timeouts that a zero in Config stands for.
const (
	DefaultConnectTimeout = 10 * time.Second
	DefaultSilenceTimeout = 30 * time.Second
)

// Config says how to reach a peer. The zero value connects peers on one machine
// or one local network.
type Config struct {
	// ICEServers are STUN servers, which get through most NATs, and TURN
	// servers, which relay for the rest.
	ICEServers []ICEServer

	// Bind lists the local addresses to use. Empty means those of every
	// interface, loopback included. Browsers ignore it.
	Bind []netip.Addr

	// RelayOnly sends everything through a TURN server.
	RelayOnly bool

	// ConnectTimeout bounds Offer and Answer.
	ConnectTimeout time.Duration

	// SilenceTimeout is how long a path may carry nothing before the link fails.
	// An idle link sends keepalives. Browsers ignore it.
	SilenceTimeout time.Duration

	// Debug, if set, is given a line for each restart and each warning of pion's, most of which
	// are harmless. It may be called on any goroutine.
	Debug func(line string)
}

// An ICEServer is a STUN or TURN server.
type ICEServer struct {
	// URL is such as "stun:example.com:3478" or "turn:example.com:3478".
	URL string
	// Username and Password are for TURN.
	Username, Password string
}

// Validate returns an error that names the first setting that cannot work, or
// says that this browser has no WebRTC. It sends nothing.
func (c Config) Validate() error {
	switch {
	case c.ConnectTimeout < 0:
		return fmt.Errorf("the connect timeout, %v, is negative", c.ConnectTimeout)
	case c.SilenceTimeout != 0 && c.SilenceTimeout < time.Second:
		return fmt.Errorf("the silence timeout, %v, is under a second", c.SilenceTimeout)
	case c.RelayOnly && !slices.ContainsFunc(c.ICEServers, ICEServer.relays):
		return errors.New("a relay-only link needs a TURN server")
	}
	if err := checkPlatform(c); err != nil {
		return err
	}
	for _, s := range c.ICEServers {
		if err := s.validate(); err != nil {
			return fmt.Errorf("ICE server %q: %w", s.URL, err)
		}
	}
	return nil
}

func (s ICEServer) relays() bool {
	return strings.HasPrefix(s.URL, "turn:") || strings.HasPrefix(s.URL, "turns:")
}

func (s ICEServer) validate() error {
	if s.relays() && (s.Username == "" || s.Password == "") {
		return errors.New("TURN needs a username and a password")
	}
	// The stack that will use the URL is the one to judge it.
	if err := checkServer(s); err != nil {
		return fmt.Errorf("want stun:HOST:PORT or turn:HOST:PORT: %w", err)
	}
	return nil
}

func (c Config) connectTimeout() time.Duration {
	return cmp.Or(c.ConnectTimeout, DefaultConnectTimeout)
}

func (c Config) debug(line string) {
	if c.Debug != nil {
		c.Debug("webrtc: " + line)
	}
}
