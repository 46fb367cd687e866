package harness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A brokenInvariant is a failure of the game, as opposed to a fault in a log.
type brokenInvariant struct{ error }

// A watchedWorld checks the game's invariants after every step.
type watchedWorld struct {
	*sim.World
	broken error // the first failure
}

func (w *watchedWorld) Advance(seats []input.Seat) {
	w.World.Advance(seats)
	if w.broken == nil {
		if err := w.Check(); err != nil {
			w.broken = brokenInvariant{err}
		}
	}
}

// verifyLog plays a log on a fresh world, checking hashes and invariants.
func verifyLog(log *replay.Log, world *sim.World) (Hash, error) {
	watched := &watchedWorld{World: world}
	hash, err := log.Verify(watched)
	return Hash(hash), cmp.Or(err, watched.broken)
}

// playInputs plays a log's inputs under the world's rules, which may be newer than
// the log, and checks invariants but no hashes. It records to writer, unless nil.
func playInputs(log *replay.Log, world *sim.World, writer *replay.Writer) (Hash, error) {
	if log.Options().FromSnapshot {
		if err := log.Seek(world, log.First); err != nil {
			return 0, fmt.Errorf("the log starts from a stored state, which needs the rules that made it: %w", err)
		}
	}
	if err := world.Save(0); err != nil {
		return 0, err
	}
	if writer != nil {
		writer.Begin(log.First, world.Hash(0), 0)
	}

	watched := &watchedWorld{World: world}
	translator := newTranslator(log.Manifest, world)
	for step, err := range log.Steps(log.First) {
		if err != nil {
			return 0, err
		}
		if world.Ended() {
			break
		}
		seats, err := translator.translate(step.Seats)
		if err != nil {
			return 0, fmt.Errorf("frame %d: %w", step.Frame, err)
		}
		watched.Advance(seats)
		if err := cmp.Or(world.Save(0), watched.broken); err != nil {
			return Hash(world.Hash(0)), err
		}
		if writer != nil {
			writer.Record(seats, world.Hash(0), 0)
		}
	}
	if writer != nil && (log.Finished || world.Ended()) {
		writer.Finish(world.Result())
	}
	return Hash(world.Hash(0)), nil
}

// A translator turns a log's inputs and commands into today's, matching by name.
type translator struct {
	from, to snapshot.Manifest
	kinds    []int // today's, by the log's; -1 for a command that cannot be read
	seats    []input.Seat
}

func newTranslator(from snapshot.Manifest, world *sim.World) *translator {
	t := &translator{from: from, to: world.Manifest(), seats: world.Input().NewSeats(from.Players)}
	for _, old := range from.Commands {
		t.kinds = append(t.kinds, slices.IndexFunc(t.to.Commands, func(now snapshot.Field) bool {
			return now.Name == old.Name && now.Type.String() == old.Type.String()
		}))
	}
	return t
}

func (t *translator) translate(recorded []input.Seat) ([]input.Seat, error) {
	for i := range recorded {
		old, now := &recorded[i], &t.seats[i]
		now.Present = old.Present
		now.ClearCommands()
		copy(now.Input, t.to.Input.Data) // new fields are neutral
		today := snapshot.Value{Type: t.to.Input.Type, Data: now.Input}
		if err := today.CopyFrom(snapshot.Value{Type: t.from.Input.Type, Data: old.Input}); err != nil {
			return nil, fmt.Errorf("the input: %w", err)
		}
		for kind, payload := range old.EachCommand() {
			if kind >= len(t.kinds) {
				continue // no system saw it then either
			}
			if t.kinds[kind] < 0 {
				return nil, errors.New("command " + t.from.Commands[kind].Name + " is gone, or has other fields now")
			}
			if err := now.AddCommand(t.kinds[kind], payload); err != nil {
				return nil, err
			}
		}
	}
	return t.seats, nil
}
