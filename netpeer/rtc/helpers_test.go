//go:build !js

package rtc

import (
	"context"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pion/logging"
	"github.com/pion/turn/v5"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/retick/retick/netpeer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is only ever used up by a test that fails.
const patience = time.Minute

func loopback() Config {
	return Config{Bind: []netip.Addr{netip.MustParseAddr("127.0.0.1")}, ConnectTimeout: patience}
}

// A pipe is one end of a signalling path in memory.
type pipe struct {
	in, out chan Signal
	edit    func(Signal) []Signal // replaces each signal sent
}

func newPipes() (a, b *pipe) {
	there, back := make(chan Signal, 1000), make(chan Signal, 1000)
	return &pipe{in: back, out: there}, &pipe{in: there, out: back}
}

func (p *pipe) Send(_ context.Context, s Signal) error {
	signals := []Signal{s}
	if p.edit != nil {
		signals = p.edit(s)
	}
	for _, s := range signals {
		p.out <- s
	}
	return nil
}

func (p *pipe) Receive(ctx context.Context) (Signal, error) {
	select {
	case s, ok := <-p.in:
		if !ok {
			return s, io.ErrClosedPipe
		}
		return s, nil
	case <-ctx.Done():
		return Signal{}, ctx.Err()
	}
}

func connectOver(t testing.TB, c Config, toB, toA Signaller) (a, b *Link) {
	t.Helper()
	var errA, errB error
	var both sync.WaitGroup
	both.Go(func() { a, errA = Offer(t.Context(), c, toB) })
	both.Go(func() { b, errB = Answer(t.Context(), c, toA) })
	both.Wait()
	require.NoError(t, errA)
	require.NoError(t, errB)
	t.Cleanup(func() {
		a.core.Release()
		b.core.Release()
	})
	return a, b
}

func connectPair(t testing.TB, c Config) (a, b *Link) {
	t.Helper()
	toB, toA := newPipes()
	return connectOver(t, c, toB, toA)
}

func pionOf(l *Link) *pionConnection { return l.keeper.path.connection.(*pionConnection) }

func nextEvent(t testing.TB, l *Link) netpeer.Event {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if event, ok := l.Receive(); ok {
			return event
		}
	}
	require.FailNow(t, "no event arrived")
	return netpeer.Event{}
}

func requireCarries(t *testing.T, from, to *Link) {
	t.Helper()
	require.NoError(t, from.SendMessage([]byte("hello")))
	from.Flush()
	require.Equal(t, netpeer.Event{Kind: netpeer.Message, Data: []byte("hello")}, nextEvent(t, to))
}

// A relay is a STUN and TURN server on loopback that can be made to lose packets.
type relay struct {
	net.PacketConn
	server      *turn.Server
	tcp         net.Listener
	lossPercent atomic.Int32
	bytesRead   atomic.Int64
	random      *rand.Rand
}

func startRelay(t *testing.T) *relay {
	t.Helper()
	udp, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	tcp, err := net.Listen("tcp4", "127.0.0.1:0")
	require.NoError(t, err)
	r := &relay{PacketConn: udp, tcp: tcp, random: rand.New(rand.NewPCG(1, 2))}

	addresses := &turn.RelayAddressGeneratorStatic{RelayAddress: net.IPv4(127, 0, 0, 1), Address: "127.0.0.1"}
	r.server, err = turn.NewServer(turn.ServerConfig{
		Realm: "test",
		AuthHandler: func(a *turn.RequestAttributes) (string, []byte, bool) {
			return a.Username, turn.GenerateAuthKey("player", "test", "secret"), true
		},
		PacketConnConfigs: []turn.PacketConnConfig{{PacketConn: r, RelayAddressGenerator: addresses}},
		ListenerConfigs:   []turn.ListenerConfig{{Listener: tcp, RelayAddressGenerator: addresses}},
		LoggerFactory:     &logging.DefaultLoggerFactory{Writer: io.Discard},
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.server.Close()) })
	return r
}

func (r *relay) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, from, err := r.PacketConn.ReadFrom(p)
		if err != nil || r.random.Int32N(100) >= r.lossPercent.Load() {
			r.bytesRead.Add(int64(n))
			return n, from, err
		}
	}
}

// config sends everything through the relay.
func (r *relay) config() Config {
	c := loopback()
	c.RelayOnly = true
	c.ICEServers = []ICEServer{{URL: "turn:" + r.LocalAddr().String(), Username: "player", Password: "secret"}}
	return c
}
