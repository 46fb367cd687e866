package look

import (
	"math"

	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

const playerRadius = 0.55

var skins = [...]screen.Color{0xffd9b8, 0xa86b45, 0xe0a878, 0x7d4c32}

func (s *scene) drawPlayers(c *screen.Canvas) {
	kickWait, dashWait := kickabout.Waits(s.world)
	for e, row := range kickabout.OnPitch.All(s.world) {
		p, at := row.A, s.find(c, e)
		vx, vy := floats(row.B.Velocity)
		speed, shirt := min(math.Hypot(vx, vy), 20), teamColor(kickabout.TeamOf(p.Seat))

		// A player faces the way that it runs, or else the ball.
		toBall := math.Atan2(s.ball.Y-at.Y, s.ball.X-at.X)
		want, gaze := toBall, &s.gazes[int(p.Seat)%len(s.gazes)]
		if speed > 1.5 {
			want = math.Atan2(vy, vx)
		}
		if *gaze += math.Remainder(want-*gaze, 2*math.Pi) * min(14*c.Elapsed, 1); c.Fresh {
			*gaze = want
		}

		level, pen := s.level(at.X, at.Y), s.pitch.At(at.X, at.Y).Turned(*gaze)
		level.Disc(0.1, -0.15, playerRadius+0.03, ink.Alpha(0.3))
		if c.Ours(p.Seat) { // the ring fills as the dash comes back
			ready := max(1-float64(p.DashWait)/float64(dashWait), 0)
			level.Disc(0, 0, 0.86, screen.White.Alpha(0.13))
			level.Arc(0, 0, 0.86, math.Pi/2, math.Pi*(0.5-2*ready), 0.07, screen.White.Alpha(0.45+0.55*math.Floor(ready)))
		}
		if rush := (speed - 8.5) / 6; rush > 0 {
			wake := s.pitch.At(at.X, at.Y).Turned(math.Atan2(vy, vx))
			for i := -1.0; i < 2; i++ {
				wake.Polygon(shirt.Mix(chalk, 0.4).Alpha(0.7*rush), 0, 0.36*i+0.16, 0, 0.36*i-0.16, 0.6*math.Abs(i)-2.4, 0.36*i)
			}
		}
		stride := min(speed/6, 1) * 0.26 * math.Sin(17*c.Seconds+float64(p.Seat))
		boot := min(float64(p.KickWait)/float64(kickWait), 1)
		drawPlayer(pen.Scaled(1+speed/150, 1-speed/150), p.Seat, stride, boot*boot, toBall-*gaze)
	}
}

// drawPlayer paints a player that faces along X, with its eyes turned by an angle to the ball.
func drawPlayer(pen screen.Pen, seat sim.Seat, stride, kick, glance float64) {
	shirt := teamColor(kickabout.TeamOf(seat))
	for side := -1.0; side < 2; side += 2 {
		toe := 0.42 + side*stride + max(-side, 0)*0.45*kick
		pen.Line(toe-0.2, 0.25*side, toe, 0.25*side, 0.3, ink)
		pen.Line(toe-0.2, 0.25*side, toe, 0.25*side, 0.2, screen.White)
		pen.Disc(-0.8*side*stride, 0.6*side, 0.16, ink)
		pen.Disc(-0.8*side*stride, 0.6*side, 0.115, shirt.Mix(screen.White, 0.55))
	}
	pen.Disc(0, 0, playerRadius+0.04, ink)
	pen.Disc(0, 0, playerRadius-0.01, shirt.Mix(ink, 0.22))
	pen.Disc(0.05, 0, playerRadius-0.08, shirt)
	if seat >= 2 { // the second of a team wears a band in its seat's colour
		pen.Arc(0, 0, 0.42, 1.75, 2*math.Pi-1.75, 0.17, screen.SeatColor(seat))
	} else {
		pen.Line(-0.44, 0, -0.12, 0, 0.15, screen.White)
	}
	sin, cos := math.Sincos(glance)
	for side := -1.0; side < 2; side += 2 {
		pen.Disc(0.2, 0.19*side, 0.185, 0xffffff)
		pen.Disc(0.2+0.08*cos, 0.19*side+0.08*sin, 0.095, ink)
	}
}

func (s *scene) drawNames(c *screen.Canvas) {
	em := 0.75 * max(c.Em(), 13)
	for e, p := range kickabout.Players.All(s.world) {
		at := s.find(c, e)
		over := s.level(at.X, at.Y).Pixel(0, 0.95)
		pen, color := c.HUD.At(over.X, over.Y).Scaled(em, em), screen.SeatColor(p.Seat).Mix(screen.White, 0.55)
		if c.Ours(p.Seat) {
			color = screen.White
			pen.At(0, 0.15*math.Sin(5*c.Seconds)-1.5).Polygon(color, -0.5, -0.55, 0, -0.35, 0.5, -0.55, 0, 0.2)
		}
		pen.Text(0, -0.5, 1, ink.Alpha(0.8), c.Name(p.Seat))
		pen.Text(0, -0.6, 1, color, c.Name(p.Seat))
	}
}

// drawStrikes paints the flash of each kick and bounce.
func (s *scene) drawStrikes(c *screen.Canvas) {
	for kick := range s.kicks.All(c) {
		pen, out := s.pitch.At(floats(kick.Data.At)), swift(kick.Age)
		pen.Glow(0, 0, 1.4, gold.Alpha(0.5*(1-kick.Age)))
		pen.Ring(0, 0, 0.3+0.8*out, 0.14*(1-out), gold)
		for i := range 8 {
			far := 0.5 + out*(0.6+0.6*screen.Scatter(kick.ID, i))
			pen.Turned(0.785*float64(i)+screen.Scatter(kick.ID, 9)).Line(far-0.3*(1-kick.Age), 0, far, 0, 0.1*(1-kick.Age), gold)
		}
	}
	for bounce := range s.bounces.All(c) {
		at := &s.impacts[int(bounce.ID%sim.EventID(len(s.impacts)))]
		if bounce.Age == 0 {
			*at = screen.Point{X: s.ball.X, Y: s.ball.Y}
		}
		s.pitch.Ring(at.X, at.Y, ballRadius+0.5*swift(bounce.Age), 0.07, chalk.Alpha(0.7*(1-bounce.Age)))
	}
}
