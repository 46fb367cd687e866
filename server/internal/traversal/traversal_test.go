package traversal

import (
	"io"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/pion/logging"
	"github.com/pion/turn/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is only ever used up by a test that fails.
const patience = 30 * time.Second

func listen(t *testing.T, ip string) *net.UDPConn {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.ParseIP(ip)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	return socket
}

type site struct {
	*Server
	t       *testing.T
	address string
}

func start(t *testing.T, c Config) site {
	socket := listen(t, "127.0.0.1")
	s, err := New(socket, c)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	go func() {
		packet := make([]byte, 1500)
		for n, from, err := socket.ReadFrom(packet); err == nil; n, from, err = socket.ReadFrom(packet) {
			s.Take(packet[:n], from)
		}
	}()
	return site{s, t, socket.LocalAddr().String()}
}

func (s site) client(username, password string) *turn.Client {
	client, err := turn.NewClient(&turn.ClientConfig{
		STUNServerAddr: s.address, TURNServerAddr: s.address, Username: username, Password: password,
		Conn: listen(s.t, "127.0.0.1"), LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard},
	})
	require.NoError(s.t, err)
	require.NoError(s.t, client.Listen())
	s.t.Cleanup(client.Close)
	return client
}

func (s site) allocate(p *Pass) net.PacketConn {
	relay, err := s.client(p.Issue(time.Now())).Allocate()
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = relay.Close() })
	return relay
}

func send(t *testing.T, from, to net.PacketConn, text string) {
	_, err := from.WriteTo([]byte(text), to.LocalAddr())
	require.NoError(t, err)
}

func next(t *testing.T, socket net.PacketConn) (text string, from net.Addr) {
	require.NoError(t, socket.SetReadDeadline(time.Now().Add(patience)))
	packet := make([]byte, 100)
	n, from, err := socket.ReadFrom(packet)
	require.NoError(t, err)
	return string(packet[:n]), from
}

func TestSTUNAnswersAnyoneAndTURNOnlyAFreshPass(t *testing.T) {
	s := start(t, Config{})
	seen, err := s.client("", "").SendBindingRequest()
	require.NoError(t, err)
	assert.True(t, seen.(*net.UDPAddr).IP.IsLoopback())

	pass, revoked := s.Admit("den"), s.Admit("den")
	username, _ := pass.Issue(time.Now())
	_, oldPassword := pass.Issue(time.Now().Add(-time.Hour))
	revoked.Revoke()
	for name, client := range map[string]*turn.Client{
		"stranger": s.client("9999999999:x", "x"),
		"forged":   s.client(username, oldPassword),
		"expired":  s.client(pass.Issue(time.Now().Add(-Lifetime - 2*time.Second))),
		"revoked":  s.client(revoked.Issue(time.Now())),
	} {
		_, err := client.Allocate()
		require.Error(t, err, name)
	}
	s.allocate(pass)
	assert.Equal(t, 1, s.Relays())
	pass.Revoke()
	assert.Zero(t, s.Relays())
	require.Eventually(t, func() bool { return s.turn.AllocationCount() == 0 }, patience, time.Millisecond)
}

func TestRelaysReachThoseOfTheirRoomAtAPublicAddressAndWithinThePorts(t *testing.T) {
	const low = 23_450
	s := start(t, Config{Public: netip.MustParseAddr("127.0.0.9"), Ports: [2]uint16{low, low + 9}})
	a, b, stranger := s.allocate(s.Admit("den")), s.allocate(s.Admit("den")), s.allocate(s.Admit("attic"))
	assert.Regexp(t, `^127\.0\.0\.9:2345\d$`, a.LocalAddr().String())
	send(t, b, a, "this lets b hear from the address")
	send(t, stranger, b, "from another room")
	send(t, a, b, "hello")
	text, from := next(t, b)
	assert.Equal(t, "hello", text)
	assert.Equal(t, a.LocalAddr().String(), from.String())
}

func TestNoRelayReachesThisMachineUnlessAllowed(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		s := start(t, Config{ToPrivate: allowed})
		pass, service := s.Admit("den"), listen(t, "127.0.0.1")
		relay, other := s.allocate(pass), s.allocate(pass)
		send(t, other, relay, "this lets the other hear from the address")
		send(t, relay, service, "relayed")
		send(t, relay, other, "the server has dealt with that")
		next(t, other)
		send(t, service, service, "nothing came")
		text, _ := next(t, service)
		assert.Equal(t, allowed, text == "relayed")
		_, err := relay.WriteTo([]byte("x"), listen(t, "127.0.0.2").LocalAddr())
		assert.Equal(t, allowed, err == nil)
	}
}

func TestWhichAddressesAreInward(t *testing.T) {
	s := &Server{Config: Config{Public: netip.MustParseAddr("203.0.113.1")}, own: []netip.Addr{netip.MustParseAddr("203.0.113.2")}}
	for _, text := range []string{
		"127.0.0.1", "::1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "fe80::1", "fd00::1", "100.64.0.1", "0.0.0.0", "0.1.2.3",
		"224.0.0.1", "255.255.255.255", "64:ff9b::a00:1", "2002:a00:1::", "203.0.113.1", "203.0.113.2",
	} {
		assert.False(t, s.mayReach(netip.MustParseAddr(text)), text)
	}
	assert.True(t, s.mayReach(netip.MustParseAddr("203.0.113.3")))
	assert.True(t, s.mayReach(netip.MustParseAddr("2001:db8::1")))
}

func TestOnePassHasLimitedRelays(t *testing.T) {
	s := start(t, Config{})
	pass := s.Admit("den")
	for range maxRelays {
		s.allocate(pass)
	}
	_, err := s.client(pass.Issue(time.Now())).Allocate()
	require.Error(t, err)
	s.allocate(s.Admit("den"))
}
