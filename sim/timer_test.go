package sim_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

var (
	timerRules = newRules()
	theTimer   = sim.Resource[sim.Timer](timerRules)
)

func timerWorld(t require.TestingT, systems ...sim.System) *sim.World {
	return newWorld(t, &sim.Game{Rules: timerRules, Systems: systems}, 1)
}

// A countdown is a timer done the obvious way: it is ticked between steps.
type countdown struct {
	length, left           int
	repeats, paused, fired bool
}

func (c *countdown) tick() {
	if c.fired = false; c.left > 0 && !c.paused {
		c.left--
		if c.fired = c.left == 0; c.fired && c.repeats {
			c.left = c.length
		}
	}
}

// meddle does the same thing to both, or nothing.
func (c *countdown) meddle(f *sim.Frame, timer *sim.Timer, random *fixed.Rand) {
	steps := random.IntN(9) - 2
	fresh := countdown{length: max(steps, 1), left: max(steps, 1), fired: c.fired}
	switch random.IntN(32) {
	case 0:
		timer.Start(f, steps)
		*c = fresh
	case 1:
		timer.Repeat(f, steps)
		*c = fresh
		c.repeats = true
	case 2:
		timer.Stop(f)
		*c = countdown{fired: c.fired}
	case 3:
		timer.Pause(f)
		c.paused = c.left > 0
	case 4, 5, 6:
		timer.Resume(f)
		c.paused = false
	}
}

func (c *countdown) match(t *testing.T, v sim.View) {
	timer := theTimer.Get(v)
	got := countdown{timer.Length(), timer.Remaining(v), c.repeats, timer.Paused(), timer.Fired(v)}
	elapsed := c.length - c.left
	if got != *c || timer.Active(v) != (c.left > 0) || timer.Elapsed(v) != elapsed ||
		timer.Progress(v) != fixed.Ratio(elapsed, max(c.length, 1)) {
		t.Fatalf("at frame %d, %+v reads as %+v, not %+v", v.Frame(), timer, got, *c)
	}
}

// playTimer checks a timer against a countdown, and returns a digest of its states.
func playTimer(t *testing.T, firstFrame int) (digest uint64) {
	var model countdown
	random, changedAsItFired := fixed.NewRand(1, 2), 0
	meddle := func(f *sim.Frame) {
		model.match(t, f)
		before := model
		model.meddle(f, theTimer.Mut(f), &random)
		model.match(t, f)
		if model.fired && model != before {
			changedAsItFired++
		}
	}
	world := timerWorld(t, meddle, meddle, meddle)
	world.SkipTo(firstFrame)
	saved := map[int]countdown{}
	for range 10000 {
		switch slot := random.IntN(40); {
		case slot < 4:
			require.NoError(t, world.Save(slot))
			saved[slot] = model
			digest = digest*31 + world.Hash(slot)
		case slot < 8:
			if earlier, ok := saved[slot-4]; ok {
				world.Load(slot - 4)
				model = earlier
			}
		default:
			idle(world, 1)
			model.tick()
		}
		model.match(t, world)
	}
	require.Greater(t, changedAsItFired, 100)
	return digest
}

func TestATimerAgreesWithACountdownThroughRollbacks(t *testing.T) {
	// Recorded matches depend on these bits.
	assert.Equal(t, uint64(0x6364587de92c1e1e), playTimer(t, 0))
	assert.Equal(t, uint64(0x48e99183dbb35feb), playTimer(t, math.MaxInt32-10000))
}

func TestTimersCountThroughAVeryLongMatch(t *testing.T) {
	world := timerWorld(t)
	at := func(frame int, change func(*sim.Timer, *sim.Frame)) sim.Timer {
		world.SkipTo(frame)
		if change != nil {
			world.Run(func(f *sim.Frame) { change(theTimer.Mut(f), f) })
		}
		return theTimer.Get(world)
	}

	at(5, func(timer *sim.Timer, f *sim.Frame) { timer.Repeat(f, 1000) })
	assert.True(t, at(2e9+5, nil).Fired(world))
	assert.Equal(t, 999, at(2e9+6, nil).Remaining(world))

	at(0, func(timer *sim.Timer, f *sim.Frame) { timer.Start(f, 1e9) })
	assert.Equal(t, fixed.Half(), at(5e8, (*sim.Timer).Pause).Progress(world))
	at(15e8, (*sim.Timer).Resume)
	assert.True(t, at(2e9, nil).Fired(world))

	// Its deadline is past the last frame that an int32 holds.
	at(2e9+1, func(timer *sim.Timer, f *sim.Frame) { timer.Start(f, math.MaxInt) })
	assert.Equal(t, math.MaxInt32-100, at(2e9+101, nil).Remaining(world))
}

func TestAnyBitsAreATimer(t *testing.T) {
	layout, err := snapshot.LayoutOf[sim.Timer]()
	require.NoError(t, err)
	world, random := timerWorld(t), rand.New(rand.NewPCG(1, 2))
	bits := layout.Value(sim.Timer{}).Data
	for range 3000 {
		for i := range bits {
			bits[i] = []byte{0, 0, 0, 1, 0x80, 0xff}[random.IntN(6)]
		}
		bits[len(bits)-1] &= 1
		bits[len(bits)-2] &= 1
		var timer sim.Timer
		layout.Unpack(&timer, bits)
		world.SkipTo(int(random.Int32()))
		world.Run(func(f *sim.Frame) {
			for _, change := range []func(*sim.Frame){timer.Resume, timer.Pause, timer.Stop} {
				progress := timer.Progress(f)
				require.Equal(t, progress.Clamp(fixed.Num{}, fixed.One()), progress)
				require.GreaterOrEqual(t, min(timer.Elapsed(f), timer.Remaining(f)), 0)
				require.LessOrEqual(t, timer.Length(), math.MaxInt32) // the same with any int
				change(f)
			}
			require.False(t, timer.Active(f))
		})
	}
}

func BenchmarkTimerFired(b *testing.B) {
	world := timerWorld(b)
	var timer sim.Timer
	world.Run(func(f *sim.Frame) { timer.Repeat(f, 7) })
	idle(world, 100)
	for b.Loop() {
		timer.Fired(world)
	}
}
