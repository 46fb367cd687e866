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
		`{"version":1,"type":"hello","room":"den","game":"pong","players":2,"name":"Ann","terms":"x","open":true,"watch":true,"fill":true,"stand_in":true}`: {
			Version: signal.Version, Type: signal.Hello, Request: signal.Request{
				Room: "den", Game: "pong", Players: 2, Name: "Ann", Terms: "x", Open: true, Watch: true, Fill: true, StandIn: true,
			},
		},
		`{"type":"hello","token":"T","resume":3,"seed":"18446744073709551615"}`: {
			Type: signal.Hello, Request: signal.Request{Token: "T", Resume: 3, Seed: math.MaxUint64},
		},
		`{"type":"update","view":{"place":{"member":3,"token":"T","seat":0,"seed":"7","terms":"x","late":true,"grace_ms":5},` +
			`"links":[{"id":4,"seat":-1,"offer":true,"ready":true}],"occupants":[{"name":"Ann","present":true,"stand_in":true},{}],"spectators":1}}`: {
			Type: signal.Update, View: &signal.View{
				Place:     signal.Place{Member: 3, Token: "T", Seed: 7, Terms: "x", Late: true, GraceMS: 5},
				Links:     []signal.Link{{ID: 4, Seat: signal.Spectator, Offer: true, Ready: true}},
				Occupants: []signal.Occupant{{Name: "Ann", Present: true, StandIn: true}, {}}, Spectators: 1,
			},
		},
		`{"type":"update","view":{}}`: {Type: signal.Update, View: &signal.View{}},
		`{"type":"waiting","gathering":{"room":"den","code":"ABC234","players":3,"min_players":2,"occupants":[{},{"ready":true,"data":"AQ=="}],"self":1}}`: {
			Type: signal.Waiting, Gathering: &signal.Gathering{
				Room: "den", Code: "ABC234", Players: 3, MinPlayers: 2, Occupants: []signal.Occupant{{}, {Ready: true, Data: []byte{1}}}, Self: 1,
			},
		},
		`{"type":"signal","link":4,"kind":"offer","text":"v=0"}`: {Type: signal.Signal, Link: 4, Kind: "offer", Text: "v=0"},
		`{"type":"refused","code":"room_full","text":"no"}`:      {Type: signal.Refused, Code: signal.RoomFull, Text: "no"},
	} {
		assert.Equal(t, want, string(m.Encode()))
		decoded, err := signal.Decode([]byte(want))
		require.NoError(t, err)
		assert.Equal(t, m, decoded)
	}
}

func TestNames(t *testing.T) {
	for _, name := range []string{"a", "Friday night", "部屋", "<b>&", strings.Repeat("x", 64)} {
		require.NoError(t, signal.Request{Room: name, Game: name, Name: name}.CheckNames())
	}
	require.NoError(t, signal.Request{Room: "den"}.CheckNames())
	require.ErrorContains(t, signal.Request{Game: "pong"}.CheckNames(), "empty")
	require.ErrorContains(t, signal.Request{Room: "den "}.CheckNames(), "ends with a space")

	for name, want := range map[string]string{
		strings.Repeat("x", 65): "65 bytes",
		"a\x1b[2J":              "cannot be printed",
		"a\u202eb":              "cannot be printed",
		"a\xff":                 "cannot be printed",
	} {
		assert.Regexp(t, "^the room's name.*"+want, signal.Request{Room: name}.CheckNames())
		assert.Regexp(t, "^the game's name.*"+want, signal.Request{Room: "den", Game: name}.CheckNames())
		assert.Regexp(t, "^the player's name.*"+want, signal.Request{Room: "den", Name: name}.CheckNames())
	}
}

func TestSettings(t *testing.T) {
	for players, valid := range map[int]bool{-1: false, 0: false, 1: false, 2: true, 16: true, 17: false} {
		assert.Equal(t, valid, signal.Request{Players: players}.CheckSettings() == nil, players)
		assert.Equal(t, valid || players == 0, signal.Request{Players: players, Watch: true}.CheckSettings() == nil, players)
	}
	require.NoError(t, signal.Request{Players: 2, Terms: strings.Repeat(" ", 256)}.CheckSettings())
	require.ErrorContains(t, signal.Request{Players: 2, Terms: strings.Repeat("x", 257)}.CheckSettings(), "257 bytes")
	require.ErrorContains(t, signal.Request{Players: 2, Terms: "a\nb"}.CheckSettings(), "cannot be printed")
	require.ErrorContains(t, signal.Request{Watch: true, StandIn: true}.CheckSettings(), "cannot also watch")
}

func TestTheLargestViewFitsAMessage(t *testing.T) {
	v := signal.View{Spectators: signal.MaxSpectators, Place: signal.Place{
		Member: math.MaxUint64, Token: strings.Repeat("T", signal.MaxToken), Seed: math.MaxUint64, Terms: strings.Repeat("<", 256),
	}}
	for range signal.MaxPlayers {
		v.Occupants = append(v.Occupants, signal.Occupant{Name: strings.Repeat("<", 64), Present: true, StandIn: true})
	}
	for range signal.MaxPlayers + signal.MaxSpectators {
		v.Links = append(v.Links, signal.Link{ID: math.MaxUint64, Seat: signal.Spectator, Offer: true, Ready: true})
	}
	require.NoError(t, v.Check(signal.Request{Players: signal.MaxPlayers}))
	assert.Less(t, len(signal.Message{Type: signal.Update, View: &v}.Encode()), signal.MaxMessage)
}

func TestACodeMayBePastedFromAChat(t *testing.T) {
	for _, typed := range []string{"abc234", " ABC-234\r\n", "ABC – 234", "ABC\u00a0234", "\ufeffABC\u200b234", "ＡＢｃ－２３４"} {
		assert.Equal(t, "ABC234", signal.Tidy(typed), "%q", typed)
	}
}
