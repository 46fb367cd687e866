//go:build !js

package lobby

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/coder/websocket"

	"github.com/retick/retick/internal/signal"
)

// A socket is a WebSocket. One goroutine may read while another writes, and closing
// interrupts both. Its errors are fit to follow "cannot reach the server: ".
type socket struct{ conn *websocket.Conn }

func dial(ctx context.Context, url string) (*socket, error) {
	conn, response, err := websocket.Dial(ctx, url, nil)
	if err != nil && response != nil {
		return nil, fmt.Errorf("something else answers there, with HTTP status %d", response.StatusCode)
	} else if err != nil {
		return nil, rootCause(err)
	}
	conn.SetReadLimit(signal.MaxMessage)
	return &socket{conn}, nil
}

// rootCause drops the layers that tell a player nothing, to leave such as "connection refused".
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if errors.Is(err, io.EOF) || websocket.CloseStatus(err) >= 0 {
		return errors.New("it hung up")
	}
	return err
}

func (s *socket) read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	if errors.Is(err, websocket.ErrMessageTooBig) {
		return nil, errTooBig
	}
	return data, rootCause(err)
}

// write reports nothing: a failure ends the connection, and the reader then has
// the better story, such as the refusal that came first.
func (s *socket) write(data []byte) {
	_ = s.conn.Write(context.Background(), websocket.MessageText, data)
}

func (s *socket) close() { _ = s.conn.CloseNow() }
