package lobby

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/internal/socket"
)

// movePatience outlasts the time in which a cluster notices that one of its servers has died.
const movePatience = 20 * time.Second

// A move is the server's word to ask again: at another server, or if none is named at the same.
type move struct{ server, fingerprint string }

func (m *move) Error() string {
	return fmt.Sprintf("%v: it sent us on to %.100q", ErrProtocol, m.server)
}

func (m *move) Unwrap() error { return ErrProtocol }

// from returns where the move leads. That must be no less safe than where we were.
func (m *move) from(t socket.Target) (socket.Target, error) {
	if m.server == "" {
		return t, nil
	}
	u, err := endpoint(m.server)
	if err != nil || t.URL.Scheme == "wss" && u.Scheme != "wss" || t.Fingerprint != "" && m.fingerprint == "" {
		return t, fmt.Errorf("%w, which is not a safe address", m)
	}
	if t.URL = u; t.Fingerprint != "" {
		t.Fingerprint = m.fingerprint
	}
	return t, nil
}

// seek converses with each server that we are sent to, until one has seated or refused us.
// If one of those fails, the first is asked again.
func (c *connection) seek(ctx context.Context, s socket.Socket) error {
	first, restless, pause := c.target, time.Now(), time.Duration(0)
	err := c.converse(ctx, s, serverTimeout)
	var lastFailure error
	for asked := restless; c.place.Member == 0 && !c.isLeaving(); {
		if time.Since(asked) > serverTimeout+longestPause { // we had settled there
			restless, pause, lastFailure = time.Now(), 0, nil
		}
		if m, moved := errors.AsType[*move](err); moved {
			if c.target, err = m.from(c.target); err != nil {
				return err
			}
		} else if errors.Is(err, ErrNoServer) && c.target.URL.String() != first.URL.String() {
			c.target, lastFailure = first, err
		} else {
			return err
		}
		if time.Since(restless) > movePatience {
			return errors.Join(fmt.Errorf("%w that has the room: we were sent back and forth for %v", ErrNoServer, movePatience), lastFailure)
		}

		c.pause(pause)
		pause, asked, c.answered = min(2*pause+firstPause/10, longestPause), time.Now(), false
		c.outbox.take()    // it was meant for the last server
		if c.isLeaving() { // and may have had our goodbye
			break
		}
		if s, err = c.dial(ctx, serverTimeout); err == nil {
			err = c.converse(ctx, s, serverTimeout)
		}
	}
	return err
}
