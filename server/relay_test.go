package server

import (
	"bytes"
	"context"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

func (v visitor) routeTo(seat int) uint64 {
	return v.links[slices.IndexFunc(v.links, func(l signal.Link) bool { return l.Seat == seat })].Route
}

func (v visitor) write(record []byte) error {
	return v.conn.Write(v.t.Context(), websocket.MessageBinary, record)
}

func bundle(newest uint64, to signal.Address, text string) []byte {
	var b signal.Bundles
	b.Add(newest, to, []byte(text))
	return slices.Collect(b.Records())[0]
}

const anyRoute = 1 << 40

func (v visitor) datagram(to signal.Address, text string) {
	v.t.Helper()
	require.NoError(v.t, v.write(bundle(anyRoute, to, text)))
}

// record skips to the next one of a kind.
func (v visitor) record(kind byte) []byte {
	v.t.Helper()
	ctx, cancel := context.WithTimeout(v.t.Context(), patience)
	defer cancel()
	for {
		_, data, err := v.conn.Read(ctx)
		require.NoError(v.t, err)
		if data[0] == kind {
			return data
		}
	}
}

// expectDatagram requires that the next bundle has this one alone.
func (v visitor) expectDatagram(from int, text string) {
	v.t.Helper()
	require.Equal(v.t, bundle(0, signal.Address{Route: v.routeTo(from)}, text), v.record(signal.Bundle))
}

func TestADatagramReachesTheSeatsThatItNamesAsItsSenders(t *testing.T) {
	s := start(t, Config{})
	den, _ := s.play("den", 4)
	den[0].datagram(signal.Address{Seats: 0b1011}, "odd")
	den[1].expectDatagram(0, "odd")
	den[3].expectDatagram(0, "odd")
	den[3].datagram(signal.Address{Route: den[3].routeTo(2)}, "by route")
	den[2].expectDatagram(3, "by route")
	assert.EqualValues(t, 3, s.Stats().RelayedDatagrams)
}

func TestNobodyRelaysIntoAnotherRoomOrAsAnotherSeat(t *testing.T) {
	s := start(t, Config{})
	den, _ := s.play("den", 3)
	attic, _ := s.play("attic", 2)
	theirs := den[1].routeTo(2)
	for _, forger := range []visitor{den[0], attic[0], s.enter("hall", 2), s.fill("porch", 2)[0]} {
		forger.datagram(signal.Address{Route: theirs}, "forged")
		require.NoError(t, forger.write(signal.EncodeFrame(theirs, []byte("forged"))))
		if forger.conn != den[0].conn {
			forger.datagram(signal.Address{Seats: 0b100}, "forged")
		}
		forger.send(signal.Message{Type: signal.Ping})
		_, err := forger.tryRead(func(m signal.Message) bool { return m.Type == signal.Pong })
		require.NoError(t, err)
	}
	require.NoError(t, den[1].write(bundle(theirs-1, signal.Address{Seats: 0b100}, "for the seat's last holder")))
	den[1].flush()
	assert.Zero(t, s.Stats().RelayedBytes)

	den[1].datagram(signal.Address{Seats: 0b100}, "real")
	den[2].expectDatagram(1, "real")
}

func TestAPeerThatResumesHasNewRoutes(t *testing.T) {
	s := start(t, Config{})
	den, places := s.play("den", 2)
	old := den[0].routeTo(1)
	back, m := s.visit(), hello("den", 2)
	m.Resume, m.Token, m.Seed = places[1].Member, places[1].Token, places[1].Seed
	back.send(m)
	next := den[0].view(func(v *signal.View) bool { return v.Links[0].Route > old }).Links[0].Route

	require.NoError(t, den[0].write(signal.EncodeFrame(old, []byte("its start may be lost"))))
	require.NoError(t, den[0].write(signal.EncodeFrame(next, []byte("afresh"))))
	assert.Equal(t, signal.EncodeFrame(next, []byte("afresh")), back.record(signal.Frame))
}

func TestWhatTheRelayCutsOff(t *testing.T) {
	frame := func(v visitor) []byte { return signal.EncodeFrame(v.routeTo(1), make([]byte, 30_000)) }
	for want, c := range map[string]struct {
		record func(visitor) []byte
		times  int
	}{
		"does not decode":        {func(visitor) []byte { return []byte{signal.Bundle, 1, 1, 200} }, 1},
		"a frame does not":       {func(visitor) []byte { return []byte{signal.Frame} }, 1},
		"for the server to give": {func(visitor) []byte { return signal.EncodeCredit(1, 1) }, 1},
		"gave no credit":         {frame, 4},
		"bytes of datagrams":     {func(visitor) []byte { return bundle(anyRoute, signal.Address{Seats: 2}, "x") }, 11},
		"bytes a second":         {func(visitor) []byte { return signal.EncodeFrame(anyRoute, nil) }, 21},
	} {
		// On a busy machine no test could outrun the real rates.
		s := start(t, Config{}, func(s *Server) {
			s.rates = rates{signal.Rate{Burst: 20 * leastCost, PerSecond: 1}, signal.Rate{Burst: 650, PerSecond: 1}, signal.Rate{PerSecond: 1}}
		})
		den, _ := s.play("den", 2)
		for range c.times {
			_ = den[0].write(c.record(den[0])) // it may be cut off already
		}
		den[0].expectRefusal(signal.BadMessage, want)
		den[1].flush()
	}
}

// smallBuffers soon has a client that does not read hold up the server's writing.
type smallBuffers struct{ net.Listener }

func (l smallBuffers) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		err = conn.(*net.TCPConn).SetWriteBuffer(4 << 10)
	}
	return conn, err
}

func TestAClientThatNeverReadsHoldsUpNobodyAndIsCutOffAlone(t *testing.T) {
	t.Parallel()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := startOn(t, smallBuffers{l}, Config{Timeout: 3 * time.Second})
	den, _ := s.play("den", 3)
	attic, _ := s.play("attic", 2)

	// Seat 0 sends to seat 2 all that it has credit for, and datagrams until those are dropped.
	frame, credits := bytes.Repeat([]byte{7}, 16<<10), make(chan struct{}, 1000)
	go func() {
		for _, data, err := den[0].conn.Read(t.Context()); err == nil; _, data, err = den[0].conn.Read(t.Context()) {
			if data[0] == signal.Credit {
				credits <- struct{}{}
			}
		}
	}()
	for range 3 {
		credits <- struct{}{}
	}
	for began := time.Now(); s.Stats().WebSocket == 5; time.Sleep(time.Millisecond) {
		require.Less(t, time.Since(began), patience)
		select {
		case <-credits:
			require.NoError(t, den[0].write(signal.EncodeFrame(den[0].routeTo(2), frame)))
		default:
			den[0].datagram(signal.Address{Seats: 0b100}, string(frame[:500]))
		}
		den[0].datagram(signal.Address{Seats: 0b10}, "on")
		den[1].expectDatagram(0, "on")
		for seat, v := range attic {
			v.datagram(signal.Address{Seats: 0b11}, "and on")
			attic[1-seat].expectDatagram(seat, "and on")
		}
	}
	assert.Positive(t, s.Stats().DroppedDatagrams)
	assert.Empty(t, s.Stats().Refusals)
	den[1].datagram(signal.Address{Seats: 1}, "seat 0 is still there")
	den[1].flush()
	assert.Equal(t, 4, s.Stats().WebSocket)
}
