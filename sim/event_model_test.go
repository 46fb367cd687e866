package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A chime's note is its key, where it has one.
type chime struct{ Note, Volume uint8 }

// chimesOf is a step of the carillon: a few chimes, often equal, that depend on the last two inputs.
func chimesOf(before, now uint8) (chimes []chime) {
	for i := range now % 4 {
		chimes = append(chimes, chime{(now>>2 + i*before) % 3, before % 2})
	}
	return chimes
}

type rung struct {
	frame int
	chime
}

// A carillon is a world that is driven as a session would, and worse.
type carillon struct {
	*sim.World
	t      *testing.T
	rand   fixed.Rand
	chimes sim.EventHandle[chime]
	play   func(uint8)

	played []uint8 // the input of each step that leads to the live state
	final  int
}

func newCarillon(t *testing.T, seed uint64, options sim.EventOptions[chime]) *carillon {
	rules := sim.NewRules("carillon", 1)
	inputs, last := sim.Input[uint8](rules), sim.Resource[uint8](rules)
	c := &carillon{t: t, rand: fixed.NewRand(seed, 0), chimes: sim.Event(rules, options)}
	c.World = newWorld(t, &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		for _, chime := range chimesOf(last.Get(f), inputs.Of(f, 0)) {
			c.chimes.Emit(f, chime)
		}
		*last.Mut(f) = inputs.Of(f, 0)
	}}}, 1)
	seats := c.Input().NewSeats(1)
	c.play = func(in uint8) {
		inputs.Set(&seats[0], in)
		c.Advance(seats)
		c.played = append(c.played, in)
		require.NoError(t, c.Save(len(c.played)))
	}
	require.NoError(t, c.Save(0))
	c.Settle(0)
	return c
}

func (c *carillon) tick() {
	for range c.rand.IntN(3) {
		c.rollBack()
	}
	for range c.rand.IntN(4) {
		c.play(uint8(c.rand.IntN(16)))
	}
	c.final = max(c.final, len(c.played)-c.rand.IntN(12))
	c.Settle(c.final)
}

// rollBack may begin before the final frame, pass through a decoded slot, and stop short.
func (c *carillon) rollBack() {
	old, from := slices.Clone(c.played), max(c.final-2, 0)
	from += c.rand.IntN(len(old) - from + 1)
	if c.rand.Chance(1, 20) {
		require.NoError(c.t, c.Decode(from, c.Encode(from)))
	}
	c.Load(from)
	c.played = c.played[:from]
	for frame := from; frame < max(len(old)-c.rand.IntN(2), c.final); frame++ {
		if frame >= c.final && c.rand.Chance(1, 4) {
			old[frame] = uint8(c.rand.IntN(16))
		}
		c.play(old[frame])
	}
}

// offline returns the events of the steps before a frame, as a run without rollbacks has them.
func (c *carillon) offline(until int) (all []rung) {
	var before uint8
	for frame, in := range c.played[:until] {
		for _, chime := range chimesOf(before, in) {
			all = append(all, rung{frame, chime})
		}
		before = in
	}
	return all
}

func tally(all []rung, keyed bool) map[rung]int {
	counts := map[rung]int{}
	for _, r := range all {
		if keyed {
			r.Volume = 0
		}
		counts[r]++
	}
	return counts
}

// A listener holds notices to the order of their phases.
type listener struct {
	heard     map[sim.EventID]bool
	sounding  map[sim.EventID]rung
	confirmed []rung
}

func (l *listener) hear(t *testing.T, n sim.Notice[chime]) {
	event := rung{n.Frame, n.Data}
	if n.Phase == sim.Announced {
		require.False(t, l.heard[n.ID], "announced twice")
		l.heard[n.ID], l.sounding[n.ID] = true, event
		return
	}
	announced, ok := l.sounding[n.ID]
	require.True(t, ok, "%v, and not sounding", n)
	delete(l.sounding, n.ID)
	if n.Phase == sim.Confirmed {
		l.confirmed = append(l.confirmed, event)
		event.Volume = announced.Volume
	}
	require.Equal(t, announced, event)
}

func TestAReaderHearsJustTheDifferenceBetweenTwoSettlings(t *testing.T) {
	for seed := range uint64(40) {
		keyed, options := seed%2 == 0, sim.EventOptions[chime]{}
		if keyed {
			options.Key = func(c chime) uint64 { return uint64(c.Note) }
		}
		c := newCarillon(t, seed, options)
		l := listener{heard: map[sim.EventID]bool{}, sounding: map[sim.EventID]rung{}}
		shown, lives := map[rung]int{}, 0
		for range 60 {
			c.tick()
			now := tally(c.offline(c.Frame()), keyed)
			for event, count := range now {
				lives += max(count-shown[event], 0)
			}
			if shown = now; c.rand.Chance(1, 3) {
				continue // no draw
			}
			for notice := range c.chimes.Drain(c.World) {
				l.hear(t, notice)
			}
			standing := slices.Clone(l.confirmed)
			for _, event := range l.sounding {
				standing = append(standing, event)
			}
			require.Equal(t, shown, tally(standing, keyed), "seed %d", seed)
			require.Equal(t, tally(c.offline(c.final), false), tally(l.confirmed, false), "seed %d", seed)
			require.Len(t, l.heard, lives, "seed %d", seed)
		}
		assert.Greater(t, len(l.heard), len(l.confirmed)+len(l.sounding), "none was cancelled")
		assert.Zero(t, c.chimes.Dropped(c.World))
	}
}

func TestConfirmedOnlyEventsAreThoseOfTheFinalStepsInOrder(t *testing.T) {
	for seed := range uint64(20) {
		c := newCarillon(t, seed, sim.EventOptions[chime]{ConfirmedOnly: true})
		var heard []rung
		for range 60 {
			c.tick()
			for notice := range c.chimes.Drain(c.World) {
				require.Equal(t, sim.Confirmed, notice.Phase)
				heard = append(heard, rung{notice.Frame, notice.Data})
				require.EqualValues(t, len(heard), notice.ID)
			}
			require.Equal(t, c.offline(c.final), heard, "seed %d", seed)
		}
		assert.NotEmpty(t, heard)
	}
}
