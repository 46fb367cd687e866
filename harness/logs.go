package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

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

// with gives use the log, or that of a desync report.
func (s logSource) with(use func(file io.ReaderAt, size int64) error) error {
	if s.Data != nil {
		return use(bytes.NewReader(s.Data), int64(len(s.Data)))
	}
	return withFile(s.Path, func(file *os.File, size int64) error {
		if !isReport(file) || size > desync.MaxBytes {
			return use(file, size)
		}
		data, err := io.ReadAll(io.NewSectionReader(file, 0, size))
		if err != nil {
			return err
		}
		report, err := desync.Parse(data)
		if err != nil {
			return err
		}
		if report.Log == nil {
			return errors.New("the report holds no log")
		}
		return use(bytes.NewReader(report.Log), int64(len(report.Log)))
	})
}

func isReport(file io.ReaderAt) bool {
	start := make([]byte, 4)
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == "PK\x03\x04"
}

// read returns the whole log.
func (s logSource) read() (data []byte, err error) {
	err = s.with(func(file io.ReaderAt, size int64) error {
		if _, err := replay.Open(file, size); err != nil {
			return err
		}
		data, err = io.ReadAll(io.NewSectionReader(file, 0, size))
		return err
	})
	return data, err
}

func openLog(ctx context.Context, data []byte) (*replay.Log, error) {
	return replay.Open(interruptible{ctx, bytes.NewReader(data)}, int64(len(data)))
}

// openBytes opens a log that is in memory, and makes a fresh world for it.
func openBytes(ctx context.Context, game *sim.Game, data []byte) (*replay.Log, *sim.World, error) {
	log, err := openLog(ctx, data)
	if err != nil {
		return nil, nil, err
	}
	world, err := sim.NewWorld(game, sim.ConfigOf(log.Manifest))
	return log, world, err
}

// verifyBytes verifies a log that is in memory.
func verifyBytes(ctx context.Context, game *sim.Game, data []byte) (*replay.Log, desync.Hash, error) {
	log, world, err := openBytes(ctx, game, data)
	if err != nil {
		return nil, 0, err
	}
	hash, err := verifyLog(log, watch(world))
	return log, hash, err
}

// verifyLog plays a log on a fresh world, checking hashes and invariants.
func verifyLog(log *replay.Log, watched *watchedWorld) (desync.Hash, error) {
	hash, err := log.Verify(watched)
	return desync.Hash(hash), cmp.Or(err, watched.broken)
}

// worldFor returns a world for a log's match.
func worldFor(game *sim.Game, log *replay.Log) (*sim.World, error) {
	world, err := sim.NewWorld(game, sim.ConfigOf(log.Manifest))
	if err != nil {
		return nil, explainRefusal(game, log, err)
	}
	return world, nil
}

// explainRefusal says so if a game refuses a log's match because its rules have changed since.
func explainRefusal(game *sim.Game, log *replay.Log, refusal error) error {
	if usual, err := sim.NewWorld(game, sim.Config{Players: playersNear(game, 1)}); err == nil {
		return cmp.Or(usual.Manifest().CompareRules(log.Manifest, "in the log"), refusal)
	}
	return refusal
}

// startOf returns a world of today's rules with a log's first state, live and in slot 0.
func startOf(game *sim.Game, log *replay.Log) (*sim.World, error) {
	world, err := worldFor(game, log)
	if err != nil {
		return nil, err
	}
	if !log.Options().FromSnapshot {
		return world, world.Save(0)
	}
	state, err := log.State(log.First)
	if err != nil {
		return nil, err
	}
	if world.Manifest().CompareRules(log.Manifest, "") == nil {
		err = world.Decode(0, state)
	} else {
		err = world.Migrate(0, snapshot.Save{Manifest: log.Manifest, State: state})
	}
	if err != nil {
		return nil, fmt.Errorf("the log starts from a stored state: %w", err)
	}
	world.Load(0)
	return world, nil
}

// todaysInputs yields a log's steps for a world whose rules may be newer.
func todaysInputs(log *replay.Log, world *sim.World) iter.Seq2[[]input.Seat, error] {
	return func(yield func([]input.Seat, error) bool) {
		translator := newTranslator(log.Manifest, world)
		for step, err := range log.Steps(log.First) {
			var seats []input.Seat
			if err == nil {
				if seats, err = translator.translate(step.Seats); err != nil {
					err = fmt.Errorf("frame %d: %w", step.Frame, err)
				}
			}
			if !yield(seats, err) {
				return
			}
		}
	}
}
