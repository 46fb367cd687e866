//go:build !js

package lobby_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/server"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// A table ticks the sessions of several peers in turn, faster than real time.
type table struct {
	*testing.T
	players []*player
	hashes  map[int]uint64 // of final frames
}

type player struct {
	room  *lobby.Room
	match *session.Session
	bot   *sim.Bot
}

// seat joins peers all at once, while the match goes on.
func (t *table) seat(configs ...lobby.Config) []*player {
	rooms, players := make(chan *lobby.Room), make([]*player, 0, len(configs))
	for _, c := range configs {
		go func() {
			room, err := lobby.Join(t.Context(), c)
			assert.NoError(t, err)
			rooms <- room
		}()
	}
	t.playUntil(func() bool {
		select {
		case room := <-rooms:
			players = append(players, t.begin(room))
		default:
		}
		return len(players) == len(configs)
	})
	return players
}

func (t *table) begin(room *lobby.Room) *player {
	require.NotNil(t, room)
	t.Cleanup(func() { _ = room.Close() }) // nobody reads the last messages
	world, err := sim.NewWorld(rollcall.Game, sim.Config{Players: len(room.Links), Seed: room.Seed})
	require.NoError(t, err)
	start, c := session.New, session.Config{Links: room.Links, Local: []int{room.Seat}, Timeout: 4 * patience}
	if room.Seat < 0 {
		start, c.Local = session.Spectate, nil
	} else if room.Late {
		start = session.Join
	}
	p := &player{room: room}
	p.match, err = start(world, c)
	require.NoError(t, err)
	if room.Seat >= 0 {
		p.bot = world.NewBot(room.Seat, room.Seed, p.match.Input(room.Seat))
	}
	t.players = append(t.players, p)
	return p
}

func (t *table) playUntil(done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(4 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "the match did not get there")
		for _, p := range t.players {
			if p.room.Err() == nil && !p.match.Done() {
				t.tick(p)
			}
		}
	}
}

func (t *table) tick(p *player) {
	for a := range p.room.Arrivals() {
		if a.Seat < 0 {
			require.NoError(t, p.match.AddSpectator(a.Link))
		} else {
			require.NoError(t, p.match.Connect(a.Link, a.Seat))
		}
	}
	if p.match.Tick() && p.bot != nil {
		p.bot.Play()
	}
	if p.match.Playing() {
		p.room.Confirm()
	}
	if frame, hash := p.match.Final(); frame > 0 {
		if other, seen := t.hashes[frame]; seen {
			require.Equal(t, other, hash, "at frame %d", frame)
		}
		t.hashes[frame] = hash
	}
}

// agree plays until these peers, and no others, have gone on together for a while.
func (t *table) agree(seats int, peers ...*player) {
	t.Helper()
	target := 0
	for _, p := range peers {
		t.playUntil(func() bool {
			require.NoError(t, p.match.Err())
			return p.room.Seat < 0 || p.match.Playing() && len(p.match.Players()) == seats
		})
		frame, _ := p.match.Final()
		target = max(target, frame+20)
	}
	for _, p := range peers {
		t.playUntil(func() bool {
			frame, _ := p.match.Final()
			return frame >= target
		})
	}
}

func TestSessionsComeAndGoThroughARoom(test *testing.T) {
	test.Parallel()
	address, _ := serve(test, server.Config{})
	c := with(openConfig(address, 3), func(c *lobby.Config) { c.Confirms = true })
	t := &table{T: test, hashes: map[int]uint64{}}

	first := arrive(test, c)
	bots := t.seat(with(c, standingIn), with(c, standingIn))
	host := t.begin(first.success(test))
	spectator := t.seat(with(c, watching))[0]
	t.agree(3, host, bots[0], bots[1], spectator)

	guests := t.seat(c, c)
	t.agree(3, host, guests[0], guests[1], spectator)
	for _, bot := range bots {
		require.ErrorIs(t, awaitErr(test, bot.room), lobby.ErrReplaced)
	}

	// The spectator's last first link goes with the host's old self.
	host = t.seat(with(c, func(c *lobby.Config) { c.Token = host.room.Token }))[0]
	assert.Zero(t, host.room.Seat)
	t.agree(3, host, guests[0], guests[1], spectator)

	guests[0].match.Leave()
	t.playUntil(guests[0].match.Done)
	var closing sync.WaitGroup
	defer closing.Wait()
	closing.Go(func() { _ = guests[0].room.Close() }) // the others have stopped reading its links
	t.playUntil(func() bool { return !host.room.Occupants()[guests[0].room.Seat].Present })
	t.agree(2, host, guests[1], spectator)
	t.agree(3, host, t.seat(c)[0], guests[1], spectator)
}
