package look

import (
	"math"

	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/screen"
)

const (
	grass    screen.Color = 0x1b7a55
	mown     screen.Color = 0x20875e
	concrete screen.Color = 0x141b2b
)

// The pitch's half length and half width, and how much its corners are cut.
var length, width = floats(kickabout.Pitch().Max)

const cut = 2

// end returns a pen for which a team's goal is to the right.
func (s *scene) end(team kickabout.Team) screen.Pen {
	if team == kickabout.Left {
		return s.pitch.Scaled(-1, 1)
	}
	return s.pitch
}

var teams = [...]kickabout.Team{kickabout.Left, kickabout.Right}

func (s *scene) drawPitch() {
	pen, l, w := s.pitch, length, width
	pen.Box(-l+cut, -w, l-cut, w, 0, grass)
	for x := -l + cut; x < l-cut; x += 4 {
		pen.Box(x, -w, x+2, w, 0, mown)
	}
	line := chalk.Alpha(0.62)
	for _, team := range teams {
		end := s.end(team)
		end.Polygon([...]screen.Color{grass, mown}[team], l-cut-0.02, w, l-cut, w, l, w-cut, l, cut-w, l-cut, -w, l-cut-0.02, -w)
		end.Box(l-4, -4.2, l, 4.2, 0, ink.Alpha(0.08))
		end.Path(0.08, line, l, 4.2, l-4, 4.2, l-4, -4.2, l, -4.2)
		end.Arc(l-2.8, 0, 2, math.Pi-0.92, math.Pi+0.92, 0.08, line)
		end.Disc(l-2.8, 0, 0.1, line)
	}
	pen.Disc(0, 0, 2.2, chalk.Alpha(0.05))
	pen.Line(0, -w, 0, w, 0.08, line)
	pen.Ring(0, 0, 2.2, 0.08, line)
	pen.Disc(0, 0, 0.14, line)

	// The boards, lit in the colour of the team whose half they bound.
	for _, team := range teams {
		_, post := floats(kickabout.GoalBox(s.world, team).Max)
		for side := -1.0; side < 2; side += 2 {
			board := func(out, thick float64, color screen.Color) {
				s.end(team).Scaled(1, side).Path(thick, color, 0, w+out, l-cut+0.41*out, w+out, l+out, w-cut+0.41*out, l+out, post+thick/2)
			}
			board(0.22, 0.44, concrete.Mix(teamColor(team), 0.22))
			board(0.06, 0.12, teamColor(team))
		}
	}
	for side := -1.0; side < 2; side += 2 {
		pen.Box(-0.3, side*(w-0.02), 0.3, side*(w+0.48), 0.1, chalk)
	}
}

func (s *scene) drawGoals(c *screen.Canvas) {
	for _, team := range teams {
		box, end, color := kickabout.GoalBox(s.world, team), s.end(team), teamColor(team)
		depth, post := box.Max.X.Sub(box.Min.X).Float64(), box.Max.Y.Float64()
		end.Box(length, -post, length+depth, post, 0, concrete.Mix(color, 0.14))
		end.Path(0.12, concrete.Mix(color, 0.5), length, post, length+depth, post, length+depth, -post, length, -post)
		end.Line(length, -post, length, post, 0.1, chalk)
	}
	s.drawNets(c)
	for _, team := range teams {
		_, post := floats(kickabout.GoalBox(s.world, team).Max)
		for side := -1.0; side < 2; side += 2 {
			s.end(team).Disc(length, side*post, 0.26, ink)
			s.end(team).Disc(length, side*post, 0.2, screen.White)
		}
	}
}

// drawNets weaves each net from its goal line to the links that the ball pushes.
func (s *scene) drawNets(c *screen.Canvas) {
	const strands, cords = 14, 4
	for _, team := range teams {
		// The back of the net is mirrored to the right, and runs from one hook to the other.
		_, post := floats(kickabout.GoalBox(s.world, team).Max)
		toRight := 2*float64(team) - 1
		var room [16]screen.Point
		back := append(room[:0], screen.Point{X: length + 1.4, Y: -toRight * post})
		for link := range kickabout.Nets.All(s.world) {
			if at := s.find(c, link); at.X*toRight > 0 && len(back) < len(room)-1 {
				back = append(back, screen.Point{X: at.X * toRight, Y: at.Y})
			}
		}
		back = append(back, screen.Point{X: length + 1.4, Y: toRight * post})

		var woven [cords][2 * (strands + 1)]float64
		pen := s.end(team)
		for i := range strands + 1 {
			along := float64(i) / strands
			whole, part := math.Modf(along * float64(len(back)-1))
			a, b := back[int(whole)], back[min(int(whole)+1, len(back)-1)]
			x, y, front := a.X+(b.X-a.X)*part, a.Y+(b.Y-a.Y)*part, toRight*post*(2*along-1)
			pen.Line(length, front, x, y, 0.03, chalk.Alpha(0.4))
			for cord := range cords {
				deep := float64(cord+1) / cords
				woven[cord][2*i], woven[cord][2*i+1] = length+(x-length)*deep, front+(y-front)*deep
			}
		}
		for cord := range cords - 1 {
			pen.Path(0.03, chalk.Alpha(0.4), woven[cord][:]...)
		}
		pen.Path(0.1, chalk, woven[cords-1][:]...)
	}
}

func (s *scene) drawSpinners(c *screen.Canvas) {
	for e := range kickabout.Spinners.All(s.world) {
		at := s.find(c, e)
		pen := s.pitch.At(at.X, at.Y)
		pen.Disc(0, 0, 1.2, ink.Alpha(0.14))
		pen.At(0.08, -0.12).Turned(at.Angle).Line(-1, 0, 1, 0, 0.38, ink.Alpha(0.3))
		pen = pen.Turned(at.Angle)
		for side := 0.0; side < 4; side += math.Pi {
			pen.Arc(0, 0, 1.1, side-0.8, side, 0.06, gold.Alpha(0.35))
		}
		pen.Line(-1, 0, 1, 0, 0.42, ink)
		pen.Line(-1, 0, 1, 0, 0.34, gold)
		for _, x := range [...]float64{-0.85, -0.5, 0.42, 0.77} {
			pen.Polygon(ink, x-0.1, -0.18, x+0.04, -0.18, x+0.18, 0.18, x+0.04, 0.18)
		}
		pen.Disc(0, 0, 0.25, ink)
		pen.Disc(0, 0, 0.11, screen.Mist)
	}
}
