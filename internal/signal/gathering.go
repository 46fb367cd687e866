package signal

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// A Gathering is a room that waits for its match.
type Gathering struct {
	Room       string     `json:"room,omitempty"`
	Code       string     `json:"code,omitempty"`
	Players    int        `json:"players,omitempty"`
	MinPlayers int        `json:"min_players,omitempty"`
	Occupants  []Occupant `json:"occupants,omitempty"` // in order of arrival
	Self       int        `json:"self,omitempty"`      // the recipient's index among them, or Spectator
}

// Equal reports whether two of one room say the same.
func (g *Gathering) Equal(h *Gathering) bool {
	return h != nil && g.Players == h.Players && g.MinPlayers == h.MinPlayers && g.Self == h.Self &&
		slices.EqualFunc(g.Occupants, h.Occupants, Occupant.equal)
}

// Check says why no server would send it.
func (g *Gathering) Check() error {
	if g.Code != "" && !isCode(g.Code) || g.Players < 0 || g.Players > MaxPlayers || len(g.Occupants) > g.Players || g.Self < Spectator || g.Self >= len(g.Occupants) {
		return errors.New("a room that cannot be")
	}
	return cmp.Or(checkName("room", g.Room), checkOccupants(g.Occupants))
}

// A Listing is a room that has a seat to offer.
type Listing struct {
	Room    string `json:"room"`
	Game    string `json:"game"`
	Mode    string `json:"mode,omitempty"`
	Joined  int    `json:"joined"`
	Players int    `json:"players"`
	Hosted  bool   `json:"hosted"`
	Locked  bool   `json:"locked,omitempty"` // it has a password
	Playing bool   `json:"playing,omitempty"`
}

// Check says why no server would send it.
func (l Listing) Check() error {
	return cmp.Or(checkName("room", l.Room), checkName("game", l.Game), checkName("mode", l.Mode))
}

// A join code leaves out the letters that look like digits, and those digits.
const (
	codeAlphabet = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
	codeLength   = 6
)

// NewCode returns a random join code.
func NewCode() string {
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // it never fails
	for i, b := range code {
		code[i] = codeAlphabet[int(b)%len(codeAlphabet)]
	}
	return string(code)
}

// isCode reports whether NewCode could have returned the text.
func isCode(text string) bool {
	return len(text) == codeLength && strings.Trim(text, codeAlphabet) == ""
}

// Tidy forgives the case, spaces, dashes and full-width forms in a code or a fingerprint
// that a person typed, or pasted from a chat.
func Tidy(typed string) string {
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' {
			r += '!' - '！'
		}
		if unicode.In(r, unicode.White_Space, unicode.Pd, unicode.Cf) {
			return -1
		}
		return unicode.ToUpper(r)
	}, typed)
}
