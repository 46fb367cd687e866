package session

import (
	"fmt"
	"iter"

	"github.com/retick/retick/netpeer"
)

// EventKind says what an Event is.
type EventKind uint8

// The kinds of Event.
const (
	MatchStarted   EventKind = iota + 1 // at Frame
	MatchFinished                       // Frame is the last, and is the game's live state
	MatchLeft                           // this peer's seats are absent from Frame on
	MatchDesynced                       // at Frame; Err is a *Desync
	MatchDropped                        // Frame is the last final one; Err says why
	MatchRecovered                      // from a desync at Frame; Err is a *Desync
	MatchHeld                           // by Seat; Frame is the live state of every player
	MatchReleased                       // from a hold at Frame

	PlayerJoined      // Seat is present from Frame on
	PlayerLeft        // Seat is absent from Frame on; Err says why, unless it chose to go
	PlayerInterrupted // Seat has been silent for half a second, and may time out
	PlayerResumed     // Seat is heard again

	LinkEnded // the match goes on without Link, so close it; Err may say why
)

// An Event is something that a game will want to tell its player.
type Event struct {
	Kind  EventKind
	Frame int
	Seat  int
	Link  netpeer.Link
	Err   error
}

// String describes the event in a line.
func (e Event) String() string {
	texts := [...]string{
		"an unknown event", "the match started", "the match finished", "this peer left", "the match desynced",
		"this peer was dropped", "the match recovered", "seat %d holds the match", "the match goes on",
		"seat %d joined", "seat %d left", "seat %d is interrupted", "seat %d is back", "a link ended",
	}
	text := texts[0]
	if int(e.Kind) < len(texts) {
		text = texts[e.Kind]
	}
	if e.Kind == MatchHeld || e.Kind >= PlayerJoined && e.Kind <= PlayerResumed {
		text = fmt.Sprintf(text, e.Seat)
	}
	if text += fmt.Sprintf(" at frame %d", e.Frame); e.Err != nil {
		text += ": " + e.Err.Error()
	}
	return text
}

// Events yields each event once, oldest first.
func (s *Session) Events() iter.Seq[Event] { return s.events.Drain() }

func (s *Session) announce(event Event) { s.events.Push(event) }
