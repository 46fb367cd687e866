package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
)

// How long a line of news is shown.
const (
	briefly = 3 * time.Second
	forever = 1 << 62
)

// news is what the player is being told. It goes to the terminal as well as the window.
type news struct {
	title, detail string // cover the game
	line          string // does not
	lineUntil     time.Time
}

func (n *news) announce(title, detail string) {
	n.title, n.detail = title, detail
	fmt.Fprintln(os.Stderr, detail)
}

func (n *news) flash(line string, lasts time.Duration) {
	n.line, n.lineUntil = line, time.Now().Add(lasts)
	fmt.Fprintln(os.Stderr, line)
}

// How each event reads. Those about a player come after the name.
var (
	aboutPlayers = map[session.EventKind]string{
		session.PlayerJoined: "joined", session.PlayerLeft: "left",
		session.PlayerInterrupted: "has gone quiet", session.PlayerResumed: "is back",
	}
	aboutTheMatch = map[session.EventKind]string{
		session.MatchHeld: "The match is paused", session.MatchReleased: "The match goes on",
		session.MatchRecovered: "Recovered from a desync",
	}
)

// follow tells of a match's events since it was last called.
func (n *news) follow(match *play.Match) {
	for event := range match.Events() {
		if words, ok := aboutTheMatch[event.Kind]; ok {
			n.flash(words, briefly)
		} else if words, ok := aboutPlayers[event.Kind]; ok && event.Seat != match.Seat {
			name := cmp.Or(match.Occupants()[event.Seat].Name, fmt.Sprint("P", event.Seat+1))
			n.flash(name+" "+words, briefly)
		}
	}
}
