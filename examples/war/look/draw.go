package look

import (
	"strconv"

	"github.com/retick/retick/examples/war"
	"github.com/retick/retick/screen"
)

const (
	grass     screen.Color = 0x16241c
	selection screen.Color = 0x9dffb0
	unitSize               = 0.35 // a radius, in metres
)

func (t *table) draw(c *screen.Canvas) {
	t.camera.move(c.Pad, c.Elapsed)
	t.camera.aim(c)

	drawTerrain(c, war.Map.Get(t.world))
	t.drawUnits(c)
	for death := range t.deaths.All(c) {
		color := screen.SeatColor(death.Data.Owner).Alpha(1 - death.Age)
		c.Ring(death.Data.At.X.Float64(), death.Data.At.Y.Float64(), unitSize+death.Age, 0.15, color)
	}
	t.drawBox(c)
	t.drawScores(c)
}

// drawBox follows the pointer at the rate of the display.
func (t *table) drawBox(c *screen.Canvas) {
	for _, change := range c.Pad.Changes {
		if change.Button == screen.MouseLeft && change.Down {
			t.corner = change.Pointer.Point
		}
	}
	if a, b := c.Pixel(t.corner.X, t.corner.Y), c.Pad.Pointer.Pixel; c.Pad.Buttons[screen.MouseLeft] && c.Seat >= 0 {
		c.HUD.Box(a.X, a.Y, b.X, b.Y, 0, selection.Alpha(0.15))
		c.HUD.Path(1.5, selection, a.X, a.Y, b.X, a.Y, b.X, b.Y, a.X, b.Y, a.X, a.Y)
	}
}

// drawTerrain draws each stretch of rock in a row as one box.
func drawTerrain(c *screen.Canvas, terrain *war.Terrain) {
	side := terrain.Side
	c.Box(0, 0, float64(side), float64(side), 0, grass)
	for y := range side {
		for x := int16(0); x < side; x++ {
			from := x
			for x < side && !terrain.Open(war.Tile{X: x, Y: y}) {
				x++
			}
			if x > from {
				c.Box(float64(from), float64(y), float64(x), float64(y+1)+1/c.Scale(), 0, screen.Slate)
			}
		}
	}
}

func (t *table) drawUnits(c *screen.Canvas) {
	for _, e := range t.selected {
		if at, ok := t.units.Find(e, c.Blend); ok {
			c.Disc(at.X, at.Y, unitSize+0.15, selection)
		}
	}
	for at := range t.units.All(c.Blend) {
		unit, _ := war.Units.Get(t.world, at.Entity)
		color := screen.SeatColor(unit.Owner)
		if unit.Reload.Active(t.world) && unit.Reload.Elapsed(t.world) < 3 {
			if target, ok := t.units.Find(unit.Target, c.Blend); ok {
				c.Line(at.X, at.Y, target.X, target.Y, 0.08, color.Mix(screen.White, 0.5))
			}
		}
		c.Disc(at.X, at.Y, unitSize, color.Mix(grass, 0.7*(1-float64(unit.Health)/war.FullHealth)))
	}
}

func (t *table) drawScores(c *screen.Canvas) {
	em, census := c.Em(), war.Armies.Get(t.world)
	var digits [20]byte // with which short texts need no memory of their own
	y := 1.4 * em
	for seat := range t.world.Seats() {
		alive := strconv.AppendInt(digits[:0], int64(census.Alive[seat]), 10)
		c.HUD.TextIn(em, 3.6*em, y, em, screen.Right, screen.SeatColor(seat), string(alive))
		c.HUD.TextIn(4.2*em, 14*em, y, em, screen.Left, screen.SeatColor(seat), c.Name(seat))
		y += 1.4 * em
	}
	if c.Seat >= 0 {
		count := strconv.AppendInt(digits[:0], int64(len(t.selected)), 10)
		c.HUD.TextIn(em, 14*em, y, em, screen.Left, selection, string(count)+" selected")
	}

	if outcome, over := war.Victory.Result(t.world); over {
		text := c.Name(outcome.Winner) + " wins"
		if outcome.Draw {
			text = "A draw"
		}
		c.HUD.Text(c.Width/2, c.Height/2, 3*em, screen.White, text)
	}
}
