// Package online puts pong online from within a game's own render loop.
package online

import (
	"cmp"
	"context"
	"time"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/netpeer/lobby"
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
	room, err := lobby.Join(ctx, where)
	if err != nil {
		return err
	}
	defer func() { _ = room.Close() }()
	world, err := sim.NewWorld(pong.Game, sim.Config{Players: 2, Seed: room.Seed})
	if err != nil {
		return err
	}
	match, err := session.New(world, session.Config{Links: room.Links, LastFrame: frames})
	if err != nil {
		return err
	}

	for driver := session.NewDriver(match); !match.Done() && ctx.Err() == nil; {
		for range driver.Due(time.Now()) {
			pong.Inputs.Set(match.Input(room.Seat), window.Pad())
			match.Tick()
		}
		for event := range match.Events() {
			window.Announce(event)
		}
		window.Draw(world)
	}
	return cmp.Or(match.Err(), ctx.Err())
}
