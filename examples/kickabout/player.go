package kickabout

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

const (
	kickWait millis = 350
	dashWait millis = 1500
)

var (
	playerRadius = fixed.Must("0.55")
	playerShape  = made(physics.Circle(playerRadius), playerLayer, "0.2")
	boot         = physics.Circle(playerRadius.Add(fixed.Must("0.25"))) // what a kick reaches

	// In metres a second.
	runSpeed     = fixed.Int(7)
	kickingSpeed = fixed.Must("5.5") // of a player who holds Kick
	dashSpeed    = fixed.Int(11)     // added to the player's
	shotSpeed    = fixed.Int(17)     // added to the ball's
)

func playerBody() physics.Body {
	b := physics.Dynamic(fixed.Vec{}).Weighing(physics.Mass{Amount: fixed.Int(2), Gyration: playerRadius})
	b.Damping, b.FixedRotation = fixed.Int(5), true
	return b
}

// Waits returns how long a player waits between kicks, and between dashes.
func Waits(v sim.View) (kick, dash Timer) { return kickWait.steps(v), dashWait.steps(v) }

// vigour multiplies how fast a player runs and shoots.
func vigour(v sim.View, p *Player) fixed.Num {
	if outnumbered(v, TeamOf(p.Seat)) {
		return fixed.Ratio(115, 100)
	}
	return fixed.One()
}

// run moves players by force, and not by setting their velocity, so that they can be barged.
func run(f *sim.Frame) {
	if TheMatch.Get(f).Phase == LiningUp {
		return
	}
	for e, p := range Players.Edit(f) {
		in := Inputs.Of(f, p.Seat)
		stick, canDash := in.stick(), p.DashWait.tick()
		if stick.IsZero() {
			continue
		}
		body, speed := Space.Mut(f, e), runSpeed
		if in.Kick {
			speed = kickingSpeed
		}
		// At that speed, the force just makes up for the damping.
		mass := body.Mass().Amount
		body.Force = stick.Scale(speed.Mul(vigour(f, p)).Mul(body.Damping).Mul(mass))
		if in.Dash && canDash {
			body.ApplyImpulse(stick.Normalize().Scale(dashSpeed.Mul(mass)), body.Center())
			p.DashWait = dashWait.steps(f)
		}
	}
}

// kick strikes the ball away from the player. The stick bends the shot, and so spins the ball.
// Kicks in the same step add up, so no seat goes first.
func kick(f *sim.Frame) {
	match := TheMatch.Mut(f)
	if match.Phase == LiningUp {
		return
	}
	for e, p := range Players.Edit(f) {
		in := Inputs.Of(f, p.Seat)
		if !p.KickWait.tick() || !in.Kick {
			continue
		}
		me, _ := Space.Body(f, e)
		for hit := range Space.Overlapping(f, boot, me.Position(), physics.Filter{Ignores: ^ballLayer}) {
			ball, way := Space.Mut(f, hit.Body), in.stick().DivInt(2).Sub(hit.Normal).Normalize()
			ball.ApplyImpulse(way.Scale(shotSpeed.Mul(vigour(f, p)).Mul(ball.Mass().Amount)), hit.Point)
			p.KickWait = kickWait.steps(f)
			match.touch(e, p.Seat)
			Kicks.Emit(f, Kick{Seat: p.Seat, At: hit.Point})
		}
	}
}
