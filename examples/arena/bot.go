package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// reaction is how long a bot holds an input. People hold theirs too, and that is
// what makes most of a rollback session's predictions right.
const reaction millis = 100

var (
	foresight = fixed.Must("0.2") // seconds
	sameLevel = fixed.Must("1.2") // a difference in height that a move can bridge
	shotRange = fixed.Int(12)
)

// A mind is one bot's view of its fighter, for one decision. A bot remembers
// nothing but its last input, so a rollback cannot confuse it.
type mind struct {
	*sim.Bot
	stage *Stage
	self  sim.Entity
	me    *Fighter
	body  *Body
}

func play(b *sim.Bot) {
	if (b.Frame()+int(b.Seat))%int(reaction.steps(b)) != 0 {
		return
	}
	stage := TheStage.Get(b)
	for e, row := range InPlay.All(b) {
		if row.A.Seat == b.Seat && stage.Bounds.Contains(row.B.Pos) {
			m := mind{b, stage, e, row.A, row.B}
			Inputs.Set(b.Out, m.press(m.decide()))
			return
		}
	}
	Inputs.Set(b.Out, Input{})
	if b.Rand.Chance(1, 20) {
		// If the step has no room for the command, the bot just keeps its class.
		_ = Switches.Send(b.Out, Switch{Class(b.Rand.IntN(int(classCount)))})
	}
}

// press turns wishes into fingers: a button must come up before it counts again,
// and Jump stays down for as long as it lifts.
func (m *mind) press(wish Input) Input {
	held := Inputs.Get(m.Out).Buttons
	wish.Buttons &^= held & (Jump | Attack | Skill)
	if held.has(Jump) && m.body.Vel.Y.Sign() > 0 {
		wish.Buttons |= Jump
	}
	return wish
}

func (m *mind) decide() Input {
	soon := m.body.Pos
	soon.X = soon.X.Add(m.body.Vel.X.Mul(foresight))
	grounded := Grounded.Has(m.Bot, m.self)
	if !grounded && (!m.stage.hasFloorUnder(soon) || !m.stage.hasFloorUnder(m.body.Pos)) {
		return m.getBack(soon)
	}

	goal, isRival := m.chooseGoal()
	to := goal.Sub(m.body.Pos)
	var in Input
	if isRival || to.X.Abs().Greater(bodyHalf.X) {
		in.Move = int8(to.X.Sign())
	}
	climb := to.Y.Greater(sameLevel) && to.X.Abs().Less(fixed.Int(5))
	switch {
	case grounded && (climb || !m.stage.hasFloorUnder(soon) || m.Rand.Chance(1, 25)):
		in.Buttons = Jump
	case !grounded && climb && m.body.Vel.Y.Sign() <= 0:
		in.Buttons = Jump
	case to.Y.Less(sameLevel.Neg()) && m.stage.hasFloorUnder(soon.Sub(fixed.Vec{Y: sameLevel})):
		in.Buttons = Down
	case isRival && to.Y.Abs().LessEq(sameLevel):
		in.Buttons = m.chooseMove(goal)
	}
	return in
}

// getBack heads for the easiest platform, and saves the second jump until it is
// about to sink past it.
func (m *mind) getBack(soon fixed.Vec) Input {
	feet := m.body.Box().Min.Y
	var haven fixed.Box
	least := fixed.MaxNum()
	for _, p := range m.stage.Platforms {
		across := p.Box.Clamp(soon).X.Sub(soon.X).Abs()
		up := p.Box.Max.Y.Sub(feet).Add(sameLevel).Max(fixed.Num{})
		if effort := across.Add(up.MulInt(2)); effort.Less(least) {
			least, haven = effort, p.Box
		}
	}
	in := Input{Move: int8(haven.Center().X.Cmp(m.body.Pos.X))}
	if m.body.Vel.Y.Sign() < 0 && feet.Less(haven.Max.Y.Add(fixed.Half())) {
		in.Buttons = Jump
	}
	return in
}

// chooseGoal returns the nearest rival or pickup that is safe to go to, and
// failing that a spawn point.
func (m *mind) chooseGoal() (goal fixed.Vec, isRival bool) {
	goal, nearest := m.stage.Spawns[0], fixed.MaxNum()
	consider := func(at fixed.Vec, rival bool, reluctance int) {
		if !m.stage.Bounds.Contains(at) {
			return
		}
		if d := distance(m.body.Pos, at).MulInt(reluctance); d.Less(nearest) && m.stage.hasFloorUnder(at) {
			goal, isRival, nearest = at, rival, d
		}
	}
	for e, row := range InPlay.All(m.Bot) {
		if e != m.self && row.A.Shield == 0 {
			consider(row.B.Pos, true, 3)
		}
	}
	for _, pickup := range Pickups.All(m.Bot) {
		consider(pickup.Pos, false, 1)
	}
	return goal, isRival
}

// chooseMove picks a move that would reach a rival, but hesitates now and then.
func (m *mind) chooseMove(rival fixed.Vec) Buttons {
	class, gap := m.me.Class.stats(), rival.X.Sub(m.body.Pos.X).Abs()
	switch {
	case m.me.Cooldown == 0 && gap.Less(class.skill.span()) && m.Rand.Chance(1, 3):
		return Skill
	case gap.Less(class.attack.span()) && m.Rand.Chance(2, 3):
		return Attack
	}
	return 0
}

// span returns from how far away the move can hit a fighter's centre.
func (m *move) span() fixed.Num {
	if m.shoots {
		return shotRange
	}
	return m.reach.Max.X.Add(bodyHalf.X).Add(m.dash.Mul(fixed.Ratio(int(m.active), 1000)))
}

// distance goes along the axes, as a fighter mostly does.
func distance(a, b fixed.Vec) fixed.Num {
	d := a.Sub(b).Abs()
	return d.X.Add(d.Y)
}
