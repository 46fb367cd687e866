package signal

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	minPlayers = 2
	maxPlayers = 16
	maxName    = 64 // bytes
)

// CheckNames says what is wrong with a room's name or its game's. The game may go unnamed.
func CheckNames(room, game string) error {
	if room == "" {
		return errors.New("the room's name is empty")
	}
	return cmp.Or(checkName("room", room), checkName("game", game))
}

// checkName refuses what would make two names look alike, or upset a terminal.
func checkName(of, name string) error {
	switch {
	case len(name) > maxName:
		return fmt.Errorf("the %s's name is %d bytes long, and the limit is %d", of, len(name), maxName)
	case !utf8.ValidString(name) || Printable(name) != name:
		return fmt.Errorf("the %s's name, %q, has a character that cannot be printed", of, name)
	case strings.TrimSpace(name) != name:
		return fmt.Errorf("the %s's name, %q, begins or ends with a space", of, name)
	}
	return nil
}

// CheckPlayers says what is wrong with the size of a room.
func CheckPlayers(players int) error {
	if players < minPlayers || players > maxPlayers {
		return fmt.Errorf("a room has %d to %d players, not %d", minPlayers, maxPlayers, players)
	}
	return nil
}

// Printable returns text without its control and invisible characters.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, text)
}
