package play_test

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/play"
	"github.com/retick/retick/server"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// A table plays matches over real links, on a clock that runs fast.
type table struct {
	t       *testing.T
	config  play.Config
	now     time.Time
	matches []*play.Match
}

func newTable(t *testing.T) *table {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var serving sync.WaitGroup
	serving.Go(func() { assert.NoError(t, server.New(server.Config{}).Serve(t.Context(), listener)) })
	t.Cleanup(serving.Wait)
	return &table{t: t, now: time.Unix(0, 0), config: play.Config{
		Game: pong.Game, Bot: true, Session: session.Config{Timeout: time.Minute},
		Room: lobby.Config{Server: listener.Addr().String(), Room: "den", RTC: rtc.Config{Bind: []netip.Addr{netip.MustParseAddr("127.0.0.1")}}},
	}}
}

// seat joins peers, in order. Each has the table's config, with its own changes.
func (b *table) seat(changes ...func(*play.Config)) []*play.Match {
	matches := make([]*play.Match, len(changes))
	var joining sync.WaitGroup
	for i, change := range changes {
		c, counted := b.config, make(chan struct{})
		goOn := sync.OnceFunc(func() { close(counted) })
		c.Room.Waiting = func(lobby.Gathering) { goOn() }
		change(&c)
		joining.Go(func() {
			defer goOn()
			var err error
			matches[i], err = play.Join(b.t.Context(), c)
			assert.NoError(b.t, err)
		})
		<-counted
	}
	joining.Wait()
	require.NotContains(b.t, matches, (*play.Match)(nil))
	for _, m := range matches {
		b.t.Cleanup(func() { assert.NoError(b.t, m.Close()) })
	}
	b.matches = append(b.matches, matches...)
	return matches
}

func asItIs(*play.Config) {}

func up(seat *input.Seat) { pong.Inputs.Set(seat, pong.Input{Move: 1}) }

func (b *table) until(done func() bool) {
	b.t.Helper()
	for began := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		require.Less(b.t, time.Since(began), time.Minute)
		b.now = b.now.Add(time.Second / 60)
		for _, m := range b.matches {
			m.Update(b.now, up)
		}
	}
}

func (b *table) finish() {
	b.t.Helper()
	b.until(b.allDone)
}

func (b *table) allDone() bool {
	return !slices.ContainsFunc(b.matches, func(m *play.Match) bool { return !m.Done() })
}

func TestTheFirstPlayerSetsTheTermsAndALogIsKept(t *testing.T) {
	b := newTable(t)
	var recorded bytes.Buffer
	m := b.seat(func(c *play.Config) { c.Session.LastFrame, c.Bot, c.Log = 600, false, &recorded }, asItIs)
	require.NoError(t, m[0].Impair(100*time.Millisecond, 0))
	b.until(func() bool { return m[0].Health().Rollback >= 3 && m[0].Health().Ping >= 90*time.Millisecond })
	b.finish()

	require.NoError(t, m[0].Close())
	log, err := replay.Open(bytes.NewReader(recorded.Bytes()), int64(recorded.Len()))
	require.NoError(t, err)
	assert.Equal(t, 600, log.Last)
	assert.Equal(t, 600, m[1].LastFrame)
	assert.Equal(t, m[0].Health().Hash, m[1].Health().Hash)
	for _, paddle := range pong.Paddles.All(m[1].World) {
		assert.True(t, paddle.Seat != 0 || paddle.Y.Float64() == 4, "the player was not steered")
	}
}

func TestAPeerThatInsistsOnOtherTermsIsRefused(t *testing.T) {
	b := newTable(t)
	m := b.seat(func(c *play.Config) { c.Session.LastFrame = 120 }, func(c *play.Config) { c.Session.LastFrame, c.Insist = 60, true })
	b.finish()
	assert.ErrorContains(t, m[1].Err(), "120")
}

func TestAPlayerComesBackAndASpectatorFollows(t *testing.T) {
	b := newTable(t)
	m := b.seat(asItIs, asItIs)
	b.until(func() bool { return m[1].Health().Frame > 30 })
	m[1].HangUp()
	b.matches = m[:1]

	late := b.seat(func(c *play.Config) { c.Room.Token = m[1].Room.Token }, func(c *play.Config) { c.Room.Watch = true })
	b.until(func() bool { return late[0].Session.Playing() && late[1].Health().Frame > 60 })
	assert.Equal(t, []int{1, -1}, []int{late[0].Room.Seat, late[1].Room.Seat})
	var kinds []session.EventKind
	b.until(func() bool {
		for event := range m[0].Events() {
			kinds = append(kinds, event.Kind)
		}
		return slices.Contains(kinds, session.PlayerJoined)
	})
	assert.Contains(t, kinds, session.PlayerLeft)
	assert.NotContains(t, kinds, session.LinkEnded)
	assert.ErrorIs(t, m[1].Err(), lobby.ErrReplaced)
}

func TestAPlantedDesyncNudgesAPosition(t *testing.T) {
	b := newTable(t)
	m := b.seat(asItIs, asItIs)
	b.until(m[0].Session.Playing)
	m[0].PlantDesync()
	b.finish()
	place := m[1].Witness.Report().Place
	assert.Equal(t, session.Desynced, m[1].Session.Status())
	assert.Contains(t, place.String(), "Ball Pos.X")
}

func TestAPeerWithoutASetupTakesTheRoomsAndSeatDataCanChangeIt(t *testing.T) {
	b := newTable(t)
	b.config.Game, b.config.Session.LastFrame = arena.Game, 30
	b.config.Prepare = func(room *lobby.Room, world *sim.Config) error {
		world.Seed = uint64(room.SeatData[1][0])
		return nil
	}
	setup := arena.Game.DefaultSetup()
	require.NoError(t, setup.Set("ScoreLimit", "7"))
	m := b.seat(func(c *play.Config) { c.World.Setup = setup }, func(c *play.Config) { c.Room.Data = []byte{42} })
	b.finish()
	for _, match := range m {
		require.NoError(t, match.Err())
		assert.Equal(t, setup.Data, match.World.Manifest().Setup.Data)
		assert.EqualValues(t, 42, match.World.Manifest().Seed)
	}
}

type taunt struct{ Text string }

func TestTypedMessagesTravelBesideTheInputs(t *testing.T) {
	b, registry := newTable(t), message.NewRegistry()
	taunts := message.Register[taunt](registry, 1, message.Client)
	b.config.Messages, b.config.Room.Via = []*message.Registry{registry}, lobby.WebSocket
	m := b.seat(asItIs, asItIs, func(c *play.Config) { c.Room.Watch = true })
	var heard []string
	for i, match := range m {
		taunts.Handle(match.Messages, func(from int, m taunt) { heard = append(heard, fmt.Sprint(from, " to ", i, ": ", m.Text)) })
	}
	b.until(func() bool { return m[2].Health().Frame > 10 })
	require.NoError(t, taunts.Send(m[0].Messages, message.Everyone, taunt{"ha"}))
	require.NoError(t, taunts.Send(m[2].Messages, 0, taunt{"boo"}))
	b.until(func() bool { return len(heard) == 3 })
	assert.ElementsMatch(t, []string{"0 to 1: ha", "0 to 2: ha", "-1 to 0: boo"}, heard)
}

func TestPeersWithOtherMessagesAreRefused(t *testing.T) {
	b, ours, theirs := newTable(t), message.NewRegistry(), message.NewRegistry()
	message.Register[taunt](ours, 1, message.Client)
	message.Register[taunt](theirs, 2, message.Client)
	m := b.seat(func(c *play.Config) { c.Messages = []*message.Registry{ours} }, func(c *play.Config) { c.Messages = []*message.Registry{theirs} })
	b.finish()
	require.ErrorIs(t, m[0].Err(), session.ErrRefused)
	require.ErrorContains(t, m[0].Err(), `message 1 of the game is "play_test.taunt {Text string}" for a client here and not registered at the peer`)
	require.ErrorContains(t, m[1].Err(), "message 2 of the game")
}

func TestValidateFindsMistakesWithoutAServer(t *testing.T) {
	room := lobby.Config{Server: "127.0.0.1:1", Room: "den"}
	require.NoError(t, play.Config{Game: pong.Game, Room: room}.Validate())
	require.ErrorContains(t, play.Config{Room: room}.Validate(), "no game")
	require.ErrorContains(t, play.Config{Game: pong.Game, Room: room, Session: session.Config{Delay: 1000}}.Validate(), "1000")
	room.Players = 3
	require.ErrorContains(t, play.Config{Game: pong.Game, Room: room}.Validate(), "not 3")
}
