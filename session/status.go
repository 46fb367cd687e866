package session

import (
	"errors"
	"fmt"
)

// Why a session did not finish, or a player departed. Test Session.Err and
// Event.Err for them with errors.Is.
var (
	// ErrRefused says that a peer plays another match, or that a snapshot or a feed
	// cannot be had. The error names what is wrong.
	ErrRefused = errors.New("refused")
	// ErrTimeout says that a peer was silent for Config.Timeout, or that something
	// was awaited for three times that.
	ErrTimeout = errors.New("timed out")
	// ErrDisconnected says that a peer gave up, or its link closed or failed.
	ErrDisconnected = errors.New("disconnected")
	// ErrKicked says that a member had a peer removed.
	ErrKicked = errors.New("was kicked")
	// ErrProtocol says that a peer sent what no honest one does.
	ErrProtocol = errors.New("broke the protocol")
	// ErrDesync says that the peers' states differ. The error is a *Desync.
	ErrDesync = errors.New("desync")
)

// Why a session cannot do what it is asked.
var (
	ErrOver       = errors.New("the session is over")
	ErrNotPlaying = errors.New("this peer is not one of the players")
)

// Status is the stage that a session has reached.
type Status uint8

// The stages of a session. It stays in any of the last four.
const (
	Connecting Status = iota // the handshake, or the first snapshot, is under way
	Running                  // the match is being played, or watched
	Finished                 // the last frame is final
	Left                     // this peer has left, as it asked
	Desynced                 // the peers' states differ
	Dropped                  // this peer is out of the match; Err says why
)

// String returns the name of the status, in lower case.
func (s Status) String() string {
	names := [...]string{"connecting", "running", "finished", "left", "desynced", "dropped"}
	if int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprintf("status %d", s)
}

// Status returns the stage that the session has reached.
func (s *Session) Status() Status { return s.status }

// Err returns why the session desynced or was dropped, and otherwise nil.
func (s *Session) Err() error { return s.err }

// Done reports whether the session needs no more ticks. A finished session is not
// done at once: it answers its peers until they too have finished.
func (s *Session) Done() bool { return s.done }

// Playing reports whether this peer is one of the players. A joiner becomes one a
// little after it starts running, and a spectator never does.
func (s *Session) Playing() bool { return s.playing }

// Players returns the seats that are played, by the latest decision. That may be
// some frames ahead of the live state.
func (s *Session) Players() []int { return s.roster.seats().list() }

func (s *Session) enter(status Status, event Event) {
	s.status, s.err, s.enteredAt = status, event.Err, s.now
	s.announce(event)
}

// live reports whether the outcome of the match is still open.
func (s *Session) live() bool { return s.status == Connecting || s.status == Running }

// end tells the peers what only this one may have seen, so that they need not wait
// for it, and do not blame another.
func (s *Session) end(status Status, event Event, reason string) {
	if s.live() {
		s.enter(status, event)
		s.broadcast(s.goodbye(givenUp, reason))
	}
}

func (s *Session) drop(err error) {
	s.end(Dropped, Event{Kind: MatchDropped, Frame: s.final, Err: err}, err.Error())
}
