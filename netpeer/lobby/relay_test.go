//go:build !js

package lobby_test

import (
	"bytes"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/linktest"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
)

func via(path lobby.Via) func(*lobby.Config) { return func(c *lobby.Config) { c.Via = path } }

func TestRelayedLinksKeepTheContract(t *testing.T) {
	for _, path := range []lobby.Via{lobby.QUIC, lobby.WebSocket} {
		t.Run(string(path), func(t *testing.T) {
			t.Parallel()
			linktest.Run(t, func(t *testing.T) linktest.Pair {
				l, err := server.Listen("127.0.0.1:0")
				require.NoError(t, err)
				_, stop := serveOn(t, l, server.Config{Grace: time.Millisecond})
				rooms := fill(t, with(config(l.Addr().String(), 2), via(path)))
				return linktest.Pair{A: rooms[0].Links[1], B: rooms[1].Links[0], Break: stop}
			})
		})
	}
}

func TestOneMatchMixesEveryPath(t *testing.T) {
	t.Parallel()
	address, _ := serveWithUDP(t, server.Config{})
	var joiners []*joiner
	for _, path := range []lobby.Via{lobby.WebRTC, lobby.WebRTC, lobby.TURN, lobby.QUIC, lobby.WebSocket} {
		joiners = append(joiners, arrive(t, with(config(address, 5), via(path))))
	}
	var rooms []*lobby.Room
	for _, j := range joiners {
		rooms = append(rooms, j.success(t))
	}
	requireMesh(t, rooms)
	eventually(t, func() bool { return slices.Equal([]lobby.Via{"", lobby.WebRTC, lobby.TURN}, rooms[0].Paths()[:3]) })
	assert.Equal(t, []lobby.Via{lobby.QUIC, lobby.QUIC, lobby.QUIC, "", lobby.QUIC}, rooms[3].Paths())
	assert.Equal(t, []lobby.Via{lobby.WebSocket, lobby.WebSocket, lobby.WebSocket, lobby.WebSocket, ""}, rooms[4].Paths())
}

func TestAPairThatCannotConnectFallsBackToTheRelay(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{})
	rooms := fill(t, with(config(address, 2), func(c *lobby.Config) {
		c.RTC.RelayOnly, c.RTC.ConnectTimeout = true, 500*time.Millisecond
		c.RTC.ICEServers = []rtc.ICEServer{{URL: "turn:" + deafSocket(t), Username: "a", Password: "b"}}
	}))
	requireMesh(t, rooms)
	assert.Equal(t, []lobby.Via{"", lobby.WebSocket}, rooms[0].Paths())
}

func TestRelayedMessagesOutlastTheirSockets(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{})
	n, rooms := playOver(t, with(config(address, 2), via(lobby.WebSocket)))
	const count = 400
	nth := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, 1+i%5*10_000) }
	links, sent, received := []netpeer.Link{rooms[0].Links[1], rooms[1].Links[0]}, [2]int{}, [2]int{}
	resets := 0
	eventually(t, func() bool {
		for i, link := range links {
			for ; sent[i] < min(count, received[1-i]+40) && link.SendMessage(nth(sent[i])) == nil; sent[i]++ {
				link.Flush()
			}
			for event, ok := link.Receive(); ok; event, ok = link.Receive() {
				assert.True(t, bytes.Equal(nth(received[i]), event.Data), "message %d: %v", received[i], event.Err)
				received[i]++
			}
		}
		if received[0]/100 > resets && resets < 3 {
			resets++
			n.reset(address)
		}
		return received == [2]int{count, count}
	})
	assert.GreaterOrEqual(t, n.dials.Load(), int32(3))
}

func TestCloseDeliversOverTheRelayAndThenFreesTheSeat(t *testing.T) {
	t.Parallel()
	address, _ := serveWithUDP(t, server.Config{})
	rooms := fill(t, with(config(address, 2), via(lobby.QUIC)))
	require.NoError(t, rooms[0].Links[1].SendMessage(make([]byte, netpeer.MaxMessage)))
	require.NoError(t, rooms[0].Close())
	assert.Len(t, nextEvent(t, rooms[1].Links[0]).Data, netpeer.MaxMessage)
	assert.Equal(t, netpeer.ErrClosed, nextEvent(t, rooms[1].Links[0]).Err)
	eventually(t, func() bool { return !rooms[1].Occupants()[0].Present })
}

func TestAPathThatTheServerLacksIsRefused(t *testing.T) {
	address, _ := serve(t, server.Config{NoRelay: true})
	require.ErrorContains(t, arrive(t, with(config(address, 2), via(lobby.QUIC))).failure(), "does not offer QUIC")
	require.ErrorContains(t, arrive(t, with(config(address, 2), via(lobby.WebSocket))).failure(), "this server relays nothing")
	require.ErrorContains(t, with(config(address, 2), via("pigeon")).Validate(), `webrtc, quic, websocket or turn, not "pigeon"`)
	require.ErrorIs(t, arrive(t, with(config(address, 2), via(lobby.TURN))).failure(), lobby.ErrNoPath)
}

func TestAServerWhoseUDPIsNotReachedIsUsedOverItsWebSocket(t *testing.T) {
	t.Parallel()
	l, err := server.Listen("127.0.0.1:0")
	require.NoError(t, err)
	s, _ := serveOn(t, l, server.Config{PublicAddress: netip.MustParseAddr("127.0.0.2")})
	requireMesh(t, fill(t, config(l.Addr().String(), 2)))
	assert.Equal(t, []int{0, 2}, []int{s.Stats().QUIC, s.Stats().WebSocket})
}
