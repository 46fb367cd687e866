package signal_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

// Players and servers are deployed apart, so these spellings are a promise.
func TestEncoding(t *testing.T) {
	for want, m := range map[string]signal.Message{
		`{"version":1,"type":"hello","room":"den","game":"pong","players":2}`: {
			Version: signal.Version, Type: signal.Hello, Room: "den", Game: "pong", Players: 2,
		},
		`{"type":"waiting","joined":1,"players":2}`:                {Type: signal.Waiting, Joined: 1, Players: 2},
		`{"type":"seated","seat":1,"seed":"18446744073709551615"}`: {Type: signal.Seated, Seat: 1, Seed: math.MaxUint64},
		`{"type":"signal","seat":1,"kind":"offer","text":"v=0"}`:   {Type: signal.Signal, Seat: 1, Kind: "offer", Text: "v=0"},
		`{"type":"refused","code":"room_full","text":"no"}`:        {Type: signal.Refused, Code: signal.RoomFull, Text: "no"},
	} {
		assert.Equal(t, want, string(m.Encode()))
	}
}

func TestNames(t *testing.T) {
	for _, name := range []string{"a", "Friday night", "部屋", "<b>&", strings.Repeat("x", 64)} {
		require.NoError(t, signal.CheckNames(name, name))
	}
	require.NoError(t, signal.CheckNames("den", ""))
	require.ErrorContains(t, signal.CheckNames("", "pong"), "empty")
	require.ErrorContains(t, signal.CheckNames("den ", "pong"), "ends with a space")

	for name, want := range map[string]string{
		strings.Repeat("x", 65): "65 bytes",
		"a\x1b[2J":              "cannot be printed",
		"a\u202eb":              "cannot be printed",
		"a\xff":                 "cannot be printed",
	} {
		assert.Regexp(t, "^the room's name.*"+want, signal.CheckNames(name, "pong"))
		assert.Regexp(t, "^the game's name.*"+want, signal.CheckNames("den", name))
	}
}

func TestPlayers(t *testing.T) {
	for players, valid := range map[int]bool{-1: false, 1: false, 2: true, 16: true, 17: false} {
		assert.Equal(t, valid, signal.CheckPlayers(players) == nil, players)
	}
}
