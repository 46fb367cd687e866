package lobby

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/retick/retick/internal/signal"
)

const (
	// serverTimeout is how long the server may take over what it should do at once.
	serverTimeout = 10 * time.Second

	// leaveTimeout is shorter, because someone is waiting to quit.
	leaveTimeout = 2 * time.Second
)

// A connection is the WebSocket to the server. It is read for as long as we are
// in the room, because reading is what answers the server's pings.
type connection struct {
	conn     *websocket.Conn
	messages chan signal.Message
	ignoring chan struct{} // nobody will take another message
	ignore   func()        // closes ignoring
	ended    chan struct{}
	err      error // why it ended
}

func dial(ctx context.Context, server string) (*connection, error) {
	u, err := endpoint(server)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	conn, _, err := websocket.Dial(limited, u.String(), nil)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && limited.Err() != nil:
		return nil, errNoAnswer
	case err != nil:
		return nil, fmt.Errorf("%w at %s: %w", ErrNoServer, u.Host, rootCause(err))
	}
	conn.SetReadLimit(signal.MaxMessage)

	c := &connection{
		conn:     conn,
		messages: make(chan signal.Message),
		ignoring: make(chan struct{}),
		ended:    make(chan struct{}),
	}
	c.ignore = sync.OnceFunc(func() { close(c.ignoring) })
	go c.read()
	return c, nil
}

// rootCause drops the layers that tell a player nothing, to leave such as "connection refused".
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (c *connection) read() {
	defer close(c.ended)
	for c.err == nil {
		switch m, err := signal.Read(context.Background(), c.conn); {
		case errors.Is(err, signal.ErrMalformed), errors.Is(err, websocket.ErrMessageTooBig):
			c.err = fmt.Errorf("%w: %w", ErrProtocol, err)
		case err != nil:
			c.err = fmt.Errorf("%w: the connection was lost: %w", ErrNoServer, rootCause(err))
		case m.Type == signal.Refused:
			c.err = refused(m)
		default:
			select {
			case c.messages <- m:
			case <-c.ignoring:
			}
		}
	}
	_ = c.conn.CloseNow() // c.err already says what went wrong
}

// receive returns the next message. A refusal is an error.
func (c *connection) receive(ctx context.Context) (signal.Message, error) {
	select {
	case m := <-c.messages:
		return m, nil
	case <-c.ended:
		return signal.Message{}, c.err
	case <-ctx.Done():
		return signal.Message{}, context.Cause(ctx)
	}
}

// send reports nothing: a failed write ends the connection, and the reader then
// has the better story, such as the refusal that came first. It takes no context
// because cancelling one write would close the connection for all.
func (c *connection) send(m signal.Message) {
	ctx, cancel := context.WithTimeout(context.Background(), serverTimeout)
	defer cancel()
	_ = c.conn.Write(ctx, websocket.MessageText, m.Encode())
}

// leave waits for the server to hang up, so that the seat is free when it returns.
func (c *connection) leave() {
	c.ignore()
	defer time.AfterFunc(leaveTimeout, func() { _ = c.conn.CloseNow() }).Stop()
	c.send(signal.Message{Type: signal.Leave})
	<-c.ended
}
