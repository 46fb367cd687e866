package replay

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// ErrDiverged says that a game did not reach the states that a log records. The
// error is a *Divergence.
var ErrDiverged = errors.New("the replay diverges")

// A Divergence is the first state whose hash is not the recorded one.
type Divergence struct {
	Frame            int
	Recorded, Played uint64
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("%v at frame %d: the hash is %016x, and the log has %016x", ErrDiverged, d.Frame, d.Played, d.Recorded)
}

// Unwrap returns ErrDiverged.
func (d *Divergence) Unwrap() error { return ErrDiverged }

// A Game is what a log is played on; a *sim.World is one. Playing uses its
// slots 0 and 1.
type Game interface {
	Manifest() snapshot.Manifest
	Frame() int
	Advance(seats []input.Seat)
	Save(slot int) error
	Load(slot int)
	Hash(slot int) uint64
	Decode(slot int, data []byte) error
}

const playSlot, keyframeSlot = 0, 1

// unhashed stands for the hash of a state that a session did not save.
const unhashed = 0

// Verify plays the whole log on a game that is fresh from the log's manifest, and
// compares every hash and keyframe, then the result. It loads each recovered state
// after the step that it replaces. It returns the hash of the last state that it
// reached, which stays the game's live state.
//
// A game of another version, schema, setup or asset is refused with
// snapshot.ErrMismatch, before any step.
func (l *Log) Verify(game Game) (hash uint64, err error) {
	if err := l.compare(game); err != nil {
		return 0, err
	}
	if l.header.FromSnapshot {
		if err := l.load(game, l.keyframes[0]); err != nil {
			return 0, err
		}
	} else if game.Frame() != l.First {
		return 0, fmt.Errorf("the game is at frame %d: verify a log on a fresh one", game.Frame())
	}
	unchecked := l.keyframes
	check := func(frame int, recorded uint64) (err error) {
		if recorded != unhashed || frame == l.Last {
			hash, err = expect(game, frame, recorded)
		}
		for ; err == nil && len(unchecked) > 0 && unchecked[0].frame == frame; unchecked = unchecked[1:] {
			err = l.decode(game, unchecked[0], recorded)
		}
		return err
	}

	if err := check(l.First, l.FirstHash); err != nil {
		return hash, err
	}
	for step, err := range l.Steps(l.First) {
		if err == nil {
			err = l.advance(game, step)
		}
		if err == nil {
			err = check(step.Frame+1, step.Hash)
		}
		if err != nil {
			return hash, err
		}
	}
	if ender, ok := game.(interface{ Result() snapshot.Value }); ok && l.Finished {
		if !bytes.Equal(ender.Result().Data, l.Result.Data) {
			return hash, fmt.Errorf("%w: its result is not that of its last state", errDamaged)
		}
	}
	return hash, nil
}

// advance takes a step, and loads the state that replaced its outcome, if one did.
func (l *Log) advance(game Game, step Step) error {
	game.Advance(step.Seats)
	if i, recovered := slices.BinarySearch(l.Recoveries, step.Frame+1); recovered {
		return l.load(game, l.recovered[i])
	}
	return nil
}

// Seek makes a state of the log the game's live state. It plays on from the
// nearest stored state, or from the live state if that is nearer, which must then
// be a state of this match.
func (l *Log) Seek(game Game, frame int) error {
	if frame < l.First || frame > l.Last {
		return fmt.Errorf("the log holds frames %d to %d, not %d", l.First, l.Last, frame)
	}
	if err := l.compare(game); err != nil {
		return err
	}
	// A recovery may have left any number in the live state's own count of frames.
	at := game.Frame()
	if stored, ok := l.storedBefore(frame); ok && (at > frame || at <= stored.state() || len(l.Recoveries) > 0) {
		if err := l.load(game, stored); err != nil {
			return err
		}
		at = stored.state()
	}
	if at > frame {
		return fmt.Errorf("the log has no keyframe by which to go back to frame %d: use a fresh game", frame)
	}
	return l.Play(game, at, frame)
}

// Play takes every step from one frame, which must be the game's live state, up to
// another or to the end of the log. It checks the hash of the state that it reaches.
func (l *Log) Play(game Game, from, to int) error {
	to = min(to, l.Last)
	for step, err := range l.Steps(from) {
		if err != nil || step.Frame >= to {
			return err
		}
		if err := l.advance(game, step); err != nil {
			return err
		}
		if step.Frame+1 == to {
			_, err := expect(game, to, step.Hash)
			return err
		}
	}
	return nil
}

// storedBefore returns the last keyframe or recovery that is not past frame.
func (l *Log) storedBefore(frame int) (last chunk, ok bool) {
	for _, stored := range [][]chunk{l.recovered, l.keyframes} {
		n := sort.Search(len(stored), func(i int) bool { return stored[i].state() > frame })
		if n > 0 && stored[n-1].state() >= last.state() {
			last, ok = stored[n-1], true
		}
	}
	return last, ok
}

func (l *Log) compare(game Game) error { return game.Manifest().Compare(l.Manifest, "in the log") }

// load makes a keyframe or a recovery the game's live state.
func (l *Log) load(game Game, keyframe chunk) error {
	recorded := l.FirstHash
	if keyframe.state() > l.First {
		for step, err := range l.Steps(keyframe.state() - 1) {
			if err != nil {
				return err
			}
			recorded = step.Hash
			break
		}
	}
	if err := l.decode(game, keyframe, recorded); err != nil {
		return err
	}
	game.Load(keyframeSlot)
	return nil
}

// decode puts a keyframe in its slot, and checks it against its frame's hash.
func (l *Log) decode(game Game, keyframe chunk, recorded uint64) error {
	state, err := l.unpack(keyframe, nil)
	if err == nil {
		err = game.Decode(keyframeSlot, state)
	}
	if err == nil && game.Hash(keyframeSlot) != recorded {
		err = errors.New("a keyframe is not the state of its frame")
	}
	if err != nil {
		return keyframe.fault(err)
	}
	return nil
}

// expect hashes the live state, which should be the recorded state of frame.
func expect(game Game, frame int, recorded uint64) (uint64, error) {
	if err := game.Save(playSlot); err != nil {
		return 0, err
	}
	hash := game.Hash(playSlot)
	if hash != recorded && recorded != unhashed {
		return hash, &Divergence{frame, recorded, hash}
	}
	return hash, nil
}
