package harness

import (
	"context"

	"github.com/retick/retick/sim"
)

// playOffline has bots play one world, with no network, to the scenario's last frame
// or the end of the match.
func playOffline(ctx context.Context, game *sim.Game, scenario Scenario, progress func(frame int)) (*sim.World, error) {
	config, world, err := scenario.newWorld(game)
	if err != nil {
		return nil, err
	}
	seats := world.Input().NewSeats(config.Players)
	bots := make([]*sim.Bot, len(seats))
	for seat := range bots {
		bots[seat] = world.NewBot(seat, config.Seed, &seats[seat])
	}
	for world.Frame() < scenario.Frames && !world.Ended() {
		if ctx.Err() != nil {
			return nil, errInterrupted
		}
		for _, bot := range bots {
			bot.Out.ClearCommands()
			bot.Play()
		}
		world.Advance(seats)
		progress(world.Frame())
	}
	return world, nil
}
