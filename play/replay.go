package play

import (
	"fmt"
	"time"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// maxReplayLag is how much lost time a replay makes up.
const maxReplayLag = 250 * time.Millisecond

// firstSlot keeps the first state, for a log without keyframes. A log uses the slots before it.
const firstSlot = 2

// A Replay plays a log in real time, for drawing. One goroutine at a time may use it.
type Replay struct {
	// World is the state on show.
	World *sim.World
	Log   *replay.Log
	// Speed is 1 for the pace of the match, and 0 to pause.
	Speed float64

	frame int
	last  time.Time // of the last update
	owed  float64   // steps that have come due, of which a fraction is left after an update
}

// NewReplay returns a replay that stands at the first frame of a log. The error is
// snapshot.ErrMismatch if the log is of another game, or another version.
func NewReplay(game *sim.Game, log *replay.Log) (*Replay, error) {
	if m := log.Manifest; m.Game != game.Name() || m.Version != game.Version() {
		return nil, fmt.Errorf("%w: the log is of %.64q version %d, and this is %s", snapshot.ErrMismatch, m.Game, m.Version, RoomGame(game))
	}
	world, err := sim.NewWorld(game, sim.ConfigOf(log.Manifest))
	if err != nil {
		return nil, err
	}
	if err := log.Seek(world, log.First); err != nil {
		return nil, err
	}
	if err := world.Save(firstSlot); err != nil {
		return nil, err
	}
	return &Replay{World: world, Log: log, Speed: 1, frame: log.First}, nil
}

// Update takes the steps that have come due, up to the end of the log. After an error it pauses.
func (r *Replay) Update(now time.Time) error {
	if !r.last.IsZero() && r.Speed > 0 {
		r.owed += min(now.Sub(r.last), maxReplayLag).Seconds() * r.Speed * float64(r.World.TickRate())
	}
	r.last = now
	steps := int(min(r.owed, float64(r.Log.Last-r.frame)))
	if r.owed -= float64(steps); r.Done() {
		r.owed = 0
	}
	if steps == 0 {
		return nil
	}
	err := r.Log.Play(r.World, r.frame, r.frame+steps)
	r.frame += steps
	if err != nil {
		r.Speed = 0
	}
	return err
}

// Seek shows a frame, or the nearest that the log has. The events of the steps that it
// takes on the way are announced, so drain them unplayed.
func (r *Replay) Seek(frame int) error {
	frame = min(max(frame, r.Log.First), r.Log.Last)
	if frame < r.frame {
		r.World.Load(firstSlot)
	}
	r.frame, r.owed = frame, 0
	return r.Log.Seek(r.World, frame)
}

// Frame returns the number of the state on show.
func (r *Replay) Frame() int { return r.frame }

// Blend returns how far the time lies from the last step to the next, from 0 to 1, for drawing.
func (r *Replay) Blend() float64 {
	if r.Speed <= 0 || r.Done() {
		return 1
	}
	return r.owed
}

// Done reports whether the last frame is on show.
func (r *Replay) Done() bool { return r.frame >= r.Log.Last }
