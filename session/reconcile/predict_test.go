package reconcile_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

func TestALonePlayerIsNeverCorrected(t *testing.T) {
	for _, game := range []*sim.Game{arena.Game, kickabout.Game} {
		for _, ms := range []time.Duration{0, 7, 33, 100, 450, 1000, 4000} {
			for _, batch := range []int{1, 5} {
				t.Run(fmt.Sprintf("%s at %d ms by %d", game.Name(), ms, batch), func(t *testing.T) {
					r := newRig(t, game, 2, reconcile.HostConfig{})
					c := r.join(roundTrip(ms*time.Millisecond), reconcile.ClientConfig{Batch: batch})
					r.run(1200)
					r.finish()
					stats := c.Stats()
					assert.Zero(t, stats.Corrections+stats.Replays+stats.StalledTicks+stats.Repairs)
					assert.Zero(t, r.PeerStats(0).Predicted)
					assert.Len(t, lines(r.events), 1)
					assert.InDelta(t, ms*time.Millisecond+tickLength, stats.RoundTrip, float64(tickLength+time.Microsecond))
					assert.InDelta(t, int(ms*60/1000)+batch+1, stats.MaxLead, 1, "the buffer is small")
				})
			}
		}
	}
}

func TestTheBufferGrowsWithJitterAndShrinksAgain(t *testing.T) {
	for _, jitter := range []time.Duration{5, 20, 40, 80} {
		r := newRig(t, arena.Game, 1, reconcile.HostConfig{})
		c := r.join(simnet.Conditions{Delay: 100 * time.Millisecond, Jitter: jitter * time.Millisecond}, reconcile.ClientConfig{})
		r.run(3600)
		assert.Zero(t, c.Stats().Corrections, "jitter of %d ms", jitter)
	}

	r := newRig(t, slide, 1, reconcile.HostConfig{})
	c := r.join(roundTrip(100*time.Millisecond), reconcile.ClientConfig{})
	r.run(200)
	calm := c.Stats().Lead
	for range 4 {
		c.up.Cut(5 * tickLength)
		r.run(30)
	}
	late := r.PeerStats(0).Predicted
	assert.GreaterOrEqual(t, c.Stats().Lead, calm+4)
	c.up.Cut(5 * tickLength)
	r.run(400)
	assert.Equal(t, late, r.PeerStats(0).Predicted, "the same loss again made nothing late")
	assert.InDelta(t, calm, c.Stats().Lead, 1)
}

func TestAnInputShowsAtOnceOrAfterItsDelay(t *testing.T) {
	for _, delay := range []int{0, 3} {
		r := newRig(t, slide, 1, reconcile.HostConfig{})
		c := r.join(roundTrip(200*time.Millisecond), reconcile.ClientConfig{Batch: 5, Delay: delay})
		c.bot = nil
		r.run(100)
		sent := c.Stats().PacketsSent
		pushes.Set(c.Input(), push{Force: 1})
		assert.Equal(t, delay+1, r.until(func() bool { p, _ := puckOf(c.world, 0); return p.Vel.Sign() > 0 }))
		r.run(99 - delay)
		assert.EqualValues(t, 100/5, c.Stats().PacketsSent-sent)
		assert.Zero(t, c.Stats().Corrections)
	}
}

func TestTamperingIsCorrectedWithinARoundTripAndABatch(t *testing.T) {
	for _, rttTicks := range []int{1, 7, 13, 61} { // odd, since the two tick half a tick apart
		for batch := 1; batch <= 6; batch++ {
			for phase := range batch {
				play := func(tampers bool) (ticks int, hash uint64) {
					r := newRig(t, slide, 1, reconcile.HostConfig{LastFrame: 400})
					c := r.join(roundTrip(time.Duration(rttTicks)*tickLength-time.Microsecond*100), reconcile.ClientConfig{Batch: batch, MaxSteps: 100})
					if r.run(200 + phase); tampers {
						c.nudge(fixed.Int(1000))
						ticks = r.until(func() bool { p, _ := puckOf(c.world, 0); return p.Pos.Less(fixed.Int(500)) })
						assert.Equal(t, 1, c.Stats().Corrections)
					}
					r.until(c.Done)
					_, hash = r.Final()
					return ticks, hash
				}
				ticks, hash := play(true)
				_, honest := play(false)
				assert.LessOrEqual(t, ticks, rttTicks+batch)
				assert.Equal(t, honest, hash)
			}
		}
	}
}

func TestEveryClientEndsOnTheHostsHashOverABadLink(t *testing.T) {
	for _, game := range []*sim.Game{arena.Game, kickabout.Game} {
		r := newRig(t, game, 4, reconcile.HostConfig{Interval: 2})
		for batch := range 4 {
			r.join(simnet.Conditions{Delay: 100 * time.Millisecond, Loss: 0.1, Duplicate: 0.05, Reorder: 0.05}, reconcile.ClientConfig{Batch: 2*batch + 1})
		}
		r.run(1800)
		r.finish()
		for seat, c := range r.clients {
			assert.Positive(t, c.Stats().Corrections)
			assert.Zero(t, c.Stats().Repairs)
			assert.Less(t, r.PeerStats(seat).Predicted, int64(1800/30))
		}
	}
}

func TestAnOutageHoldsTheLeadAtTheCapAndTheCatchUpIsSpread(t *testing.T) {
	steps := 0
	counted := *arena.Game
	counted.Systems = append([]sim.System{func(*sim.Frame) { steps++ }}, counted.Systems...)
	r := newRig(t, arena.Game, 4, reconcile.HostConfig{Bots: true})
	c := r.joinWith(newWorld(t, &counted, 4, 0), roundTrip(100*time.Millisecond), reconcile.ClientConfig{})
	r.run(120)
	calm := c.Stats().Lead

	c.cut(10 * time.Second)
	r.run(300)
	held := c.Stats()
	r.run(290)
	assert.Equal(t, reconcile.DefaultLead, c.Stats().Lead)
	assert.Equal(t, held.Frame, c.world.Frame())
	assert.Equal(t, held.StalledTicks+290, c.Stats().StalledTicks)
	assert.Equal(t, r.ticks, r.world.Frame(), "the host did not wait")

	for range 40 {
		steps = 0
		r.run(1)
		require.LessOrEqual(t, steps, reconcile.DefaultMaxSteps+2)
	}
	late := r.PeerStats(0).Predicted
	r.run(400)
	assert.Equal(t, late, r.PeerStats(0).Predicted)
	assert.InDelta(t, calm, c.Stats().Lead, 1)
	assert.Equal(t, reconcile.DefaultLead, c.Stats().MaxLead)
	r.finish()
}

func TestALongReplayIsSpreadWhileThePlayGoesOn(t *testing.T) {
	r := newRig(t, slide, 2, reconcile.HostConfig{Bots: true})
	c := r.join(roundTrip(2*time.Second), reconcile.ClientConfig{MaxSteps: 20})
	r.run(400)
	for range 300 {
		before := c.world.Frame()
		r.run(1)
		require.Equal(t, before+1, c.world.Frame())
	}
	assert.Greater(t, c.Stats().MaxReplay, 100)
	assert.Zero(t, r.PeerStats(0).Predicted)
	r.finish()
}

func TestATolerancePassesSmallErrors(t *testing.T) {
	r := newRig(t, slide, 1, reconcile.HostConfig{})
	c := r.join(roundTrip(100*time.Millisecond), reconcile.ClientConfig{Policy: &reconcile.Policy{Tolerance: fixed.Half()}})
	c.bot = nil
	r.run(60)
	c.nudge(fixed.Half())
	r.run(60)
	p, _ := puckOf(c.world, 0)
	assert.Equal(t, fixed.Half(), p.Pos)
	assert.Zero(t, c.Stats().Corrections)

	c.nudge(fixed.FromRaw(1))
	r.run(60)
	p, _ = puckOf(c.world, 0)
	assert.Zero(t, p.Pos)
	assert.Equal(t, 1, c.Stats().Corrections)

	c.world.Run(func(f *sim.Frame) { book.Mut(f).Notes++ })
	r.run(60)
	assert.Equal(t, 2, c.Stats().Corrections, "a whole number is exact")
	r.finish()
}

func TestAClientThatComputesOtherwiseIsSentTheState(t *testing.T) {
	faulty := *slide
	faulty.Systems = []sim.System{move, func(f *sim.Frame) {
		if f.Frame() == 100 || f.Frame() >= 200 && f.Frame() < 400 {
			book.Mut(f).Sum++
		}
	}}
	r := newRig(t, slide, 2, reconcile.HostConfig{Bots: true})
	c := r.joinWith(newWorld(t, &faulty, 2, 0), simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1}, reconcile.ClientConfig{})
	r.run(180)
	assert.Equal(t, 1, c.Stats().Repairs)
	assert.Zero(t, book.Get(c.world).Sum)
	r.run(200)
	frame, _ := c.Final()
	assert.InDelta(t, r.world.Frame(), frame, 15, "it keeps up on deltas")
	r.finish()
	assert.Equal(t, 2, c.Stats().Repairs)
}

func TestEventsAreConfirmedJustAsTheHostHadThem(t *testing.T) {
	type happening struct {
		frame int
		honk
	}
	for name, policy := range map[string]*reconcile.Policy{"predicted": nil, "interpolated": {Predicts: owns}} {
		r := newRig(t, slide, 3, reconcile.HostConfig{Bots: true})
		c := r.join(simnet.Conditions{Delay: 80 * time.Millisecond, Loss: 0.2}, reconcile.ClientConfig{Policy: policy})
		var happened, confirmed []happening
		open, cancelled, foreseen := map[sim.EventID]bool{}, 0, 0
		for !c.Done() {
			if r.run(1); r.ticks == 1000 {
				r.End()
			}
			for n := range honks.Drain(r.world) {
				if n.Phase == sim.Confirmed && n.Frame >= 1 { // the client's first state
					happened = append(happened, happening{n.Frame, n.Data})
				}
			}
			for n := range honks.Drain(c.world) {
				require.Equal(t, n.Phase != sim.Announced, open[n.ID], name)
				switch open[n.ID] = n.Phase == sim.Announced; {
				case n.Phase == sim.Confirmed:
					confirmed = append(confirmed, happening{n.Frame, n.Data})
				case n.Phase == sim.Cancelled:
					cancelled++
				case n.Frame > r.world.Frame():
					foreseen++
				}
			}
		}
		for len(happened) > 0 && happened[0].frame < c.events[0].Frame {
			happened = happened[1:]
		}
		assert.Equal(t, happened, confirmed, name)
		assert.NotContains(t, fmt.Sprint(open), "true", name)
		assert.Positive(t, cancelled, name)
		assert.Positive(t, foreseen, name)
	}
}

func TestACorrectionIsSmoothedInTheView(t *testing.T) {
	r := newRig(t, slide, 1, reconcile.HostConfig{})
	c := r.join(roundTrip(100*time.Millisecond), reconcile.ClientConfig{})
	c.bot = nil
	layer := view.NewLayer(c.world, pucks.Read(), view.Options[puck]{Position: func(p *puck) fixed.Vec { return fixed.Vec{X: p.Pos} }})
	drawn := func() (x float64) {
		for sprite := range layer.All(1) {
			x = sprite.X
		}
		return x
	}
	r.run(60)
	c.nudge(fixed.One())
	r.until(func() bool { return c.Stats().Corrections > 0 })
	for x := 1.0; x > 0.01; r.run(1) {
		require.Greater(t, drawn(), 0.6*x*x*x)
		require.Less(t, drawn(), x)
		x = drawn()
	}
}

func TestCommandsArePlayedOnceAndInOrderThoughLate(t *testing.T) {
	r := newRig(t, slide, 1, reconcile.HostConfig{})
	c := r.join(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.3}, reconcile.ClientConfig{})
	var want ledger
	for i := range 200 {
		words := make([]byte, 1+i%2*i*20)
		words[0] = byte(i)
		require.NoError(t, notes.Send(c.Input(), note{words}))
		want = ledger{want.Notes + 1, want.Bytes + uint32(len(words)), 31*want.Sum + uint32(words[0])}
		if r.run(3); i == 100 {
			c.cut(5 * time.Second)
		}
	}
	r.run(300)
	assert.Equal(t, want, book.Get(r.world))
	r.finish()
}

type coarse struct{}

func (coarse) Size() int                        { return 1 }
func (coarse) Encode(dst []byte, in [256]uint8) { dst[0] = in[0] &^ 1 }
func (coarse) Decode(src []byte) (in [256]uint8) {
	in[0] = src[0]
	return in
}

func TestTheWidestAndTheLossiestInputsAreNeverCorrected(t *testing.T) {
	for _, options := range []input.Options[[256]uint8]{{}, {Serializer: coarse{}}} {
		rules := sim.NewRules("wide", 1)
		inputs, total := sim.Input(rules, options), sim.Resource[ledger](rules)
		game := &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
			for _, b := range inputs.Of(f, 0) {
				total.Mut(f).Sum = 31*total.Get(f).Sum + uint32(b)
			}
		}}, Bot: func(b *sim.Bot) {
			for i := range b.Out.Input {
				b.Out.Input[i] = byte(b.Rand.Uint32())
			}
		}}
		r := newRig(t, game, 1, reconcile.HostConfig{})
		c := r.join(roundTrip(200*time.Millisecond), reconcile.ClientConfig{Batch: 10})
		r.run(300)
		r.finish()
		assert.NotZero(t, total.Get(r.world).Sum)
		assert.Zero(t, c.Stats().Corrections)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	r := newRig(t, slide, 4, reconcile.HostConfig{})
	for range 4 {
		r.join(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.05}, reconcile.ClientConfig{})
	}
	r.run(2000)
	assert.Zero(t, allocs.PerRun(500, func() { r.run(1) }))
}
