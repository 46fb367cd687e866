package main

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/screen"
)

// staleAfter is the pause in drawing, as when minimised, after which waiting effects are old news.
const staleAfter = time.Second

// A window shows a client and steers it. It is an ebiten.Game.
type window struct {
	client  *client
	painter *painter
	start   func() // runs the client, once
	closed  <-chan struct{}

	width, height float64 // before scaling for a dense display
	began, drawn  time.Time
	pad           screen.Reading // of the last frame
}

// showWindow runs a client in a window. When that is closed or ctx ends, the client leaves its
// match, and then showWindow returns. An unattended window also closes when the client is done.
func showWindow(ctx context.Context, c *client, unattended bool) error {
	painter, err := newPainter()
	if err != nil {
		return err
	}
	ctx, leave := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer leave()

	ebiten.SetWindowTitle(fmt.Sprintf("%s · room %s · retick", c.config.Game.Name(), c.config.Room.Room))
	ebiten.SetWindowSize(1120, 630)
	ebiten.SetWindowSizeLimits(480, 270, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the match keeps its own time
	return ebiten.RunGame(&window{
		client: c, painter: painter, began: time.Now(), closed: ctx.Done(),
		// Others should not wait on a player whose window may yet fail to open.
		start: sync.OnceFunc(func() {
			running.Go(func() {
				if c.run(ctx); unattended {
					leave()
				}
			})
		}),
	})
}

// Update reads the controls.
func (w *window) Update() error {
	select {
	case <-w.closed:
		return ebiten.Termination
	default:
		w.start()
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF11) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	pad := readPad(w.painter.density)
	w.client.mu.Lock()
	defer w.client.mu.Unlock()
	if s := w.client.screen; s != nil {
		s.Feed(beforeClicks(w.pad))
		s.Feed(pad)
	}
	w.pad = pad
	return nil
}

// Layout gives the window a pixel for each of the display's.
func (w *window) Layout(width, height int) (int, int) {
	density := ebiten.Monitor().DeviceScaleFactor()
	w.width, w.height, w.painter.density = float64(width), float64(height), density
	return int(math.Ceil(w.width * density)), int(math.Ceil(w.height * density))
}

// Draw paints the game, and the overlay on top of it.
func (w *window) Draw(target *ebiten.Image) {
	picture, overlay := w.capture(time.Now())
	w.painter.begin(target)
	if picture != nil {
		for mark := range picture.Marks() {
			w.painter.paint(mark)
		}
	}
	overlay.draw(w.painter, w.width, w.height)
}

// capture takes all that a frame needs from the client, so that painting holds up no tick.
func (w *window) capture(now time.Time) (*screen.Picture, overlay) {
	c := w.client
	c.mu.Lock()
	defer c.mu.Unlock()
	o := overlay{news: c.news, now: now}
	if c.match == nil {
		return nil, o
	}
	o.health, o.watching = new(c.match.Health()), c.match.Seat < 0
	o.steering, o.hints, o.buttons = !o.watching && !c.config.Bot, c.screen.Help(), c.screen.Buttons()

	if now.Sub(w.drawn) > staleAfter {
		c.screen.Skip()
	}
	w.drawn = now
	shot := screen.Shot{
		Width: w.width, Height: w.height - barHeight,
		Blend: c.match.Blend(now), Time: now.Sub(w.began), Seat: c.match.Seat,
	}
	for _, occupant := range c.match.Occupants() {
		shot.Names = append(shot.Names, occupant.Name)
	}
	return c.screen.Draw(shot), o
}
