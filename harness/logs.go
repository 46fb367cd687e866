package harness

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
)

// A brokenInvariant is a failure of the game, as opposed to a fault in a log.
type brokenInvariant struct{ error }

// A watchedWorld checks the game's invariants after every step.
type watchedWorld struct {
	*sim.World
	steps   int
	broken  error // the first failure
	foreign bool  // a recovery has put in a state that the rules did not make
}

// watch checks a world's first state, and every one after it.
func watch(world *sim.World) *watchedWorld {
	w := &watchedWorld{World: world}
	w.check()
	return w
}

func (w *watchedWorld) Advance(seats []input.Seat) {
	w.World.Advance(seats)
	w.steps++
	w.check()
}

// Load notes a recovery in which a faulty state won. The rules do not answer for
// what follows from that.
func (w *watchedWorld) Load(slot int) {
	const spareSlot = 2
	if w.steps > 0 && w.Save(spareSlot) == nil && w.Hash(spareSlot) != w.Hash(slot) {
		w.foreign = true
	}
	w.World.Load(slot)
}

func (w *watchedWorld) check() {
	if w.broken == nil && !w.foreign {
		if err := w.Check(); err != nil {
			w.broken = brokenInvariant{err}
		}
	}
}

// An interruptible is a file that fails once its context is done. A log reads a
// chunk at a time, so that soon ends a replay.
type interruptible struct {
	ctx  context.Context
	file io.ReaderAt
}

func (i interruptible) ReadAt(data []byte, offset int64) (int, error) {
	if i.ctx.Err() != nil {
		return 0, errInterrupted
	}
	return i.file.ReadAt(data, offset)
}

// openBytes opens a log that is in memory, and makes a fresh world for it.
func openBytes(ctx context.Context, game *sim.Game, data []byte) (*replay.Log, *sim.World, error) {
	log, err := replay.Open(interruptible{ctx, bytes.NewReader(data)}, int64(len(data)))
	if err != nil {
		return nil, nil, err
	}
	world, err := sim.NewWorld(game, sim.ConfigOf(log.Manifest))
	return log, world, err
}

// verifyBytes verifies a log that is in memory.
func verifyBytes(ctx context.Context, game *sim.Game, data []byte) (*replay.Log, Hash, error) {
	log, world, err := openBytes(ctx, game, data)
	if err != nil {
		return nil, 0, err
	}
	hash, err := verifyLog(log, watch(world))
	return log, hash, err
}

// verifyLog plays a log on a fresh world, checking hashes and invariants.
func verifyLog(log *replay.Log, watched *watchedWorld) (Hash, error) {
	hash, err := log.Verify(watched)
	return Hash(hash), cmp.Or(err, watched.broken)
}

// playInputs plays a log's inputs under the world's rules, which may be newer than
// the log, and checks invariants but no hashes. It records to writer, unless nil.
// If the match now ends sooner, the later inputs do nothing, but are kept.
// Recovered states are passed over: the rules of their day made them.
func playInputs(log *replay.Log, watched *watchedWorld, writer *replay.Writer) (Hash, error) {
	world := watched.World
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

	translator := newTranslator(log.Manifest, world)
	for step, err := range log.Steps(log.First) {
		if err != nil {
			return 0, err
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
	return Hash(world.Hash(0)), watched.broken
}
