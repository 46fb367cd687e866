package arena

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A hit is a blow that has connected. All of a step's hits are found before any
// takes effect, so fighters who strike together both land, whatever their seats.
type hit struct {
	attacker, victim sim.Entity
	toward           Side
	blow             *blow
}

var hits = sim.Scratch[hit](rules)

// Hitbox returns where the fighter's move hits, and whether it does so now.
func (p *Fighter) Hitbox(body *Body) (fixed.Box, bool) {
	if p.Phase != Active || p.move().shoots {
		return fixed.Box{}, false
	}
	reach := p.move().reach
	a, b := p.Facing.turn(reach.Min), p.Facing.turn(reach.Max)
	return fixed.Box{Min: a.Min(b), Max: a.Max(b)}.Translate(body.Pos), true
}

// swing finds whom each active move hits.
func swing(f *sim.Frame) {
	for attacker, row := range editInPlay.All(f) {
		p, body := row.A, row.B
		hitbox, active := p.Hitbox(body)
		if !active {
			continue
		}
		for victim, other := range InPlay.All(f) {
			if victim == attacker || !exposed(other.A, other.B, hitbox) || slices.Contains(p.Struck.Items(), victim) {
				continue
			}
			toward := p.Facing
			if dx := other.B.Pos.X.Sub(body.Pos.X); dx.Abs().Greater(bodyHalf.X) {
				toward = dx.Sign() < 0 // a slam throws those behind it backward
			}
			if p.Struck.Append(victim) {
				hits.Append(f, hit{attacker, victim, toward, &p.move().blow})
			}
		}
	}
}

func exposed(p *Fighter, body *Body, to fixed.Box) bool {
	return p.Shield == 0 && body.Box().Overlaps(to)
}

// A Shot flies level until it meets a fighter or a wall, or its life runs out.
type Shot struct {
	Owner  sim.Entity
	Pos    fixed.Vec
	Toward Side
	Life   Timer
}

const shotLife millis = 900

var (
	shotHalf     = vec("0.25", "0.15")
	shotVelocity = fixed.V(18, 0)
	shotBlow     = blow{14, fixed.V(7, 5), 300}
)

// Box returns the space that the shot takes.
func (s *Shot) Box() fixed.Box { return fixed.BoxAround(s.Pos, shotHalf) }

func flyShots(f *sim.Frame) {
	stage := TheStage.Get(f)
	for e, shot := range Shots.Edit(f) {
		if shot.Life.tick() || !stage.Bounds.Contains(shot.Pos) {
			f.Despawn(e)
			continue
		}
		from := shot.Box()
		shot.Pos = shot.Pos.Add(shot.Toward.turn(shotVelocity).Scale(f.Dt()))
		path := from.Union(shot.Box()) // a long step must not carry it past anyone
		if stage.blocks(path) {
			f.Despawn(e)
			continue
		}
		for victim, row := range InPlay.All(f) {
			if victim != shot.Owner && exposed(row.A, row.B, path) {
				hits.Append(f, hit{shot.Owner, victim, shot.Toward, &shotBlow})
				f.Despawn(e)
			}
		}
	}
}

// applyHits takes two passes, each of which gives the same result in any order.
func applyHits(f *sim.Frame) {
	for h := range hits.All(f) {
		damage := h.blow.damage
		if Empowered.Has(f, h.attacker) {
			damage *= 2
		}
		p, body := Fighters.Mut(f, h.victim), Bodies.Mut(f, h.victim)
		p.Health = max(p.Health-damage, 0)
		p.Phase, p.PhaseLeft, p.Blame = Stunned, 0, 0
		p.Coyote, p.AirJump = 0, true // one chance to get back
		body.Vel = fixed.Vec{}
		Looks.Mut(f, h.victim).HurtAt = int32(f.Frame())
		Hits.Emit(f, Hit{Attacker: h.attacker, Victim: h.victim, Damage: damage, At: body.Pos})
	}
	for h := range hits.All(f) {
		p, body := Fighters.Mut(f, h.victim), Bodies.Mut(f, h.victim)
		force := fixed.Ratio(2*MaxHealth-int(p.Health), MaxHealth).Div(p.Class.stats().weight)
		body.Vel = body.Vel.Add(h.toward.turn(h.blow.push).Scale(force))
		p.PhaseLeft = max(p.PhaseLeft, h.blow.stun.steps(f))
		if attacker, ok := Fighters.Get(f, h.attacker); ok {
			p.Blame |= 1 << attacker.Seat
		}
		Empowered.Remove(f, h.attacker)
	}
}
