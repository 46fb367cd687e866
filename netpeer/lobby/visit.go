package lobby

import (
	"context"
	"errors"
	"fmt"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/uplink"
	"github.com/retick/retick/netpeer"
)

// maxVisitMoves is how often one visit follows a server's word to ask elsewhere.
const maxVisitMoves = 8

// Visit returns a link to the server that has a shared room, for package authority, and what carries
// it. It uses Server, Fingerprint, Credential, Via, Room, Game and Name. With the server's
// operator token, the link is an operator's. The names of shared rooms are apart from those of matches.
func Visit(ctx context.Context, c Config, operatorToken string) (netpeer.Link, Via, error) {
	request := signal.Request{Room: c.Room, Game: c.Game, Name: c.Name, Credential: c.Credential, Token: operatorToken}
	if err := request.CheckNames(); err != nil {
		return nil, "", fmt.Errorf("%w: %w", ErrBadName, err)
	}
	target, err := c.target()
	for moves := 0; err == nil; moves++ {
		line := connection{target: target}
		s, _, failure := line.inquire(ctx, signal.Message{Type: signal.Visit, Request: request}, signal.Admitted, movePatience)
		if failure == nil {
			return uplink.New(s, signal.Rate{}), Via(s.Via()), nil
		}
		m, moved := errors.AsType[*move](failure)
		if !moved || moves == maxVisitMoves {
			return nil, "", failure
		}
		target, err = m.from(target)
	}
	return nil, "", err
}
