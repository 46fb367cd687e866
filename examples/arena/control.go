package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// Two allowances make the controls feel fair.
const (
	pressMemory millis = 120 // a press that comes this much too early still counts
	coyoteTime  millis = 100 // and so does a jump this long after leaving a ledge
)

var (
	groundAccel = fixed.Int(70)
	airAccel    = fixed.Int(40)
	stunDrag    = fixed.Int(10)

	jumpSpeed    = fixed.Int(16) // rises 3.2 m
	airJumpSpeed = fixed.Int(14)
	hopSpeed     = fixed.Int(7) // what is left of a jump once its button is let go
)

// control turns each player's input into what the fighter does. An absent seat
// needs no code: the engine gives it the neutral input.
func control(f *sim.Frame) {
	for e, row := range editInPlay.All(f) {
		p, body := row.A, row.B
		in, grounded := Inputs.Of(f, p.Seat), Grounded.Has(f, e)

		p.Shield.tick()
		p.Cooldown.tick()
		p.Coyote.tick()
		p.listen(f, in.Buttons)
		if p.Phase != Free && p.PhaseLeft.tick() {
			p.nextPhase(f, e, body)
		}
		if grounded && p.Phase != Stunned {
			p.Coyote, p.AirJump = coyoteTime.steps(f)+1, true
			p.Blame = 0 // it has recovered, so a fall from here is its own fault
		}
		if p.Phase == Free {
			if in.Move != 0 {
				p.Facing = in.Move < 0
			}
			p.jump(f, body)
			p.beginMove(f)
		}
		p.steer(f, body, in, grounded)
	}
}

// listen notes the buttons that have just gone down. The last input is kept in
// the state, so that a rollback restores it too.
func (p *Fighter) listen(f *sim.Frame, held Buttons) {
	if p.PressLeft.tick() {
		p.Pressed = 0
	}
	if pressed := held &^ p.Held; pressed != 0 {
		p.Pressed |= pressed
		p.PressLeft = pressMemory.steps(f)
	}
	p.Held = held
}

func (p *Fighter) jump(f *sim.Frame, body *Body) {
	switch {
	case !p.Pressed.has(Jump):
		return
	case p.Coyote > 0:
		body.Vel.Y, p.Coyote = jumpSpeed, 0
	case p.AirJump:
		body.Vel.Y, p.AirJump = airJumpSpeed, false
	default:
		return
	}
	p.Pressed &^= Jump
	Leaps.Emit(f, Leap{Seat: p.Seat})
}

func (p *Fighter) beginMove(f *sim.Frame) {
	switch {
	case p.Pressed.has(Skill) && p.Cooldown == 0:
		p.InSkill, p.Cooldown = true, p.Class.stats().cooldown.steps(f)
	case p.Pressed.has(Attack):
		p.InSkill = false
	default:
		return
	}
	p.Pressed &^= Attack | Skill
	p.Phase, p.PhaseLeft = WindUp, p.move().windUp.steps(f)
	p.Shield = 0 // nobody fights from behind a shield
	p.Struck.Clear()
}

func (p *Fighter) nextPhase(f *sim.Frame, e sim.Entity, body *Body) {
	switch m := p.move(); p.Phase {
	case WindUp:
		p.Phase, p.PhaseLeft = Active, m.active.steps(f)
		if m.shoots {
			Shots.Set(f, f.Spawn(), Shot{Owner: e, Pos: body.Pos, Toward: p.Facing, Life: shotLife.steps(f)})
		}
	case Active:
		p.Phase, p.PhaseLeft = Recovery, m.recovery.steps(f)
	default:
		p.Phase = Free
	}
}

// steer brings the body's velocity toward the one that the player asks for.
func (p *Fighter) steer(f *sim.Frame, body *Body, in Input, grounded bool) {
	speed, accel := p.Class.stats().speed.MulInt(int(in.Move)), airAccel
	switch {
	case p.Phase == Stunned:
		body.Vel.X = body.Vel.X.Toward(fixed.Num{}, stunDrag.Mul(f.Dt()))
		return
	case p.Phase == Active && !p.move().dash.IsZero():
		body.Vel = p.Facing.turn(fixed.Vec{X: p.move().dash})
		return
	case grounded && p.Phase == Free:
		accel = groundAccel
	case grounded:
		speed, accel = fixed.Num{}, groundAccel // a move plants the feet
	}
	body.Vel.X = body.Vel.X.Toward(speed, accel.Mul(f.Dt()))
	if !in.Buttons.has(Jump) {
		body.Vel.Y = body.Vel.Y.Min(hopSpeed)
	}
}
