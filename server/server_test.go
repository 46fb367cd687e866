package server

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/retick/retick/internal/signal"
)

func (s *site) openSocket() net.Conn {
	socket, err := net.Dial("tcp", s.address)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = socket.Close() })
	require.NoError(s.t, socket.SetDeadline(time.Now().Add(patience)))
	return socket
}

func requireHangUp(t *testing.T, socket net.Conn) {
	t.Helper()
	_, err := socket.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)
}

func TestSilentClientsAreCutOff(t *testing.T) {
	t.Parallel()
	s := start(t, Config{Timeout: time.Second})
	socket, mute := s.openSocket(), s.visit()
	s.enter("den", 2) // and never reads again, so it answers no ping
	mute.expectHangUp()
	requireHangUp(t, socket)
	s.awaitEmpty()
}

func TestAnOversizedMessageEndsTheConnection(t *testing.T) {
	s := start(t, Config{})
	v := s.visit()
	v.say(string(hello("den", 2).Encode()) + strings.Repeat(" ", signal.MaxMessage))
	v.expectHangUp()
	s.awaitEmpty()
}

// unread returns a client that writes nothing, and the far end of its socket.
func unread(t *testing.T) (*client, net.Conn) {
	ours, theirs := net.Pipe()
	require.NoError(t, theirs.SetDeadline(time.Now().Add(patience)))
	s := New(Config{})
	return newClient(&webWire{raw: ours, pinger: time.NewTimer(time.Hour)}, s.config, s.rooms.meters), theirs
}

func TestAClientThatFallsBehindIsCutOffWithoutBlockingTheSender(t *testing.T) {
	c, theirs := unread(t)
	for range maxQueued / 1024 {
		c.post(&parcel{data: make([]byte, 1024)})
	}
	require.False(t, c.dismissed)
	c.pass([]byte{1})
	require.False(t, c.dismissed, "a signal is lost instead")
	c.send(signal.Message{Type: signal.Pong})
	assert.Empty(t, c.queue.parcels)
	requireHangUp(t, theirs)
}

func TestSmallMessagesFillAQueueToo(t *testing.T) {
	c, _ := unread(t)
	for range 2049 {
		require.False(t, c.dismissed)
		c.send(signal.Message{Type: signal.Pong})
	}
	assert.True(t, c.dismissed)
}

func TestASlowClientGetsItsFirstPlaceAndTheNewestView(t *testing.T) {
	c, _ := unread(t)
	for i := range 1000 {
		c.show(&signal.View{Place: signal.Place{Member: uint64(i / 500)}, Spectators: i})
	}
	require.Len(t, c.queue.parcels, 2)
	assert.Equal(t, []int{500, 999}, []int{c.queue.take().message.View.Spectators, c.queue.take().message.View.Spectators})
}

func TestASlowClientHearsOfEachArrivalButNotOfEachChange(t *testing.T) {
	c, _ := unread(t)
	for i := range 1000 {
		c.tell(&signal.Gathering{Occupants: make([]signal.Occupant, i/500), Players: i})
	}
	require.Len(t, c.queue.parcels, 2)
	assert.Equal(t, []int{499, 999}, []int{c.queue.take().message.Gathering.Players, c.queue.take().message.Gathering.Players})
}

func TestConnectionsAreLimited(t *testing.T) {
	s := start(t, Config{Limits: Limits{MaxConnections: 1}})
	first := s.enter("den", 3)
	second := s.visit()
	second.send(hello("den", 3))
	second.expectRefusal(signal.Busy, "limit of 1 connections")
	require.NoError(t, first.conn.CloseNow())
	s.awaitEmpty()
	s.enter("den", 3)
}

func TestSocketsAreLimited(t *testing.T) {
	s := start(t, Config{Limits: Limits{MaxConnections: 1}})
	for range 2 * spareSockets { // each gives its slot back
		require.NoError(t, s.visit().conn.CloseNow())
		s.awaitEmpty()
	}
	for range 1 + spareSockets {
		s.openSocket()
	}
	requireHangUp(t, s.openSocket())
}

func TestRoomsAreLimited(t *testing.T) {
	s := start(t, Config{Limits: Limits{MaxRooms: 1}})
	s.enter("den", 3)
	v := s.visit()
	v.send(hello("attic", 2))
	v.expectRefusal(signal.Busy, "limit of 1 rooms")
	s.enter("den", 3)
}

func TestAPageFromAnotherSiteIsRefusedUnlessListed(t *testing.T) {
	s := start(t, Config{Origins: []string{"games.example", "https://secure.example/", "*.pages.example", "[::1]:8080"}})
	for origin, allowed := range map[string]bool{
		"http://" + s.address: true, "https://games.example": true, "https://secure.example": true,
		"https://me.pages.example": true, "http://[::1]:8080": true,
		"https://example.com": false, "http://secure.example": false, "https://games.example:8080": false, "null": false,
	} {
		options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}
		conn, _, err := websocket.Dial(t.Context(), "ws://"+s.address+signal.Path, options) //nolint:bodyclose // Dial closes it
		if allowed {
			require.NoError(t, err, origin)
			require.NoError(t, conn.CloseNow())
		} else {
			require.ErrorContains(t, err, "403", origin)
		}
	}
}

func TestNoGoroutineOutlivesItsPlayer(t *testing.T) {
	s := start(t, Config{Grace: time.Millisecond})
	require.NoError(t, s.visit().conn.CloseNow()) // the server's own goroutines are now running
	s.awaitEmpty()
	before := goleak.IgnoreCurrent()
	playing, _ := s.play("hall", 2)
	for _, v := range append(s.fill("den", 4), s.enter("attic", 2), s.visit(), playing[0], playing[1]) {
		require.NoError(t, v.conn.CloseNow())
	}
	s.awaitEmpty()
	goleak.VerifyNone(t, before)
}

func TestShutdownEndsEveryConnection(t *testing.T) {
	var log bytes.Buffer
	s := start(t, Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	socket, visitors := s.openSocket(), []visitor{s.visit(), s.enter("attic", 2)}
	playing, _ := s.play("hall", 2)
	visitors = append(visitors, playing...)
	s.stop()
	requireHangUp(t, socket)
	for _, v := range visitors {
		v.expectHangUp()
	}
	assert.Regexp(t, `"room opened" room=attic game=pong players=2 hosted=false\n(?s).*"room closed" room=attic`, log.String())
}

func TestServeWithAContextThatHasEnded(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.NoError(t, New(Config{}).Serve(ctx, l))
	assert.ErrorIs(t, l.Close(), net.ErrClosed)
}

func TestServeReportsAFailedListener(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, l.Close())
	assert.ErrorIs(t, New(Config{}).Serve(t.Context(), l), net.ErrClosed)
}

func TestANegativeLimitPanics(t *testing.T) {
	assert.Panics(t, func() { New(Config{Limits: Limits{MaxRooms: -1}}) })
}

func TestTheHealthCheckFailsOnceTheServerDrains(t *testing.T) {
	s := start(t, Config{})
	status := func() int {
		response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get("http://" + s.address + "/healthz")
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode
	}
	assert.Equal(t, http.StatusOK, status())
	players, _ := s.play("den", 2)
	hasty, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, s.Drain(hasty), context.DeadlineExceeded)
	assert.Equal(t, http.StatusServiceUnavailable, status())
	for _, v := range players {
		v.say(`{"type":"leave"}`)
		v.expectHangUp()
	}
	require.NoError(t, s.Drain(t.Context()))
}

func TestOnlyAPlayerWithASeatIsGivenTURN(t *testing.T) {
	s := startWithUDP(t, Config{})
	_, port, _ := net.SplitHostPort(s.address)
	join := func(watch bool) visitor {
		v, m := s.visit(), hello("den", 2)
		m.Open, m.Watch = true, watch
		v.send(m)
		return v
	}
	spectator, first := join(true), join(false)
	first.read()
	first.flush()
	s.rooms.mu.Lock()
	assert.False(t, s.rooms.byName["den"].has(func(m *member) bool { return m.pass != nil }))
	s.rooms.mu.Unlock()

	var passwords []string
	for _, v := range []visitor{first, join(false)} {
		view := v.view(func(v *signal.View) bool { return len(v.Links) > 0 })
		v.send(signal.Message{Type: signal.Linked, Link: view.Links[0].ID})
		passwords = append(passwords, view.ICE.Password)
	}
	assert.NotContains(t, passwords, "")
	assert.NotEqual(t, passwords[0], passwords[1])
	assert.Equal(t, signal.ICE{Address: ":" + port}, spectator.view(func(v *signal.View) bool { return len(v.Links) > 0 }).ICE)
}
