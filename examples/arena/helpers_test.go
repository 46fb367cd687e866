package arena_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

var tickRates = []int{20, 45, 60, 120}

// A match is a world with its seats, played by bots or by a script.
type match struct {
	*sim.World
	tb       testing.TB
	seats    []input.Seat
	bots     []*sim.Bot
	fighters []sim.Entity // by seat

	noPickups bool // keeps chance out of a script
}

func newMatch(tb testing.TB, tickRate int, config sim.Config) *match {
	tb.Helper()
	game := *arena.Game
	game.TickRate = tickRate
	world, err := sim.NewWorld(&game, config)
	require.NoError(tb, err)
	m := &match{World: world, tb: tb, seats: world.Input().NewSeats(config.Players)}
	for e := range arena.Fighters.All(world) {
		m.fighters = append(m.fighters, e)
	}
	return m
}

func botMatch(tb testing.TB, tickRate, players int, seed uint64) *match {
	tb.Helper()
	m := newMatch(tb, tickRate, sim.Config{Players: players, Seed: seed})
	for seat := range players {
		m.bots = append(m.bots, m.NewBot(seat, seed, &m.seats[seat]))
	}
	return m
}

// advance takes a step, and checks nothing.
func (m *match) advance() {
	for _, bot := range m.bots {
		bot.Play()
	}
	m.Advance(m.seats)
	m.clearCommands()
}

func (m *match) clearCommands() {
	for i := range m.seats {
		m.seats[i].ClearCommands()
	}
}

// step takes a step, after which the invariants must hold.
func (m *match) step() {
	if m.noPickups {
		m.Run(func(f *sim.Frame) {
			for e := range arena.Pickups.All(f) {
				f.Despawn(e)
			}
		})
	}
	m.advance()
	if err := m.Check(); err != nil {
		require.NoError(m.tb, err)
	}
}

func (m *match) wait(millis int) {
	for range max(millis*m.TickRate()/1000, 1) {
		m.step()
	}
}

// until steps until a condition holds, which must be within three seconds.
func (m *match) until(what string, done func() bool) {
	m.tb.Helper()
	for limit := m.Frame() + 3*m.TickRate(); !done(); m.step() {
		require.Less(m.tb, m.Frame(), limit, "waiting until %s", what)
	}
}

func (m *match) hold(seat int, in arena.Input) { arena.Inputs.Set(&m.seats[seat], in) }

// tap presses buttons for one step.
func (m *match) tap(buttons arena.Buttons, seats ...int) {
	for _, seat := range seats {
		m.hold(seat, arena.Input{Buttons: buttons})
	}
	m.step()
	for _, seat := range seats {
		m.hold(seat, arena.Input{})
	}
}

func (m *match) fighter(seat int) arena.Fighter {
	p, _ := arena.Fighters.Get(m, m.fighters[seat])
	return p
}

func (m *match) body(seat int) arena.Body {
	body, _ := arena.Bodies.Get(m, m.fighters[seat])
	return body
}

func (m *match) inPlay(seat int) bool   { return arena.Bodies.Has(m, m.fighters[seat]) }
func (m *match) grounded(seat int) bool { return arena.Grounded.Has(m, m.fighters[seat]) }

// feet returns the height of seat 0's feet in metres.
func (m *match) feet() float64 {
	body := m.body(0)
	return body.Box().Min.Y.Float64()
}

func (m *match) edit(seat int, change func(*arena.Fighter, *arena.Body)) {
	m.Run(func(f *sim.Frame) {
		change(arena.Fighters.Mut(f, m.fighters[seat]), arena.Bodies.Mut(f, m.fighters[seat]))
	})
}

// place puts an unshielded fighter at rest, facing the middle.
func (m *match) place(seat int, x, y string) {
	m.edit(seat, func(p *arena.Fighter, body *arena.Body) {
		*body = arena.Body{Pos: fixed.Vec{X: fixed.Must(x), Y: fixed.Must(y)}}
		p.Shield, p.Facing = 0, body.Pos.X.Sign() > 0
	})
}
