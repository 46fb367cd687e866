//go:build !js

package socket

import (
	"bytes"
	"context"
	"errors"

	"github.com/coder/websocket"

	"github.com/retick/retick/internal/signal"
)

// A WebSocket sends messages as text, and all else as binary.
type WebSocket struct {
	Conn   *websocket.Conn
	record bytes.Buffer
}

// NewWebSocket takes over a connection.
func NewWebSocket(conn *websocket.Conn) *WebSocket {
	conn.SetReadLimit(signal.MaxMessage)
	return &WebSocket{Conn: conn}
}

func (s *WebSocket) Read() ([]byte, error) {
	_, message, err := s.Conn.Reader(context.Background())
	if s.record.Reset(); err == nil {
		_, err = s.record.ReadFrom(message)
	}
	if errors.Is(err, websocket.ErrMessageTooBig) {
		return nil, ErrTooBig
	}
	return s.record.Bytes(), err
}

func (s *WebSocket) Write(record []byte) error {
	kind := websocket.MessageText
	if !isText(record) {
		kind = websocket.MessageBinary
	}
	return s.Conn.Write(context.Background(), kind, record)
}

// ReadDatagram has none: they come through Read.
func (s *WebSocket) ReadDatagram() ([]byte, error) { return nil, errors.ErrUnsupported }

// WriteDatagram is Write.
func (s *WebSocket) WriteDatagram(record []byte) error { return s.Write(record) }

// Via returns ViaWebSocket.
func (s *WebSocket) Via() string { return ViaWebSocket }

// Close says no goodbye.
func (s *WebSocket) Close() { _ = s.Conn.CloseNow() }
