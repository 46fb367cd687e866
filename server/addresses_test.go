package server

import (
	"math"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

func (s *site) visitFrom(forwardedFor, room string) visitor {
	options := &websocket.DialOptions{HTTPHeader: http.Header{"X-Forwarded-For": {forwardedFor}}}
	conn, _, err := websocket.Dial(s.t.Context(), "ws://"+s.address+signal.Path, options) //nolint:bodyclose // Dial closes it
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	v := visitor{t: s.t, conn: conn}
	v.send(hello(room, 16))
	return v
}

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func TestOneAddressHasLimitedConnectionsAndRooms(t *testing.T) {
	s := start(t, Config{Proxies: loopback, Limits: Limits{MaxConnectionsPerAddress: 2, MaxRoomsPerAddress: 1}})
	first := s.visitFrom("2001:db8::1", "den")
	require.Equal(t, signal.Waiting, first.read().Type)
	s.visitFrom("2001:db8::2", "attic").expectRefusal(signal.Busy, "limit of 1 rooms from one address")
	require.Eventually(t, func() bool { return s.connections.Load() == 1 }, patience, time.Millisecond)
	require.Equal(t, signal.Waiting, s.visitFrom("2001:db8::2", "den").read().Type)
	s.visitFrom("203.0.113.9, 2001:db8::3", "den").expectRefusal(signal.Busy, "limit of 2 connections from one address")
	require.Equal(t, signal.Waiting, s.visitFrom("2001:db8:0:1::1", "attic").read().Type)
}

func TestTheLargestLimitsLetPlayersIn(t *testing.T) {
	s := start(t, Config{Proxies: loopback, Limits: Limits{math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt}})
	require.Equal(t, signal.Waiting, s.visitFrom("203.0.113.9", "den").read().Type)
}

func TestOnlyATrustedProxySaysWhereAPlayerIsFrom(t *testing.T) {
	as := newAddresses(Config{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	from := func(socket string, headers ...string) string {
		return as.behindProxy(origin{netip.MustParseAddr(socket)}, headers).String()
	}
	assert.Equal(t, "203.0.113.9", from("203.0.113.9", "192.0.2.1"))
	assert.Equal(t, "192.0.2.2", from("10.0.0.1", "192.0.2.1, 192.0.2.2", "10.0.0.2"))
	assert.Equal(t, "10.0.0.1", from("10.0.0.1", "192.0.2.1, rubbish"))
	assert.Equal(t, "192.0.2.1", from("10.0.0.1", "192.0.2.1:50123"))
	assert.Equal(t, "2001:db8::1", from("10.0.0.1", "[2001:db8::1]:50123, 10.0.0.2:80"))
}

func TestOneAddressConnectsAtALimitedRateAndIsThenForgotten(t *testing.T) {
	as, now := newAddresses(Config{}.withDefaults()), time.Now()
	guesser := origin{netip.MustParseAddr("203.0.113.9")}
	tries := func() (n int) {
		for ; as.arrive(guesser, now) == nil; n++ {
			as.depart(guesser)
		}
		as.depart(guesser)
		return n
	}
	assert.Equal(t, 256, tries())
	now = now.Add(time.Second)
	as.sweep(now)
	assert.Equal(t, 16, tries())
	as.sweep(now.Add(time.Minute))
	assert.Empty(t, as.accounts)

	for range 256 + spareSockets {
		require.True(t, as.openSocket(guesser))
	}
	assert.False(t, as.openSocket(guesser))
	for range 2*256 + spareSockets {
		require.True(t, as.connect(guesser))
	}
	assert.False(t, as.connect(guesser))
}
