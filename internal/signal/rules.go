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
	maxName       = 64
	maxTerms      = 256
	MaxToken      = 64
	maxCredential = 4 << 10

	// A view must have room for the setup, and for each seat's data twice.
	MaxSetup = 4 << 10
	MaxData  = 256
)

// CheckNames says what is wrong with the names in a request, which must lead to one room.
func (r Request) CheckNames() error {
	switch named, coded := r.Room != "", r.Join != ""; {
	case !named && !coded && !r.Queue:
		return errors.New("the room's name is empty")
	case named && coded, r.Queue && (named || coded):
		return errors.New("a room is found by its name, by its code or through a queue, and not by two of them")
	case coded && !isCode(r.Join):
		return fmt.Errorf("%.20q is not a join code, which has %d letters and digits, and no I, O, 0 or 1", r.Join, codeLength)
	}
	return cmp.Or(checkName("room", r.Room), checkName("game", r.Game), checkName("mode", r.Mode), checkName("player", r.Name))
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
	switch anySize := (r.Watch || r.Join != "") && r.Players == 0; {
	case r.Hosted && (r.Players != 1 || r.Seats < 0 || r.Seats > MaxSpectators || r.Queue):
		return fmt.Errorf("a hosted room has a name, one host, and up to %d seats", MaxSpectators)
	case !r.Hosted && !anySize && (r.Players < minPlayers || r.Players > MaxPlayers):
		return fmt.Errorf("a room has %d to %d players, not %d", minPlayers, MaxPlayers, r.Players)
	case r.Watch && r.StandIn:
		return errors.New("a stand-in takes a seat, so it cannot also watch")
	case r.MinPlayers < 0 || r.MinPlayers > r.Players && !anySize:
		return fmt.Errorf("a room of %d cannot have a minimum of %d players", r.Players, r.MinPlayers)
	case r.Queue && (r.Watch || r.StandIn || r.Listed || r.Password != ""):
		return errors.New("a queue has no spectators, stand-ins, listing or password")
	case r.Path != Either && r.Path != Relayed && r.Path != ThroughTURN:
		return fmt.Errorf("there is no path %.20q", r.Path)
	}
	return cmp.Or(
		checkSize("token", len(r.Token), MaxToken), checkSize("password", len(r.Password), maxName),
		checkSize("credential", len(r.Credential), maxCredential), checkSize("setup", len(r.Setup), MaxSetup),
		CheckData(r.Data), checkTerms(r.Terms),
	)
}

// CheckData says what is wrong with a seat's data.
func CheckData(data []byte) error { return checkSize("seat's data", len(data), MaxData) }

func checkSize(of string, size, limit int) error {
	if size > limit {
		return fmt.Errorf("the %s is %d bytes long, and the limit is %d", of, size, limit)
	}
	return nil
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
