package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

const (
	freshInterval = 30 // frames between restores into a fresh world
	repeats       = 32 // runs of a step that differed, to see whether it ever agrees with itself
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
	first  int    // frame
	start  []byte // the state of that frame, unless the config builds it
	frames int    // at most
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
func (t *syncRun) newWorld(options sim.TraceOptions) (*sim.World, error) {
	world, err := sim.NewWorld(t.game, t.config)
	if err != nil {
		return nil, err
	}
	if t.start != nil {
		if err := world.Decode(0, t.start); err != nil {
			return nil, err
		}
		world.Load(0)
	}
	world.Trace(options)
	return world, nil
}

func (t *syncRun) prepare() (err error) {
	t.Window, t.report, t.progress = max(t.Window, 1), &SyncReport{Game: t.game.Name(), Skipped: []string{}}, func(int) {}
	if t.straight, err = t.newWorld(sim.TraceOptions{Budget: math.MaxInt, Assets: true}); err != nil {
		return err
	}
	for _, world := range []**sim.World{&t.twin, &t.uncached, &t.rolling} {
		if *world, err = t.newWorld(sim.TraceOptions{Budget: t.Budget}); err != nil {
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
				err = t.step(t.first+t.report.Frames, seats)
			}
			if err != nil {
				return err
			}
			t.progress(t.report.Frames)
		}
		return nil
	})
	t.report.Log = t.tape.close()
	if t.report.conclude(err); t.report.Evidence != nil {
		t.report.Evidence.Log = t.report.Log
	}
}

func (t *syncRun) begin() error {
	slot := t.slot(t.first)
	if err := t.straight.Save(slot); err != nil {
		return err
	}
	t.report.Hash = Hash(t.straight.Hash(slot))
	t.tape.begin(t, slot)
	if err := t.straight.Check(); err != nil {
		return finding{KindInvariant, err}
	}
	return errors.Join(t.rolling.Save(slot), t.compare(t.twin, t.first, KindUnrepeatable))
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
	t.straight.Settle(max(frame-t.Window, t.first)) // so that its trace reaches as far back as a rollback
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
	t.report.Frames, t.report.Hash = frame+1-t.first, Hash(t.straight.Hash(next))
	return nil
}

func (t *syncRun) checkSerializer(frame int, seats []input.Seat) error {
	format := t.straight.Input()
	for seat := range seats {
		given, carried := format.RoundTrip(seats[seat].Input)
		if !seats[seat].Present || bytes.Equal(given, carried) {
			continue
		}
		heading := snapshot.Heading{Name: fmt.Sprint("input of seat ", seat), Type: format.Neutral().Type}
		for d := range heading.Diff(0, snapshot.ID{}, given, carried) {
			place := desync.PlaceOf(frame, d)
			place.Sides, place.Explanation = []string{"given", "decoded"}, "The input's Serializer does not carry it. If that is meant, have Validate round it in the same way."
			t.report.Desync = &place
			return finding{KindSerializer, fmt.Errorf("an input does not survive its serializer at %v", place)}
		}
	}
	return nil
}

func (t *syncRun) follow(world *sim.World, frame int, kind Kind) error {
	world.Settle(frame) // so that its trace keeps only this step
	world.Advance(t.history[t.slot(frame)])
	return t.compare(world, frame+1, kind)
}

func (t *syncRun) followTwin(frame int) error { return t.follow(t.twin, frame, KindUnrepeatable) }

func (t *syncRun) followUncached(frame int) error {
	t.uncached.DropCaches()
	return t.follow(t.uncached, frame, KindCache)
}

func (t *syncRun) followFresh(frame int) (err error) {
	if (frame-t.first)%freshInterval == 0 {
		if t.fresh, err = t.restored(frame); err != nil {
			return err
		}
	}
	return t.follow(t.fresh, frame, KindRestore)
}

// restored returns a new world that holds a state of the straight run, live and in slot 0.
func (t *syncRun) restored(frame int) (*sim.World, error) {
	world, err := t.newWorld(sim.TraceOptions{Budget: t.Budget})
	if err == nil {
		err = world.Decode(0, t.straight.Encode(t.slot(frame)))
	}
	if err == nil {
		world.Load(0)
	}
	return world, err
}

// rollBack mispredicts a frame, then goes back a random depth, and replays.
func (t *syncRun) rollBack(frame int) error {
	t.rolling.Advance(t.wrongSeats)
	from := max(frame-t.depths.IntN(t.Window), t.first)
	t.rolling.Load(t.slot(from))
	for again := from; again <= frame; again++ {
		if err := t.follow(t.rolling, again, KindRollback); err != nil {
			return err
		}
	}
	return nil
}

// compare saves a world's live state, which should be the straight run's at frame.
func (t *syncRun) compare(world *sim.World, frame int, kind Kind) error {
	slot := t.slot(frame)
	if err := world.Save(slot); err != nil || world.Hash(slot) == t.straight.Hash(slot) {
		return err
	}
	from := max(frame-1, t.first)
	r := &desync.Report{Manifest: t.straight.Manifest(), BeforeFrame: from, Accounts: []desync.Account{
		desync.AccountOf("straight run", t.straight, from, frame, slot),
		desync.AccountOf(kind.side(), world, from, frame, slot),
	}}
	if from < frame {
		if r.Before = t.straight.Encode(t.slot(from)); !t.isRepeatable(from) {
			kind = KindUnrepeatable
		}
	}
	r.Diagnose(t.game)
	t.report.Evidence, t.report.Desync = r, r.Place
	return finding{kind, fmt.Errorf("%s at %v", kind.symptom(), r.Place)}
}

// isRepeatable reports whether a step always gives one result from one state.
func (t *syncRun) isRepeatable(frame int) bool {
	world, err := t.restored(frame)
	var first uint64
	for i := 0; i < repeats && err == nil; i++ {
		world.Load(0)
		world.DropCaches()
		world.Advance(t.history[t.slot(frame)])
		if err = world.Save(1); i == 0 {
			first = world.Hash(1)
		} else if world.Hash(1) != first {
			return false
		}
	}
	return true
}
