package starter

import (
	"bytes"
	"errors"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/starter/project/game"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A renamed world is the project's in all but its code's name for the game, which no hash covers.
type renamed struct {
	*sim.World
	name string
}

func (r renamed) Manifest() snapshot.Manifest {
	m := r.World.Manifest()
	m.Game = r.name
	return m
}

// record returns the log of a match between two bots.
func record(name string) ([]byte, error) {
	const seed = 1
	world, err := sim.NewWorld(game.Game, sim.Config{Players: 2, Seed: seed})
	if err != nil {
		return nil, err
	}
	seats := world.Input().NewSeats(2)
	bots := []*sim.Bot{world.NewBot(0, seed, &seats[0]), world.NewBot(1, seed, &seats[1])}

	var log bytes.Buffer
	writer := replay.NewWriter(&log, renamed{world, name}, replay.Options{})
	if err := world.Save(0); err != nil {
		return nil, err
	}
	writer.Begin(0, world.Hash(0), 0)
	for err == nil && !world.Ended() {
		for _, bot := range bots {
			bot.Play()
		}
		world.Advance(seats)
		err = world.Save(0)
		writer.Record(seats, world.Hash(0), 0)
	}
	writer.Finish(world.Result())
	err = errors.Join(err, writer.Close())
	return log.Bytes(), err
}
