package session_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// TestPeersOnAnyNetworkAgreeWithAnOfflineRun draws everything from the seed: the
// network, the seating, the tick rate, each peer's window and delay, and outages.
func TestPeersOnAnyNetworkAgreeWithAnOfflineRun(t *testing.T) {
	const ms = time.Millisecond
	for seed := range uint64(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 0))
			tb := newTable(t, seed, simnet.Conditions{
				Delay: pick(rng, 0, 8*ms, 50*ms, 150*ms, 400*ms), Jitter: pick(rng, 0, 5*ms, 60*ms),
				Loss: pick(rng, 0, 0.05, 0.3), Burst: pick(rng, 1.0, 4), Duplicate: pick(rng, 0, 0.2), Reorder: pick(rng, 0, 0.2),
			}, pick(rng, []int{0, 1}, []int{0, 1, 2}, []int{0, 1, 2, 3}, []int{1, 0, 1, 2})...)
			tb.commands = rng.IntN(2) == 0
			if rng.IntN(3) == 0 {
				tb.options.Predict = func(last pad, age int) pad { return pad{last[0], last[1] >> (age / 3)} }
			}
			rate, endAt, hashed := pick(rng, 20, 45, 60, 120), pick(rng, 0, 0, 200), map[int]uint64{}
			tb.each(func(m *machine) {
				m.game = newMixer(len(m.config.Links), tb.options)
				m.game.manifest.TickRate, m.game.endAt = rate, endAt
				m.game.hashed = func(state mix) {
					if earlier, ok := hashed[state.frame]; ok && earlier != state.digest {
						t.Fatalf("a predicted state was hashed at frame %d", state.frame)
					}
					hashed[state.frame] = state.digest
				}
				m.config.Window, m.config.Delay = pick(rng, 0, 1, 8, 8, 8, 64), pick(rng, 0, 0, 2, 64)
				m.config.Lockstep, m.config.Timeout = m.config.Window == 0, time.Minute
			}).start()

			for range 6 {
				victim := pick(rng, tb.machines...)
				if link := victim.links[rng.IntN(len(tb.machines))]; link != nil {
					link.Cut(pick(rng, 100*ms, time.Second))
				}
				victim.frozen = rng.IntN(3) == 0
				for range 50 {
					tb.turn()
					tb.each(func(m *machine) {
						if stats := m.Stats(); stats.Frame-stats.Confirmed > m.config.Window {
							t.Fatalf("%+v is past a window of %d", stats, m.config.Window)
						}
					})
				}
				victim.frozen = false
			}
			tb.finish().requireAgreement(mix{})
			tb.each(func(m *machine) {
				assert.LessOrEqual(t, m.Stats().MaxRollback, m.config.Window)
				for seat := range m.config.Links {
					assert.Zero(t, m.PeerStats(seat).Malformed)
				}
			})
		})
	}
}

func TestSixteenPeersAgree(t *testing.T) {
	newTable(t, 1, lossy, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15).start().finish().requireAgreement(mix{})
}

// The sequence number has 16 bits, and the first frame of a datagram 11.
func TestALongMatchOutlastsEveryCounter(t *testing.T) {
	tb := newTable(t, 1, lossy, 0, 1).each(func(m *machine) { m.config.LastFrame = 70_000 })
	tb.start().finish().requireAgreement(mix{})
	assert.LessOrEqual(t, len(tb.machines[0].game.slots), 2*session.DefaultWindow+2)
}

func TestAnAllLocalMatchStepsOnEveryTick(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 0).start().run(300)
	tb.requireAgreement(mix{})
	assert.True(t, tb.machines[0].Done())
}

func TestAMatchStartsFromAnyState(t *testing.T) {
	first := mix{frame: 1<<30 + 1000, digest: 77}
	tb := newTable(t, 1, lossy, 0, 1).each(func(m *machine) { m.game.live, m.config.LastFrame = first, first.frame+300 })
	tb.start().finish().requireAgreement(first)
}

func TestTheDeepestRollbackIsTheWindow(t *testing.T) {
	tb := newTable(t, 1, simnet.Conditions{Delay: 200 * time.Millisecond}, 0, 1).start().finish()
	tb.requireAgreement(mix{})
	stats := tb.machines[0].Stats()
	assert.Equal(t, 8, stats.MaxRollback)
	assert.Positive(t, stats.StalledTicks)
	assert.InDelta(t, 400+17, tb.machines[0].PeerStats(1).RoundTrip.Milliseconds(), 9)
}

func TestHalfARoundTripOfDelayIsEnoughForLockstep(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).each(func(m *machine) { m.config.Lockstep, m.config.Delay = true, 4 })
	tb.start().finish().requireAgreement(mix{})
	tb.each(func(m *machine) { assert.Zero(t, m.Stats().StalledTicks+m.Stats().Rollbacks) })
}

func TestCommandsWaitForALinkThatIsBackedUp(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1)
	link := tb.tapped()
	tb.commands = true
	tb.start().run(30)
	link.backedUp = true
	tb.run(200)
	require.Greater(t, tb.machines[1].Stats().StalledTicks, 50)
	link.backedUp = false
	tb.finish().requireAgreement(mix{})
}

func TestAFinishedPeerAnswersUntilTheOthersHaveFinished(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).start()
	first, second := tb.machines[0], tb.machines[1]
	for first.Stats().Frame < 300 {
		tb.turn()
	}
	first.links[1].Cut(2 * time.Second)
	tb.run(60)
	require.Equal(t, session.Finished, first.Status())
	require.Equal(t, session.Running, second.Status())
	require.False(t, first.Done())
	tb.finish().requireAgreement(mix{})
}

func TestAPeerMayCloseAsSoonAsItHasFinished(t *testing.T) {
	for seed := range uint64(60) {
		tb := newTable(t, seed, simnet.Conditions{Delay: 30 * time.Millisecond, Loss: 0.4}, 0, 1).start()
		hasty := tb.machines[0]
		for hasty.Status() != session.Finished {
			tb.turn()
		}
		require.NoError(t, hasty.links[1].Close())
		hasty.frozen = true
		tb.finish().requireAgreement(mix{})
	}
}

func TestSmallCommandsOnEveryFrameDoNotCrowdOutTheInputs(t *testing.T) {
	tb := newTable(t, 1, simnet.Conditions{Delay: 75 * time.Millisecond}, 0, 0, 0, 1).start()
	for range 320 {
		for seat := range 3 {
			require.NoError(t, tb.machines[0].Input(seat).AddCommand(0, make([]byte, 58)))
		}
		tb.turn()
	}
	tb.each(func(m *machine) { assert.Zero(t, m.Stats().StalledTicks) })
	tb.finish().requireAgreement(mix{})
}

func TestALinkNeedNotBeComparable(t *testing.T) {
	type decorated struct {
		netpeer.Link
		hook func()
	}
	tb := newTable(t, 1, clean, 0, 1, 2)
	for links, seat := tb.machines[0].config.Links, 1; seat < 3; seat++ {
		links[seat] = decorated{links[seat], func() {}}
	}
	tb.start().finish().requireAgreement(mix{})
}

func TestAGameThatCannotSaveEndsTheSession(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1).start().run(50)
	full := errors.New("no room")
	tb.machines[0].game.saveErr = full
	require.ErrorIs(t, tb.run(1).machines[0].Err(), full)
}

func TestBadConfigsAreRefused(t *testing.T) {
	link, _ := simnet.New(1).Pair(clean)
	for want, config := range map[string]session.Config{
		"there are 1 links for 2 seats":       {Links: []netpeer.Link{nil}},
		"no seat is local":                    {Links: []netpeer.Link{link, link}},
		"the window 65 is not from 0 to 64":   {Window: 65},
		"lockstep has no window":              {Window: 2, Lockstep: true},
		"the input delay -1":                  {Delay: -1},
		"the automatic delay 65":              {AutoDelay: 65},
		"the interval between saves, 17":      {SaveEvery: 17},
		"seat 2 is not from 0 to 1":           {Local: []int{2}},
		"seat 1 is local, and has a link too": {Links: []netpeer.Link{nil, link}, Local: []int{0, 1}},
		"the timeout 1h0m0s":                  {Timeout: time.Hour},
		"the match number 2000000001":         {Match: 2_000_000_001},
		"the last frame, -4":                  {LastFrame: -4},
	} {
		_, err := session.New(newMixer(2, input.Options[pad]{}), config)
		require.ErrorContains(t, err, want)
	}
	_, err := session.New(newMixer(17, input.Options[pad]{}), session.Config{})
	require.ErrorContains(t, err, "up to 16 players, not 17")

	remote := newTable(t, 1, clean, 0, 1).start().machines[0]
	assert.PanicsWithValue(t, "session: seat 1 is not played here: the local seats are [0]", func() { remote.Input(1) })
}
