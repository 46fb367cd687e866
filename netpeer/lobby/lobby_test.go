//go:build !js

package lobby_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
)

func TestAFullRoomIsAMesh(t *testing.T) {
	for _, players := range []int{2, 3, 16} {
		t.Run(fmt.Sprint(players), func(t *testing.T) {
			address, _ := serve(t, server.Config{})
			rooms := fill(t, config("http://"+address, players))
			for arrival, r := range rooms {
				assert.Equal(t, arrival, r.Seat)
				assert.Equal(t, rooms[0].Seed, r.Seed)
			}
			requireMesh(t, rooms)
		})
	}
}

func TestTheMatchOutlivesTheServer(t *testing.T) {
	address, stop := serve(t, server.Config{})
	rooms := fill(t, config(address, 3))
	stop()
	requireMesh(t, rooms)
}

func TestCloseDeliversAndFreesTheName(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := config(address, 2)
	first := fill(t, c)
	require.NoError(t, first[0].Links[1].SendMessage([]byte("bye")))
	require.NoError(t, first[0].Close())
	assert.Equal(t, "bye", string(nextEvent(t, first[1].Links[0]).Data))
	assert.Equal(t, netpeer.ErrClosed, nextEvent(t, first[1].Links[0]).Err)

	require.ErrorIs(t, arrive(t, c).failure(), lobby.ErrRoomFull)
	require.NoError(t, first[1].Close())
	assert.NotEqual(t, first[0].Seed, fill(t, c)[0].Seed)
}

func TestAPlayerKeepsItsRoomByAnsweringPings(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{Timeout: time.Second})
	c := config(address, 2)
	fill(t, c)
	time.Sleep(2500 * time.Millisecond)
	assert.ErrorIs(t, arrive(t, c).failure(), lobby.ErrRoomFull)
}

func TestLeavingAWaitingRoomFreesTheSeat(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := config(address, 3)
	quitter, stayer := arrive(t, c), arrive(t, c)
	quitter.cancel()
	require.ErrorIs(t, quitter.failure(), context.Canceled)

	var rooms []*lobby.Room
	for seat, j := range []*joiner{stayer, arrive(t, c), arrive(t, c)} {
		require.NoError(t, j.failure())
		assert.Equal(t, seat, j.room.Seat)
		rooms = append(rooms, j.room)
	}
	requireMesh(t, rooms)
	assert.Equal(t, []int{2, 1, 2, 3}, []int{<-stayer.counts, <-stayer.counts, <-stayer.counts, <-stayer.counts})
}

func TestRefusals(t *testing.T) {
	address, _ := serve(t, server.Config{Limits: server.Limits{MaxRooms: 1}})
	arrive(t, config(address, 2))
	for _, c := range []struct {
		change func(*lobby.Config)
		kind   error
		text   string
	}{
		{func(c *lobby.Config) { c.Game = "go" }, lobby.ErrMismatch, `room "den" plays "pong", not "go"; use the same game, version and size`},
		{func(c *lobby.Config) { c.Players = 3 }, lobby.ErrMismatch, `room "den" is for 2 players, not 3`},
		{func(c *lobby.Config) { c.Room = "attic" }, lobby.ErrBusy, "limit of 1 rooms"},
		{func(c *lobby.Config) { c.Room = "" }, lobby.ErrBadName, "empty"},
		{func(c *lobby.Config) { c.Room = strings.Repeat("x", 65) }, lobby.ErrBadName, "65 bytes"},
	} {
		changed := config(address, 2)
		c.change(&changed)
		err := arrive(t, changed).failure()
		require.ErrorIs(t, err, c.kind)
		assert.ErrorContains(t, err, c.text)
	}
}

func TestABadConfigIsRefusedBeforeAnyoneWaits(t *testing.T) {
	address, _ := serve(t, server.Config{})
	require.ErrorContains(t, arrive(t, config(address, 17)).failure(), "2 to 16 players, not 17")
	c := config(address, 2)
	c.RTC.RelayOnly = true
	require.ErrorContains(t, arrive(t, c).failure(), "needs a TURN server")
}

func TestNoServer(t *testing.T) {
	address, stop := serve(t, server.Config{})
	waiting := arrive(t, config(address, 2))
	stop()
	require.ErrorIs(t, waiting.failure(), lobby.ErrNoServer)

	err := arrive(t, config(address, 2)).failure()
	require.ErrorIs(t, err, lobby.ErrNoServer)
	assert.Regexp(t, "^cannot reach the server at "+address+": [^:]*refused[^:]*; check the address, and that the server is running$", err)

	website := httptest.NewServer(http.NotFoundHandler())
	defer website.Close()
	err = arrive(t, config(website.URL, 2)).failure()
	require.ErrorIs(t, err, lobby.ErrNoServer)
	assert.ErrorContains(t, err, "something else answers there, with HTTP status 404")
}

func TestAServerThatNeverAnswers(t *testing.T) {
	deaf, err := net.Listen("tcp", "127.0.0.1:0") // the kernel accepts for it
	require.NoError(t, err)
	defer func() { assert.NoError(t, deaf.Close()) }()
	dumb := scriptedServer(t)
	defer dumb.Close()

	var joining sync.WaitGroup
	defer joining.Wait()
	for _, address := range []net.Addr{deaf.Addr(), dumb.Listener.Addr()} {
		joining.Go(func() {
			_, err := lobby.Join(t.Context(), config(address.String(), 2))
			if assert.ErrorIs(t, err, lobby.ErrNoServer) {
				assert.EqualError(t, err, fmt.Sprintf("cannot reach the server at %v: no answer within 6s; check the address, and that the server is running", address))
			}
		})
	}
	t.Parallel() // only now, so that the wait passes while other tests run
}

func TestAPeerThatVanishesWhileConnecting(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := config(address, 3)
	others := []*joiner{arrive(t, c), arrive(t, c)}
	require.NoError(t, sitMute(t, c).conn.CloseNow())
	for _, j := range others {
		require.ErrorIs(t, j.failure(), lobby.ErrPeerLeft)
		require.EqualError(t, j.failure(), "a player left while connecting: seat 2; join again")
	}
	requireMesh(t, fill(t, c))
}

func TestAPeerThatCancelsWhileConnecting(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := config(address, 3)
	stayer, quitter := arrive(t, c), arrive(t, c)
	sitMute(t, c)
	quitter.cancel()
	require.ErrorIs(t, quitter.failure(), context.Canceled)
	require.EqualError(t, stayer.failure(), "a player left while connecting: seat 1; join again")
}

func TestAPathThatCannotConnectFailsEveryone(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, server.Config{NoRelay: true})
	c := config(address, 3)
	hasty := c
	hasty.RTC.ConnectTimeout = 2 * time.Second
	first, second := arrive(t, hasty), arrive(t, c)
	sitMute(t, c)
	require.ErrorIs(t, first.failure(), lobby.ErrNoPath)
	// On a busy machine the link to seat 1 may run out of time too.
	assert.Regexp(t, "^seat [12]: no path to the peer after 2s: ", first.failure())
	require.ErrorIs(t, second.failure(), lobby.ErrNoPath)
	assert.Regexp(t, "seat 0 cannot reach seat [12]; .* STUN or TURN server$", second.failure())
}

func TestAPeerThatConnectsButIsNeverReady(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := config(address, 2)
	c.RTC.ConnectTimeout = 3 * time.Second
	j := arrive(t, c)
	link, err := rtc.Answer(t.Context(), c.RTC, sitMute(t, c))
	require.NoError(t, err)
	t.Parallel() // only now, so that the wait passes while other tests run
	require.ErrorIs(t, j.failure(), lobby.ErrNoPath)
	require.ErrorContains(t, j.failure(), "had not all connected after 6s")
	assert.Equal(t, netpeer.Closed, nextEvent(t, link).Kind, "a failed Join closes its links")
}

func TestAServerThatTalksNonsense(t *testing.T) {
	entered := func(place, rest string) string {
		return `{"type":"update","view":{"place":{"member":1` + place + `},"occupants":[{},` + rest + `}}`
	}
	for want, script := range map[string][]string{
		"malformed message":              {"rubbish"},
		"the same version of retick":     {`{"type":"refused","code":"bad_version"}`},
		"too big":                        {strings.Repeat(" ", signal.MaxMessage+1)},
		"a place in seat 2":              {entered(`,"seat":2`, `{}]`)},
		"a room of 3 seats":              {entered(``, `{},{}]`)},
		"a name that cannot be shown":    {entered(``, `{"name":"\u001b[2J"}]`)},
		"before we had a link to seat 1": {entered(``, `{}],"links":[{"id":1,"seat":1,"ready":true}]`)},
		"a link to seat 2":               {`{"type":"update","view":{"links":[{"id":1,"seat":2}]}}`},
		`unexpected "update"`:            {`{"type":"update"}`},
		"not compatible: [2Jupgrade me":  {`{"type":"refused","code":"new","text":"\u001b[2Jupgrade me"}`},
	} {
		fake := scriptedServer(t, script...)
		err := arrive(t, config(fake.URL, 2)).failure()
		fake.Close()
		require.ErrorIs(t, err, lobby.ErrProtocol)
		assert.ErrorContains(t, err, want)
	}
}
