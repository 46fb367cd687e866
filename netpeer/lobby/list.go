package lobby

import (
	"context"
	"fmt"

	"github.com/retick/retick/internal/signal"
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
	line := connection{target: target}
	s, err := line.dial(ctx, serverTimeout)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	limited, cancel := context.WithTimeoutCause(ctx, serverTimeout, line.unreachable(errSilence(serverTimeout)))
	defer cancel()
	defer context.AfterFunc(limited, s.Close)()

	request := signal.Request{Game: c.Game, Mode: c.Mode, Credential: c.Credential}
	_ = s.Write(signal.Message{Version: signal.Version, Type: signal.List, Request: request}.Encode()) // the reading says more
	switch answer := line.read(s, nil); {
	case answer.err != nil && limited.Err() != nil:
		return nil, context.Cause(limited)
	case answer.err != nil:
		return nil, answer.err
	case answer.Type == signal.Refused:
		return nil, refused(answer.Message)
	case answer.Type != signal.Rooms:
		return nil, unexpected(answer.Message)
	default:
		return listings(answer.Rooms)
	}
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
