package look

import (
	"math"
	"strconv"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

var gifts = [...]struct {
	color screen.Color
	words string
}{arena.Heart: {rose, "health"}, arena.Star: {gold, "double damage"}, arena.Battery: {aqua, "skill ready"}}

func (s *scene) drawPickups(c *screen.Canvas) {
	for sprite := range s.pickups.All(c.Blend) {
		pickup, _ := arena.Pickups.Get(s.world, sprite.Entity)
		pen, color := c.At(sprite.X, sprite.Y+0.1*math.Sin(3*c.Seconds+sprite.X)), gifts[pickup.Gift%3].color
		if int(pickup.Life) < 2*s.world.TickRate() { // it blinks before it goes
			pen = pen.Faded(0.65 + 0.35*math.Sin(14*c.Seconds))
		}
		pen.Glow(0, 0, 1.1, color.Alpha(0.45))
		pen.Disc(0, 0, 0.43, ink.Alpha(0.6))
		pen.Ring(0, 0, 0.43, 0.04, color)
		switch pickup.Gift {
		case arena.Heart:
			pen.Path(0.26, color, -0.11, 0.07, 0, -0.04, 0.11, 0.07)
			pen.Polygon(color, -0.2, -0.03, 0, -0.25, 0.2, -0.03)
		case arena.Star:
			drawStar(pen.Turned(0.3*math.Sin(2*c.Seconds)), 0.32, color)
		default:
			pen.Polygon(color, 0.1, 0.31, -0.19, -0.05, -0.02, -0.05, -0.1, -0.31, 0.19, 0.06, 0.02, 0.06)
		}
	}
}

func (s *scene) colorOf(fighter sim.Entity) screen.Color {
	p, _ := arena.Fighters.Get(s.world, fighter)
	return screen.SeatColor(p.Seat)
}

func (s *scene) drawShots(c *screen.Canvas) {
	for sprite := range s.shots.All(c.Blend) {
		shot, _ := arena.Shots.Get(s.world, sprite.Entity)
		pen, color := c.At(sprite.X, sprite.Y), s.colorOf(shot.Owner)
		if shot.Toward == arena.Left {
			pen = pen.Scaled(-1, 1)
		}
		pen.Scaled(1, 0.35).Glow(-0.4, 0, 1.5, color.Alpha(0.8))
		pen.Polygon(color.Alpha(0.5), 0, 0.08, 0, -0.08, -2.2, 0)
		drawArrow(pen.At(0.3, 0), color)
	}
}

func (s *scene) drawEffects(c *screen.Canvas) {
	for leap := range s.leaps.All(c) {
		at := &s.springs[int(leap.ID%sim.EventID(len(s.springs)))]
		if p := s.puppetOf(leap.Data.Seat); leap.Age == 0 {
			*at = screen.Point{X: p.x, Y: p.y - halfHeight}
		}
		c.At(at.X, at.Y-0.1).Scaled(1, 0.25).Ring(0, 0, 0.3+0.6*easeOut(leap.Age), 0.14, cream.Alpha(0.7*(1-leap.Age)))
	}
	for find := range s.finds.All(c) {
		p, gift := s.puppetOf(find.Data.Seat), gifts[find.Data.Gift%3]
		pen := c.At(p.x, p.y).Faded(2 - 2*find.Age)
		pen.Ring(0, 0, 0.6+easeOut(find.Age), 0.12*(1-find.Age), gift.color)
		write(pen, 0, 2.6+0.6*easeOut(find.Age), max(0.4, 11/c.Scale()), gift.color, gift.words)
	}
	for hit := range s.hits.All(c) {
		pen, color := c.At(hit.Data.At.X.Float64(), hit.Data.At.Y.Float64()), s.colorOf(hit.Data.Attacker)
		force := clamp(0.65+float64(hit.Data.Damage)/60, 0.6, 1.5)
		if t := 1.8 * hit.Age; t < 1 {
			drawSparks(pen.Scaled(force, force), hit.ID, t, color)
		}
		x, y := 3*(screen.Scatter(hit.ID, 20)-0.5)*easeOut(hit.Age), 0.5+easeOut(hit.Age)
		write(pen.Faded(3-3*hit.Age), x, y, 0.55*force, screen.White, strconv.Itoa(int(hit.Data.Damage)))
	}
}

func (s *scene) puppetOf(seat sim.Seat) *puppet { return &s.puppets[int(seat)%len(s.puppets)] }

func drawSparks(pen screen.Pen, id sim.EventID, t float64, color screen.Color) {
	out := easeOut(t)
	pen.Glow(0, 0, 1.5, gold.Alpha(0.6*(1-t)))
	pen.Ring(0, 0, 0.3+0.8*out, 0.1*(1-out), screen.White)
	for i := range 9 {
		spark, far := pen.Turned(0.7*(float64(i)+screen.Scatter(id, i))), 0.5+(0.5+screen.Scatter(id, 10+i))*out
		tint := [...]screen.Color{screen.White, gold, color}[i%3]
		spark.Polygon(tint, lerp(0.3, far, t), 0, 0.8*far, 0.08*(1-t), far, 0, 0.8*far, -0.08*(1-t))
	}
}

// write paints text over a shadow, so that it reads on any background.
func write(pen screen.Pen, x, y, size float64, color screen.Color, text string) {
	down := 0.08 * size
	if pen.Pixel(0, 1).Y < pen.Pixel(0, 0).Y {
		down = -down
	}
	pen.Text(x, y+down, size, ink.Alpha(0.85), text)
	pen.Text(x, y, size, color, text)
}
