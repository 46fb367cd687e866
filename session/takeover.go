package session

import (
	"errors"
	"fmt"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
)

// scriptFrames is how many of a log's steps are read at a time.
const scriptFrames = 256

// A script gives the seats that are not local what a log has for them.
type script struct {
	log   *replay.Log
	first int
	steps [][]input.Seat // from first on
}

// TakeOver returns a local match that plays on from any frame of a log. The seats
// of config.Local are played here. The others do as they did in the log, and are
// absent once it ends. The game must be fresh from the log's manifest.
func TakeOver(game Game, log *replay.Log, frame int, config Config) (*Session, error) {
	switch {
	case config.Links != nil:
		return nil, errors.New("a match taken over from a log is a local one, and has no links")
	case config.Local != nil && len(config.Local) == 0:
		return nil, errors.New("no seat is taken over: list one in Local, or watch the log with Seek")
	}
	if err := seekQuietly(game, log, frame); err != nil {
		return nil, err
	}
	s, err := New(game, config)
	if err != nil {
		return nil, err
	}
	s.script = &script{log: log}
	s.playScript()
	return s, s.err
}

// seekQuietly has a game take the steps on the way as final ones, which have no
// effects, and then jump to where they led.
func seekQuietly(game Game, log *replay.Log, frame int) error {
	if settler, ok := game.(Settler); ok && log.First <= frame && frame <= log.Last {
		settler.Settle(frame)
	}
	if err := log.Seek(game, frame); err != nil {
		return err
	}
	if err := game.Save(0); err != nil {
		return err
	}
	game.Load(0)
	return nil
}

// playScript brings the other seats' inputs level with the local ones.
func (s *Session) playScript() {
	for seat := range (s.allSeats &^ s.local).all() {
		for queue := s.queues[seat]; queue.End() < s.sampled(); {
			step, err := s.script.at(queue.End())
			switch {
			case err != nil:
				s.drop(fmt.Errorf("the log that this match was taken over from: %w", err))
				return
			case step == nil:
				queue.Put(&input.Seat{Input: s.neutral})
			default:
				queue.Put(&step[seat])
			}
		}
	}
}

// at returns the inputs of a frame, or nil if the log has none.
func (c *script) at(frame int) ([]input.Seat, error) {
	if frame < c.log.First || frame >= c.log.Last {
		return nil, nil
	}
	if frame < c.first || frame >= c.first+len(c.steps) {
		c.first, c.steps = frame, nil
		for step, err := range c.log.Steps(frame) {
			if err != nil {
				return nil, err
			}
			seats := make([]input.Seat, len(step.Seats))
			for seat := range seats {
				seats[seat].CopyFrom(&step.Seats[seat])
			}
			if c.steps = append(c.steps, seats); len(c.steps) == scriptFrames {
				break
			}
		}
	}
	return c.steps[frame-c.first], nil
}
