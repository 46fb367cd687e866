package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

func TestTheLifeOfARoom(t *testing.T) {
	s := start(t, Config{})
	var code string
	count := func(joined, self int) signal.Message {
		return signal.Message{Type: signal.Waiting, Gathering: &signal.Gathering{
			Room: "den", Code: code, Players: 2, MinPlayers: 2, Occupants: slices.Repeat([]signal.Occupant{{Present: true}}, joined), Self: self,
		}}
	}
	hasLinks := func(v *signal.View) bool { return len(v.Links) > 0 }
	a, b := s.visit(), s.visit()
	a.send(hello("den", 2))
	told := a.read()
	code = told.Gathering.Code
	assert.Equal(t, count(1, 0), told)
	b.send(hello("den", 2))
	assert.Equal(t, count(2, 0), a.read())
	assert.Equal(t, count(2, 1), b.read())
	view := a.view(hasLinks)
	id := view.Links[0].ID
	assert.Equal(t, &signal.View{Links: []signal.Link{{ID: id, Seat: 1, Offer: true}}}, view)
	assert.Equal(t, &signal.View{Links: []signal.Link{{ID: id, Seat: 0}}}, b.view(hasLinks))

	// The signal comes first, so one player's word did not start the match.
	a.send(signal.Message{Type: signal.Linked, Link: id})
	offer := signal.Message{Type: signal.Signal, Link: id, Kind: "offer", Text: "v=0"}
	a.send(offer)
	next, err := b.tryRead(func(signal.Message) bool { return true })
	require.NoError(t, err)
	assert.Equal(t, offer, next)
	b.send(signal.Message{Type: signal.Linked, Link: id})
	first, second := a.view((*signal.View).Entered).Place, b.view((*signal.View).Entered).Place
	assert.NotZero(t, first.Seed)
	assert.Equal(t, signal.Place{Member: second.Member, Token: second.Token, Room: "den", Seat: 1, Seed: first.Seed, GraceMS: 20_000}, second)
	assert.NotEqual(t, first.Token, second.Token)

	a.say(`{"type":"leave"}`)
	a.expectHangUp()
	b.signal(id, "to an empty seat")
	b.flush()
	b.say(`{"type":"leave"}`)
	b.expectHangUp()
	s.awaitEmpty()
}

func TestASignalReachesOnlyTheOtherEndOfItsSendersLink(t *testing.T) {
	s := start(t, Config{})
	den, attic, outsider := s.fill("den", 3), s.fill("attic", 3), s.enter("hall", 2)
	for _, forger := range []visitor{den[2], attic[0], outsider} {
		forger.signal(den[0].linkTo(1), "forged")
		forger.send(signal.Message{Type: signal.Unreachable, Link: den[0].linkTo(1)})
		forger.flush()
	}
	for seat := range 2 {
		link := den[2].linkTo(seat)
		den[2].send(signal.Message{Type: signal.Signal, Link: link, Text: "real", Request: signal.Request{Room: "attic"}})
		assert.Equal(t, signal.Message{Type: signal.Signal, Link: link, Text: "real"}, den[seat].read())
	}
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
		{`{"version":1,"type":"hello","room":"den","players":2,"name":"\u001b"}`, signal.BadName, "the player's name"},
		{`{"version":1,"type":"hello","room":"den","players":2,"terms":"\u001b"}`, signal.BadMessage, "terms"},
		{`{"version":1,"type":"hello","room":"den","players":2,"token":"` + strings.Repeat("x", 65) + `"}`, signal.BadMessage, "the token is 65 bytes"},
		{`{"version":1,"type":"hello","room":"den","players":2,"resume":1}`, signal.RoomClosed, "is over"},
		{`{"version":1,"type":"hello","room":"den","players":2,"stand_in":true}`, signal.RoomClosed, "nobody is playing"},
	} {
		v := s.visit()
		v.say(c.first)
		v.expectRefusal(c.code, c.text)
	}
	s.awaitEmpty()
}

func TestABadMessageFromASeat(t *testing.T) {
	s := start(t, Config{})
	for want, line := range map[string]string{
		"malformed":           `[]`,
		`unexpected "hello"`:  string(hello("attic", 2).Encode()),
		`unexpected "update"`: `{"type":"update","view":{}}`,
	} {
		players := s.fill("den", 2)
		players[1].say(line)
		players[1].expectRefusal(signal.BadMessage, want)
		players[0].expectRefusal(signal.PeerLeft, "seat 1")
	}
}

func TestASignalThatItsAddresseeCouldNotReadIsLost(t *testing.T) {
	players := start(t, Config{}).fill("den", 2)
	link := players[1].linkTo(0)
	players[1].say(fmt.Sprintf(`{"type":"signal","link":%d,"text":"%s"}`, link, strings.Repeat("<", 6000))) // six times as long, escaped
	players[1].signal(link, "next")
	assert.Equal(t, "next", players[0].read().Text)
}

func TestAFloodCutsOffItsSender(t *testing.T) {
	// On a busy machine no test could outrun the real rate.
	s := start(t, Config{}, func(s *Server) { s.rates.messages = signal.Rate{Burst: 10 * leastCost, PerSecond: 1} })
	players := s.fill("den", 2)
	for range 11 {
		players[1].signal(0, "")
	}
	players[1].expectRefusal(signal.BadMessage, "bytes a second")
	players[0].expectRefusal(signal.PeerLeft, "seat 1")
}

func TestAnAbandonedRoomsStragglersCannotTouchItsSuccessor(t *testing.T) {
	s := start(t, Config{})
	old := s.fill("den", 2)
	old[1].flush()
	old[0].send(signal.Message{Type: signal.Unreachable, Link: old[0].linkTo(1)})
	old[0].flush()
	old[1].say(`{"type":"pong"}`) // it is alive, and reads no further
	old[0].expectRefusal(signal.NoPath, "seat 0 cannot reach seat 1")

	successor := s.enter("den", 2)
	old[1].say(`{"type":"leave"}`)
	old[1].expectRefusal(signal.NoPath, "seat 0 cannot reach seat 1")
	s.enter("den", 2)
	assert.Len(t, successor.read().Gathering.Occupants, 2)
}

func TestOnlyAPageThatIsUnloadedCannotResume(t *testing.T) {
	s := start(t, Config{})
	players, places := s.play("den", 3)
	require.NoError(t, players[1].conn.CloseNow())
	_ = players[2].conn.Close(websocket.StatusGoingAway, "")
	players[0].view(func(v *signal.View) bool { return !v.Occupants[1].Present && !v.Occupants[2].Present })

	resume := func(p signal.Place) visitor {
		v, m := s.visit(), hello("den", 3)
		m.Resume, m.Token, m.Seed = p.Member, p.Token, p.Seed
		v.send(m)
		return v
	}
	assert.Equal(t, places[1], resume(places[1]).view((*signal.View).Entered).Place)
	resume(places[2]).expectRefusal(signal.Replaced, "did not keep it")
}
