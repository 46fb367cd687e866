// Package online puts pong online from within a game's own render loop.
package online

import (
	"cmp"
	"context"
	"time"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// A Window is what a graphics library provides.
type Window interface {
	// Pad returns what the player is pressing.
	Pad() pong.Input
	// Draw shows a state, and waits for the display.
	Draw(sim.View)
	// Announce tells the player what has become of the match.
	Announce(session.Event)
}

// Play joins a room for two, and plays a match of the given number of frames.
func Play(ctx context.Context, where lobby.Config, frames int, window Window) error {
	match, err := play.Join(ctx, play.Config{Game: pong.Game, Room: where, Session: session.Config{LastFrame: frames}})
	if err != nil {
		return err
	}
	defer func() { _ = match.Close() }()

	for !match.Done() && ctx.Err() == nil {
		match.Update(time.Now(), func(seat *input.Seat) { pong.Inputs.Set(seat, window.Pad()) })
		for event := range match.Events() {
			window.Announce(event)
		}
		window.Draw(match.World)
	}
	return cmp.Or(match.Err(), ctx.Err())
}
