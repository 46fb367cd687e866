//go:build !js

package lobby_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/server"
)

func openConfig(address string, players int) lobby.Config {
	c := config(address, players)
	c.Open = true
	return c
}

func with(c lobby.Config, change func(*lobby.Config)) lobby.Config {
	change(&c)
	return c
}

func watching(c *lobby.Config)   { c.Watch = true }
func standingIn(c *lobby.Config) { c.StandIn = true }

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, patience, time.Millisecond)
}

func nextArrival(t *testing.T, r *lobby.Room) (next lobby.Arrival) {
	t.Helper()
	eventually(t, func() bool {
		for next = range r.Arrivals() {
			return true
		}
		return false
	})
	return next
}

func requireLinked(t *testing.T, a, b netpeer.Link) {
	t.Helper()
	require.NoError(t, a.SendMessage([]byte("knock")))
	a.Flush()
	require.Equal(t, "knock", string(nextEvent(t, b).Data))
}

// requireArrival checks that a newcomer is the next to come to each of some players.
func requireArrival(t *testing.T, newcomer *lobby.Room, players ...*lobby.Room) {
	t.Helper()
	require.True(t, newcomer.Late)
	for _, r := range players {
		a := nextArrival(t, r)
		require.Equal(t, newcomer.Seat, a.Seat)
		require.Equal(t, r.Seed, newcomer.Seed)
		requireLinked(t, newcomer.Links[r.Seat], a.Link)
	}
}

func awaitErr(t *testing.T, r *lobby.Room) error {
	t.Helper()
	eventually(t, func() bool { return r.Err() != nil })
	return r.Err()
}

func TestALatecomerTakesAVacantSeat(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := openConfig(address, 4)
	rooms := fill(t, with(c, func(c *lobby.Config) { c.Name, c.Terms = "Ann", "best of three" }))
	assert.False(t, rooms[0].Late)
	require.EqualError(t, arrive(t, c).failure(), `the room is full: room "den" is already playing; choose another room, or try again later`)
	require.NoError(t, rooms[1].Close())
	require.NoError(t, rooms[2].Close())
	require.NoError(t, rooms[2].Err())
	require.ErrorIs(t, arrive(t, config(address, 4)).failure(), lobby.ErrRoomFull)

	late := arrive(t, with(c, func(c *lobby.Config) { c.Name, c.Terms, c.Token = "<Bo>", "sudden death", "stale" })).success(t)
	assert.Equal(t, 1, late.Seat)
	assert.Equal(t, "best of three", late.Terms)
	assert.Equal(t, []netpeer.Link{nil, nil}, late.Links[1:3])
	requireArrival(t, late, rooms[0], rooms[3])
	ann := lobby.Occupant{Name: "Ann", Present: true}
	assert.Equal(t, []lobby.Occupant{ann, {Name: "<Bo>", Present: true}, {}, ann}, rooms[0].Occupants())

	require.NoError(t, rooms[0].Close())
	assert.Equal(t, netpeer.ErrClosed, nextEvent(t, late.Links[0]).Err, "Close closes arrivals")
}

func TestATokenTakesItsSeatFromALiveConnection(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := openConfig(address, 2)
	rooms := fill(t, c)
	c.Token = rooms[0].Token
	again := arrive(t, c).success(t)
	assert.Zero(t, again.Seat)
	requireArrival(t, again, rooms[1])
	require.ErrorIs(t, awaitErr(t, rooms[0]), lobby.ErrReplaced)
	requireMesh(t, rooms)
}

func TestASpectatorWaitsForTheMatchAndMeetsNewPlayers(t *testing.T) {
	address, _ := serve(t, server.Config{})
	c := openConfig(address, 2)
	early := arrive(t, with(c, watching))
	assert.Zero(t, <-early.counts)
	rooms := fill(t, c)
	spectator := early.success(t)
	assert.Equal(t, -1, spectator.Seat)
	requireArrival(t, spectator, rooms...)
	assert.Equal(t, 1, rooms[0].Spectators())

	require.NoError(t, rooms[1].Close())
	late := arrive(t, c).success(t)
	toPlayer, toSpectator := nextArrival(t, spectator), nextArrival(t, late)
	assert.Equal(t, []int{1, -1}, []int{toPlayer.Seat, toSpectator.Seat})
	requireLinked(t, toPlayer.Link, toSpectator.Link)

	require.NoError(t, rooms[0].Close())
	require.NoError(t, late.Close())
	assert.ErrorIs(t, awaitErr(t, spectator), lobby.ErrRoomClosed)
}

func TestAStandInIsCalledAndGivesWayToAPerson(t *testing.T) {
	vacancies := make(chan server.Vacancy, 10)
	address, _ := serve(t, server.Config{Vacancy: func(v server.Vacancy) { vacancies <- v }})
	c := openConfig(address, 2)
	require.ErrorIs(t, arrive(t, with(c, standingIn)).failure(), lobby.ErrRoomClosed)
	first := arrive(t, with(c, func(c *lobby.Config) { c.Fill, c.Terms = true, "hard" }))
	assert.Equal(t, server.Vacancy{Room: "den", Game: "pong", Terms: "hard", Players: 2}, <-vacancies)
	bot, host := arrive(t, with(c, standingIn)).success(t), first.success(t)
	assert.True(t, host.Occupants()[1].StandIn)

	guest := arrive(t, c).success(t)
	requireArrival(t, guest, host)
	require.EqualError(t, awaitErr(t, bot), "the seat is no longer yours: a person has come to play seat 1")

	require.NoError(t, guest.Close())
	<-vacancies
	bot = arrive(t, with(c, standingIn)).success(t)
	requireArrival(t, bot, host)
	require.NoError(t, host.Close())
	require.ErrorIs(t, awaitErr(t, bot), lobby.ErrRoomClosed)
	assert.Empty(t, vacancies)
}
