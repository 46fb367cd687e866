//go:build !js

package rtc

import (
	"net"
	"testing"

	"github.com/pion/transport/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A ledger is a network, and each of its sockets, that only notes where packets go.
type ledger struct {
	transport.Net
	transport.UDPConn
	sent []string
}

func (l *ledger) ListenUDP(string, *net.UDPAddr) (transport.UDPConn, error) { return l, nil }

func (l *ledger) WriteTo(data []byte, to net.Addr) (int, error) {
	l.sent = append(l.sent, to.(*net.UDPAddr).IP.String())
	return len(data), nil
}

func TestLoopbackSendsOnlyToLoopback(t *testing.T) {
	for local, want := range map[string][]string{
		"127.0.0.1": {"127.0.0.1", "::1"}, "::1": {"127.0.0.1", "::1"}, "192.0.2.1": {"127.0.0.1", "::1", "192.0.2.2"},
	} {
		l := new(ledger)
		socket, err := fencedNet{l}.ListenUDP("udp", &net.UDPAddr{IP: net.ParseIP(local)})
		require.NoError(t, err)
		for _, to := range []string{"127.0.0.1", "::1", "192.0.2.2"} {
			_, err := socket.WriteTo([]byte{1}, &net.UDPAddr{IP: net.ParseIP(to)})
			require.NoError(t, err)
		}
		assert.Equal(t, want, l.sent, local)
	}
}
