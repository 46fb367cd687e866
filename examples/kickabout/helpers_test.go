package kickabout

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// A rig is a world with its seats, played by bots or by a script.
type rig struct {
	*sim.World
	t       *testing.T
	seats   []input.Seat
	bots    []*sim.Bot
	players []sim.Entity // by seat
	ball    sim.Entity
}

func newRig(t *testing.T, tickRate int, config sim.Config) *rig {
	game := *Game
	game.TickRate = tickRate
	world, err := sim.NewWorld(&game, config)
	require.NoError(t, err)
	r := &rig{World: world, t: t, seats: world.Input().NewSeats(config.Players), ball: TheMatch.Get(world).Ball}
	for e := range Players.All(world) {
		r.players = append(r.players, e)
	}
	return r
}

// scripted returns a match that is under way.
func scripted(t *testing.T, tickRate, players int, setup Setup) *rig {
	r := newRig(t, tickRate, sim.Config{Players: players, Setup: TheSetup.Value(setup)})
	r.clear()
	return r
}

// clear waits for play, and puts the players out of the way.
func (r *rig) clear() {
	r.until(Playing)
	for seat, e := range r.players {
		r.put(e, fixed.V(-8+2*seat, 6), fixed.Vec{})
	}
}

func (r *rig) match() Match { return TheMatch.Get(r) }

func (r *rig) body(e sim.Entity) physics.Body {
	b, _ := Space.Body(r, e)
	return b
}

func (r *rig) player(seat int) Player {
	p, _ := Players.Get(r, r.players[seat])
	return p
}

func (r *rig) speed(e sim.Entity) float64 { return r.body(e).Velocity.Len().Float64() }

func (r *rig) hold(seat int, in Input) { Inputs.Set(&r.seats[seat], in) }

func (r *rig) put(e sim.Entity, at, velocity fixed.Vec) {
	r.Run(func(f *sim.Frame) {
		place(f, e, at)
		Space.Mut(f, e).Velocity = velocity
	})
}

func (r *rig) advance() {
	for _, bot := range r.bots {
		bot.Play()
	}
	r.Advance(r.seats)
}

// step takes a step, after which the invariants must hold.
func (r *rig) step() {
	r.advance()
	if err := r.Check(); err != nil {
		require.NoError(r.t, err)
	}
}

func (r *rig) wait(ms millis) {
	for range ms.steps(r) {
		r.step()
	}
}

// until steps to a phase or the end of the match, which must be within three seconds.
func (r *rig) until(phase Phase) {
	r.t.Helper()
	for limit := r.Frame() + 3*r.TickRate(); r.match().Phase != phase && !r.Ended(); r.step() {
		require.Less(r.t, r.Frame(), limit, "waiting for phase %d", phase)
	}
}

// score rolls the ball in for a team, and waits for the cheering to end.
func (r *rig) score(team Team) {
	r.clear()
	r.put(r.ball, team.turn(fixed.V(11, 0)), team.turn(fixed.V(10, 0)))
	r.until(Cheering)
	r.until(LiningUp)
}
