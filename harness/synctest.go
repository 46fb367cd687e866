package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

// freshInterval is the number of frames between restores into a fresh world.
const freshInterval = 30

// A SyncReport is the outcome of a sync test.
type SyncReport struct {
	OK      bool   `json:"ok"`
	Game    string `json:"game"`
	Frames  int    `json:"frames"` // that were found in sync
	Hash    Hash   `json:"hash"`   // of the last of them
	Desync  *Place `json:"desync"` // with the value in the straight run first
	Failure string `json:"failure,omitempty"`
}

// SyncTest looks for state that a snapshot misses. Bots play the scenario's game
// straight through in one world. Two more must match it on every frame: one that
// mispredicts and rolls back each time, and one that is replaced every 30 frames
// by a fresh world restored from bytes. The network and the faults play no part.
//
// An error means that the test could not be run at all.
func SyncTest(ctx context.Context, game *sim.Game, scenario Scenario) (*SyncReport, error) {
	return syncTest(ctx, game, scenario, func(int) {})
}

type syncRun struct {
	game   *sim.Game
	config sim.Config
	window int
	depths fixed.Rand
	report *SyncReport

	straight, rolling, fresh *sim.World
	bots                     []*sim.Bot
	seats, wrongSeats        []input.Seat
	history                  [][]input.Seat // by slot
}

func syncTest(ctx context.Context, game *sim.Game, scenario Scenario, progress func(frame int)) (*SyncReport, error) {
	config, err := scenario.worldConfig(game)
	if err != nil {
		return nil, err
	}
	if err := scenario.validate(config.Players); err != nil {
		return nil, err
	}
	t := &syncRun{
		game: game, config: config, window: max(scenario.Window, 1),
		depths: fixed.NewRand(scenario.Seed, faultStream), report: &SyncReport{Game: game.Name()},
	}
	if err := t.prepare(); err != nil {
		return nil, err
	}

	err = catch(func() error {
		err := t.begin()
		for frame := 0; err == nil && frame < scenario.Frames && !t.straight.Ended(); frame++ {
			if ctx.Err() != nil {
				return errInterrupted
			}
			err = t.step(frame)
			progress(frame + 1)
		}
		return err
	})
	if t.report.OK = err == nil; err != nil {
		t.report.Failure = err.Error()
	}
	return t.report, nil
}

func (t *syncRun) prepare() (err error) {
	if t.straight, err = sim.NewWorld(t.game, t.config); err != nil {
		return err
	}
	if t.rolling, err = sim.NewWorld(t.game, t.config); err != nil {
		return err
	}
	newSeats := func() []input.Seat { return t.straight.Input().NewSeats(t.config.Players) }
	t.seats, t.wrongSeats = newSeats(), newSeats()
	for range t.window + 2 {
		t.history = append(t.history, newSeats())
	}
	// Wrong inputs come from bots too, which play the next seat along.
	for seat := range t.seats {
		t.bots = append(t.bots,
			t.straight.NewBot(seat, t.config.Seed, &t.seats[seat]),
			t.straight.NewBot((seat+1)%len(t.seats), ^t.config.Seed, &t.wrongSeats[seat]))
	}
	return nil
}

func (t *syncRun) slot(frame int) int { return frame % len(t.history) }

func (t *syncRun) begin() error {
	if err := errors.Join(t.straight.Save(0), t.straight.Check()); err != nil {
		return err
	}
	t.report.Hash = Hash(t.straight.Hash(0))
	return t.compare(t.rolling, 0, "a second world starts differently")
}

func (t *syncRun) step(frame int) error {
	for _, bot := range t.bots {
		bot.Out.ClearCommands()
		bot.Play()
	}
	seats := t.history[t.slot(frame)]
	for i := range seats {
		seats[i].CopyFrom(&t.seats[i])
	}
	t.straight.Advance(seats)
	if err := errors.Join(t.straight.Save(t.slot(frame+1)), t.straight.Check()); err != nil {
		return err
	}
	if err := t.rollBack(frame); err != nil {
		return err
	}
	if err := t.followFresh(frame); err != nil {
		return err
	}
	t.report.Frames, t.report.Hash = frame+1, Hash(t.straight.Hash(t.slot(frame+1)))
	return nil
}

// rollBack mispredicts a frame, then goes back a random depth, and replays.
func (t *syncRun) rollBack(frame int) error {
	t.rolling.Advance(t.wrongSeats)
	from := max(frame-t.depths.IntN(t.window), 0)
	t.rolling.Load(t.slot(from))
	for again := from; again <= frame; again++ {
		t.rolling.Advance(t.history[t.slot(again)])
		if err := t.compare(t.rolling, again+1, "a world that rolled back differs"); err != nil {
			return err
		}
	}
	return nil
}

func (t *syncRun) followFresh(frame int) (err error) {
	if frame%freshInterval == 0 {
		if t.fresh, err = sim.NewWorld(t.game, t.config); err != nil {
			return err
		}
		if err := t.fresh.Decode(0, t.straight.Encode(t.slot(frame))); err != nil {
			return err
		}
		t.fresh.Load(0)
	}
	t.fresh.Advance(t.history[t.slot(frame)])
	return t.compare(t.fresh, frame+1, "a world restored from bytes differs")
}

// compare saves a world's live state, which should be the straight run's at frame.
func (t *syncRun) compare(world *sim.World, frame int, failure string) error {
	slot := t.slot(frame)
	if err := world.Save(slot); err != nil || world.Hash(slot) == t.straight.Hash(slot) {
		return err
	}
	t.report.Desync = &Place{Frame: frame}
	return fmt.Errorf("%s at %v", failure, t.report.Desync)
}
