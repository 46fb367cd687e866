package play_test

import (
	"bytes"
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
)

// host runs one in real time, until it is done. The function that it returns ends its match, and waits.
func (b *table) host(c play.HostConfig, prepare func(*play.Host)) (end func() *play.Host) {
	c.Game, c.Room.Server, c.Room.Room, c.Room.RTC = pong.Game, b.config.Room.Server, b.config.Room.Room, b.config.Room.RTC
	h, err := play.NewHost(b.t.Context(), c)
	require.NoError(b.t, err)
	prepare(h)
	ctx, stop := context.WithCancel(b.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for ; !h.Done() && b.t.Context().Err() == nil; time.Sleep(time.Until(h.Next())) {
			if h.Update(time.Now()); ctx.Err() != nil {
				h.Session.End()
			}
		}
		assert.NoError(b.t, h.Close())
	})
	b.t.Cleanup(running.Wait)
	b.config.Room.Hosted = true
	return func() *play.Host {
		stop()
		b.inRealTime(b.allDone)
		running.Wait()
		return h
	}
}

func (b *table) inRealTime(done func() bool) {
	b.t.Helper()
	for began := time.Now(); !done(); time.Sleep(4 * time.Millisecond) {
		require.Less(b.t, time.Since(began), time.Minute)
		for _, m := range b.matches {
			m.Update(time.Now(), up)
		}
	}
}

func TestClientsReachAHostOverAnyPathAndItsLogVerifies(t *testing.T) {
	type hello struct{ Text string }
	registry := message.NewRegistry()
	greeting := message.Register[hello](registry, 1, message.Both)

	b := newTable(t)
	var recorded bytes.Buffer
	end := b.host(play.HostConfig{Log: &recorded, Messages: []*message.Registry{registry}}, func(h *play.Host) {
		greeting.Handle(h.Messages, func(from int, m hello) { assert.NoError(t, greeting.Send(h.Messages, 1-from, m)) })
	})
	b.config.Messages = []*message.Registry{registry}
	ann := b.seat(func(c *play.Config) { c.Room.Name = "Ann" })[0]
	bob := b.seat(func(c *play.Config) { c.Room.Via = lobby.WebSocket })[0]
	watcher := b.seat(func(c *play.Config) { c.Room.Watch = true })[0]
	assert.Equal(t, []int{0, 1, -1}, []int{ann.Seat, bob.Seat, watcher.Seat})
	b.inRealTime(func() bool { return len(ann.Players()) == 2 && watcher.Occupants()[0].Name == "Ann" })
	assert.Equal(t, []lobby.Via{lobby.WebSocket}, bob.Room.Paths())

	var heard hello
	greeting.Handle(bob.Messages, func(_ int, m hello) { heard = m })
	require.NoError(t, greeting.Send(ann.Messages, 0, hello{"by way of the host"}))
	b.inRealTime(func() bool { return heard.Text != "" })

	_, hash := end().Session.Final()
	log, err := replay.Open(bytes.NewReader(recorded.Bytes()), int64(recorded.Len()))
	require.NoError(t, err)
	shown, err := play.NewReplay(pong.Game, log)
	require.NoError(t, err)
	replayed, err := log.Verify(shown.World)
	require.NoError(t, err)
	assert.Equal(t, hash, replayed)
	assert.NotEqual(t, ann.Room.Seed, log.Manifest.Seed)
	for _, m := range b.matches {
		assert.Equal(t, session.Finished, m.Status())
		assert.Equal(t, hash, m.Health().Hash)
	}
}

func TestAHostGivesASeatBackForItsTokenAndRefusesTheRest(t *testing.T) {
	b := newTable(t)
	end := b.host(play.HostConfig{Room: lobby.Config{Listed: true}}, func(*play.Host) {})
	first, second := b.seat(asItIs)[0], b.seat(asItIs)[0]
	_, err := play.Join(t.Context(), b.config)
	require.ErrorIs(t, err, session.ErrRefused)
	require.ErrorContains(t, err, "all 2 seats are taken")

	again := b.seat(func(c *play.Config) { c.Room.Token = second.Room.Token })[0]
	assert.Equal(t, second.Seat, again.Seat)
	first.Leave()
	require.NoError(t, first.Close())
	b.matches = []*play.Match{again}
	b.inRealTime(func() bool {
		rooms, err := lobby.List(t.Context(), b.config.Room)
		require.NoError(t, err)
		return len(rooms) == 1 && rooms[0] == lobby.Listing{Room: "den", Game: "pong version 1", Joined: 1, Players: 2, Hosted: true, Playing: true}
	})

	peer := b.config
	peer.Room.Hosted = false
	_, err = play.Join(t.Context(), peer)
	require.ErrorIs(t, err, lobby.ErrMismatch)
	require.ErrorContains(t, err, "has a host")
	b.config.Log = new(bytes.Buffer)
	require.ErrorContains(t, b.config.Validate(), "record the match at the host")
	end()
}
