package server

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority"
)

const operatorToken = "0123456789abcdef"

var shout = authority.NewFunction[string]("shout")

// A square is a server of shared rooms, and clients that the test's goroutine updates.
type square struct {
	*site
	guests []*guest
}

type guest struct {
	*authority.Client
	link     netpeer.Link
	heard    int
	farewell error // of the last player to leave
}

// patientRoom has no timeout that could do the work of the check under test.
func patientRoom(string) authority.RoomConfig { return authority.RoomConfig{Timeout: time.Hour} }

func (s *square) dial(room, token string) (netpeer.Link, error) {
	link, _, err := lobby.Visit(s.t.Context(), lobby.Config{Server: s.address, Room: room, Via: lobby.WebSocket}, token)
	if err == nil {
		s.t.Cleanup(func() { _ = link.Close() })
	}
	return link, err
}

func (s *square) join(room, token string) *guest {
	s.t.Helper()
	g := new(guest)
	var err error
	g.Client, err = authority.NewClient(authority.ClientConfig{Game: "test", OnEvent: func(e authority.Event) {
		if e.Kind == authority.PlayerLeft {
			g.farewell = e.Err
		}
	}})
	require.NoError(s.t, err)
	shout.Handle(g.Client, func(authority.Call, string) { g.heard++ })
	g.link, err = s.dial(room, token)
	require.NoError(s.t, err)
	g.Connect(g.link)
	s.guests = append(s.guests, g)
	s.until(func() bool { return g.Connected() || g.Err() != nil })
	require.NoError(s.t, g.Err())
	return g
}

func (s *square) until(holds func() bool) {
	s.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		require.Less(s.t, time.Since(began), patience, "it never held")
		for _, g := range s.guests {
			g.Update(time.Now())
		}
	}
}

// answer makes a request, and returns why it was refused.
func (s *square) answer(ask func(done func(error)) error) (err error) {
	s.t.Helper()
	answered := false
	require.NoError(s.t, ask(func(answer error) { answered, err = true, answer }))
	s.until(func() bool { return answered })
	return err
}

func (s *square) awaitRooms(count int) {
	s.t.Helper()
	s.until(func() bool { return s.spaces.count() == count })
}

func (g *guest) build(done func(error)) error {
	return g.Instantiate(authority.Spec{Prefab: "brick", Kind: authority.Persistent}, func(_ *authority.Object, err error) { done(err) })
}

func (g *guest) depart() {
	g.Leave()
	_ = g.link.Close()
}

func TestASharedRoomPastTheLimitIsRefusedUntilOneCloses(t *testing.T) {
	t.Parallel()
	s := &square{site: start(t, Config{Shared: SharedConfig{MaxRooms: 2}})}
	first := s.join("first", "")
	s.join("second", "")
	_, err := s.dial("third", "")
	require.ErrorIs(t, err, lobby.ErrBusy)
	require.ErrorContains(t, err, "limit of 2 shared rooms")
	s.join("second", "")

	first.depart()
	s.awaitRooms(1)
	s.join("third", "")
}

func TestOnlyTheOperatorTokenChangesASharedRoom(t *testing.T) {
	t.Parallel()
	_, err := (&square{site: start(t, Config{})}).dial("den", operatorToken)
	require.ErrorIs(t, err, lobby.ErrDenied)
	require.ErrorContains(t, err, "this server has no operator")

	s := &square{site: start(t, Config{Shared: SharedConfig{OperatorToken: operatorToken}})}
	for _, wrong := range []string{operatorToken[:15], operatorToken + "0", strings.ToUpper(operatorToken)} {
		_, err = s.dial("den", wrong)
		require.ErrorIs(t, err, lobby.ErrDenied)
		require.ErrorContains(t, err, "the operator token is wrong")
	}
	assert.Zero(t, s.spaces.count())

	ann, bob, operator := s.join("den", ""), s.join("den", ""), s.join("den", operatorToken)
	require.NoError(t, s.answer(ann.build))
	archive := []byte(`{"version": 1, "game": "test", "objects": [{"id": 7, "prefab": "sign"}]}`)
	change := func(g *guest) []error {
		return []error{
			s.answer(g.Clear),
			s.answer(func(done func(error)) error { return g.Import(archive, false, done) }),
			s.answer(func(done func(error)) error { return g.Kick(bob.ID(), "", done) }),
		}
	}
	for _, err := range change(ann) {
		require.ErrorIs(t, err, authority.ErrDenied)
	}
	assert.True(t, ann.Object(1) != nil && ann.Object(7) == nil && bob.Connected())

	assert.Equal(t, []error{nil, nil, nil}, change(operator))
	s.until(func() bool { return ann.Object(1) == nil && ann.Object(7) != nil && bob.Err() != nil })
	require.ErrorIs(t, bob.Err(), authority.ErrKicked)
}

// A shelf is the store of one room. Its writes wait while the test holds its lock.
type shelf struct {
	sync.Mutex
	begun   atomic.Int32
	entries [][]byte
}

func (sh *shelf) OpenRoom(context.Context, string) ([][]byte, func(context.Context, []byte, bool) error, error) {
	return nil, func(_ context.Context, entry []byte, whole bool) error {
		sh.begun.Add(1)
		sh.Lock()
		defer sh.Unlock()
		if whole {
			sh.entries = nil
		}
		sh.entries = append(sh.entries, entry)
		return nil
	}, nil
}

func TestDrainingEndsASharedRoomAfterItsWrites(t *testing.T) {
	t.Parallel()
	store := new(shelf)
	s := &square{site: start(t, Config{Shared: SharedConfig{Store: store, Room: func(string) authority.RoomConfig {
		return authority.RoomConfig{SaveInterval: time.Hour}
	}}})}
	ann, bob := s.join("den", ""), s.join("den", "")
	require.NoError(t, s.answer(ann.build))

	store.Lock()
	land := sync.OnceFunc(store.Unlock)
	defer land()
	var answers []error
	require.NoError(t, ann.build(func(err error) { answers = append(answers, err) }))
	s.until(func() bool { return store.begun.Load() == 2 })
	place := authority.Flat(3, 4, 0)
	require.NoError(t, ann.Object(1).Move(place))
	s.until(func() bool { return bob.Object(1) != nil && bob.Object(1).Latest() == place })

	drained := make(chan error, 1)
	go func() { drained <- s.Drain(t.Context()) }()
	s.until(func() bool { return bob.Err() != nil })
	require.ErrorContains(t, bob.Err(), "the server is shutting down")
	bob.depart()
	_, err := s.dial("den", "")
	require.ErrorContains(t, err, "shutting down")
	assert.Empty(t, drained)
	assert.Empty(t, answers)

	land()
	s.until(func() bool { return len(drained) > 0 && ann.Err() != nil })
	require.NoError(t, <-drained)
	assert.Equal(t, []error{nil}, answers)
	store.Lock()
	defer store.Unlock()
	room, err := authority.NewRoom(authority.RoomConfig{}, nil, store.entries)
	require.NoError(t, err)
	require.Len(t, room.Objects(), 2)
	assert.Equal(t, place, room.Objects()[0].Transform)
}

func TestAHookThatPanicsEndsOnlyItsRoom(t *testing.T) {
	t.Parallel()
	s := &square{site: start(t, Config{Shared: SharedConfig{Room: func(name string) authority.RoomConfig {
		config := patientRoom(name)
		switch name {
		case "stillborn":
			config.Open = func(*authority.Room) { panic("in Open") }
		case "frail":
			config.Validate = func(*authority.Room, authority.Action) error { panic("in Validate") }
		}
		return config
	}}})}
	safe, ann, bob := s.join("sound", ""), s.join("frail", ""), s.join("frail", "")

	_, err := s.dial("stillborn", "")
	require.ErrorIs(t, err, lobby.ErrRoomClosed)
	require.ErrorContains(t, err, `failed to open room "stillborn"`)
	require.ErrorIs(t, s.answer(ann.build), authority.ErrNotConnected)
	s.until(func() bool { return bob.Err() != nil })
	s.awaitRooms(1)

	require.NoError(t, s.answer(safe.build))
	assert.True(t, s.join("frail", "").IsAuthority(), "it opens anew")
}

// It is not parallel, so that all new goroutines are its own.
func TestNothingOfASharedRoomOutlivesItsClients(t *testing.T) {
	s := &square{site: start(t, Config{Shared: SharedConfig{Store: new(shelf), Room: patientRoom}})}
	s.join("first", "").depart() // by when the server has all its own
	s.awaitRooms(0)
	s.awaitEmpty()
	before := goleak.IgnoreCurrent()

	polite, abrupt := s.join("den", ""), s.join("den", "")
	require.NoError(t, s.answer(polite.build))
	require.NoError(t, abrupt.build(func(error) {}))
	silent := s.visitShared("hall")
	require.Equal(t, 2, s.spaces.count())

	polite.depart()
	require.NoError(t, abrupt.link.Close())
	require.NoError(t, silent.conn.CloseNow())
	s.awaitRooms(0)
	s.awaitEmpty()
	s.spaces.running.Wait()
	assert.Empty(t, s.spaces.opened)
	goleak.VerifyNone(t, before)
}

func (s *square) visitShared(room string) visitor {
	v := s.visit()
	v.send(signal.Message{Version: signal.Version, Type: signal.Visit, Request: signal.Request{Room: room}})
	require.Equal(s.t, signal.Admitted, v.read().Type)
	return v
}

func TestRubbishEndsOnlyItsSendersVisit(t *testing.T) {
	t.Parallel()
	s := &square{site: start(t, Config{Shared: SharedConfig{Room: patientRoom}})}
	ann, babbler := s.join("den", ""), s.join("den", "")

	raw := s.visitShared("den")
	raw.say("no record of a link")
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for err := error(nil); err == nil; {
		_, _, err = raw.conn.Read(ctx)
	}
	require.NoError(t, ctx.Err(), "the server never hung up")

	for mark := range 256 { // one of which is that of a typed message
		require.NoError(t, babbler.link.SendMessage([]byte{byte(mark), 0xff, 0xff, 0xff}))
	}
	s.until(func() bool { return babbler.Err() != nil && ann.farewell != nil })
	require.NoError(t, s.answer(ann.build))
	assert.Len(t, slices.Collect(ann.Players()), 1)
}

// A cloggedListener's first connection can be made to take no more, as that of a client that never reads.
type cloggedListener struct {
	net.Listener
	first   sync.Once
	clogged atomic.Bool
}

type cloggedConn struct {
	net.Conn
	clogged *atomic.Bool
	closed  context.Context
	close   context.CancelFunc
}

func (l *cloggedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		l.first.Do(func() {
			closed, cancel := context.WithCancel(context.Background())
			conn = &cloggedConn{conn, &l.clogged, closed, cancel}
		})
	}
	return conn, err
}

func (c *cloggedConn) Write(data []byte) (int, error) {
	if c.clogged.Load() {
		<-c.closed.Done()
	}
	return c.Conn.Write(data)
}

func (c *cloggedConn) Close() error {
	defer c.close()
	return c.Conn.Close()
}

func TestAClientThatNeverReadsIsPutOutAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	inner, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := &cloggedListener{Listener: inner}
	s := &square{site: startOn(t, l, Config{Shared: SharedConfig{Room: patientRoom, OperatorToken: operatorToken}})}
	s.join("den", "")
	ann, crier := s.join("den", ""), s.join("den", operatorToken) // an operator has no rate to keep to
	l.clogged.Store(true)

	text, sent := strings.Repeat("x", 16_000), 0
	for ann.farewell == nil {
		require.Less(t, sent*len(text), 4*netpeer.MaxBacklog, "the server holds too much for it")
		for range 32 {
			require.NoError(t, shout.Call(crier.Client, authority.Target{}, text, nil))
			sent++
		}
		s.until(func() bool { return ann.heard == sent && crier.heard == sent })
	}
	require.ErrorContains(t, ann.farewell, "cannot keep up")
	assert.True(t, ann.IsAuthority())
	s.stop() // or the deaf client's Close would wait for an answer
}
