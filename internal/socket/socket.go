// Package socket carries the records of package signal between a peer and the server,
// over a WebSocket or over QUIC. A browser's build has only its own WebSocket.
package socket

import (
	"errors"
	"net/url"
)

// What a Socket's Via returns.
const (
	ViaQUIC      = "quic"
	ViaWebSocket = "websocket"
)

// The errors that trying again will not mend.
var (
	ErrTooBig    = errors.New("it sent a message that is too big")
	ErrUntrusted = errors.New("its certificate is not trusted")
)

// A Socket is one connection. Each of its methods may run beside the others, on one
// goroutine at a time. Its errors are fit to follow "cannot reach the server: ".
type Socket interface {
	// Read returns the next record of the stream, which is valid until the next call.
	Read() ([]byte, error)
	// Write adds one to the stream, and may block.
	Write(record []byte) error

	// ReadDatagram returns the next record that came outside the stream. Its error is
	// errors.ErrUnsupported if none can.
	ReadDatagram() ([]byte, error)
	// WriteDatagram sends a record that may be lost, and may block too.
	WriteDatagram(record []byte) error

	Via() string
	// Close interrupts every other method.
	Close()
}

// A Target is a server to dial.
type Target struct {
	URL *url.URL // of its WebSocket

	// Via is the one kind of socket to make. If it is empty, QUIC is tried first.
	Via string

	// Fingerprint is that of the key which the server must show over QUIC. If it is
	// empty, the server is asked for it over the WebSocket. If not, no WebSocket
	// without TLS is made, since that would prove nothing.
	Fingerprint string
}

// isText reports whether a record is JSON. A browser mangles any other bytes that go as text.
func isText(record []byte) bool { return len(record) > 0 && record[0] == '{' }
