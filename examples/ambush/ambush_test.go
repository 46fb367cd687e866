package ambush_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/ambush"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// duel has seat 1 run across in front of seat 0, which shoots once, straight at what it sees.
// It returns the hits that the host gave it, and those that it showed at once.
func duel(t *testing.T, policy reconcile.Policy) (given, shown int32) {
	network := simnet.New(1)
	var worlds [3]*sim.World
	for i := range worlds {
		var err error
		worlds[i], err = sim.NewWorld(ambush.Game, sim.Config{Players: 2})
		require.NoError(t, err)
	}
	host, err := reconcile.NewHost(worlds[2], reconcile.HostConfig{})
	require.NoError(t, err)
	var clients [2]*reconcile.Client
	for seat := range clients {
		ours, theirs := network.Pair(simnet.Conditions{Delay: 100 * time.Millisecond})
		require.NoError(t, host.Admit(theirs, seat))
		clients[seat], err = reconcile.NewClient(worlds[seat], ours, reconcile.ClientConfig{Policy: &policy})
		require.NoError(t, err)
	}
	run := func(ticks int) {
		for range ticks {
			network.AdvanceTo(network.Now() + time.Second/60)
			host.Tick()
			clients[0].Tick()
			clients[1].Tick()
		}
	}

	ambush.Inputs.Set(clients[1].Input(), ambush.Input{Y: 1})
	run(100)
	worlds[2].Run(func(f *sim.Frame) {
		for _, s := range ambush.Scouts.Edit(f) {
			s.Pos = fixed.V(6*int(s.Seat), -12*int(s.Seat))
		}
	})
	run(20)
	_, seen := ambush.ScoutOf(worlds[0], 1)
	require.False(t, seen, "it is out of sight")
	run(100)
	target, seen := ambush.ScoutOf(worlds[0], 1)
	require.True(t, seen)
	ambush.Inputs.Set(clients[0].Input(), ambush.Input{Aim: ambush.AimAlong(target.Pos), Fire: true})
	run(1)
	shown = ambush.Scores.Get(worlds[0])[0]
	ambush.Inputs.Set(clients[0].Input(), ambush.Input{})
	run(30)
	return ambush.Scores.Get(worlds[2])[0], shown
}

func TestAShotIsJudgedAsItsShooterSawIt(t *testing.T) {
	given, shown := duel(t, ambush.Policy)
	assert.EqualValues(t, 1, given)
	assert.EqualValues(t, 1, shown)

	uncompensated := ambush.Policy
	uncompensated.Stamp = nil
	given, _ = duel(t, uncompensated)
	assert.Zero(t, given)
}
