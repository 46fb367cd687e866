package look

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

var panel = screen.Night.Alpha(0.78)

// drawLabel paints a fighter's name and health over it, or at the edge if it is out of view.
func (p *puppet) drawLabel(c *screen.Canvas) {
	if !p.inPlay {
		return
	}
	em, at := 0.78*max(c.Em(), 13), c.Pixel(p.x, p.y)
	if x, y := clamp(at.X, 0, c.Width), clamp(at.Y, 0, c.Height); x != at.X || y != at.Y {
		x, y = clamp(x, 2.2*em, c.Width-2.2*em), clamp(y, 2.2*em, c.Height-2.2*em)
		pen := c.HUD.At(x, y).Scaled(em, em)
		pen.Turned(math.Atan2(at.Y-y, at.X-x)).Polygon(p.color, 1, -0.7, 2, 0, 1, 0.7)
		pen.Disc(0, 0, 1.35, p.color)
		pen.Disc(0, 0, 1.2, ink)
		p.drawHead(pen.Scaled(1.6, -1.6), p.color, p.mood(1))
		return
	}
	pen := c.HUD.At(at.X, at.Y-1.35*c.Scale()).Scaled(em, em)
	p.drawHealth(pen, -1.4, 1.4, 0, 0.28)
	color := p.color.Mix(screen.White, 0.4)
	if c.Ours(p.Seat) {
		color = screen.White
		pen.At(0, -1.9+0.15*math.Sin(5*c.Seconds)).Polygon(color, -0.5, -0.55, 0, -0.35, 0.5, -0.55, 0, 0.2)
	}
	write(pen, 0, -0.95, 1, color, c.Name(p.Seat))
}

func (p *puppet) drawHealth(pen screen.Pen, left, right, y, thickness float64) {
	pen.Line(left, y, right, y, thickness+0.16, ink)
	if p.inPlay {
		pen.Line(left, y, lerp(left, right, p.drained), y, thickness, cream)
		pen.Line(left, y, lerp(left, right, p.health), y, thickness, p.color)
	}
}

// drawCards lines up a card for each seat. If there are too many, it shows ours and the leaders.
func (s *scene) drawCards(c *screen.Canvas) {
	const width, height, gap = 11.5, 3.3, 0.5 // in ems
	scores := s.standings().scores
	var room [snapshot.MaxSeats]int
	seats := room[:0]
	for seat := range s.puppets {
		seats = append(seats, seat)
	}
	rank := func(seat int) int32 {
		if seat == c.Seat {
			return math.MaxInt32
		}
		return scores[seat]
	}
	slices.SortStableFunc(seats, func(a, b int) int { return cmp.Compare(rank(b), rank(a)) })

	em := c.Em()
	columns, rows := max(int(c.Width/em/(width+gap)), 1), 1
	if c.Height > c.Width || columns < 4 {
		rows = 2
	}
	seats = seats[:min(len(seats), columns*rows)]
	slices.Sort(seats)
	rows = (len(seats) + columns - 1) / columns
	columns = (len(seats) + rows - 1) / rows
	for i, seat := range seats {
		x, y := (float64(i%columns)-float64(columns)/2)*(width+gap)+gap/2, float64(i/columns-rows)*(height+gap)
		pen, p := c.HUD.At(c.Width/2, c.Height).Scaled(em, em).At(x, y), &s.puppets[seat]
		if c.Ours(p.Seat) {
			pen.Box(-0.1, -0.1, width+0.1, height+0.1, 0.9, p.color)
			pen.Box(0, 0, width, height, 0.8, screen.Night.Mix(p.color, 0.08))
		} else {
			pen.Box(0, 0, width, height, 0.8, panel)
		}
		p.drawCard(c, pen, scores[seat])
	}
}

func (p *puppet) drawCard(c *screen.Canvas, pen screen.Pen, score int32) {
	const left, right = 3.5, 8.6
	portrait, color := pen.At(1.65, 1.65), p.color
	if !p.inPlay {
		color = screen.Slate
	}
	// The ring fills as the skill comes back.
	portrait.Disc(0, 0, 1.3, color.Alpha(0.18))
	if p.charge < 1 || !p.inPlay {
		portrait.Arc(0, 0, 1.3, -math.Pi/2, math.Pi*(2*p.charge-0.5), 0.14, screen.Mist.Alpha(0.7))
	} else {
		portrait.Ring(0, 0, 1.3, 0.14, color)
	}
	p.drawHead(portrait.At(0, 0.15).Scaled(1.55, -1.55), color, p.mood(c.Seconds+1.7*float64(p.Seat)))
	pen.TextIn(left-0.2, right+0.2, 1.15, 0.92, screen.Left, screen.White, c.Name(p.Seat))
	p.drawHealth(pen, left, right, 2.3, 0.42)
	pen.TextIn(right+0.5, 11.2, 1.65, 1.8, screen.Center, p.color, strconv.Itoa(int(score)))
}

// drawFeed lists the latest knock-outs.
func (s *scene) drawFeed(c *screen.Canvas) {
	const lines = 4
	older := -lines
	for range s.knockOuts.All(c) {
		older++
	}
	em, y := 0.85*max(c.Em(), 12), 1.6
	for out := range s.knockOuts.All(c) {
		if older--; older >= 0 {
			continue
		}
		shown := min(easeOut(20*out.Age), 10-10*out.Age)
		pen := c.HUD.At(c.Width, 0).Scaled(em, em).At(-0.7, y).Faded(shown)
		drawKnockOut(c, pen, out.Data)
		y += 2.1 * shown
	}
}

// drawKnockOut has a pen at the right end of its line.
func drawKnockOut(c *screen.Canvas, pen screen.Pen, out arena.KnockOut) {
	type word struct {
		text  string
		color screen.Color
	}
	name := func(seat sim.Seat) word { return word{c.Name(seat), screen.SeatColor(seat)} }
	words := append(make([]word, 0, 4), name(out.Seat), word{"fell", screen.Mist})
	if out.By != 0 {
		words = append(words[:0], name(sim.Seat(bits.TrailingZeros64(out.By))))
		if bits.OnesCount64(out.By) > 1 {
			words = append(words, word{"& co", screen.Mist})
		}
		words = append(words, word{"KO", screen.White}, name(out.Seat))
	}
	room := func(w word) float64 { return min(0.6*float64(len(w.text))+0.8, 9) }
	x := -0.5
	for _, w := range words {
		x -= room(w)
	}
	pen.Box(x-0.5, -0.9, 0, 0.9, 0.9, panel)
	for _, w := range words {
		pen.TextIn(x+0.2, x+room(w)-0.2, 0, 1, screen.Center, w.color, w.text)
		x += room(w)
	}
}

func (s *scene) drawWinner(c *screen.Canvas) {
	standings := s.standings()
	if !standings.over {
		return
	}
	p, em := s.puppetOf(standings.result.Winner), c.Em()
	pen, half := c.HUD.At(c.Width/2, 0.4*c.Height).Scaled(em, em), c.Width/em/2
	pen.Box(-half, -5.5, half, 5.5, 0, panel)
	pen.Glow(0, -2, 5, p.color.Alpha(0.4))
	p.drawHead(pen.At(0, -1.8).Scaled(4, -4), p.color, calm)
	pen.TextIn(1-half, half-1, 1.8, 2.4, screen.Center, p.color, c.Name(p.Seat))
	pen.Text(0, 4, 1.2, screen.White, "WINS")
}
