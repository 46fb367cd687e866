package arena_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// atEachRate runs a script on a match whose fighters stand on the main island,
// 2 m apart from x = -1 on, and start in the given classes.
func atEachRate(t *testing.T, setup arena.Setup, players int, script func(t *testing.T, m *match)) {
	t.Helper()
	for _, rate := range tickRates {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			m := newMatch(t, rate, sim.Config{Players: players, Seed: 1, Setup: arena.TheSetup.Value(setup)})
			m.noPickups = true
			for seat := range players {
				m.place(seat, fmt.Sprint(2*seat-1), "0.8")
			}
			m.step()
			script(t, m)
		})
	}
}

// peak waits until seat 0 lands, and returns how high its feet got.
func (m *match) peak() (height float64) {
	m.until("it lands", func() bool {
		height = max(height, m.feet())
		return m.grounded(0)
	})
	return height
}

func TestJumpHeight(t *testing.T) {
	atEachRate(t, arena.Setup{}, 1, func(t *testing.T, m *match) {
		m.tap(arena.Jump, 0)
		assert.InDelta(t, 1, m.peak(), 0.4, "a tap")

		m.hold(0, arena.Input{Buttons: arena.Jump})
		m.step()
		assert.InDelta(t, 3.2, m.peak(), 0.02, "a held jump")
		m.wait(300)
		assert.Zero(t, m.feet(), "holding the button does not jump again")
	})
}

func TestOnlyOneJumpInTheAir(t *testing.T) {
	atEachRate(t, arena.Setup{}, 1, func(t *testing.T, m *match) {
		for i, rises := range []bool{true, true, false} {
			m.tap(arena.Jump, 0)
			assert.Equal(t, rises, m.body(0).Vel.Y.Sign() > 0, "press %d", i)
			m.until("it falls", func() bool { return m.body(0).Vel.Y.Sign() < 0 })
		}
	})
}

func TestLateJumpOffALedgeKeepsTheSecond(t *testing.T) {
	atEachRate(t, arena.Setup{}, 1, func(t *testing.T, m *match) {
		m.hold(0, arena.Input{Move: 1})
		m.until("it leaves the edge", func() bool { return !m.grounded(0) })
		m.wait(50)
		m.tap(arena.Jump, 0)
		assert.Positive(t, m.body(0).Vel.Y.Sign())
		assert.True(t, m.fighter(0).AirJump)
	})
}

func TestRunningSpeedsUpToALimit(t *testing.T) {
	atEachRate(t, arena.Setup{}, 1, func(t *testing.T, m *match) {
		m.hold(0, arena.Input{Move: 127}) // as from a modified client
		m.step()
		assert.Less(t, m.body(0).Vel.X.Float64(), 4.0)
		m.wait(500)
		assert.Equal(t, fixed.Int(8), m.body(0).Vel.X)

		m.seats[0].Present = false
		m.wait(200)
		assert.Zero(t, m.body(0).Vel.X, "an absent seat lets go")
	})
}

func TestOneWayPlatform(t *testing.T) {
	atEachRate(t, arena.Setup{}, 1, func(t *testing.T, m *match) {
		m.place(0, "4", "0.8")
		m.hold(0, arena.Input{Buttons: arena.Jump})
		m.step()
		m.peak()
		assert.InDelta(t, 2.75, m.feet(), 1e-6, "it jumps through from below")

		m.hold(0, arena.Input{Buttons: arena.Down})
		m.wait(1000)
		assert.Zero(t, m.feet(), "it drops through, but not through the solid island")
	})
}

func TestNoTunnelling(t *testing.T) {
	atEachRate(t, arena.Setup{}, 1, func(t *testing.T, m *match) {
		for tenths := range 20 {
			m.place(0, "0", fmt.Sprintf("%de-1", 150+tenths))
			m.step()
			m.peak()
			assert.InDelta(t, 5.5, m.feet(), 1e-6, "a fall at full speed ends on the thin top ledge")
		}

		m.place(0, "9", "-0.5")
		m.edit(0, func(_ *arena.Fighter, body *arena.Body) { body.Vel = fixed.V(-30, 0) })
		m.wait(100)
		assert.Equal(t, fixed.Must("8.4"), m.body(0).Pos.X, "the island's side is a wall")
	})
}
