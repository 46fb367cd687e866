package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/play"
	"github.com/retick/retick/screen"
)

// Sizes, in pixels before scaling for a dense display.
const (
	barLine   = 22
	barHeight = 2*barLine + 8 // below the game
	barText   = 13
	margin    = 14
)

// An overlay is all that the window shows beside the game.
type overlay struct {
	news
	now                time.Time
	health             *play.Health // nil until there is a match
	watching, steering bool
	hints              []screen.Hint
	buttons            []string
}

func (o overlay) draw(p *painter, width, height float64) {
	if o.health != nil {
		o.drawBar(p, width, height)
		height -= barHeight
	}
	if o.title != "" {
		o.drawNotice(p, width, height)
	} else if o.now.Before(o.lineUntil) {
		half, y := min(p.font.width(o.line, 15), width-4*margin)/2, 0.2*height
		p.paint(&screen.Mark{Kind: screen.Line, Color: screen.Night.Alpha(0.85), Size: 32, Points: span(width/2-half, width/2+half, y)})
		write(p, span(width/2-half, width/2+half, y), 15, screen.Center, screen.White, o.line)
	}
}

// drawBar has a line for the controls, and one for the match's health.
func (o overlay) drawBar(p *painter, width, height float64) {
	shade(p, height-barHeight, width, height, screen.Night)
	x, y := float64(margin), height-barHeight/2+barLine/2
	write(p, span(x, width-margin, y-barLine), barText, screen.Left, screen.Mist, o.help())
	// Each figure has a fixed room, so that the next stays still.
	figure := func(label, value string, room float64) {
		write(p, span(x, width, y), barText, screen.Left, screen.Mist, label)
		x += p.font.width(label+" ", barText)
		write(p, span(x, x+room, y), barText, screen.Left, screen.White, value)
		x += room + margin
	}
	figure("ping", fmt.Sprint(o.health.Ping.Milliseconds(), " ms"), 46)
	figure("rollback", fmt.Sprint(o.health.Rollback), 16)
	figure("frame", fmt.Sprint(o.health.Frame), 44)
	figure("hash", fmt.Sprintf("%016x", o.health.Hash), 126)
}

func (o overlay) help() string {
	switch {
	case o.watching:
		return "watching"
	case !o.steering:
		return "a bot is playing"
	}
	var hints []string
	for _, hint := range o.hints {
		hints = append(hints, hint.Control+": "+hint.Action)
	}
	for i, name := range o.buttons {
		if name != "" {
			hints = append(hints, buttons[i].keys[0].String()+": "+name)
		}
	}
	return strings.Join(hints, "     ")
}

// drawNotice dims the game, and writes over the middle of it.
func (o overlay) drawNotice(p *painter, width, height float64) {
	const size, leading = 17, 26
	shade(p, 0, width, height, screen.Night.Alpha(0.85))
	lines := wrap(p.font, o.detail, size, min(width-4*margin, 640))
	y := (height - leading*float64(len(lines))) / 2
	write(p, span(margin, width-margin, y-10), 32, screen.Center, screen.White, o.title)
	for i, line := range lines {
		write(p, span(margin, width-margin, y+leading*(float64(i)+1.4)), size, screen.Center, screen.Mist, line)
	}
}

// wrap breaks a text between words, into lines that fit a width.
func wrap(f *font, text string, size, width float64) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && f.width(lines[last]+" "+word, size) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func span(x1, x2, y float64) []screen.Point { return []screen.Point{{X: x1, Y: y}, {X: x2, Y: y}} }

func write(p *painter, between []screen.Point, size float64, align screen.Align, color screen.Color, line string) {
	p.paint(&screen.Mark{Kind: screen.Text, Align: align, Color: color, Size: size, Points: between, Text: []byte(line)})
}

// shade fills the window from side to side.
func shade(p *painter, top, width, bottom float64, color screen.Color) {
	p.paint(&screen.Mark{Kind: screen.Box, Color: color, Lower: color, Points: []screen.Point{{Y: top}, {X: width, Y: bottom}}})
}
