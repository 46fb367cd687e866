package harness

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

func (t *syncRun) checkSerializer(frame int, seats []input.Seat) error {
	format := t.straight.Input()
	for seat := range seats {
		given, carried := format.RoundTrip(seats[seat].Input)
		if !seats[seat].Present || bytes.Equal(given, carried) {
			continue
		}
		heading := snapshot.Heading{Name: fmt.Sprint("input of seat ", seat), Type: format.Neutral().Type}
		for d := range backstage.Of(heading).Diff(0, snapshot.ID{}, given, carried) {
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
	backstage.Of(t.uncached).DropCaches()
	return t.follow(t.uncached, frame, KindCache)
}

func (t *syncRun) followFresh(frame int) (err error) {
	if (frame-t.first.frame)%freshInterval == 0 {
		if t.fresh, err = t.restored(frame); err != nil {
			return err
		}
	}
	return t.follow(t.fresh, frame, KindRestore)
}

// restored returns a new world that holds a state of the straight run, live and in restoredSlot.
func (t *syncRun) restored(frame int) (*sim.World, error) {
	world, err := t.newWorld(trace.Options{Budget: t.Budget})
	if err == nil {
		err = world.Decode(restoredSlot, t.straight.Encode(t.slot(frame)))
	}
	if err == nil {
		world.Load(restoredSlot)
	}
	return world, err
}

// rollBack mispredicts a frame, then goes back a random depth, and replays.
func (t *syncRun) rollBack(frame int) error {
	t.rolling.Advance(t.wrongSeats)
	from := max(frame-t.depths.IntN(t.Window), t.first.frame)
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
	from := max(frame-1, t.first.frame)
	r := &desync.Report{Manifest: t.first.manifest, BeforeFrame: from, Accounts: []desync.Account{
		desync.AccountOf("straight run", t.straight, from, frame, slot),
		desync.AccountOf(kind.side(), world, from, frame, slot),
	}}
	if from < frame {
		if r.Before = t.straight.Encode(t.slot(from)); !t.isRepeatable(from) {
			kind, r.Accounts[1].Name = KindUnrepeatable, KindUnrepeatable.side()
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
		world.Load(restoredSlot)
		backstage.Of(world).DropCaches()
		world.Advance(t.history[t.slot(frame)])
		if err = world.Save(1); i == 0 {
			first = world.Hash(1)
		} else if world.Hash(1) != first {
			return false
		}
	}
	return true
}

// repeatLast runs the last step again and again, so that a shrunk log whose failure is a
// matter of chance fails nearly every time.
func (t *syncRun) repeatLast() error {
	if t.report.Frames == 0 {
		return nil
	}
	frame := t.first.frame + t.report.Frames - 1
	world, err := t.restored(frame)
	for i := 0; i < repeats && err == nil; i++ {
		world.Load(restoredSlot)
		backstage.Of(world).DropCaches()
		err = t.follow(world, frame, KindRestore)
	}
	return err
}
