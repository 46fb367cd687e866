package look

import (
	"math"

	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

const terrace screen.Color = 0x1b2540

// drawStands paints the stadium, a quarter at a time. A team's fans jump when it has scored.
func (s *scene) drawStands(c *screen.Canvas) {
	var joy [2]float64
	for award := range s.awards.All(c) {
		joy[award.Data.Team%2] = min(4-4*award.Age, 1)
	}
	s.pitch.Box(-length-3.1, -width-0.8, length+3.1, width+0.8, 2.5, concrete)
	for _, team := range teams {
		for side := range 2 {
			quarter := s.end(team).Scaled(1, float64(2*side-1))
			for row := range 3 {
				fans := fans{team, 100*int(team) + 10*side + row, 0.7 - 0.2*float64(row), joy[team], c.Seconds}
				back := 0.62 * float64(row)
				fans.draw(quarter.At(0, width+1.05+back), 16)
				fans.draw(quarter.At(length-cut+1.05+0.6*back, width+0.7+0.8*back).Turned(-math.Pi/4), 7)
			}
			drawFloodlight(quarter.At(length+2.2, width+0.1).Turned(-math.Pi / 4))
		}
	}
}

// fans are a row of the crowd.
type fans struct {
	team                kickabout.Team
	seed                int
	light, joy, seconds float64
}

// draw seats some fans along X, with their backs to Y.
func (f fans) draw(pen screen.Pen, seats int) {
	const spacing = 0.64
	pen.Box(0, -0.27, spacing*float64(seats), 0.27, 0, screen.Night.Mix(terrace, f.light+0.3))
	shirts := [...]screen.Color{teamColor(f.team), teamColor(f.team), screen.SeatColor(sim.Seat(f.team) + 2), screen.Mist}
	light := f.light + 0.3*f.joy
	for i := range seats {
		if luck := screen.Scatter(f.seed, seats+i); luck > 0.12 {
			hop := 0.02*math.Sin(3*f.seconds+40*luck) + 0.15*f.joy*math.Sin(14*f.seconds+40*luck)
			x := spacing * (float64(i) + 0.35 + 0.3*luck)
			pen.Disc(x, hop+0.04, 0.21, terrace.Mix(shirts[int(luck*97)%len(shirts)], light))
			pen.Disc(x, hop-0.07, 0.125, terrace.Mix(skins[int(luck*89)%len(skins)], light+0.1))
		}
	}
}

// drawFloodlight has a pen whose Y leads away from the pitch.
func drawFloodlight(pen screen.Pen) {
	pen.Box(-0.75, -0.22, 0.75, 0.22, 0.12, screen.Slate)
	pen.Glow(0, -0.1, 1.9, chalk.Alpha(0.3))
	for i := range 4 {
		pen.Disc(0.34*float64(i)-0.51, 0, 0.13, 0xffffff)
	}
}
