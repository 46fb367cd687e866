package harness

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// A SyncReport is the outcome of a sync test.
type SyncReport struct {
	OK     bool        `json:"ok"`
	Game   string      `json:"game"`
	Frames int         `json:"frames"` // that were found in sync
	Hash   desync.Hash `json:"hash"`   // of the last of them

	Kind    Kind          `json:"kind,omitempty"`
	Failure string        `json:"failure,omitempty"`
	Desync  *desync.Place `json:"desync"` // with the value in the straight run first
	Panic   *Crash        `json:"panic"`
	Skipped []string      `json:"skipped"` // the checks that could not be made, each with why

	// Log is that of the straight run, up to the step that failed.
	Log []byte `json:"-"`
	// Evidence holds both runs' accounts, if two differ.
	Evidence *desync.Report `json:"-"`

	cause error
}

// A Kind is the check of a sync test that failed.
type Kind string

// The kinds of failure.
const (
	KindUnrepeatable Kind = "unrepeatable" // two straight runs differ
	KindCache        Kind = "cache"        // a world whose caches are built afresh for each step differs
	KindRestore      Kind = "restore"      // a new world, restored from bytes, differs
	KindRollback     Kind = "rollback"     // a world that rolls back differs
	KindProcess      Kind = "process"      // a new process differs
	KindStray        Kind = "stray"        // a write through read-only access, or a kept pointer
	KindSerializer   Kind = "serializer"   // a legal input does not survive it
	KindOverflow     Kind = "overflow"     // a build with retick_checked panics
	KindInvariant    Kind = "invariant"
	KindPanic        Kind = "panic"
)

// wording is how a check that compares two runs is told of.
type wording struct{ side, symptom, causes string }

var wordings = map[Kind]wording{
	KindUnrepeatable: {"second run", "a second run of the same inputs differs",
		"map order, a clock, math/rand, goroutines, or a variable that worlds share"},
	KindCache: {"caches rebuilt", "a world whose caches are built afresh differs",
		"a cache that the game does not keep current, or that holds more than follows from the state"},
	KindRestore: {"restored", "a world restored from bytes differs",
		"state that is kept beside the world, as in a closure or a map by world"},
	KindRollback: {"rolled back", "a world that rolled back differs",
		"state that a rollback does not take back, as in a global, a closure, or a cache whose build keeps what it held"},
	KindProcess: {"fresh process", "a fresh process differs",
		"a global that is set at start-up or by an earlier frame, a maphash seed, or the environment"},
}

func (k Kind) side() string    { return wordings[k].side }
func (k Kind) symptom() string { return wordings[k].symptom }

// A finding is a failure of the game, as opposed to one of its inputs' file.
type finding struct {
	kind Kind
	error
}

func (f finding) Unwrap() error { return f.error }

func (r *SyncReport) conclude(err error) {
	if r.OK, r.cause = err == nil, err; r.OK {
		return
	}
	r.Failure, r.Panic = err.Error(), crashIn(err)
	if f, ok := errors.AsType[finding](err); ok {
		r.Kind = f.kind
	} else if errors.Is(err, errPanic) {
		r.Kind = KindPanic
	}
}

func (r *SyncReport) explain(out io.Writer) {
	if r.Desync != nil {
		fmt.Fprint(out, r.Desync.Describe())
	}
	if causes := wordings[r.Kind].causes; causes != "" {
		fmt.Fprintf(out, "  %-10s %s\n", "look for", causes)
	}
}

// SyncTest looks for state that a snapshot misses. Bots play the scenario's game straight
// through in one world, which is watched for stray writes. Four more must match it on
// every frame: one that runs straight too, one whose caches are built afresh, one that is
// replaced every 30 frames by a world restored from bytes, and one that mispredicts and
// rolls back each time. The network and the faults play no part.
//
// The synctest command, and package gametest, go on to fresh processes and a checked
// build. An error means that the test could not be run at all.
func SyncTest(ctx context.Context, game *sim.Game, scenario Scenario) (*SyncReport, error) {
	t, err := syncTestOfBots(game, scenario, syncOptions{Window: scenario.Window, Budget: traceBudget})
	if err != nil {
		return nil, err
	}
	t.run(ctx)
	return t.report, nil
}

func syncTestOfBots(game *sim.Game, scenario Scenario, options syncOptions) (*syncRun, error) {
	config, err := scenario.worldConfig(game)
	if err != nil {
		return nil, err
	}
	if err := scenario.validate(config.Players); err != nil {
		return nil, err
	}
	t := &syncRun{syncOptions: options, game: game, config: config, frames: scenario.Frames}
	t.inputs = func(yield func([]input.Seat, error) bool) {
		seats := t.straight.Input().NewSeats(config.Players)
		var bots []*sim.Bot
		for seat := range seats {
			bots = append(bots, t.straight.NewBot(seat, config.Seed, &seats[seat]))
		}
		for played := 0; played < t.frames && !t.straight.Ended(); played++ {
			for _, bot := range bots {
				bot.Out.ClearCommands()
				bot.Play()
			}
			if !yield(seats, nil) {
				return
			}
		}
	}
	return t, t.prepare()
}

func syncTestOfLog(ctx context.Context, games catalogue, source logSource, options syncOptions) (*syncRun, error) {
	data, err := source.read()
	if err != nil {
		return nil, err
	}
	log, err := openLog(ctx, data)
	if err != nil {
		return nil, err
	}
	game, err := games.find(log.Manifest.Game)
	if err != nil {
		return nil, err
	}
	return newSyncTest(game, log, options)
}

// newSyncTest prepares to play a log's inputs under today's rules.
func newSyncTest(game *sim.Game, log *replay.Log, options syncOptions) (*syncRun, error) {
	t := &syncRun{syncOptions: options, game: game, config: sim.ConfigOf(log.Manifest), first: start{frame: log.First}, frames: log.Last - log.First}
	if log.Options().FromSnapshot {
		world, err := startOf(game, log)
		if err != nil {
			return nil, err
		}
		t.first.state = world.Encode(0)
	}
	if err := t.prepare(); err != nil {
		return nil, explainRefusal(game, log, err)
	}
	t.inputs = todaysInputs(log, t.straight)
	return t, nil
}
