package look

import (
	"math"
	"strconv"

	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/screen"
)

var teamNames = [...]string{kickabout.Left: "RED", kickabout.Right: "BLUE"}

func (s *scene) drawScoreboard(c *screen.Canvas) {
	em, score := c.Em(), s.standings().score
	pen := c.HUD.At(c.Width/2, 1.75*em).Scaled(em, em)
	pen.Box(-10.7, -1.4, 10.7, 1.4, 0.8, screen.Slate)
	pen.Box(-10.6, -1.3, 10.6, 1.3, 0.7, screen.Night)
	for _, team := range teams {
		side, color := 2*float64(team)-1, teamColor(team)
		pen.Box(2.7*side, -1, 5.5*side, 1, 0.4, color)
		pen.TextIn(2.9*side, 5.3*side, 0, 1.6, screen.Center, ink, strconv.Itoa(int(score[team])))
		pen.TextIn(5.9*side, 10.2*side, 0, 1.05, screen.Center, color, teamNames[team])
	}

	// The clock runs down to a time limit, or else up.
	seconds := kickabout.TheMatch.Get(s.world).Clock / int64(s.world.TickRate())
	if limit := kickabout.TheSetup.Get(s.world).TimeLimit; limit > 0 {
		seconds = int64(limit) - seconds
	}
	seconds = min(max(seconds, 0), 100*60-1)
	clock := [...]byte{byte('0' + seconds/600), byte('0' + seconds/60%10), ':', byte('0' + seconds%60/10), byte('0' + seconds%10)}
	pen.TextIn(-2.4, 2.4, 0, 1.15, screen.Center, screen.White, string(clock[:]))
}

func (s *scene) drawBanners(c *screen.Canvas) {
	standings := s.standings()
	for award := range s.awards.All(c) {
		color, scorer := teamColor(award.Data.Team), "own goal"
		if p, ok := kickabout.Players.Get(s.world, award.Data.Scorer); ok {
			scorer = c.Name(p.Seat)
		}
		drawConfetti(s.end(1-award.Data.Team%2).At(length, 0), award, color)
		if !standings.over {
			drawBanner(c, color, swift(6*award.Age), min(6-6*award.Age, 1), "GOAL!", scorer)
		}
	}
	if standings.over {
		drawBanner(c, teamColor(standings.result.Winner), 1, 1, teamNames[standings.result.Winner%2], "wins")
	}
}

// drawConfetti has a pen in the mouth of a goal, whose X leads into it.
func drawConfetti(pen screen.Pen, award screen.Effect[kickabout.Award], color screen.Color) {
	for i := range 70 {
		luck := screen.Scatter(award.ID, i)
		far := (1 + 10*screen.Scatter(award.ID, 100+i)) * swift(award.Age)
		scrap := pen.Turned(math.Pi+2.6*(luck-0.5)).At(far, 0).Turned(40*luck + 8*award.Age).Faded(3 - 3*award.Age)
		flutter := 0.1 * math.Sin(25*award.Age+float64(i))
		scrap.Box(-0.16, -flutter, 0.16, flutter, 0, [...]screen.Color{color, color, gold, screen.White}[i%4])
	}
}

// drawBanner paints a slanted band that has swept a part of the way in.
func drawBanner(c *screen.Canvas, color screen.Color, swept, opacity float64, headline, byline string) {
	em := 1.1 * c.Em()
	pen := c.HUD.At(c.Width/2, 0.47*c.Height).Scaled(em, em).Faded(opacity)
	band := func(pen screen.Pen, half, top, bottom float64, color screen.Color) {
		pen.Polygon(color, -half-0.25*top, top, half-0.25*top, top, half-0.25*bottom, bottom, -half-0.25*bottom, bottom)
	}
	upper, lower := pen.At(30*(swept-1), 0), pen.At(30*(1-swept), 0)
	band(upper.At(0.3, 0.3), 10, -3, 2, ink.Alpha(0.5))
	band(upper, 10, -3, 2, color)
	band(upper.At(-11, 0), 0.4, -3, 2, color)
	band(upper.At(11, 0), 0.4, -3, 2, color)
	upper.TextIn(-9, 9, -0.3, 4, screen.Center, ink.Alpha(0.35), headline)
	upper.TextIn(-9, 9, -0.5, 4, screen.Center, 0xffffff, headline)
	band(lower, 7, 2, 4.1, screen.Night)
	lower.TextIn(-7.2, 5.7, 3.05, 1.2, screen.Center, screen.White, byline)
}
