package arena_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A sighting is what an onlooker sees of one seat.
type sighting struct {
	arena.Fighter
	arena.Body
	inPlay, grounded, empowered bool
}

func (m *match) sight(seat int) sighting {
	return sighting{m.fighter(seat), m.body(seat), m.inPlay(seat), m.grounded(seat), arena.Empowered.Has(m, m.fighters[seat])}
}

// mechanics tells each mechanic from a seat's states before and after a step.
var mechanics = map[string]func(a, b *sighting) bool{
	"jump":        func(a, b *sighting) bool { return a.grounded && b.Phase == arena.Free && b.Vel.Y.Sign() > 0 },
	"second jump": func(a, b *sighting) bool { return a.AirJump && !b.AirJump },
	"climb":       func(a, b *sighting) bool { return !a.grounded && b.grounded && b.Pos.Y.Greater(fixed.Int(3)) },
	"drop through": func(a, b *sighting) bool {
		return a.grounded && !b.grounded && b.Held&arena.Down != 0 && b.Vel.Y.Sign() < 0
	},
	"reach a side island": func(a, b *sighting) bool {
		return a.Shield == 0 && !a.grounded && b.grounded && b.Pos.X.Abs().Greater(fixed.Int(10))
	},
	"rise from below the edge": func(a, b *sighting) bool {
		return a.inPlay && b.inPlay && a.Box().Min.Y.Sign() < 0 && b.Box().Min.Y.Sign() >= 0
	},
	"attack":    func(a, b *sighting) bool { return a.Phase == arena.WindUp && b.Phase == arena.Active && !b.InSkill },
	"shot":      skillOf(arena.Ranger),
	"slam":      skillOf(arena.Brute),
	"dash":      skillOf(arena.Rogue),
	"stun":      func(a, b *sighting) bool { return a.Phase != arena.Stunned && b.Phase == arena.Stunned },
	"beaten":    func(a, b *sighting) bool { return a.inPlay && !b.inPlay && b.Health == 0 },
	"fall":      func(a, b *sighting) bool { return a.inPlay && !b.inPlay && b.Health > 0 },
	"respawn":   func(a, b *sighting) bool { return !a.inPlay && b.inPlay && b.Shield > 0 },
	"new class": func(a, b *sighting) bool { return a.Class != b.Class },
	"pickup": func(a, b *sighting) bool {
		return a.inPlay && (b.Health > a.Health || b.empowered && !a.empowered || a.Cooldown > 1 && b.Cooldown == 0)
	},
}

func skillOf(class arena.Class) func(a, b *sighting) bool {
	return func(a, b *sighting) bool {
		return b.Class == class && b.InSkill && a.Phase == arena.WindUp && b.Phase == arena.Active
	}
}

// watch plays a match, and counts the mechanics and the changes of input.
func watch(m *match, frames int) (seen map[string]int, changes int) {
	seen = map[string]int{}
	before := make([]sighting, len(m.seats))
	inputs := make([]arena.Input, len(m.seats))
	for seat := range before {
		before[seat] = m.sight(seat)
	}
	for range frames {
		m.step()
		for seat := range before {
			after := m.sight(seat)
			for name, happened := range mechanics {
				if happened(&before[seat], &after) {
					seen[name]++
				}
			}
			if in := arena.Inputs.Get(&m.seats[seat]); in != inputs[seat] {
				inputs[seat] = in
				changes++
			}
			before[seat] = after
		}
	}
	return seen, changes
}

func TestBotsUseEveryMechanic(t *testing.T) {
	const players, frames = 4, 3600
	for _, rate := range tickRates {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			m := botMatch(t, rate, players, 1)
			seen, changes := watch(m, frames)
			for name := range mechanics {
				assert.Positive(t, seen[name], name)
			}
			scorers := 0
			for _, p := range arena.Fighters.All(m) {
				if p.Score > 0 {
					scorers++
				}
			}
			assert.GreaterOrEqual(t, scorers, 3, "seats that scored")
			assert.LessOrEqual(t, changes, players*frames/rate*12, "a bot changes its input at most 12 times a second")
			assert.False(t, m.Ended(), "the default setup has no score limit")
		})
	}
}

func TestBotsGetBackToTheStage(t *testing.T) {
	for _, rate := range tickRates {
		m := botMatch(t, rate, 1, 1)
		m.place(0, "17", "3")
		m.until("it lands or falls", func() bool { return m.grounded(0) || !m.inPlay(0) })
		assert.True(t, m.inPlay(0), "at %d Hz", rate)
	}
}

func TestAnyNumberOfSeats(t *testing.T) {
	for _, players := range []int{1, 2, 9, 64} {
		m := botMatch(t, 60, players, 2)
		m.wait(10_000)
		points := 0
		for _, p := range arena.Fighters.All(m) {
			points += int(p.Score)
		}
		assert.Equal(t, players, arena.Fighters.Count(m))
		if players > 2 {
			assert.Positive(t, points, "%d players", players)
		}
	}
}

func TestRollbackRepeatsTheMatch(t *testing.T) {
	m := botMatch(t, 60, 4, 3)
	other := newMatch(t, 60, sim.Config{Players: 4, Seed: 3})
	wrong := other.Input().NewSeats(4)
	for range 1200 {
		for _, bot := range m.bots {
			bot.Play()
		}
		require.NoError(t, other.Save(0))
		for range 3 {
			other.Advance(wrong)
		}
		other.Load(0)
		for _, world := range []*match{m, other} {
			world.Advance(m.seats)
			require.NoError(t, world.Save(1))
		}
		require.Equal(t, m.Hash(1), other.Hash(1), "frame %d", m.Frame())
		m.clearCommands()
	}
}
