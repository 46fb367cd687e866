package server

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

func (s *site) pinned() socket.Target {
	return socket.Target{URL: &url.URL{Scheme: "ws", Host: s.address}, Fingerprint: s.Fingerprint()}
}

func (s *site) dialQUIC() socket.Socket {
	s.t.Helper()
	conn, err := socket.Dial(s.t.Context(), s.pinned())
	require.NoError(s.t, err)
	s.t.Cleanup(conn.Close)
	return conn
}

// lastWords reads a stream to its end.
func lastWords(conn socket.Socket) (last signal.Message) {
	defer conn.Close()
	for record, err := conn.Read(); err == nil; record, err = conn.Read() {
		last, _ = signal.Decode(record)
	}
	return last
}

func TestRubbishOverQUICIsRefused(t *testing.T) {
	s := startWithUDP(t, Config{})
	for want, offend := range map[string]func(socket.Socket) error{
		"malformed":           func(c socket.Socket) error { return c.Write([]byte("rubbish")) },
		"more than 32768":     func(c socket.Socket) error { return c.Write(make([]byte, signal.MaxMessage+1)) },
		"bundle of datagrams": func(c socket.Socket) error { return c.WriteDatagram([]byte("rubbish")) },
	} {
		conn := s.dialQUIC()
		require.NoError(t, conn.Write(hello("den", 2).Encode()))
		require.NoError(t, offend(conn))
		assert.Contains(t, lastWords(conn).Text, want)
		s.awaitEmpty()
	}
}

func TestQUICClientsThatAreSilentOrNeverReadAreCutOffAndLeaveNothing(t *testing.T) {
	s := startWithUDP(t, Config{Timeout: time.Second})
	s.dialQUIC().Close() // the server's own goroutines are now running
	s.awaitEmpty()
	before := goleak.IgnoreCurrent()

	mute, deaf := s.dialQUIC(), s.dialQUIC()
	require.NoError(t, deaf.Write(hello("den", 2).Encode()))
	for i, began := 0, time.Now(); s.Stats().Stalled == 0; i++ {
		require.Less(t, time.Since(began), patience)
		_ = deaf.Write(signal.Message{Type: signal.Change, Request: signal.Request{Data: make([]byte, 250+i%2)}}.Encode()) // until it is cut off
		for range 40 {
			_ = deaf.Write([]byte(`{"type":"ping"}`))
		}
		time.Sleep(20 * time.Millisecond)
	}
	assert.Zero(t, lastWords(mute))
	s.awaitEmpty()
	deaf.Close()
	goleak.VerifyNone(t, before)
}

func TestTheWebSocketThatAsksForQUICTakesNoPlayersPlace(t *testing.T) {
	s := startWithUDP(t, Config{Limits: Limits{MaxConnections: 1}})
	s.visit()
	require.Eventually(t, func() bool { return s.Stats().WebSocket == 1 }, patience, time.Millisecond)
	conn := s.dialQUIC()
	require.NoError(t, conn.Write(hello("den", 2).Encode()))
	answer, err := conn.Read()
	require.NoError(t, err)
	assert.Contains(t, string(answer), `"type":"waiting"`)
}

func TestSilentQUICConnectionsAreLimited(t *testing.T) {
	s := startWithUDP(t, Config{Limits: Limits{MaxConnections: 1}})
	const most = 2 + spareSockets
	for range most {
		s.dialQUIC()
	}
	require.Eventually(t, func() bool { return s.Stats().QUIC == most }, patience, time.Millisecond)
	if extra, err := socket.Dial(t.Context(), s.pinned()); err == nil { // else it was closed before it had a stream
		defer extra.Close()
		require.Eventually(t, func() bool { return extra.(*socket.QUIC).Conn.Context().Err() != nil }, patience, time.Millisecond)
	}
	assert.Equal(t, most, s.Stats().QUIC)
}
