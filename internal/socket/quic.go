//go:build !js

package socket

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/binary"
	"encoding/hex"
	"io"
	"slices"

	"github.com/quic-go/quic-go"

	"github.com/retick/retick/internal/signal"
)

const (
	// Protocol is the name that both ends give in the TLS handshake of QUIC.
	Protocol = "retick/1"

	// Header is where the answer to a WebSocket's request offers QUIC: a HOST:PORT, in
	// which no host means the same one, a space, and a fingerprint.
	Header = "Retick-Quic"
)

// Fingerprint returns the SHA-256 of a certificate's public key, in hexadecimal.
func Fingerprint(c *x509.Certificate) string {
	sum := sha256.Sum256(c.RawSubjectPublicKeyInfo)
	return hex.EncodeToString(sum[:])
}

// Settings returns what both ends of a QUIC connection share.
func Settings() *quic.Config {
	const window = 256 << 10
	return &quic.Config{
		EnableDatagrams: true, DisablePathMTUDiscovery: true,
		MaxIncomingStreams: -1, MaxIncomingUniStreams: -1,
		InitialStreamReceiveWindow: window, MaxStreamReceiveWindow: window,
		InitialConnectionReceiveWindow: window, MaxConnectionReceiveWindow: window,
	}
}

// A QUIC socket has one stream, on which each record follows its length in two bytes.
type QUIC struct {
	Conn   *quic.Conn
	Stream *quic.Stream

	read, written []byte
	release       func() // closes what the connection was made on
}

func (s *QUIC) Read() ([]byte, error) { return s.readFrom(s.Stream) }

func (s *QUIC) readFrom(stream io.Reader) ([]byte, error) {
	s.read = slices.Grow(s.read[:0], 2)[:2]
	if _, err := io.ReadFull(stream, s.read); err != nil {
		return nil, err
	}
	size := int(binary.LittleEndian.Uint16(s.read))
	if size > signal.MaxMessage {
		return nil, ErrTooBig
	}
	s.read = slices.Grow(s.read[:0], size)[:size]
	_, err := io.ReadFull(stream, s.read)
	return s.read, err
}

func (s *QUIC) Write(record []byte) error { return s.writeTo(s.Stream, record) }

func (s *QUIC) writeTo(stream io.Writer, record []byte) error {
	s.written = append(binary.LittleEndian.AppendUint16(s.written[:0], uint16(len(record))), record...)
	_, err := stream.Write(s.written)
	return err
}

// ReadDatagram waits for one.
func (s *QUIC) ReadDatagram() ([]byte, error) { return s.Conn.ReceiveDatagram(context.Background()) }

// WriteDatagram blocks while 32 are waiting to leave.
func (s *QUIC) WriteDatagram(record []byte) error { return s.Conn.SendDatagram(record) }

// Via returns ViaQUIC.
func (s *QUIC) Via() string { return ViaQUIC }

// Close loses what the stream has not delivered.
func (s *QUIC) Close() {
	_ = s.Conn.CloseWithError(0, "") // it cannot fail
	if s.release != nil {
		s.release()
	}
}
