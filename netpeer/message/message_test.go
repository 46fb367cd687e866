package message_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/snapshot"
)

type (
	chat   struct{ Text string }
	cursor struct{ X, Y int16 }
	vote   struct{ Yes bool }
)

var (
	game    = message.NewRegistry()
	chats   = message.Register[chat](game, 1, message.Client)
	cursors = message.Register[cursor](game, 2, message.Both)
	votes   = message.Register[vote](game, 4, message.Server)
)

// A star is a hub, and others that are linked to it and numbered from 1.
type star struct {
	network *simnet.Network
	hubs    []*message.Hub
	spokes  []netpeer.Link // the others' ends
	log     []string
}

func newStar(hubs ...*message.Hub) *star {
	s := &star{network: simnet.New(1), hubs: hubs, spokes: make([]netpeer.Link, len(hubs))}
	for i, h := range hubs {
		h.Refused = func(from int, err error) { s.note(i, from, err) }
		h.Ended = h.Refused
		if i > 0 {
			near, far := s.network.Pair(simnet.Conditions{})
			hubs[0].Attach(i, near)
			h.Attach(0, far)
			s.spokes[i] = far
		}
	}
	return s
}

func (s *star) note(to, from int, what any) {
	s.log = append(s.log, fmt.Sprintf("%d to %d: %v", from, to, what))
}

func listen[T any](s *star, t message.Type[T], hubs ...int) {
	for _, i := range hubs {
		t.Handle(s.hubs[i], func(from int, m T) { s.note(i, from, m) })
	}
}

// settle returns what was heard since the last time.
func (s *star) settle() (log []string) {
	for range 3 {
		s.network.AdvanceTo(s.network.Now() + time.Millisecond)
		for _, h := range s.hubs {
			h.Dispatch()
		}
	}
	log, s.log = s.log, nil
	return log
}

func client(registries ...*message.Registry) *message.Hub {
	return message.NewHub(message.Client, registries...)
}

func TestAMessageGoesToOneOrToAllWhoMayHandleIt(t *testing.T) {
	s := newStar(client(game), client(game), client(game), message.NewHub(message.Server, game), client())
	listen(s, chats, 1, 2)
	listen(s, cursors, 1, 2, 3)
	s.settle()
	hub := s.hubs[0]
	require.NoError(t, chats.Send(hub, 2, chat{"psst"}))
	require.NoError(t, chats.Send(hub, message.Everyone, chat{"all"}))
	assert.Empty(t, s.log, "a handler runs only in Dispatch")
	assert.Equal(t, []string{"0 to 1: {all}", "0 to 2: {psst}", "0 to 2: {all}"}, s.settle())
	require.NoError(t, cursors.SendUnreliable(hub, message.Everyone, cursor{-1, 2}))
	assert.Equal(t, []string{"0 to 1: {-1 2}", "0 to 2: {-1 2}", "0 to 3: {-1 2}"}, s.settle())

	require.ErrorIs(t, chats.Send(hub, 3, chat{}), message.ErrWrongSide)
	require.ErrorIs(t, chats.Send(hub, 4, chat{}), message.ErrUnknown)
	require.ErrorIs(t, chats.Send(hub, 5, chat{}), message.ErrNoPeer)
	require.ErrorIs(t, chats.SendUnreliable(hub, 1, chat{strings.Repeat("x", netpeer.MaxDatagram)}), netpeer.ErrTooLarge)
	require.NoError(t, s.spokes[1].Close())
	assert.Contains(t, s.settle(), "1 to 0: the link is closed")
	require.ErrorIs(t, chats.Send(hub, 1, chat{}), message.ErrNoPeer)
}

func TestWhatAPeerMustNotSendIsRefusedAndCostsNothingElse(t *testing.T) {
	s := newStar(client(game), client(game))
	listen(s, chats, 0)
	for want, data := range map[string][]byte{
		"may not handle the message: message_test.vote is for a server": {0x21, 0, 4, 0xff, 0xff}, // whose body is never read
		"the game has no code 3":                    {0x21, 0, 3},
		"its header is not a possible one":          {0x21, 1, 1},
		"as message_test.chat: it ends too soon":    {0x21, 0, 1, 200, 1},
		"as message_test.chat: it has bytes left":   {0x21, 0, 1, 0, 0},
		"does not decode: its header is not a poss": {0x20, '{', '}'},
	} {
		require.NoError(t, s.spokes[1].SendMessage(data))
		require.NoError(t, chats.Send(s.hubs[1], 0, chat{"next"}))
		log := s.settle()
		require.Len(t, log, 2)
		assert.Contains(t, log[0], want)
		assert.Equal(t, "1 to 0: {next}", log[1])
	}
}

func TestRegistriesAreComparedAsALinkBegins(t *testing.T) {
	type renamed chat
	type longer struct{ Text, To string }
	for want, register := range map[string]func(r *message.Registry){
		"":                                func(r *message.Registry) { message.Register[renamed](r, 1, message.Client) },
		`longer {Text string; To string}`: func(r *message.Registry) { message.Register[longer](r, 1, message.Client) },
		"for a client or a server at the": func(r *message.Registry) { message.Register[chat](r, 1, message.Both) },
		"and not registered at the peer":  func(*message.Registry) {},
	} {
		ours, theirs := message.NewRegistry(), message.NewRegistry()
		message.Register[chat](ours, 1, message.Client)
		register(theirs)
		s := newStar(client(ours), client(theirs))
		var ended error
		s.hubs[0].Ended = func(_ int, err error) { ended = err }
		if log := s.settle(); want == "" {
			require.NoError(t, ended)
		} else {
			require.ErrorIs(t, ended, snapshot.ErrMismatch)
			require.ErrorContains(t, ended, want)
			assert.Len(t, log, 1, "the other end finds it too")
		}
	}
}

func TestALibrarysCodesAreItsOwn(t *testing.T) {
	library := message.NewLibrary("retick/test")
	pings := message.Register[vote](library, 1, message.Client)
	s := newStar(client(game, library), client(library, game))
	listen(s, chats, 1)
	listen(s, pings, 1)
	require.NoError(t, errors.Join(pings.Send(s.hubs[0], 1, vote{true}), chats.Send(s.hubs[0], 1, chat{"hi"})))
	assert.Equal(t, []string{"0 to 1: {true}", "0 to 1: {hi}"}, s.settle())
}

func TestMistakesPanicWithTheirRemedy(t *testing.T) {
	r := message.NewRegistry()
	message.Register[chat](r, 1, message.Client)
	message.Register[cursor](r, 2, message.Client)
	assert.PanicsWithValue(t, "message: message_test.vote cannot have code 1, which message_test.chat has; the next free code is 3", func() { message.Register[vote](r, 1, message.Client) })
	assert.PanicsWithValue(t, "message: message_test.chat already has code 1: define another type for code 9", func() { message.Register[chat](r, 9, message.Client) })
	assert.Panics(t, func() { message.Register[vote](r, 3, 0) })
	hub := client(r)
	assert.Panics(t, func() { message.Register[vote](r, 3, message.Client) }, "it is too late")
	assert.Panics(t, func() { chats.Handle(hub, nil) }, "it is of another registry")
	assert.Panics(t, func() { votes.Handle(client(game), nil) }, "it is for a server")
	assert.Panics(t, func() { client(r, game) })
}

func TestAFloodWaitsOnItsLinkAndIsNotLost(t *testing.T) {
	network, sender, receiver := simnet.New(1), client(game), client(game)
	a, b := network.Pair(simnet.Conditions{})
	sender.Attach(0, a)
	shared, handled := receiver.Share(0, b), 0
	cursors.Handle(receiver, func(_ int, c cursor) {
		require.EqualValues(t, handled, c.X)
		handled++
	})
	for i := range int16(3000) {
		require.NoError(t, cursors.Send(sender, 0, cursor{X: i}))
	}
	require.NoError(t, a.SendMessage([]byte("the session's")))
	a.Flush()
	network.AdvanceTo(time.Second)
	for _, want := range []int{1024, 2048, 3000} {
		event, _ := shared.Receive()
		receiver.Dispatch()
		assert.Equal(t, want, handled)
		assert.Equal(t, want == 3000, string(event.Data) == "the session's")
	}
}

// A loop is a link to itself, which allocates nothing.
type loop struct {
	netpeer.Link
	data []byte
	full bool
}

func (l *loop) SendMessage(data []byte) error {
	l.data, l.full = append(l.data[:0], data...), true
	return nil
}

func (l *loop) Flush() {}

func (l *loop) Receive() (event netpeer.Event, ok bool) {
	ok, l.full = l.full, false
	return netpeer.Event{Kind: netpeer.Message, Data: l.data}, ok
}

func roundTrip(heard *int) func() {
	hub := client(game)
	hub.Attach(0, new(loop))
	hub.Dispatch()
	cursors.Handle(hub, func(_ int, c cursor) { *heard += int(c.X) })
	return func() {
		_ = cursors.Send(hub, message.Everyone, cursor{X: 1})
		hub.Dispatch()
	}
}

func TestAPlainMessageAllocatesNothing(t *testing.T) {
	heard := 0
	assert.Zero(t, allocs.PerRun(100, roundTrip(&heard)))
	assert.Equal(t, 101, heard)
}

func BenchmarkSendAndHandle(b *testing.B) {
	trip := roundTrip(new(int))
	b.ReportAllocs()
	for b.Loop() {
		trip()
	}
}
