package main

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/session"
)

// A client takes part in one match. It runs on a goroutine of its own, because a window that is
// hidden, dragged or slow to paint gets few frames, and the other players must not wait for those.
type client struct {
	config play.Config
	err    error // why the match failed; read it once run has returned

	mu     sync.Mutex  // for the rest, which the window shares
	match  *play.Match // nil until there is one
	screen *screen.Screen
	news   news
}

func newClient(config play.Config) *client {
	config.Messages = screen.Messages(config.Game)
	c := &client{config: config}
	c.config.Room.Waiting = func(g lobby.Gathering) {
		c.announce("Waiting for players", fmt.Sprintf("room %q has %d of %d players", g.Room, len(g.Occupants), g.Players))
	}
	return c
}

// run joins the room and plays, until the match ends or ctx says to leave it.
func (c *client) run(ctx context.Context) {
	c.announce("Connecting", "looking for "+c.config.Room.Server)
	match, err := play.Join(ctx, c.config)
	if err != nil {
		if ctx.Err() == nil {
			c.fail("Cannot join", err)
		}
		return
	}
	c.begin(match)
	if !c.keepUp(ctx) {
		c.leave()
	}
	c.conclude()
	_ = match.Close() // only a log could fail, and we keep none
}

func (c *client) begin(match *play.Match) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.match, c.screen, c.news = match, screen.Open(match.World), news{}
	c.screen.Online(match.Messages)
	if match.Seat < 0 {
		fmt.Fprintln(os.Stderr, "watching", c.config.Game.Name())
	} else {
		fmt.Fprintln(os.Stderr, "playing", c.config.Game.Name(), "in seat", match.Seat)
	}
}

// keepUp ticks the match in real time. It reports whether that was done before ctx was.
func (c *client) keepUp(ctx context.Context) bool {
	for {
		next, done := c.update()
		if done {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(time.Until(next)):
		}
	}
}

func (c *client) update() (next time.Time, done bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.match.Update(time.Now(), func(seat *input.Seat) { c.screen.Steer(c.match.Seat, seat) })
	c.news.follow(c.match)
	return c.match.Next(), c.match.Done()
}

// leave agrees a last frame with the others, so that they play on without a stall.
func (c *client) leave() {
	c.mu.Lock()
	c.match.Leave()
	c.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), session.DefaultTimeout)
	defer cancel()
	c.keepUp(ctx)
}

// conclude says how the match went. Nothing changes it any more, so it is read without the lock.
func (c *client) conclude() {
	health := c.match.Health()
	ending := fmt.Sprintf("frame %d with hash %016x", health.Frame, health.Hash)
	switch status, err := c.match.Status(), c.match.Err(); {
	case err != nil:
		c.fail("The match has stopped", err)
		fmt.Println("failed after", ending)
	case status == session.Finished:
		c.mu.Lock()
		c.news.flash("The match is over", forever) // and the look may be showing who won
		c.mu.Unlock()
		fmt.Println("finished at", ending)
	default:
		fmt.Println("left at", ending)
	}
}

func (c *client) fail(title string, err error) {
	c.err = err
	c.announce(title, err.Error())
}

func (c *client) announce(title, detail string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.news.announce(title, detail)
}
