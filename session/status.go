package session

import (
	"errors"
	"fmt"
	"iter"
)

// Why a session did not finish. Test Session.Err for them with errors.Is.
var (
	// ErrRefused says that a peer plays another match. The error names what differs.
	ErrRefused = errors.New("refused")
	// ErrTimeout says that a peer was silent for Config.Timeout, or held the match
	// up for three times that.
	ErrTimeout = errors.New("timed out")
	// ErrDisconnected says that a peer gave up, or its link closed or failed.
	ErrDisconnected = errors.New("disconnected")
	// ErrDesync says that the peers' states differ. The error is a *Desync.
	ErrDesync = errors.New("desync")
)

// Status is the stage that a session has reached.
type Status uint8

// The stages of a session. It stays in any of the last three.
const (
	Connecting Status = iota // the handshake is under way
	Running                  // the match is being played
	Finished                 // the last frame is final
	Desynced                 // the peers' states differ
	Dropped                  // the match cannot go on; Err says why
)

// String returns the name of the status, in lower case.
func (s Status) String() string {
	names := [...]string{"connecting", "running", "finished", "desynced", "dropped"}
	if int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprintf("status %d", s)
}

// EventKind says what an Event is.
type EventKind uint8

// The kinds of Event.
const (
	MatchStarted  EventKind = iota + 1 // at Frame
	MatchFinished                      // Frame is the last, and is the game's live state
	MatchDesynced                      // at Frame; Err is a *Desync
	MatchDropped                       // Frame is the last final one; Err says why
)

// An Event is something that a game will want to tell its player.
type Event struct {
	Kind  EventKind
	Frame int
	Err   error
}

// Status returns the stage that the session has reached.
func (s *Session) Status() Status { return s.status }

// Err returns why the session desynced or was dropped, and otherwise nil.
func (s *Session) Err() error { return s.err }

// Done reports whether the session needs no more ticks. A finished session is not
// done at once: it answers its peers until they too have finished.
func (s *Session) Done() bool { return s.done }

// Events yields each event once, oldest first.
func (s *Session) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for len(s.events) > 0 {
			event := s.events[0]
			s.events = s.events[1:]
			if !yield(event) {
				return
			}
		}
	}
}

func (s *Session) enter(status Status, event Event) {
	s.status, s.err, s.since = status, event.Err, s.stats.Ticks
	s.events = append(s.events, event)
}

// live reports whether the outcome of the match is still open.
func (s *Session) live() bool { return s.status == Connecting || s.status == Running }

func (s *Session) drop(err error) {
	if s.live() {
		s.enter(Dropped, Event{MatchDropped, s.final, err})
		s.broadcastGoodbye(err)
	}
}
