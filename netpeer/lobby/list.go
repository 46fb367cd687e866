package lobby

import (
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

// A Listing is a room that has a seat to offer.
type Listing struct {
	Room    string `json:"room"`
	Game    string `json:"game"`
	Mode    string `json:"mode"`
	Joined  int    `json:"joined"`
	Players int    `json:"players"`
	Hosted  bool   `json:"hosted"`
	Locked  bool   `json:"locked"` // it has a password
	Playing bool   `json:"playing"`
}

// List returns up to 100 of the open rooms that are Config.Listed: those that wait first, and of
// those the fullest. It uses Server, Fingerprint and Credential, and Game and Mode if they are set.
func List(ctx context.Context, c Config) ([]Listing, error) {
	target, err := c.target()
	if err != nil {
		return nil, err
	}
	line, request := connection{target: target}, signal.Request{Game: c.Game, Mode: c.Mode, Credential: c.Credential}
	s, answer, err := line.inquire(ctx, signal.Message{Type: signal.List, Request: request}, signal.Rooms, serverTimeout)
	if err != nil {
		return nil, err
	}
	s.Close()
	return listings(answer.Rooms)
}

// inquire dials, and has one exchange. The socket is the caller's if the answer is the wanted one.
func (c *connection) inquire(ctx context.Context, question signal.Message, wanted signal.Type, limit time.Duration) (socket.Socket, signal.Message, error) {
	s, err := c.dial(ctx, serverTimeout)
	if err != nil {
		return nil, signal.Message{}, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, limit, c.unreachable(errSilence(limit)))
	defer cancel()
	inTime := context.AfterFunc(limited, s.Close)

	question.Version = signal.Version
	_ = s.Write(question.Encode()) // the reading says more
	answer := c.read(s, nil)
	switch {
	case !inTime():
		err = context.Cause(limited)
	case answer.err != nil:
		err = answer.err
	case answer.Type == signal.Refused:
		err = refused(answer.Message)
	case answer.Type != wanted:
		err = unexpected(answer.Message)
	}
	if err != nil {
		s.Close()
	}
	return s, answer.Message, err
}

func listings(rooms []signal.Listing) ([]Listing, error) {
	all := make([]Listing, len(rooms))
	for i, room := range rooms {
		if err := room.Check(); err != nil {
			return nil, fmt.Errorf("%w: in its list, %w", ErrProtocol, err)
		}
		all[i] = Listing(room)
	}
	return all, nil
}
