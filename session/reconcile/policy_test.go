package reconcile_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/ambush"
	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

func ownsInArena(v sim.View, seat sim.Seat, e sim.Entity) bool {
	if shot, ok := arena.Shots.Get(v, e); ok {
		e = shot.Owner
	}
	fighter, ok := arena.Fighters.Get(v, e)
	return ok && fighter.Seat == seat
}

// Gravity and pushes would speed up a body that was stepped between the host's states.
func TestOthersAreShownJustAsTheHostHadThem(t *testing.T) {
	r := newRig(t, arena.Game, 4, reconcile.HostConfig{Bots: true, Interval: 5})
	c := r.join(simnet.Conditions{Delay: 60 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05},
		reconcile.ClientConfig{Policy: &reconcile.Policy{Predicts: ownsInArena}})
	others := func(v sim.View) (bodies []arena.Body) {
		for _, row := range arena.InPlay.All(v) {
			if row.A.Seat != 0 {
				bodies = append(bodies, *row.B)
			}
		}
		return bodies
	}
	had, even := [][]arena.Body{others(r.world)}, 0
	for range 1800 {
		before := c.Stats().View
		r.run(1)
		if had = append(had, others(r.world)); c.Status() != session.Running {
			continue
		}
		stats := c.Stats()
		require.Equal(t, had[stats.View], others(c.world))
		require.LessOrEqual(t, stats.Final-stats.View, 20)
		if stats.View == before+1 {
			even++
		}
	}
	assert.Greater(t, even, 1700)
	r.finish()
}

func TestAnInterpolatingClientIsCorrectedOnlyForItsOwn(t *testing.T) {
	r := newRig(t, slide, 3, reconcile.HostConfig{Bots: true})
	net := roundTrip(150 * time.Millisecond)
	interpolating := r.join(net, reconcile.ClientConfig{Policy: &reconcile.Policy{Predicts: owns}})
	predicting := r.join(net, reconcile.ClientConfig{})
	r.run(100) // until it has the seat, a bot moves its puck
	before := interpolating.Stats().Corrections
	r.run(600)
	assert.Equal(t, before, interpolating.Stats().Corrections)
	assert.Greater(t, predicting.Stats().Corrections, 20)

	interpolating.up.Cut(time.Second)
	r.run(200)
	assert.Greater(t, interpolating.Stats().Corrections, before)
	r.finish()
}

func TestAGameWithPhysicsInterpolates(t *testing.T) {
	r := newRig(t, kickabout.Game, 4, reconcile.HostConfig{Bots: true})
	c := r.join(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1}, reconcile.ClientConfig{Policy: &reconcile.Policy{
		Predicts: func(v sim.View, seat sim.Seat, e sim.Entity) bool {
			player, ok := kickabout.Players.Get(v, e)
			return !ok || player.Seat == seat
		},
	}})
	r.run(400)
	assert.Equal(t, r.world.Population(), c.world.Population())
	r.finish()
}

func TestAFilteredViewIsBlendedBetweenStates(t *testing.T) {
	policy := &reconcile.Policy{Predicts: owns, Secrets: []string{"vault"}}
	r := newRig(t, slide, 2, reconcile.HostConfig{Interval: 6, Policy: policy})
	c, other := r.join(roundTrip(0), reconcile.ClientConfig{Policy: policy}), r.join(roundTrip(0), reconcile.ClientConfig{Policy: policy})
	other.bot = nil
	pushes.Set(other.Input(), push{Force: 1})
	r.run(80)
	pushes.Set(other.Input(), push{})
	r.run(60)
	for range 60 {
		before, _ := puckOf(c.world, 1)
		r.run(1)
		after, _ := puckOf(c.world, 1)
		require.Positive(t, after.Vel.Sign())
		require.Equal(t, before.Vel, after.Vel)
		require.InDelta(t, after.Vel.Float64()/60, after.Pos.Sub(before.Pos).Float64(), 1e-6)
	}
}

func TestWhatAClientMayNotSeeStaysOffItsWire(t *testing.T) {
	const marker = 0x1badc0de1badc0de
	words := []byte("attack at dawn")
	for _, filters := range []bool{true, false} {
		policy, hidden := new(reconcile.Policy), true
		if filters {
			policy.Secrets = []string{"vault"}
			policy.Sees = func(v sim.View, seat sim.Seat, e sim.Entity) bool { return !hidden || owns(v, seat, e) }
		}
		r := newRig(t, slide, 2, reconcile.HostConfig{Policy: policy})
		r.world.Run(func(f *sim.Frame) {
			*f.Rand() = fixed.NewRand(marker>>1, 0)
			for _, p := range pucks.Edit(f) {
				p.Pos = fixed.FromRaw(marker * int64(p.Seat))
			}
		})
		c, other := r.join(nearby, reconcile.ClientConfig{}), r.join(nearby, reconcile.ClientConfig{})
		c.listens, c.bot, other.bot = true, nil, nil
		pushes.Set(other.Input(), push{Honk: true})
		require.NoError(t, notes.Send(other.Input(), note{words}))
		r.run(100)

		for _, secret := range []uint64{marker, marker >> 1, vaultCode} {
			assert.Equal(t, !filters, bytes.Contains(c.heard, binary.LittleEndian.AppendUint64(nil, secret)), "%x", secret)
		}
		assert.Equal(t, !filters, bytes.Contains(c.heard, words))
		assert.Equal(t, filters, len(slices.Collect(honks.Drain(c.world))) == 0, "the other's input")
		assert.EqualValues(t, 1, book.Get(c.world).Notes)
		_, seen := puckOf(c.world, 1)
		assert.Equal(t, !filters, seen)

		hidden = false
		r.run(30)
		p, _ := puckOf(c.world, 1)
		assert.Equal(t, int64(marker), p.Pos.Raw())
		if filters {
			assert.Zero(t, c.Stats().Corrections, "it predicted nothing of what came into view")
		}
	}
}

func TestAFilteredClientHearsWhomThePolicySays(t *testing.T) {
	policy := &reconcile.Policy{Secrets: []string{"vault"}, Hears: func(_ sim.View, _, other sim.Seat) bool { return other == 2 }}
	r := newRig(t, slide, 3, reconcile.HostConfig{Policy: policy, Bots: true})
	c := r.join(roundTrip(50*time.Millisecond), reconcile.ClientConfig{})
	r.run(300)
	var heard [3]bool
	for n := range honks.Drain(c.world) {
		heard[n.Data.Seat] = true
	}
	assert.Equal(t, [3]bool{true, false, true}, heard)
	r.finish()
}

// The client spawns its shot where it knows of no entity, and the host where there is none.
func TestAFilteredClientTakesTheHostsIDs(t *testing.T) {
	policy := &reconcile.Policy{Sees: ownsInArena, Predicts: ownsInArena}
	r := newRig(t, arena.Game, 8, reconcile.HostConfig{Policy: policy})
	c := r.join(roundTrip(100*time.Millisecond), reconcile.ClientConfig{Policy: policy})
	c.bot = nil
	r.run(100)
	shotIn := func(v sim.View) (found sim.Entity) {
		for e := range arena.Shots.All(v) {
			found = e
		}
		return found
	}
	arena.Inputs.Set(c.Input(), arena.Input{Buttons: arena.Skill})
	r.until(func() bool { return !shotIn(c.world).IsNull() })
	guessed := shotIn(c.world)
	r.until(func() bool { return c.Stats().Corrections > 0 })
	assert.NotEqual(t, guessed, shotIn(c.world))
	assert.Equal(t, shotIn(r.world), shotIn(c.world))
	assert.GreaterOrEqual(t, shotIn(r.world).Index(), 8)
}

func TestALayerKeepsItsSpritesThroughReplays(t *testing.T) {
	for name, policy := range map[string]*reconcile.Policy{"predicted": nil, "interpolated": {Predicts: owns}} {
		r := newRig(t, slide, 3, reconcile.HostConfig{Bots: true})
		c := r.join(simnet.Conditions{Delay: 60 * time.Millisecond, Loss: 0.1}, reconcile.ClientConfig{Policy: policy})
		layer := view.NewLayer(c.world, pucks.Read(), view.Options[puck]{Position: func(p *puck) fixed.Vec { return fixed.Vec{X: p.Pos} }})
		r.run(60)
		require.Len(t, slices.Collect(layer.Changes()), 3)
		for range 600 {
			before := slices.Collect(layer.All(1))
			r.run(1)
			require.Empty(t, slices.Collect(layer.Changes()), name)
			for i, sprite := range slices.Collect(layer.All(0)) {
				require.InDelta(t, before[i].X, sprite.X, 1e-5, "%s: a tick begins where the last one ended", name)
			}
		}
	}
}

// With so much delay the client predicts nothing, so on many ticks it takes no step.
func TestALayerKeepsItsSpritesWhileNothingIsPredicted(t *testing.T) {
	r := newRig(t, slide, 3, reconcile.HostConfig{Bots: true, Interval: 2})
	c := r.join(roundTrip(0), reconcile.ClientConfig{Policy: &reconcile.Policy{Predicts: owns}, Delay: 15})
	layer := view.NewLayer(c.world, pucks.Read(), view.Options[puck]{})
	r.until(func() bool { return c.Status() == session.Running })
	require.NotEmpty(t, slices.Collect(layer.Changes()))
	r.run(100)
	require.Equal(t, c.Stats().Final, c.Stats().Frame)
	r.finish()
	assert.Empty(t, slices.Collect(layer.Changes()))
}

func TestASecretThatTheClientWritesIsNoCorrection(t *testing.T) {
	policy := ambush.Policy
	policy.Secrets = []string{"Places"}
	r := newRig(t, ambush.Game, 1, reconcile.HostConfig{Policy: &policy})
	c := r.join(nearby, reconcile.ClientConfig{Policy: &policy})
	r.run(60) // it cannot foresee where its scout appears
	before := c.Stats().Corrections
	r.run(120)
	assert.Equal(t, before, c.Stats().Corrections)
}

func TestAFilteredClientIsNotToldWhatTheBotInItsSeatGives(t *testing.T) {
	words := []byte("what the bot knows")
	verbose := *slide
	verbose.Bot = func(b *sim.Bot) { _ = notes.Send(b.Out, note{words}) }
	r := newRig(t, &verbose, 1, reconcile.HostConfig{Bots: true, Policy: &reconcile.Policy{Secrets: []string{"vault"}}})
	c := r.join(nearby, reconcile.ClientConfig{})
	c.listens, c.bot = true, nil
	r.run(60)
	assert.Greater(t, book.Get(c.world).Notes, uint32(10))
	assert.False(t, bytes.Contains(c.heard, words))
}

func TestAPolicyThatCannotWorkIsRefused(t *testing.T) {
	for want, policy := range map[string]reconcile.Policy{
		`the secret "valt" is not a component`: {Secrets: []string{"valt"}},
		`the secret "sim.Clock" is not`:        {Secrets: []string{"sim.Clock"}},
		"the tolerance, -1, is negative":       {Tolerance: fixed.Int(-1)},
	} {
		_, err := reconcile.NewHost(newWorld(t, slide, 1, 0), reconcile.HostConfig{Policy: &policy})
		assert.ErrorContains(t, err, want)
	}
}
