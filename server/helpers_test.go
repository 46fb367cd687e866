package server

import (
	"context"
	"net"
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

func start(t *testing.T, c Config) *site {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	if c.Timeout == 0 {
		c.Timeout = time.Hour // so that no timeout does the work of the check under test
	}
	s := &site{Server: New(c), t: t, address: l.Addr().String()}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { assert.NoError(t, s.Serve(ctx, l)) })
	s.stop = func() {
		cancel()
		serving.Wait()
		assert.Empty(t, s.rooms.byName)
		assert.Zero(t, s.connections.Load())
	}
	t.Cleanup(s.stop)
	return s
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
	t    *testing.T
	conn *websocket.Conn
}

func (s *site) visit() visitor {
	s.t.Helper()
	conn, _, err := websocket.Dial(s.t.Context(), "ws://"+s.address+signal.Path, nil) //nolint:bodyclose // Dial closes it
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	return visitor{s.t, conn}
}

func hello(room string, players int) signal.Message {
	return signal.Message{Version: signal.Version, Type: signal.Hello, Room: room, Game: "pong", Players: players}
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
		m := v.read()
		for m.Type == signal.Waiting {
			m = v.read()
		}
		require.Equal(s.t, signal.Message{Type: signal.Seated, Seat: seat, Seed: m.Seed}, m)
	}
	return all
}

func (v visitor) say(text string) {
	v.t.Helper()
	require.NoError(v.t, v.conn.Write(v.t.Context(), websocket.MessageText, []byte(text)))
}

func (v visitor) send(m signal.Message) {
	v.t.Helper()
	v.say(string(m.Encode()))
}

func (v visitor) tryRead() (signal.Message, error) {
	ctx, cancel := context.WithTimeout(v.t.Context(), patience)
	defer cancel()
	m, err := signal.Read(ctx, v.conn)
	require.NoError(v.t, ctx.Err(), "the server neither spoke nor hung up")
	return m, err
}

func (v visitor) read() signal.Message {
	v.t.Helper()
	m, err := v.tryRead()
	require.NoError(v.t, err)
	return m
}

func (v visitor) expectHangUp() {
	v.t.Helper()
	m, err := v.tryRead()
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
