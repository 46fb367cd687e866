package harness

import (
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

const (
	freshInterval = 30 // frames between restores into a fresh world
	repeats       = 32 // runs of a step that differed, to see whether it ever agrees with itself

	restoredSlot = session.MaxWindow + 2 // past those of any window
)

// syncOptions say how a sync test is run.
type syncOptions struct {
	Window    int
	Budget    int  // for the traces of all but the straight run
	Processes bool // keep the logs for fresh processes
}

// A syncRun plays one course of inputs straight through in one world, which is watched
// for stray writes, and holds others to that.
type syncRun struct {
	syncOptions
	game   *sim.Game
	config sim.Config
	first  start
	frames int // at most
	inputs iter.Seq2[[]input.Seat, error]
	report *SyncReport

	progress func(frames int)
	tape     tape

	straight *sim.World
	twin     *sim.World // runs straight through too
	uncached *sim.World // has its caches built afresh for each step
	rolling  *sim.World // mispredicts each step, and rolls back
	fresh    *sim.World // is replaced now and then by one that is restored from bytes

	depths     fixed.Rand
	wrongBots  []*sim.Bot
	wrongSeats []input.Seat
	history    [][]input.Seat // by slot
}

// newWorld returns a world at the first state.
func (t *syncRun) newWorld(options trace.Options) (*sim.World, error) {
	world, err := sim.NewWorld(t.game, t.config)
	if err != nil {
		return nil, err
	}
	if t.first.state != nil {
		if err := world.Decode(0, t.first.state); err != nil {
			return nil, err
		}
		world.Load(0)
	}
	backstage.Of(world).Trace(options)
	return world, nil
}

func (t *syncRun) prepare() (err error) {
	t.Window, t.report, t.progress = max(t.Window, 1), &SyncReport{Game: t.game.Name(), Skipped: []string{}}, func(int) {}
	if t.straight, err = t.newWorld(trace.Options{Budget: math.MaxInt, Assets: true}); err != nil {
		return err
	}
	for _, world := range []**sim.World{&t.twin, &t.uncached, &t.rolling} {
		if *world, err = t.newWorld(trace.Options{Budget: t.Budget}); err != nil {
			return err
		}
	}
	t.depths, t.wrongSeats = fixed.NewRand(t.config.Seed, faultStream), t.straight.Input().NewSeats(t.config.Players)
	for range t.Window + 2 {
		t.history = append(t.history, t.straight.Input().NewSeats(t.config.Players))
	}
	// Wrong inputs come from bots, which play the next seat along.
	for seat := range t.wrongSeats {
		t.wrongBots = append(t.wrongBots, t.straight.NewBot((seat+1)%len(t.wrongSeats), ^t.config.Seed, &t.wrongSeats[seat]))
	}
	return nil
}

func (t *syncRun) slot(frame int) int { return frame % len(t.history) }

// run fills in the report, as far as this process can.
func (t *syncRun) run(ctx context.Context) {
	err := catch(func() error {
		if err := t.begin(); err != nil {
			return err
		}
		for seats, err := range t.inputs {
			if ctx.Err() != nil {
				return errInterrupted
			}
			if err == nil {
				err = t.step(t.first.frame+t.report.Frames, seats)
			}
			if err != nil {
				return err
			}
			t.progress(t.report.Frames)
		}
		return t.repeatLast()
	})
	t.report.Log = t.tape.close()
	if t.report.conclude(err); t.report.Evidence != nil {
		t.report.Evidence.Log = t.report.Log
	}
}

func (t *syncRun) begin() error {
	slot := t.slot(t.first.frame)
	if err := t.straight.Save(slot); err != nil {
		return err
	}
	t.first.manifest, t.first.hash = t.straight.Manifest(), t.straight.Hash(slot)
	t.report.Hash = desync.Hash(t.first.hash)
	t.tape.begin(t)
	if err := t.straight.Check(); err != nil {
		return finding{KindInvariant, err}
	}
	for _, world := range []*sim.World{t.twin, t.uncached, t.rolling} {
		if err := t.compare(world, t.first.frame, KindUnrepeatable); err != nil {
			return err
		}
	}
	for range repeats / 2 { // Start runs once in a world, so chance has had little time to show
		world, err := t.newWorld(trace.Options{})
		if err == nil {
			err = t.compare(world, t.first.frame, KindUnrepeatable)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *syncRun) step(frame int, given []input.Seat) error {
	seats, next := t.history[t.slot(frame)], t.slot(frame+1)
	for i := range seats {
		seats[i].CopyFrom(&given[i])
		t.wrongSeats[i].ClearCommands()
		t.wrongBots[i].Play()
	}
	t.tape.give(seats)
	if err := t.checkSerializer(frame, seats); err != nil {
		return err
	}
	t.straight.Settle(max(frame-t.Window, t.first.frame)) // so that its trace reaches as far back as a rollback
	t.straight.Advance(seats)
	if err := t.straight.Save(next); err != nil {
		return err
	}
	t.tape.record(t, next)
	if t.report.Desync = desync.StrayOf(t.straight); t.report.Desync != nil {
		return finding{KindStray, fmt.Errorf("a write goes round the engine at %v", t.report.Desync)}
	}
	if err := t.straight.Check(); err != nil {
		return finding{KindInvariant, err}
	}

	for _, follow := range []func(int) error{t.followTwin, t.followUncached, t.followFresh, t.rollBack} {
		if err := follow(frame); err != nil {
			return err
		}
	}
	t.report.Frames, t.report.Hash = frame+1-t.first.frame, desync.Hash(t.straight.Hash(next))
	return nil
}
