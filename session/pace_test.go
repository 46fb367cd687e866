package session_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

func TestWithTicksOfAFixedLengthAPeerThatIsAheadSkipsSome(t *testing.T) {
	tb := newTable(t, 1, simnet.Conditions{Delay: 20 * time.Millisecond}, 0, 1).start().run(60)
	ahead, behind := tb.machines[0], tb.machines[1]
	behind.frozen = true
	tb.run(5)
	behind.frozen = false
	tb.run(1)
	require.GreaterOrEqual(t, ahead.Stats().Frame-behind.Stats().Frame, 4)

	tb.run(120)
	assert.InDelta(t, ahead.Stats().Frame, behind.Stats().Frame, 1)
	assert.Zero(t, behind.Stats().SkippedTicks+ahead.Stats().StalledTicks)
	skipped := ahead.Stats().SkippedTicks
	tb.finish().requireAgreement(mix{})
	assert.Equal(t, skipped, ahead.Stats().SkippedTicks, "once level, neither waits")
}

// drive runs each machine by a Driver, on a clock of the given speed.
func (tb *table) drive(length time.Duration, speeds []float64, ticked func(m *machine)) {
	var drivers []*session.Driver
	tb.each(func(m *machine) { drivers = append(drivers, session.NewDriver(m.Session)) })
	for end := tb.network.Now() + length; tb.network.Now() < end; tb.network.AdvanceTo(tb.network.Now() + time.Millisecond) {
		for i, m := range tb.machines {
			for range drivers[i].Due(time.Time{}.Add(time.Duration(float64(tb.network.Now()) * speeds[i]))) {
				tb.play(m)
				ticked(m)
			}
		}
	}
}

func TestThePeerWithTheFasterClockDoesNotGetAllTheRollbacks(t *testing.T) {
	for _, conditions := range []simnet.Conditions{clean, lossy} {
		for _, speeds := range [][]float64{{1, 0.99}, {1.02, 1, 0.995}} {
			tb := newTable(t, 1, conditions, []int{0, 1, 2}[:len(speeds)]...).each(lasting(0)).start()
			tb.drive(2*time.Minute, speeds, func(m *machine) {
				require.InEpsilon(t, time.Second/60, m.TickLength(), 0.0501)
			})
			var depths []float64
			tb.each(func(m *machine) {
				stats := m.Stats()
				depths = append(depths, float64(stats.Resimulated)/float64(stats.Rollbacks))
				assert.Zero(t, stats.SkippedTicks)
				assert.Less(t, stats.StalledTicks, stats.Ticks/200)
				assert.InEpsilon(t, 2*60*60, stats.Frame, 0.015, "the match keeps its speed")
			})
			assert.Less(t, slices.Max(depths)-slices.Min(depths), 1.0, "%v on %+v", speeds, conditions)
		}
	}
}

func TestPeersDrawLevelAfterAHitchWithoutASkip(t *testing.T) {
	tb := newTable(t, 1, simnet.Conditions{Delay: 20 * time.Millisecond}, 0, 1).each(lasting(0)).start()
	ahead, behind := tb.machines[0], tb.machines[1]
	tb.each(func(m *machine) { m.TickLength() }).run(60)
	behind.frozen = true
	tb.run(5)
	behind.frozen = false
	tb.run(60)
	assert.InDelta(t, 4, ahead.PeerStats(1).Advantage, 0.5)
	assert.InDelta(t, -4, behind.PeerStats(0).Advantage, 0.5)

	tb.drive(3*time.Second, []float64{1, 1}, func(*machine) {})
	assert.InDelta(t, ahead.Stats().Frame, behind.Stats().Frame, 1)
	assert.Zero(t, ahead.Stats().SkippedTicks+ahead.Stats().StalledTicks)
}

func TestALongFreezeOverflowsNoCounter(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).each(func(m *machine) { m.config.Timeout, m.config.LastFrame = session.MaxTimeout, 600 }).start().run(100)
	tb.machines[1].frozen = true
	tb.run(14_000).machines[1].frozen = false
	tb.finish().requireAgreement(mix{})
	tb.each(func(m *machine) { assert.Less(t, m.PeerStats(1-m.seats[0]).RoundTrip, 150*time.Millisecond) })
}

func TestInputsThatWereTakenStandWhenTheDelayChanges(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1).start()
	m := tb.machines[0]
	want := map[int]byte{} // by frame
	for _, delay := range []int{0, 6, 2, 64, 0} {
		require.NoError(t, m.SetDelay(delay))
		for range 120 {
			m.frozen = true
			tb.turn()
			frame := m.Stats().Frame + delay
			require.NoError(t, m.Input(0).AddCommand(0, []byte{byte(tb.turns)}))
			if m.Tick() {
				want[frame] = byte(tb.turns)
			}
			m.Input(0).ClearCommands()
		}
		assert.Equal(t, delay, m.Stats().Delay)
	}
	m.frozen = false
	tb.finish().requireFinishers(0, 1)

	exact := 0
	for frame, step := range m.steps {
		if tag, ok := want[frame]; ok && step[0].Commands != nil && step[0].Commands[2] == tag {
			exact++
		} else if step[0].Commands != nil {
			assert.Contains(t, want, frame+6, "only the first input at a longer delay comes sooner: frame %d", frame)
		}
	}
	assert.Greater(t, exact, 200)
	require.EqualError(t, m.SetDelay(65), "the input delay 65 is not from 0 to 64")
}

func TestAutomaticDelayFollowsTheLatency(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).each(lasting(0)).each(func(m *machine) { m.config.Delay, m.config.AutoDelay = 1, 6 }).start()
	a, b := tb.machines[0], tb.machines[1]
	for _, c := range []struct {
		oneWay time.Duration
		delay  int
	}{{53, 2}, {103, 5}, {200, 6}, {5, 1}} {
		ours, theirs := tb.network.Pair(simnet.Conditions{Delay: c.oneWay * time.Millisecond})
		require.NoError(t, a.Connect(ours, 1))
		require.NoError(t, b.Connect(theirs, 0))
		tb.drive(10*time.Second, []float64{1, 1}, func(*machine) {})
		tb.drive(10*time.Second, []float64{1, 1}, func(m *machine) { require.Equal(t, c.delay, m.Stats().Delay, "at %d ms", c.oneWay) })
	}

	tb = newTable(t, 1, clean, 0, 1).each(lasting(0)).each(func(m *machine) { m.config.Lockstep = true }).start()
	tb.each(func(m *machine) { require.NoError(t, m.SetAutoDelay(10)) }).run(600)
	stalled := tb.machines[0].Stats().StalledTicks
	assert.Equal(t, stalled, tb.run(600).machines[0].Stats().StalledTicks, "lockstep finds the delay that it needs")
	assert.Equal(t, 4, tb.machines[0].Stats().Delay)
}

func TestStatsDescribeEachPeer(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2).each(lasting(0))
	m, far := tb.machines[0], tb.machines[2]
	m.config.Links[2], far.config.Links[0] = tb.network.Pair(simnet.Conditions{Delay: 80 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2})
	loss := 0.0
	for tb.start().run(600); tb.turns < 6600; tb.run(60) {
		loss += m.PeerStats(2).Loss / 100
	}

	near, distant := m.PeerStats(1), m.PeerStats(2)
	assert.Zero(t, near.Loss)
	assert.InDelta(t, 0.2, loss, 0.02, "what is only overtaken is not lost")
	assert.InDelta(t, 117, near.RoundTrip.Milliseconds(), 2)
	assert.InDelta(t, 177, distant.RoundTrip.Milliseconds(), 30)
	assert.InEpsilon(t, near.BytesSent/110, near.SendRate, 0.2)
	assert.InEpsilon(t, distant.BytesReceived/110, distant.ReceiveRate, 0.3)
	assert.InEpsilon(t, m.Stats().Frame/6, near.Mispredictions, 0.15, "its input changes on a sixth of the ticks")
	assert.Greater(t, distant.Resimulated/distant.Mispredictions, near.Resimulated/near.Mispredictions)
	assert.Equal(t, m.Stats().MaxRollback, max(near.MaxRollback, distant.MaxRollback))
	assert.Equal(t, m.Stats().BytesSent, near.BytesSent+distant.BytesSent)
	assert.Zero(t, m.PeerStats(0))
	assert.Zero(t, m.PeerStats(99))
}

func TestTheDriverKeepsAnyRateExactly(t *testing.T) {
	for _, rate := range []int{20, 45, 60, 120} {
		game := newMixer(1, input.Options[pad]{})
		game.manifest.TickRate = rate
		match, err := session.New(game, session.Config{})
		require.NoError(t, err)
		driver, rng := session.NewDriver(match), rand.New(rand.NewPCG(1, 1))

		now := time.Unix(1e9, 0)
		end, ticks := now.Add(time.Hour), 0
		for ; now.Before(end); now = slices.MinFunc([]time.Time{end, now.Add(time.Duration(rng.Int64N(1e8)))}, time.Time.Compare) {
			ticks += driver.Due(now)
		}
		assert.Equal(t, 3600*rate+1, ticks+driver.Due(end))
		assert.Equal(t, time.Second/time.Duration(rate), driver.Next().Sub(end))
		assert.InDelta(t, 0.25, driver.Blend(end.Add(time.Second/time.Duration(4*rate))), 1e-6)
		assert.InDelta(t, rate/4+1, driver.Due(end.Add(time.Minute)), 1, "a long pause is not made up")
	}
}
