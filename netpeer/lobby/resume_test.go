//go:build !js

package lobby_test

import (
	"bytes"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
)

// A network is a peer's way to the server.
type network struct {
	address string
	epoch   atomic.Int32 // connections made in an earlier one carry nothing
	dials   atomic.Int32

	mu       sync.Mutex
	target   string
	sockets  []net.Conn
	received bytes.Buffer // from the server, which does not mask its frames
}

func newNetwork(t *testing.T, target string) *network {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	n := &network{address: l.Addr().String(), target: target}
	t.Cleanup(func() {
		assert.NoError(t, l.Close())
		n.reset("")
	})
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			n.connect(near)
		}
	}()
	return n
}

func (n *network) connect(near net.Conn) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.dials.Add(1)
	far, err := net.Dial("tcp", n.target)
	if err != nil {
		_ = near.Close()
		return
	}
	n.sockets = append(n.sockets, near, far)
	go n.carry(near, far, n.epoch.Load())
	go n.carry(far, near, n.epoch.Load())
}

func (n *network) carry(from, to net.Conn, epoch int32) {
	for data := make([]byte, 4096); ; {
		size, err := from.Read(data)
		if n.epoch.Load() != epoch {
			return
		} else if err != nil {
			_ = to.Close()
			return
		}
		n.mu.Lock()
		n.received.Write(data[:size])
		n.mu.Unlock()
		_, _ = to.Write(data[:size]) // its reader sees any failure
	}
}

// change leaves every connection dead, and tells neither end.
func (n *network) change() { n.epoch.Add(1) }

// reset closes every connection, and sends later ones to a target.
func (n *network) reset(target string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.target = target
	for _, socket := range n.sockets {
		_ = socket.Close()
	}
}

func (n *network) carried(text string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return bytes.Contains(n.received.Bytes(), []byte(text))
}

// playOver starts a match for two, in which seat 0 reaches the server over a network.
func playOver(t *testing.T, c lobby.Config) (*network, []*lobby.Room) {
	n := newNetwork(t, c.Server)
	first, second := arrive(t, with(c, func(c *lobby.Config) { c.Server = n.address })), arrive(t, c)
	return n, []*lobby.Room{first.success(t), second.success(t)}
}

func TestASignalFindsOutADeadSocketAndThePeerResumes(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{})
	n, rooms := playOver(t, config(address, 2))
	n.change()
	require.NoError(t, rooms[0].Signal(rtc.Signal{Kind: "anything", Text: "lost"}))
	eventually(t, func() bool { return n.dials.Load() > 1 })

	// Signals pass again, over the link's own signaller.
	require.Eventually(t, func() bool {
		return assert.NoError(t, rooms[1].Signal(rtc.Signal{Kind: "anything", Text: "are you there"})) && n.carried("are you there")
	}, patience, 20*time.Millisecond)
	for _, r := range rooms {
		require.NoError(t, r.Err())
		assert.Equal(t, 2, r.Held(), "one peer, and its link")
	}
	requireMesh(t, rooms)
	assert.ErrorContains(t, rooms[0].Signal(rtc.Signal{Text: strings.Repeat("x", 40_000)}), "the limit is 32768")
}

func TestAPeerThatResumesMeetsThoseWhoCameMeanwhile(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{Grace: patience})
	c := openConfig(address, 2)
	n, rooms := playOver(t, c)
	n.reset("")
	eventually(t, func() bool { return !rooms[1].Occupants()[0].Present })
	spectator := arrive(t, with(c, watching)).success(t)
	assert.Nil(t, spectator.Links[0])
	require.NoError(t, rooms[0].Err())

	n.reset(address)
	requireLinked(t, nextArrival(t, rooms[0]).Link, nextArrival(t, spectator).Link)
	assert.True(t, spectator.Occupants()[0].Present)
}

func TestAPeerThatCannotResumeSaysWhyAndKeepsItsLinks(t *testing.T) {
	t.Parallel()
	address, stop := serve(t, server.Config{Grace: 200 * time.Millisecond})
	restarted, _ := serve(t, server.Config{})
	n, rooms := playOver(t, config(address, 2))
	n.reset(restarted)
	stop()
	require.EqualError(t, awaitErr(t, rooms[0]), `the room is closed: the match in room "den" is over`)
	require.ErrorIs(t, awaitErr(t, rooms[1]), lobby.ErrNoServer)
	requireMesh(t, rooms)
}

func TestALatecomerThatCannotConnectFailsAlone(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{NoRelay: true})
	c := openConfig(address, 3)
	rooms := fill(t, c)
	require.NoError(t, rooms[2].Close())
	sitMute(t, with(c, watching))
	err := arrive(t, with(c, func(c *lobby.Config) {
		c.RTC.RelayOnly, c.RTC.ConnectTimeout = true, 500*time.Millisecond
		c.RTC.ICEServers = []rtc.ICEServer{{URL: "turn:" + deafSocket(t), Username: "a", Password: "b"}}
	})).failure()
	require.ErrorIs(t, err, lobby.ErrNoPath)
	requireArrival(t, arrive(t, c).success(t), rooms[0], rooms[1])
}

// deafSocket returns the address of a UDP socket that answers nothing.
func deafSocket(t *testing.T) string {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, socket.Close()) })
	return socket.LocalAddr().String()
}

func TestALongMatchCollectsNoLinks(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{})
	c := openConfig(address, 2)
	rooms := fill(t, c)
	for _, finish := range []func(lobby.Arrival){
		func(a lobby.Arrival) { assert.NoError(t, a.Link.Close()) },
		func(a lobby.Arrival) { assert.Error(t, nextEvent(t, a.Link).Err) },
	} {
		spectator := arrive(t, with(c, watching)).success(t)
		arrival := nextArrival(t, rooms[0]) // and seat 1 never asks for its own
		require.NoError(t, spectator.Close())
		finish(arrival)
		eventually(t, func() bool { return rooms[0].Held() == 2 && rooms[1].Held() == 2 })
	}
}
