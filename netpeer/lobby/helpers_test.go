//go:build !js

package lobby_test

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is only ever used up by a test that fails.
const patience = time.Minute

func config(address string, players int) lobby.Config {
	return lobby.Config{
		Server: address, Room: "den", Game: "pong", Players: players,
		RTC: rtc.Config{Bind: []netip.Addr{netip.MustParseAddr("127.0.0.1")}, ConnectTimeout: patience},
	}
}

func serve(t *testing.T, c server.Config) (address string, stop func()) {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	_, stop = serveOn(t, l, c)
	return l.Addr().String(), stop
}

// serveWithUDP has QUIC, STUN and TURN too.
func serveWithUDP(t *testing.T, c server.Config) (address string, s *server.Server) {
	t.Helper()
	l, err := server.Listen("127.0.0.1:0")
	require.NoError(t, err)
	s, _ = serveOn(t, l, c)
	return l.Addr().String(), s
}

func serveOn(t *testing.T, l net.Listener, c server.Config) (s *server.Server, stop func()) {
	if c.Timeout == 0 {
		c.Timeout = patience // so that a busy machine does not pass for a dead peer
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	s = server.New(c)
	serving.Go(func() { assert.NoError(t, s.Serve(ctx, l)) })
	stop = func() {
		cancel()
		serving.Wait()
	}
	t.Cleanup(stop)
	return s, stop
}

// scriptedServer says its lines to each peer, and nothing more.
func scriptedServer(t *testing.T, script ...string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if !assert.NoError(t, err) {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		for _, line := range script {
			assert.NoError(t, conn.Write(r.Context(), websocket.MessageText, []byte(line)))
		}
		for m := (signal.Message{}); err == nil && m.Type != signal.Leave; {
			var data []byte
			_, data, err = conn.Read(r.Context())
			m, _ = signal.Decode(data)
		}
	}))
}

// A joiner is a Join in progress.
type joiner struct {
	cancel    func()
	counts    chan int // what Waiting was told
	gathering atomic.Pointer[lobby.Gathering]
	done      chan struct{}
	room      *lobby.Room
	err       error
}

// arrive returns once the server has admitted or refused the player.
func arrive(t *testing.T, c lobby.Config) *joiner {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	j := &joiner{cancel: cancel, counts: make(chan int, 100), done: make(chan struct{})}
	admitted := make(chan struct{})
	admit := sync.OnceFunc(func() { close(admitted) })
	c.Waiting = func(g lobby.Gathering) {
		assert.Equal(t, cmp.Or(c.Players, g.Players), g.Players)
		j.gathering.Store(&g)
		j.counts <- len(g.Occupants)
		admit()
	}
	go func() {
		defer close(j.done)
		defer admit()
		defer cancel()
		j.room, j.err = lobby.Join(ctx, c)
	}()
	t.Cleanup(func() {
		if <-j.done; j.room != nil {
			assert.NoError(t, j.room.Close())
		}
	})
	<-admitted
	return j
}

func (j *joiner) success(t *testing.T) *lobby.Room {
	t.Helper()
	require.NoError(t, j.failure())
	return j.room
}

func (j *joiner) failure() error {
	<-j.done
	return j.err
}

// fill returns the rooms of a whole match, in order of arrival.
func fill(t *testing.T, c lobby.Config) []*lobby.Room {
	t.Helper()
	var joiners []*joiner
	for range c.Players {
		joiners = append(joiners, arrive(t, c))
	}
	var rooms []*lobby.Room
	for _, j := range joiners {
		require.NoError(t, j.failure())
		rooms = append(rooms, j.room)
	}
	return rooms
}

func nextEvent(t *testing.T, l netpeer.Link) netpeer.Event {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if event, ok := l.Receive(); ok {
			return event
		}
	}
	require.FailNow(t, "no event arrived")
	return netpeer.Event{}
}

// requireMesh checks that each link leads to the seat that it is filed under.
func requireMesh(t *testing.T, rooms []*lobby.Room) {
	t.Helper()
	for _, r := range rooms {
		require.Len(t, r.Links, len(rooms))
		require.Nil(t, r.Links[r.Seat])
		for seat, link := range r.Links {
			if seat != r.Seat {
				require.NoError(t, link.SendMessage([]byte{byte(r.Seat), byte(seat)}))
				link.Flush()
			}
		}
	}
	for _, r := range rooms {
		for seat, link := range r.Links {
			if seat != r.Seat {
				require.Equal(t, []byte{byte(seat), byte(r.Seat)}, nextEvent(t, link).Data)
			}
		}
	}
}

// A mute is a peer that answers the server's pings, and does nothing else by itself.
// It is also an rtc.Signaller for its first link.
type mute struct {
	conn    *websocket.Conn
	link    uint64
	signals chan rtc.Signal
}

// sitMute takes a seat and never connects. It returns once it is asked to.
func sitMute(t *testing.T, c lobby.Config) *mute {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), "ws://"+c.Server+signal.Path, nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	m := &mute{conn: conn, signals: make(chan rtc.Signal, 1000)}
	request := signal.Request{Room: c.Room, Game: c.Game, Players: c.Players, Open: c.Open, Watch: c.Watch}
	require.NoError(t, m.say(signal.Message{Version: signal.Version, Type: signal.Hello, Request: request}))
	links := make(chan uint64, 1000)
	go m.listen(links)
	m.link = <-links
	require.NotZero(t, m.link, "the server hung up")
	return m
}

func (m *mute) listen(links chan<- uint64) {
	defer close(links)
	for {
		_, data, err := m.conn.Read(context.Background())
		if err != nil {
			return
		}
		switch said, _ := signal.Decode(data); {
		case said.Type == signal.Ping:
			_ = m.say(signal.Message{Type: signal.Pong})
		case said.Type == signal.Signal:
			m.signals <- rtc.Signal{Kind: rtc.SignalKind(said.Kind), Text: said.Text}
		case said.View != nil && len(said.View.Links) > 0:
			links <- said.View.Links[0].ID
		}
	}
}

func (m *mute) say(said signal.Message) error {
	return m.conn.Write(context.Background(), websocket.MessageText, said.Encode())
}

func (m *mute) Send(_ context.Context, s rtc.Signal) error {
	return m.say(signal.Message{Type: signal.Signal, Link: m.link, Kind: string(s.Kind), Text: s.Text})
}

func (m *mute) Receive(ctx context.Context) (rtc.Signal, error) {
	select {
	case s := <-m.signals:
		return s, nil
	case <-ctx.Done():
		return rtc.Signal{}, ctx.Err()
	}
}
