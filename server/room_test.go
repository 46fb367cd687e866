package server

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

func TestTheLifeOfARoom(t *testing.T) {
	s := start(t, Config{})
	a, b := s.visit(), s.visit()
	a.send(hello("den", 2))
	assert.Equal(t, signal.Message{Type: signal.Waiting, Joined: 1, Players: 2}, a.read())
	b.send(hello("den", 2))
	assert.Equal(t, signal.Message{Type: signal.Waiting, Joined: 2, Players: 2}, a.read())
	assert.Equal(t, signal.Message{Type: signal.Waiting, Joined: 2, Players: 2}, b.read())
	seated := a.read()
	assert.NotZero(t, seated.Seed)
	assert.Equal(t, signal.Message{Type: signal.Seated, Seat: 1, Seed: seated.Seed}, b.read())

	// The signal comes first, so one player's word did not start the match.
	a.say(`{"type":"ready"}`)
	a.say(`{"type":"signal","seat":1,"kind":"offer","text":"v=0"}`)
	assert.Equal(t, signal.Message{Type: signal.Signal, Seat: 0, Kind: "offer", Text: "v=0"}, b.read())
	b.say(`{"type":"ready"}`)
	assert.Equal(t, signal.Start, a.read().Type)
	assert.Equal(t, signal.Start, b.read().Type)

	a.say(`{"type":"leave"}`)
	a.expectHangUp()
	late := s.visit()
	late.send(hello("den", 2))
	late.expectRefusal(signal.RoomFull, "already playing")

	b.say(`{"type":"signal","seat":0,"text":"to an empty seat"}`)
	b.say(`{"type":"leave"}`)
	b.expectHangUp()
	s.awaitEmpty()
}

func TestASignalReachesOneSeatOfOneRoomUnderItsSendersName(t *testing.T) {
	s := start(t, Config{})
	den, attic := s.fill("den", 3), s.fill("attic", 3)
	den[2].say(`{"type":"signal","seat":1,"room":"attic","from":0,"seed":"7","text":"first"}`)
	assert.Equal(t, signal.Message{Type: signal.Signal, Seat: 2, Text: "first"}, den[1].read())

	den[2].say(`{"type":"signal","seat":0,"text":"second"}`)
	assert.Equal(t, "second", den[0].read().Text)
	attic[0].say(`{"type":"signal","seat":1,"text":"second"}`)
	assert.Equal(t, "second", attic[1].read().Text)
}

func TestABadFirstMessage(t *testing.T) {
	s := start(t, Config{})
	for _, c := range []struct {
		first string
		code  signal.Code
		text  string
	}{
		{`rubbish`, signal.BadMessage, "malformed"},
		{`{"type":"hello","room":"den","players":2}`, signal.BadMessage, "with a version"},
		{`{"version":1,"type":"signal","room":"den","seat":1}`, signal.BadMessage, "must be a hello"},
		{`{"room":{"id":1},"version":2}`, signal.BadVersion, "version 1 of the protocol, not 2"},
		{`{"version":1,"type":"hello","room":"a\nb","players":2}`, signal.BadName, "cannot be printed"},
		{`{"version":1,"type":"hello","room":"den","players":1000000000}`, signal.BadMessage, "2 to 16"},
	} {
		v := s.visit()
		v.say(c.first)
		v.expectRefusal(c.code, c.text)
	}
	s.awaitEmpty()
}

func TestNoSignalsInAWaitingRoom(t *testing.T) {
	s := start(t, Config{})
	bystander, v := s.enter("den", 3), s.enter("den", 3)
	v.say(`{"type":"signal","seat":0}`)
	v.expectRefusal(signal.BadMessage, "before the room is full")
	assert.Equal(t, 2, bystander.read().Joined)
	assert.Equal(t, 1, bystander.read().Joined)
}

func TestABadMessageFromASeat(t *testing.T) {
	s := start(t, Config{})
	const ready = `{"type":"ready"}`
	for want, script := range map[string][]string{
		"malformed":                {`[]`},
		`unexpected "hello"`:       {string(hello("attic", 2).Encode())},
		`unexpected "start"`:       {`{"type":"start"}`},
		`unexpected "ready"`:       {ready, ready},
		`unexpected "unreachable"`: {ready, `{"type":"unreachable"}`},
		"seat -1 is not":           {`{"type":"signal","seat":-1}`},
		"seat 1 is not":            {`{"type":"signal","seat":1}`},
		"seat 2 is not":            {`{"type":"unreachable","seat":2}`},
		// Escaped for the addressee, this would be more than it can read.
		"bytes of signals": {`{"type":"signal","text":"` + strings.Repeat("<", 6000) + `"}`},
	} {
		players := s.fill("den", 2)
		for _, line := range script {
			players[1].say(line)
		}
		players[1].expectRefusal(signal.BadMessage, want)
		players[0].expectRefusal(signal.PeerLeft, "seat 1")
	}
}

func TestAFloodCutsOffItsSender(t *testing.T) {
	s := start(t, Config{})
	players := s.fill("den", 2)
	for range 4 {
		players[1].send(signal.Message{Type: signal.Signal, Text: strings.Repeat("x", 10_000)})
	}
	players[1].expectRefusal(signal.BadMessage, "more than 32768 bytes")
	for range 3 {
		require.Equal(t, signal.Signal, players[0].read().Type)
	}
	players[0].expectRefusal(signal.PeerLeft, "seat 1")
}

func TestAnAbandonedRoomsStragglersCannotTouchItsSuccessor(t *testing.T) {
	s := start(t, Config{})
	old := s.fill("den", 2)
	old[0].say(`{"type":"unreachable","seat":1}`)
	old[0].expectRefusal(signal.NoPath, "seat 0 cannot reach seat 1")

	successor := s.enter("den", 2)
	old[1].say(`{"type":"signal","seat":0}`)
	old[1].expectRefusal(signal.NoPath, "seat 0 cannot reach seat 1")
	s.enter("den", 2)
	assert.Equal(t, 2, successor.read().Joined)
}
