package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

type replayResult struct {
	File       string      `json:"file"`
	Platform   string      `json:"platform"`
	OK         bool        `json:"ok"`
	Frames     int         `json:"frames"` // that were played
	Hash       desync.Hash `json:"hash"`
	Finished   bool        `json:"finished"`
	Recoveries []int       `json:"recoveries"` // the frames at which the peers recovered from a desync
	Error      string      `json:"error,omitempty"`

	Desync  *desync.Place `json:"desync"`
	Nearest *stateDiff    `json:"nearest,omitempty"` // if the log shows no field at that frame
	Panic   *Crash        `json:"panic"`

	Updated bool    `json:"updated,omitempty"`
	Changes *update `json:"changes,omitempty"`

	ReportFile string `json:"report,omitempty"`

	code     int
	seconds  float64
	evidence *desync.Report
}

// A replayer verifies logs, as the flags of the replay command say.
type replayer struct {
	games              catalogue
	inputsOnly, update bool
	discard            bool // an update may lose what today's rules have no field for
	look               look
}

func (r replayer) replay(ctx context.Context, source logSource) replayResult {
	result := replayResult{File: source.Path, Platform: runtime.GOOS + "/" + runtime.GOARCH, Recoveries: []int{}}
	var updated []byte
	err := source.with(func(file io.ReaderAt, size int64) error {
		log, fault := replay.Open(interruptible{ctx, file}, size)
		if log == nil {
			return fault
		}
		// What is whole of a broken log is still played, but never rewritten.
		r.update = r.update && fault == nil && isLog(source.Path)
		err := catch(func() (err error) {
			updated, err = r.play(ctx, log, &result)
			return err
		})
		if err == nil && fault != nil {
			return fmt.Errorf("%w; the %d frames before that are good", fault, result.Frames)
		}
		return err
	})
	if err == nil && updated != nil {
		err = replaceFile(source.Path, updated)
		result.Updated = err == nil
	}

	if result.OK = err == nil; err != nil {
		result.Error, result.Panic, result.code = err.Error(), crashIn(err), exitUsage
		if gameFailed(err) {
			result.code = exitFailed
		}
	}
	return result
}

// gameFailed tells a run that went wrong from a file that cannot be used.
func gameFailed(err error) bool {
	return errors.As(err, new(finding)) || errors.Is(err, replay.ErrDiverged) || errors.Is(err, errPanic) || errors.Is(err, errInterrupted)
}

// play returns the log as it should be rewritten, if it should.
func (r replayer) play(ctx context.Context, log *replay.Log, result *replayResult) (updated []byte, err error) {
	game, err := r.games.find(log.Manifest.Game)
	if err != nil {
		return nil, err
	}
	result.Finished, result.Recoveries = log.Finished, append(result.Recoveries, log.Recoveries...)
	if r.inputsOnly {
		return nil, playInputs(ctx, game, log, result)
	}
	switch err = catch(func() error { return r.verify(game, log, result) }); {
	case err == nil, errors.Is(err, errInterrupted):
		return nil, err
	case !r.update && errors.Is(err, snapshot.ErrMismatch):
		return nil, fmt.Errorf("%w; --inputs-only plays it under today's rules, and --update records it anew", err)
	case !r.update:
		return nil, err
	case log.Manifest.Version > game.Version():
		return nil, fmt.Errorf("it is left as it was, since it is of a later version of the game: %w", err)
	case len(log.Recoveries) > 0:
		return nil, fmt.Errorf("it is left as it was, since today's rules cannot remake the states that it recovered to: %w", err)
	}

	result.Desync, result.Nearest = nil, nil
	if err := playInputs(ctx, game, log, result); err != nil {
		return nil, fmt.Errorf("it is left as it was: %w", err)
	}
	if updated, result.Changes, err = rerecord(game, log, r.discard); err != nil {
		return nil, fmt.Errorf("it is left as it was: %w", err)
	}
	if _, _, err := verifyBytes(ctx, game, updated); err != nil {
		return nil, fmt.Errorf("it is left as it was, since today's rules do not repeat themselves: %w", err)
	}
	return updated, nil
}

func (r replayer) verify(game *sim.Game, log *replay.Log, result *replayResult) error {
	world, err := worldFor(game, log)
	if err != nil {
		return err
	}
	watched := watch(world)
	watched.look = r.look
	backstage.Of(world).Trace(trace.Options{Budget: r.look.Budget})
	defer func() { result.Frames = watched.steps }()
	result.Hash, err = verifyLog(log, watched)

	if errors.Is(err, errStopped) {
		result.evidence = watched.evidence(log, 0)
		return nil
	}
	if d, ok := errors.AsType[*replay.Divergence](err); ok {
		result.evidence = watched.evidence(log, d.Recorded)
		result.evidence.Diagnose(game)
		if result.Desync = result.evidence.Place; result.Desync.Component == "" {
			result.Nearest = diffAtNextKeyframe(log, world, d.Frame)
		}
	}
	return err
}

// playInputs runs a sync test on a log's inputs, under rules that may be newer. If the
// match now ends sooner, the later inputs do nothing. Recovered states are passed over:
// the rules of their day made them.
func playInputs(ctx context.Context, game *sim.Game, log *replay.Log, result *replayResult) error {
	t, err := newSyncTest(game, log, syncOptions{Window: session.DefaultWindow, Budget: traceBudget})
	if err != nil {
		return err
	}
	t.run(ctx)
	result.Frames, result.Hash, result.Desync = t.report.Frames, t.report.Hash, t.report.Desync
	return t.report.cause
}
