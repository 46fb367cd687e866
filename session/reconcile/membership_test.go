package reconcile_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/meadow"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

var nearby = roundTrip(45 * time.Millisecond)

func TestPlayersComeAndGoAtAnyTime(t *testing.T) {
	r := newRig(t, slide, 3, reconcile.HostConfig{Timeout: time.Second})
	join := func(name string, token uint64) *client {
		c := r.join(nearby, reconcile.ClientConfig{Name: name, Token: token})
		r.run(100)
		return c
	}
	ann, bob, cy := join("Ann", 1), join("Bob\x1b", 2), join("Cy", 3)
	name := func(name string, taken bool) string { return fmt.Sprint(name, taken) }
	assert.Equal(t, []string{"Anntrue", "Bob\ufffdtrue", "Cytrue"}, []string{name(cy.Name(0)), name(ann.Name(1)), name(r.Host.Name(2))})
	require.EqualError(t, join("Di", 4).Err(), "refused: all 3 seats are taken")

	bob.Leave()
	r.run(100)
	cy.frozen = true
	r.run(100)
	assert.Equal(t, []int{0}, ann.Players())
	assert.Equal(t, "false", name(ann.Name(1)))
	again := join("Cy", 3)
	assert.Equal(t, 2, again.Seat())
	assert.Equal(t, 2, join("Cy's other tab", 3).Seat())
	require.ErrorIs(t, again.Err(), session.ErrKicked)
	assert.Equal(t, 1, join("Di", 0).Seat())
	require.NoError(t, r.Kick(1, "for idling"))
	r.run(10)
	require.Error(t, r.Kick(1, "again"))

	want := []string{
		"seat 0 joined at frame 16", "seat 1 joined at frame 116", "seat 2 joined at frame 216",
		"seat 1 left at frame 404", "seat 2 left at frame 562: timed out: the host had no word of it for 1s",
		"seat 2 joined at frame 616", "seat 2 left at frame 702: was kicked: another client has taken its seat",
		"seat 2 joined at frame 716", "seat 1 joined at frame 816", "seat 1 left at frame 900: was kicked: for idling",
	}
	assert.Equal(t, want, lines(r.events))
	assert.Equal(t, want, lines(ann.events))
	assert.Equal(t, session.Left, bob.Status())
	assert.Equal(t, 404, bob.events[len(bob.events)-1].Frame, "all that it gave was played")

	for step := range r.finish().Steps(0) {
		assert.Equal(t, step.Frame >= 116 && step.Frame < 404 || step.Frame >= 816 && step.Frame < 900, step.Seats[1].Present, step.Frame)
	}
}

func TestSixtyFourPlayersTakeUnder20kBASecondEach(t *testing.T) {
	const frames = 300
	r := newRig(t, arena.Game, 64, reconcile.HostConfig{Bots: true})
	c := r.join(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.05}, reconcile.ClientConfig{})
	for range 63 {
		r.join(nearby, reconcile.ClientConfig{Delay: 8}) // these predict nothing, which is quick
	}
	r.run(frames)
	assert.Len(t, lines(c.events), 64)
	assert.Less(t, r.PeerStats(c.Seat()).BytesSent, int64(20_000*frames/60))
	r.finish()
}

func TestASpectatorFollowsUnlessThereAreSecrets(t *testing.T) {
	r := newRig(t, slide, 1, reconcile.HostConfig{})
	watcher := r.join(nearby, reconcile.ClientConfig{Watch: true})
	r.join(nearby, reconcile.ClientConfig{})
	r.run(200)
	r.finish()
	assert.Equal(t, -1, watcher.Seat())
	assert.Equal(t, []int{0}, watcher.Players())

	r = newRig(t, slide, 1, reconcile.HostConfig{Policy: &reconcile.Policy{Secrets: []string{"vault"}}})
	watcher = r.join(nearby, reconcile.ClientConfig{Watch: true})
	r.until(watcher.Done)
	assert.EqualError(t, watcher.Err(), "refused: the match has secrets, so it takes no spectators")
}

func TestALargeStateComesInParts(t *testing.T) {
	r := newRig(t, meadow.Game, 2, reconcile.HostConfig{})
	r.run(10)
	c := r.join(simnet.Conditions{Delay: 30 * time.Millisecond, Loss: 0.05}, reconcile.ClientConfig{})
	r.run(100)
	r.finish()
	assert.Greater(t, c.Stats().BytesReceived, int64(1<<20))
}

func TestTheRulesEndTheMatchWithTheHostsSetup(t *testing.T) {
	world, err := sim.NewWorld(arena.Game, sim.Config{Players: 2, Setup: arena.TheSetup.Value(arena.Setup{ScoreLimit: 1})})
	require.NoError(t, err)
	r := &rig{TB: t, game: arena.Game, world: world, network: simnet.New(1)}
	r.Host, err = reconcile.NewHost(world, reconcile.HostConfig{Bots: true})
	require.NoError(t, err)
	c := r.join(simnet.Conditions{Delay: 100 * time.Millisecond, Loss: 0.3}, reconcile.ClientConfig{})
	r.until(r.Done)
	assert.Equal(t, session.Finished, c.Status())
	assert.Equal(t, world.Frame(), c.world.Frame())
	assert.NotNil(t, world.Result().Type)
	assert.Equal(t, world.Result(), c.world.Result())
	assert.ErrorIs(t, r.Admit(c.down, reconcile.AnySeat), session.ErrOver)
}

func TestAClientOfAnotherMatchIsToldWhatDiffers(t *testing.T) {
	r := newRig(t, slide, 2, reconcile.HostConfig{})
	for want, world := range map[string]*sim.World{
		"the game is arena here and slide at the host":      newWorld(t, arena.Game, 2, 0),
		"the number of players is 3 here and 2 at the host": newWorld(t, slide, 3, 0),
	} {
		c := r.joinWith(world, nearby, reconcile.ClientConfig{})
		r.run(20)
		require.ErrorContains(t, c.Err(), want)
		require.ErrorIs(t, c.Err(), session.ErrRefused)
		require.ErrorIs(t, c.Err(), snapshot.ErrMismatch)
		assert.Zero(t, r.Clients())
	}
}

func TestAClientGivesUpOnAHostThatIsGone(t *testing.T) {
	r := newRig(t, slide, 2, reconcile.HostConfig{})
	silent, closed := r.join(nearby, reconcile.ClientConfig{Timeout: time.Second}), r.join(nearby, reconcile.ClientConfig{})
	r.run(50)
	silent.down.Cut(time.Hour)
	require.NoError(t, closed.down.Close())
	assert.InDelta(t, 60, r.until(silent.Done), 4)
	require.ErrorIs(t, silent.Err(), session.ErrTimeout)
	require.ErrorIs(t, closed.Err(), session.ErrDisconnected)
}

// As a page does that was in the background, it finds the last result and the link's end together.
func TestAClientThatWakesAfterTheHostHasGoneStillFinishes(t *testing.T) {
	for _, nap := range []int{30, 200} { // the host is closed while it waits, or after it has given up
		r := newRig(t, slide, 2, reconcile.HostConfig{Bots: true, Timeout: 3 * time.Second})
		c := r.join(nearby, reconcile.ClientConfig{})
		r.run(50)
		c.frozen = true
		r.run(100)
		r.End()
		r.run(nap)
		require.NoError(t, c.down.Close())
		r.run(10)
		c.frozen = false
		r.until(c.Done)
		require.Equal(t, session.Finished, c.Status(), c.Err())
		assert.Equal(t, fmt.Sprint(r.Final()), fmt.Sprint(c.Final()))
	}
}

func TestTheLastResultIsNotLostWithTheDatagrams(t *testing.T) {
	r := newRig(t, slide, 2, reconcile.HostConfig{Bots: true, Interval: 30})
	c := r.join(nearby, reconcile.ClientConfig{})
	r.run(100)
	c.down.Cut(time.Second / 2)
	r.End()
	r.run(1)
	require.NoError(t, c.down.Close())
	r.until(c.Done)
	require.Equal(t, session.Finished, c.Status(), c.Err())
	assert.Equal(t, fmt.Sprint(r.Final()), fmt.Sprint(c.Final()))
}

func TestASettingOutOfRangeIsNamed(t *testing.T) {
	world := newWorld(t, slide, 1, 0)
	_, err := reconcile.NewHost(world, reconcile.HostConfig{Lead: 1001})
	require.EqualError(t, err, "the lead, 1001, is not from 1 to 1000")
	_, err = reconcile.NewClient(world, nil, reconcile.ClientConfig{Batch: -1})
	require.EqualError(t, err, "the batch, -1, is not from 1 to 30")
}
