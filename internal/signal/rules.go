package signal

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// How many a room holds.
const (
	minPlayers    = 2
	MaxPlayers    = 16
	MaxSpectators = 64
)

// The longest texts, in bytes.
const (
	maxName  = 64
	maxTerms = 256
	MaxToken = 64
)

// CheckNames says what is wrong with the name of the room, the game or the player.
// Only the room needs one.
func (r Request) CheckNames() error {
	if r.Room == "" {
		return errors.New("the room's name is empty")
	}
	return cmp.Or(checkName("room", r.Room), checkName("game", r.Game), checkName("player", r.Name))
}

// checkName refuses what would make two names look alike, or upset a terminal.
func checkName(of, name string) error {
	switch {
	case len(name) > maxName:
		return fmt.Errorf("the %s's name is %d bytes long, and the limit is %d", of, len(name), maxName)
	case !isPrintable(name):
		return fmt.Errorf("the %s's name, %q, has a character that cannot be printed", of, name)
	case strings.TrimSpace(name) != name:
		return fmt.Errorf("the %s's name, %q, begins or ends with a space", of, name)
	}
	return nil
}

// CheckSettings says what is wrong with the rest of a request.
func (r Request) CheckSettings() error {
	switch anySize := r.Watch && r.Players == 0; {
	case !anySize && (r.Players < minPlayers || r.Players > MaxPlayers):
		return fmt.Errorf("a room has %d to %d players, not %d", minPlayers, MaxPlayers, r.Players)
	case r.Watch && r.StandIn:
		return errors.New("a stand-in takes a seat, so it cannot also watch")
	case len(r.Token) > MaxToken:
		return fmt.Errorf("the token is %d bytes long, and the limit is %d", len(r.Token), MaxToken)
	}
	return checkTerms(r.Terms)
}

func checkTerms(terms string) error {
	switch {
	case len(terms) > maxTerms:
		return fmt.Errorf("the room's terms are %d bytes long, and the limit is %d", len(terms), maxTerms)
	case !isPrintable(terms):
		return fmt.Errorf("the room's terms, %q, have a character that cannot be printed", terms)
	}
	return nil
}

func isPrintable(text string) bool { return utf8.ValidString(text) && Printable(text) == text }

// Printable returns text without its control and invisible characters.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, text)
}
