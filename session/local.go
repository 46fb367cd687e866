package session

import (
	"errors"
	"fmt"

	"github.com/retick/retick/snapshot"
)

// Save returns the game's live state, for Load. In a match with other players that
// may be a predicted one, which they never had.
func (s *Session) Save() ([]byte, error) {
	slot := s.takeSlot()
	defer s.releaseSlot(slot)
	if err := s.game.Save(slot); err != nil {
		return nil, err
	}
	return snapshot.Save{Manifest: s.manifest, State: s.game.Encode(slot)}.Encode()
}

// Load has a local match play on from what Save returned, even after it has
// finished. A match that is held stays so, at that state. After an error the match
// is as it was.
//
// A save of an earlier version loads if the game is a Migrator, as a *sim.World is.
func (s *Session) Load(saved []byte) error {
	switch {
	case len(s.links)+len(s.peers) > 0 || !s.playing || s.following || s.leaving != staying:
		return errors.New("only a local match can load: to play on from a state with others, have all start a new match from it")
	case len(s.recorders) > 0:
		return errors.New("a log holds one course of play: start a new session, with a new recorder or witness, from the state")
	}
	live, loaded := s.takeSlot(), s.takeSlot()
	defer s.releaseSlot(live)
	defer s.releaseSlot(loaded)
	if err := errors.Join(s.game.Save(live), s.decodeSave(loaded, saved)); err != nil {
		return fmt.Errorf("the saved state does not load: %w", err)
	}
	s.game.Load(loaded)
	frame := s.game.Frame()
	if err := s.config.checkFirst(frame); err != nil {
		s.game.Load(live)
		return err
	}

	for held := s.final; held <= s.current; held++ {
		s.releaseSlot(s.at(held).slot)
	}
	s.roster.members = []member{{s.local, s.ticket, frame}}
	s.status, s.err, s.done, s.snapshot, s.catchingUp = Connecting, nil, false, nil, false
	if s.hold != noHold {
		s.hold = frame
	}
	if err := s.beginLive(frame); err != nil {
		s.drop(err)
		return err
	}
	return nil
}

func (s *Session) decodeSave(slot int, data []byte) error {
	save, err := snapshot.ParseSave(data)
	if err != nil {
		return err
	}
	migrator, migrates := s.game.(Migrator)
	changed := s.manifest.CompareRules(save.Manifest, "in the save") != nil
	if changed && migrates {
		return migrator.Migrate(slot, save)
	}
	// The seed and the setup have had their effect, and are in the state if they have any more.
	if save.Manifest.Seed = s.manifest.Seed; !changed {
		save.Manifest.Setup = s.manifest.Setup
	}
	if err := s.manifest.Compare(save.Manifest, "in the save"); err != nil {
		return err
	}
	return s.game.Decode(slot, save.State)
}

// CarryOn returns a local match that plays on from the live state of a session
// that has ended, such as one that was dropped. The other seats are absent.
func (s *Session) CarryOn() (*Session, error) {
	if s.live() {
		return nil, errors.New("the session has not ended: leave the match first")
	}
	if s.local == 0 {
		return nil, ErrNotPlaying
	}
	s.done = true
	return New(s.game, Config{Local: s.local.list(), LastFrame: s.config.LastFrame, SaveEvery: s.config.SaveEvery})
}
