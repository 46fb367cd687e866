//go:build !js

package rtc

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"github.com/pion/transport/v5/stdnet"
	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/internal/conduit"
)

func (c Config) api() *webrtc.API {
	s := webrtc.SettingEngine{LoggerFactory: c.loggers()}

	s.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	s.SetIncludeLoopbackCandidate(true)
	s.SetNetworkTypes(c.networks())
	if len(c.Bind) > 0 {
		s.SetIPFilter(func(ip net.IP) bool {
			return slices.ContainsFunc(c.Bind, func(a netip.Addr) bool { return ip.Equal(a.AsSlice()) })
		})
	} else if system, err := stdnet.NewNet(); err == nil { // if not, pion fails in the same way and says so
		s.SetNet(fencedNet{system})
	}

	// Take the best path that works now. By default a relayed one waits 2 s; the
	// others must not wait either, or the relay would beat them.
	s.SetSrflxAcceptanceMinWait(0)
	s.SetPrflxAcceptanceMinWait(0)
	s.SetRelayAcceptanceMinWait(0)
	// By default a path is given up after 7 checks, in under 2 s.
	s.SetICEMaxBindingRequests(50)

	// A restart has only seconds, and by default each lost handshake packet costs one.
	s.SetDTLSRetransmissionInterval(200 * time.Millisecond)
	// ICE has already shown that the peer is at its address.
	s.SetDTLSInsecureSkipHelloVerify(true)

	silence := cmp.Or(c.SilenceTimeout, DefaultSilenceTimeout)
	s.SetICETimeouts(silence/2, silence/2, min(silence/8, 2*time.Second))

	// Without a floor, an outage shrinks the congestion window to one packet, and
	// the silence outlasts the outage by more than a second. This one has room for
	// all that a link may hold, so no datagram grows stale in a queue.
	s.SetSCTPMinCwnd(datagramWindow + messageWindow + conduit.MaxFrame)
	s.SetSCTPMaxMessageSize(64 << 10)

	// An empty media engine spares each link the codecs that it would never use.
	return webrtc.NewAPI(webrtc.WithSettingEngine(s), webrtc.WithMediaEngine(&webrtc.MediaEngine{}))
}

func (c Config) networks() []webrtc.NetworkType {
	var types []webrtc.NetworkType
	is4 := func(a netip.Addr) bool { return a.Unmap().Is4() }
	is6 := func(a netip.Addr) bool { return !is4(a) }
	if len(c.Bind) == 0 || slices.ContainsFunc(c.Bind, is4) {
		types = append(types, webrtc.NetworkTypeUDP4)
	}
	if len(c.Bind) == 0 || slices.ContainsFunc(c.Bind, is6) {
		types = append(types, webrtc.NetworkTypeUDP6)
	}
	return types
}

func checkPlatform(c Config) error {
	if len(c.Bind) == 0 {
		return nil
	}
	local, err := net.InterfaceAddrs()
	if err != nil {
		return fmt.Errorf("listing this machine's addresses: %w", err)
	}
	for _, want := range c.Bind {
		matches := func(a net.Addr) bool {
			subnet, ok := a.(*net.IPNet)
			return ok && subnet.IP.Equal(want.AsSlice())
		}
		if !slices.ContainsFunc(local, matches) {
			return fmt.Errorf("cannot bind to %v: no interface has that address", want)
		}
	}
	return nil
}

func (c Config) loggers() logging.LoggerFactory {
	if c.Debug == nil {
		return &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled}
	}
	return &logging.DefaultLoggerFactory{Writer: logWriter{c}, DefaultLogLevel: logging.LogLevelWarn}
}

// A logWriter turns each line that pion writes into one for Config.Debug.
type logWriter struct{ config Config }

func (w logWriter) Write(line []byte) (int, error) {
	w.config.debug(string(bytes.TrimSpace(line)))
	return len(line), nil
}
