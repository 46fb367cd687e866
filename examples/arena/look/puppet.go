package look

import (
	"math"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

// halfHeight is how far a fighter's feet are below its centre.
const halfHeight = 0.8

// A puppet is a fighter as it is drawn now.
type puppet struct {
	arena.Fighter
	color screen.Color

	known, inPlay       bool    // known says that x and y are where it is, or was last
	x, y, vx, vy        float64 // of its centre
	grounded, empowered bool

	progress float64 // through its phase, from 0 to 1
	charge   float64 // of its skill, from 0 to 1
	health   float64 // from 0 to 1
	drained  float64 // follows health down, slowly

	sinceHurt, sinceLanded, sinceGone float64 // in seconds
}

// pose brings the puppets up to date.
func (s *scene) pose(c *screen.Canvas) {
	w := s.world
	since := func(frame int32) float64 {
		if steps := float64(w.Frame()) - float64(frame); frame > 0 && steps > 0 {
			return (steps - 1 + c.Blend) / float64(w.TickRate())
		}
		return math.Inf(1)
	}
	for seat := range s.puppets {
		p := &s.puppets[seat]
		if c.Fresh {
			*p = puppet{Fighter: arena.Fighter{Seat: sim.Seat(seat)}, color: screen.SeatColor(sim.Seat(seat))}
		}
		p.inPlay, p.health, p.sinceGone = false, 0, p.sinceGone+c.Elapsed
	}
	for e, fighter := range arena.Fighters.All(w) {
		if int(fighter.Seat) >= len(s.puppets) {
			continue
		}
		p := &s.puppets[fighter.Seat]
		p.Fighter = fighter
		sprite, shown := s.bodies.Find(e, c.Blend)
		if !shown {
			continue
		}
		body, _ := arena.Bodies.Get(w, e)
		look, _ := arena.Looks.Get(w, e)
		p.known, p.inPlay, p.sinceGone = true, true, 0
		p.x, p.y, p.vx, p.vy = sprite.X, sprite.Y, clamp(body.Vel.X.Float64(), -30, 30), clamp(body.Vel.Y.Float64(), -30, 30)
		p.grounded, p.empowered = arena.Grounded.Has(w, e), arena.Empowered.Has(w, e)
		p.sinceHurt, p.sinceLanded = since(look.HurtAt), since(look.LandedAt)
		p.progress = clamp(1-(float64(p.PhaseLeft)-c.Blend)/float64(max(p.PhaseLength(w), 1)), 0, 1)
		p.charge = clamp(1-float64(p.Cooldown)/float64(p.Class.Cooldown(w)), 0, 1)
		p.health = clamp(float64(p.Health)/arena.MaxHealth, 0, 1)
		p.drained = max(p.health, p.drained-0.35*c.Elapsed)
	}
}

func (p *puppet) uses(class arena.Class) bool {
	return p.Class == class && p.InSkill && p.Phase >= arena.WindUp && p.Phase <= arena.Recovery
}

func (p *puppet) draw(c *screen.Canvas, stage *arena.Stage) {
	if !p.inPlay {
		p.drawBurst(c)
		return
	}
	p.drawShadow(c, stage)
	centre, seconds := c.At(p.x, p.y), c.Seconds+1.7*float64(p.Seat)
	if p.Facing == arena.Left {
		centre = centre.Scaled(-1, 1)
	}
	if p.empowered {
		centre.Glow(0, 0, 1.9, gold.Alpha(0.5+0.15*math.Sin(9*seconds)))
		for i := range 3 {
			drawStar(centre.Turned(3*seconds+2.1*float64(i)).At(1.05, 0), 0.16, gold)
		}
	} else {
		centre.Glow(0, 0, 1.6, p.color.Alpha(0.2))
	}
	if t := p.sinceLanded / 0.3; t < 1 {
		for side := -1.0; side < 2; side += 2 {
			centre.Disc(side*(0.4+0.5*easeOut(t)), 0.1+0.15*t-halfHeight, 0.17*(1-t), cream.Alpha(0.6))
		}
	}
	if p.uses(arena.Rogue) && p.Phase == arena.Active {
		for i := range 5 {
			y, long := 0.3*float64(i)-0.6, (1+2*screen.Scatter(0, i))*(0.4+p.progress)
			centre.Polygon(p.color.Mix(cream, 0.4).Alpha(0.6), 0, y+0.09, 0, y-0.09, -long, y)
		}
	}
	p.drawFigure(p.stance(centre, seconds), seconds)
	p.drawMove(centre)
	if p.Shield > 0 {
		bubble := centre.Faded(min(float64(p.Shield)/20, 1))
		bubble.Disc(0, 0.1, 1.2, aqua.Alpha(0.12))
		bubble.Ring(0, 0.1, 1.2, 0.045, aqua.Alpha(0.6+0.2*math.Sin(8*seconds)))
		bubble.Arc(0, 0.1, 1.03, 0.5, 1.15, 0.08, screen.White.Alpha(0.7))
	}
}

// stance returns a pen at the feet that leans, squashes and stretches the whole figure.
func (p *puppet) stance(centre screen.Pen, seconds float64) screen.Pen {
	forward := p.vx
	if p.Facing == arena.Left {
		forward = -forward
	}
	lean, stretch := -0.018*forward, 1+0.02*math.Sin(3*seconds)
	switch p.Phase {
	case arena.WindUp:
		lean, stretch = 0.2*p.progress, 1-0.1*p.progress
	case arena.Active:
		lean -= 0.2
	case arena.Stunned:
		lean = clamp(-0.06*forward, -0.7, 0.7)
	}
	if !p.grounded {
		stretch += 0.007 * min(math.Abs(p.vy), 16)
	} else if t := p.sinceLanded / 0.18; t < 1 {
		stretch -= 0.22 * (1 - t)
	}
	return centre.Turned(lean).At(0, -halfHeight).Scaled(1/stretch, stretch)
}

// drawShadow darkens the nearest platform below, which helps to judge a landing.
func (p *puppet) drawShadow(c *screen.Canvas, stage *arena.Stage) {
	floor := math.Inf(-1)
	for _, platform := range stage.Platforms {
		if left, _, right, top := edges(platform.Box); left < p.x && p.x < right && top < p.y {
			floor = max(floor, top)
		}
	}
	if near := 1 - (p.y-halfHeight-floor)/5; near > 0 {
		c.Oval(p.x, floor-0.06, 0.25+0.3*near, 0.08, ink.Alpha(0.55*near))
	}
}

// drawMove paints the air that a move disturbs, as far as the move reaches.
func (p *puppet) drawMove(centre screen.Pen) {
	light, t := p.color.Mix(screen.White, 0.65), p.progress
	if p.Phase == arena.WindUp && p.InSkill {
		centre.Ring(0, 0, lerp(1.9, 0.8, t), 0.07, light.Alpha(t))
	}
	strength := 1.0
	switch {
	case p.Phase == arena.Recovery && t < 0.5:
		strength, t = 1-2*t, 1
	case p.Phase != arena.Active:
		return
	}
	pen := centre.Faded(strength)
	switch {
	case p.uses(arena.Brute):
		reach := lerp(1.2, 2.5, easeOut(t))
		ground := pen.At(0, -halfHeight)
		ground.Scaled(1, 0.5).Glow(0, 0.4, 1.4*reach, p.color.Alpha(0.7))
		ground.Scaled(1, 0.75).Arc(0, 0, reach, 0, math.Pi, 0.12, light)
		for i := range 8 {
			x := reach * (float64(i) - 3.5) / 3.8
			ground.Polygon(light, x-0.2, 0, 1.1*x, (0.3+0.22*math.Abs(x)+0.4*screen.Scatter(1, i))*strength, x+0.2, 0)
		}
	case !p.InSkill:
		reach := [...]float64{arena.Ranger: 1.45, arena.Brute: 1.75, arena.Rogue: 1.25}[p.Class%3]
		blade, to := pen.At(0, 0.1).Scaled(reach, 1), lerp(0.2, -0.9, easeOut(t))
		drawCrescent(blade, 1.5, to, 0.42, p.color.Alpha(0.55))
		drawCrescent(blade, 1.3, to, 0.2, light)
	}
}

// drawCrescent paints a sliver of the unit circle, which is thickest near its end.
func drawCrescent(pen screen.Pen, from, to, thickness float64, color screen.Color) {
	const steps = 12
	var xy [4 * (steps + 1)]float64
	for i := range steps + 1 {
		t := float64(i) / steps
		sin, cos := math.Sincos(lerp(from, to, t))
		inner := 1 - thickness*math.Sin(math.Pi*t*t)
		xy[2*i], xy[2*i+1] = cos, sin
		xy[len(xy)-2*i-2], xy[len(xy)-2*i-1] = inner*cos, inner*sin
	}
	pen.Polygon(color, xy[:]...)
}

// drawBurst marks where a fighter was when the state took it off the stage.
func (p *puppet) drawBurst(c *screen.Canvas) {
	t := p.sinceGone / 0.8
	if !p.known || t >= 1 {
		return
	}
	left, bottom, right, top := c.InView()
	pen, out := c.At(clamp(p.x, left, right), clamp(p.y, bottom, top)), easeOut(t)
	pen.Glow(0, 0, 4, p.color.Alpha(0.8*(1-t)))
	pen.Ring(0, 0, 3*out, 0.3*(1-out), screen.White)
	for i := range 14 {
		shard, far := pen.Turned(0.45*float64(i)), (1.5+2.5*screen.Scatter(int(p.Seat), i))*out
		shard.Polygon(p.color.Mix(cream, float64(i%2)*0.7), far*t, 0, 0.85*far, 0.2*(1-t), far, 0, 0.85*far, -0.2*(1-t))
	}
	ghost := pen.At(0.2*math.Sin(9*t), 2*t).Faded(1 - t*t)
	p.drawHead(ghost, p.color, knocked)
}
