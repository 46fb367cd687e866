//go:build !js

package socket

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
)

// QUIC has a few times as long as the WebSocket took, within these limits. Where UDP is
// blocked, that is the delay.
const shortestTry, longestTry = 500 * time.Millisecond, 1500 * time.Millisecond

// Dial connects to a server.
func Dial(ctx context.Context, t Target) (Socket, error) {
	if t.Fingerprint != "" && t.URL.Scheme == "ws" {
		return dialQUIC(ctx, net.JoinHostPort(t.URL.Hostname(), cmp.Or(t.URL.Port(), "80")), t.Fingerprint)
	}
	began := time.Now()
	conn, response, err := websocket.Dial(ctx, t.URL.String(), nil)
	if err != nil && response != nil {
		return nil, fmt.Errorf("something else answers there, with HTTP status %d", response.StatusCode)
	} else if distrust, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, fmt.Errorf("%w: %w", ErrUntrusted, distrust.Err)
	} else if err != nil {
		return nil, Cause(err)
	}
	web := NewWebSocket(conn)
	address, offered, _ := strings.Cut(response.Header.Get(Header), " ")
	if strings.HasPrefix(address, ":") {
		address = net.JoinHostPort(t.URL.Hostname(), address[1:])
	}

	switch {
	case t.Via == ViaQUIC && address == "":
		web.Close()
		return nil, errors.New("it does not offer QUIC")
	case t.Via == ViaWebSocket || address == "":
		return web, nil
	case t.Via == "":
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(max(3*time.Since(began), shortestTry), longestTry))
		defer cancel()
	}
	s, err := dialQUIC(ctx, address, cmp.Or(t.Fingerprint, offered))
	if err != nil && t.Via == "" && (t.Fingerprint == "" || !errors.Is(err, ErrUntrusted)) {
		return web, nil
	}
	web.Close()
	return s, err
}

func dialQUIC(ctx context.Context, address, fingerprint string) (Socket, error) {
	remote, err := resolve(ctx, address)
	if err != nil {
		return nil, Cause(err)
	}
	udp, err := net.ListenUDP("udp", nil)
	if err != nil {
		return nil, Cause(err)
	}
	transport := &quic.Transport{Conn: plainConn{udp}}
	s := &QUIC{release: func() { _, _ = transport.Close(), udp.Close() }} // neither has anything to lose

	var distrust error
	pinned := &tls.Config{
		NextProtos: []string{Protocol}, InsecureSkipVerify: true, // the key is checked instead of the name
		VerifyConnection: func(state tls.ConnectionState) error {
			if shown := Fingerprint(state.PeerCertificates[0]); shown != fingerprint {
				distrust = fmt.Errorf("%w: its key has the fingerprint %s, not %.64s", ErrUntrusted, shown, fingerprint)
			}
			return distrust
		},
	}
	if s.Conn, err = transport.Dial(ctx, remote, pinned, Settings()); err == nil {
		s.Stream, err = s.Conn.OpenStream()
	}
	if err != nil {
		s.release()
		return nil, cmp.Or(distrust, fmt.Errorf("QUIC does not get through to %v, as where UDP is blocked: %w", remote, err))
	}
	return s, nil
}

// resolve prefers IPv4, as the net package does.
func resolve(ctx context.Context, address string) (*net.UDPAddr, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	ip := netip.Addr{}
	for _, a := range found {
		if a = a.Unmap(); !ip.IsValid() || a.Is4() && !ip.Is4() {
			ip = a
		}
	}
	return net.ResolveUDPAddr("udp", net.JoinHostPort(ip.String(), port))
}

// A plainConn keeps the system's buffer sizes. quic-go would ask for 7 MiB, which a player has
// no use for, and write to the log when it did not get them.
type plainConn struct{ net.PacketConn }

func (plainConn) SetReadBuffer(int) error  { return nil }
func (plainConn) SetWriteBuffer(int) error { return nil }

// Cause drops the layers of an error that tell a player nothing, to leave such as "connection refused".
func Cause(err error) error {
	if _, closed := errors.AsType[*quic.ApplicationError](err); closed || errors.Is(err, io.EOF) || websocket.CloseStatus(err) >= 0 {
		return errors.New("it hung up")
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
