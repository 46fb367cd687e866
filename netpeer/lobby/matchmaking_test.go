//go:build !js

package lobby_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/server"
)

// quick has links that take no time to make.
func quick(address string, players int) lobby.Config {
	return with(openConfig(address, players), via(lobby.WebSocket))
}

func TestAQueueShowsProgressAndItsMatchCanBeRejoined(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := quick(address, 3)
	c.Room, c.Queue, c.Mode = "", true, "ranked"
	first, quitter := arrive(t, c), arrive(t, c)
	quitter.cancel()
	require.ErrorIs(t, quitter.failure(), context.Canceled)
	second, third := arrive(t, c), arrive(t, c)
	rooms := []*lobby.Room{first.success(t), second.success(t), third.success(t)}
	requireMesh(t, rooms)
	for _, want := range []int{1, 2, 1, 2, 3} {
		assert.Equal(t, want, <-first.counts)
	}

	c.Room, c.Queue, c.Token = rooms[1].Name, false, rooms[1].Token
	assert.Equal(t, 1, arrive(t, c).success(t).Seat)
}

func TestARoomStartsAtItsMinimumOnceAllAreReadyAndFillsLater(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := quick(address, 3)
	host := arrive(t, with(c, func(c *lobby.Config) { c.MinPlayers, c.Ready, c.Setup, c.Password = 2, true, []byte("moon"), "sesame" }))
	c.Room, c.Players, c.Password, c.MinPlayers = "", 0, "sesame", 4 // only a first player's minimum counts
	code := host.gathering.Load().Code
	c.Code = " " + strings.ToLower(code[:3]+"-"+code[3:])
	guest := arrive(t, c)

	g := guest.gathering.Load()
	assert.Equal(t, []int{3, 2, 1}, []int{g.Players, g.MinPlayers, g.Self})
	require.ErrorContains(t, g.SetData(make([]byte, 257)), "the limit is 256")
	require.NoError(t, g.SetData([]byte("red")))
	eventually(t, func() bool {
		all := host.gathering.Load().Occupants
		return len(all) == 2 && string(all[1].Data) == "red" && !all[1].Ready
	})
	g.SetReady(true)
	founder := guest.success(t)
	assert.Nil(t, host.success(t).Links[2])

	late := arrive(t, c).success(t)
	assert.Equal(t, 2, late.Seat)
	for _, room := range []*lobby.Room{founder, late} {
		assert.Equal(t, "den", room.Name)
		assert.Equal(t, []byte("moon"), room.Setup)
		assert.Equal(t, [][]byte{nil, []byte("red"), nil}, room.SeatData)
	}
}

func TestTheWrongWayIntoARoom(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := quick(address, 3)
	host := arrive(t, with(c, func(c *lobby.Config) { c.Password = "sesame" }))
	defer host.cancel()
	require.ErrorIs(t, arrive(t, c).failure(), lobby.ErrDenied)
	c.Room, c.Code = "", "222222"
	require.ErrorIs(t, arrive(t, c).failure(), lobby.ErrNoRoom)
	c.Code = "O0I1"
	require.ErrorContains(t, c.Validate(), `"O0I1" is not a join code, which has 6 letters and digits, and no I, O, 0 or 1`)
	c.Code = " "
	require.ErrorContains(t, c.Validate(), `" " is not a join code`)
	c.Code, c.Queue = "222222", true
	require.ErrorContains(t, c.Validate(), "not by two of them")
}

func TestListShowsOnlyTheRoomsThatAskAndHaveASeat(t *testing.T) {
	address, _ := serve(t, server.Config{})
	open := func(name, game string, players int, listed bool) {
		t.Cleanup(arrive(t, with(quick(address, players), func(c *lobby.Config) { c.Room, c.Game, c.Listed = name, game, listed })).cancel)
	}
	open("big", "pong", 4, true)
	open("small", "pong", 2, true)
	open("secret", "pong", 2, false)
	open("other", "chess", 2, true)
	fill(t, with(quick(address, 2), func(c *lobby.Config) { c.Listed = true }))
	rooms, err := lobby.List(t.Context(), lobby.Config{Server: address, Game: "pong"})
	require.NoError(t, err)
	assert.Equal(t, []lobby.Listing{{Room: "small", Game: "pong", Joined: 1, Players: 2}, {Room: "big", Game: "pong", Joined: 1, Players: 4}}, rooms)
}

func TestTheServersHookNamesAPlayerOrKeepsItOut(t *testing.T) {
	address, _ := serve(t, server.Config{Authenticate: func(_ context.Context, v server.Visitor) (string, error) {
		if name, ok := strings.CutPrefix(v.Credential, "ticket of "); ok && v.Address.IsLoopback() {
			return name, nil
		}
		return "", errors.New("buy a ticket")
	}})
	c := quick(address, 2)
	err := arrive(t, c).failure()
	require.ErrorIs(t, err, lobby.ErrDenied)
	require.ErrorContains(t, err, "buy a ticket")
	_, err = lobby.List(t.Context(), c)
	require.ErrorIs(t, err, lobby.ErrDenied)

	c.Name, c.Credential = "the admin", "ticket of Ann"
	assert.Equal(t, "Ann", fill(t, c)[0].Occupants()[1].Name)
}

func TestAFingerprintPinsTheServer(t *testing.T) {
	address, s := serveWithUDP(t, server.Config{})
	c := config(address, 2)
	c.Fingerprint = strings.Repeat("ab", 32)
	err := arrive(t, c).failure()
	require.ErrorIs(t, err, lobby.ErrUntrusted)
	require.ErrorContains(t, err, s.Fingerprint())
	require.ErrorContains(t, with(c, via(lobby.WebSocket)).Validate(), "without TLS")

	c.Fingerprint = strings.ToUpper(s.Fingerprint()[:32] + "\n " + s.Fingerprint()[32:])
	requireMesh(t, fill(t, c))
	assert.Equal(t, 2, s.Stats().QUIC)
	for _, c.Fingerprint = range []string{"abc", "\n", ":"} {
		require.ErrorContains(t, c.Validate(), "64 hexadecimal digits")
	}
}

func TestAPlayerWhoGivesUpBetweenTwoServersWaitsAtNeither(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var visits, waiting atomic.Int32
	sending := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		visit := visits.Add(1)
		conn, err := websocket.Accept(w, r, nil)
		if !assert.NoError(t, err) {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		const moves = 4 // after which the pause is long enough to give up in
		if visit <= moves {
			_ = conn.Write(r.Context(), websocket.MessageText, signal.Message{Type: signal.Refused, Code: signal.Moved}.Encode())
		} else {
			waiting.Add(1)
		}
		for err == nil {
			var data []byte
			_, data, err = conn.Read(r.Context())
			if said, _ := signal.Decode(data); said.Type == signal.Leave && visit > moves {
				waiting.Add(-1)
				return
			}
		}
		if visit == moves {
			cancel()
		}
	}))
	defer sending.Close()
	_, err := lobby.Join(ctx, quick(sending.URL, 2))
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, waiting.Load(), "it said hello again, and no goodbye")
}
