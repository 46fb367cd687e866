package server

import (
	"context"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/retick/retick/internal/signal"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is only ever used up by a test that fails.
const patience = 30 * time.Second

// A site is a server running on loopback.
type site struct {
	*Server
	t       *testing.T
	address string
	stop    func()
}

func start(t *testing.T, c Config, adjustments ...func(*Server)) *site {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return startOn(t, l, c, adjustments...)
}

func startWithUDP(t *testing.T, c Config) *site {
	t.Helper()
	l, err := Listen("127.0.0.1:0")
	require.NoError(t, err)
	return startOn(t, l, c)
}

func startOn(t *testing.T, l net.Listener, c Config, adjustments ...func(*Server)) *site {
	if c.Timeout == 0 {
		c.Timeout = time.Hour // so that no timeout does the work of the check under test
	}
	s := &site{Server: New(c), t: t, address: l.Addr().String()}
	for _, adjust := range adjustments {
		adjust(s.Server)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { assert.NoError(t, s.Serve(ctx, l)) })
	s.stop = func() {
		cancel()
		serving.Wait()
		s.rooms.requireEmpty(t)
		assert.Zero(t, s.connections.Load())
	}
	t.Cleanup(s.stop)
	return s
}

func (rs *rooms) requireEmpty(t *testing.T) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	require.Empty(t, rs.byName)
	require.Zero(t, len(rs.byCode)+len(rs.filling)+len(rs.listings)+len(rs.opened))
}

func (s *site) awaitEmpty() {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		s.rooms.mu.Lock()
		defer s.rooms.mu.Unlock()
		return len(s.rooms.byName) == 0 && s.connections.Load() == 0
	}, patience, time.Millisecond)
}

// A visitor is a client that a test drives message by message.
type visitor struct {
	t     *testing.T
	conn  *websocket.Conn
	links []signal.Link // as fill found them
}

func (s *site) visit() visitor {
	s.t.Helper()
	conn, _, err := websocket.Dial(s.t.Context(), "ws://"+s.address+signal.Path, nil) //nolint:bodyclose // Dial closes it
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	return visitor{t: s.t, conn: conn}
}

func hello(room string, players int) signal.Message {
	return signal.Message{Version: signal.Version, Type: signal.Hello, Request: signal.Request{Room: room, Game: "pong", Players: players}}
}

func (s *site) enter(room string, players int) visitor {
	s.t.Helper()
	v := s.visit()
	v.send(hello(room, players))
	require.Equal(s.t, signal.Waiting, v.read().Type)
	return v
}

// fill returns the players of a full room, by seat.
func (s *site) fill(room string, players int) []visitor {
	s.t.Helper()
	var all []visitor
	for range players {
		all = append(all, s.enter(room, players))
	}
	for seat, v := range all {
		all[seat].links = v.view(func(v *signal.View) bool { return len(v.Links) > 0 }).Links
		require.Len(s.t, all[seat].links, players-1)
	}
	return all
}

// play returns the players of a match that has started, and their places.
func (s *site) play(room string, players int) (all []visitor, places []signal.Place) {
	s.t.Helper()
	all = s.fill(room, players)
	for _, v := range all {
		for _, l := range v.links {
			v.send(signal.Message{Type: signal.Linked, Link: l.ID})
		}
	}
	for seat, v := range all {
		view := v.view((*signal.View).Entered)
		all[seat].links, places = view.Links, append(places, view.Place)
	}
	return all, places
}

// linkTo returns the number of the link to a seat.
func (v visitor) linkTo(seat int) uint64 {
	return v.links[slices.IndexFunc(v.links, func(l signal.Link) bool { return l.Seat == seat })].ID
}

// flush returns once the server has dealt with all that was sent.
func (v visitor) flush() {
	v.t.Helper()
	v.send(signal.Message{Type: signal.Ping})
	require.Equal(v.t, signal.Pong, v.read().Type)
}

func (v visitor) signal(link uint64, text string) {
	v.t.Helper()
	v.send(signal.Message{Type: signal.Signal, Link: link, Text: text})
}

func (v visitor) say(text string) {
	v.t.Helper()
	require.NoError(v.t, v.conn.Write(v.t.Context(), websocket.MessageText, []byte(text)))
}

func (v visitor) send(m signal.Message) {
	v.t.Helper()
	v.say(string(m.Encode()))
}

// tryRead answers pings, and returns the next message that is wanted.
func (v visitor) tryRead(wanted func(signal.Message) bool) (signal.Message, error) {
	ctx, cancel := context.WithTimeout(v.t.Context(), patience)
	defer cancel()
	for {
		_, data, err := v.conn.Read(ctx)
		require.NoError(v.t, ctx.Err(), "the server neither spoke nor hung up")
		if err != nil {
			return signal.Message{}, err
		}
		if signal.IsRelayed(data) {
			continue
		}
		m, err := signal.Decode(data)
		require.NoError(v.t, err)
		if m.Type == signal.Ping {
			_ = v.conn.Write(ctx, websocket.MessageText, []byte(`{"type":"pong"}`)) // a refusal may be on its way
		} else if wanted(m) {
			return m, nil
		}
	}
}

func notAView(m signal.Message) bool { return m.Type != signal.Update }

// view skips to the first view that passes a test.
func (v visitor) view(test func(*signal.View) bool) *signal.View {
	v.t.Helper()
	m, err := v.tryRead(func(m signal.Message) bool { return m.View != nil && test(m.View) })
	require.NoError(v.t, err)
	return m.View
}

// read skips views.
func (v visitor) read() signal.Message {
	v.t.Helper()
	m, err := v.tryRead(notAView)
	require.NoError(v.t, err)
	return m
}

func (v visitor) expectHangUp() {
	v.t.Helper()
	m, err := v.tryRead(notAView)
	require.Error(v.t, err, "received %+v", m)
}

func (v visitor) expectRefusal(code signal.Code, text string) {
	v.t.Helper()
	m := v.read()
	assert.Equal(v.t, signal.Refused, m.Type)
	assert.Equal(v.t, code, m.Code)
	assert.Contains(v.t, m.Text, text)
	v.expectHangUp()
}
