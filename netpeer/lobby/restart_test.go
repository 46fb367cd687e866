//go:build !js

package lobby_test

import (
	"io"
	"net"
	"sync"
	"testing"

	"github.com/pion/logging"
	"github.com/pion/turn/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
)

// A relay is a TURN server that can lose sight of the addresses that have used it.
type relay struct {
	net.PacketConn

	mu   sync.Mutex
	dead map[string]bool // has every address seen
}

func newRelay(t *testing.T) *relay {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	r := &relay{PacketConn: socket, dead: map[string]bool{}}
	service, err := turn.NewServer(turn.ServerConfig{
		AuthHandler: func(a *turn.RequestAttributes) (string, []byte, bool) {
			return a.Username, turn.GenerateAuthKey(a.Username, a.Realm, "password"), true
		},
		PacketConnConfigs: []turn.PacketConnConfig{{
			PacketConn:            r,
			RelayAddressGenerator: &turn.RelayAddressGeneratorNone{Address: "127.0.0.1"},
		}},
		LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard},
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, service.Close()) })
	return r
}

func (r *relay) isDead(address net.Addr) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	dead := r.dead[address.String()]
	r.dead[address.String()] = dead
	return dead
}

func (r *relay) change() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for address := range r.dead {
		r.dead[address] = true
	}
}

func (r *relay) ReadFrom(data []byte) (size int, from net.Addr, err error) {
	for {
		if size, from, err = r.PacketConn.ReadFrom(data); err != nil || !r.isDead(from) {
			return size, from, err
		}
	}
}

func (r *relay) WriteTo(data []byte, to net.Addr) (int, error) {
	if r.isDead(to) {
		return len(data), nil
	}
	return r.PacketConn.WriteTo(data, to)
}

// As when a phone leaves its Wi-Fi: the socket and the path die together, in silence.
func TestALinkSurvivesAChangeOfNetwork(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{Grace: patience})
	n, r := newNetwork(t, address), newRelay(t)
	c := config(address, 2)
	first := arrive(t, with(c, func(c *lobby.Config) {
		c.Server, c.RTC.RelayOnly = n.address, true
		c.RTC.ICEServers = []rtc.ICEServer{{URL: "turn:" + r.LocalAddr().String(), Username: "ann", Password: "password"}}
	}))
	second := arrive(t, c)
	rooms := []*lobby.Room{first.success(t), second.success(t)}
	requireMesh(t, rooms)

	n.change()
	r.change()
	requireMesh(t, rooms)
	assert.Greater(t, n.dials.Load(), int32(1))
	assert.NoError(t, rooms[0].Err())
}
