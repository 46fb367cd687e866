// Package load has bots play through a server's relay, and times their datagrams.
package load

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/lobby"
)

// Options are the flags of the load command.
type Options struct {
	Server                          lobby.Config // only how to reach it
	Matches, Players, Rate, Waiting int
	Duration                        time.Duration
	Together                        bool   // the players of a match tick at one moment
	Started                         func() // called once all have joined
}

// A Report is the outcome. Its times are in milliseconds.
type Report struct {
	OK        bool    `json:"ok"`
	Players   int     `json:"players"`
	Waiting   int     `json:"waiting"`
	Sent      int64   `json:"sent"`
	Delivered int64   `json:"delivered"`
	P50       float64 `json:"p50_ms"`
	P99       float64 `json:"p99_ms"`
	Max       float64 `json:"max_ms"`
	Error     string  `json:"error,omitempty"`
}

const (
	maxBots = 1_000_000

	// maxDialling is how many bots may be on their way to the server at once.
	maxDialling = 32

	// matchPatience is how long the bots may go on waiting after the last has been answered.
	matchPatience = 30 * time.Second
)

func (o Options) validate() error {
	switch {
	case o.Server.Via != lobby.QUIC && o.Server.Via != lobby.WebSocket:
		return fmt.Errorf("the relay is reached by quic or websocket, not %q", o.Server.Via)
	case o.Matches < 0 || o.Waiting < 0 || o.Matches+o.Waiting == 0 || o.Matches > maxBots/signal.MaxPlayers || o.Waiting > maxBots:
		return fmt.Errorf("%d matches and %d waiting players are not a load that can be made", o.Matches, o.Waiting)
	case o.Rate < 1 || o.Rate > 1000:
		return fmt.Errorf("the rate is from 1 to 1000 ticks a second, not %d", o.Rate)
	case o.Duration <= 0:
		return fmt.Errorf("the duration, %v, is not above zero", o.Duration)
	case o.Matches > 0 && o.Duration < time.Second/time.Duration(o.Rate):
		return fmt.Errorf("the duration, %v, is less than one tick, so nothing would be measured", o.Duration)
	}
	return o.seat("", o.Players).Validate()
}

func (o Options) seat(mode string, players int) lobby.Config {
	c := o.Server
	c.Queue, c.Game, c.Mode, c.Players = true, "retick load", mode, players
	return c
}

// A crowd is the bots of one run. Its context ends with the first failure.
type crowd struct {
	ctx      context.Context
	fail     context.CancelCauseFunc
	dialling chan struct{}
	joining  sync.WaitGroup // those who are to play
	all      sync.WaitGroup

	mu    sync.Mutex
	rooms []*lobby.Room
}

var errOver = errors.New("the run is over")

// Run returns an error only for options that cannot work.
func Run(ctx context.Context, o Options) (Report, error) {
	if err := o.validate(); err != nil {
		return Report{}, err
	}
	c := &crowd{dialling: make(chan struct{}, maxDialling)}
	c.ctx, c.fail = context.WithCancelCause(ctx)
	defer c.disperse()

	var r Report
	if c.gather(o); c.ctx.Err() == nil {
		if o.Started != nil {
			o.Started()
		}
		r = c.play(o)
		r.Players, r.Waiting = len(c.rooms), o.Waiting
	}
	switch {
	case ctx.Err() != nil:
		r.Error = "interrupted"
	case c.ctx.Err() != nil:
		r.Error = context.Cause(c.ctx).Error()
	case 100*r.Delivered < 99*r.Sent:
		r.Error = fmt.Sprintf("%d of %d datagrams were lost", r.Sent-r.Delivered, r.Sent)
	}
	r.OK = r.Error == ""
	return r, nil
}

func (c *crowd) gather(o Options) {
	run := rand.Text()[:8]
	for i := range o.Waiting { // in queues that stay one short
		c.send(o.seat(fmt.Sprint(run, " ", i/(signal.MaxPlayers-1)), signal.MaxPlayers), func() {})
	}
	for range o.Matches * o.Players {
		c.joining.Add(1)
		c.send(o.seat(run, o.Players), c.joining.Done)
	}
	for range maxDialling {
		c.dialling <- struct{}{}
	}
	defer time.AfterFunc(matchPatience, func() { c.fail(fmt.Errorf("some bots had no match after %v", matchPatience)) }).Stop()
	c.joining.Wait()
}

// send has one bot join.
func (c *crowd) send(config lobby.Config, done func()) {
	if c.ctx.Err() != nil {
		done()
		return
	}
	c.dialling <- struct{}{}
	answered := sync.OnceFunc(func() { <-c.dialling })
	config.Waiting = func(lobby.Gathering) { answered() }
	c.all.Go(func() {
		defer done()
		defer answered()
		room, err := lobby.Join(c.ctx, config)
		if err != nil {
			c.fail(err)
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.rooms = append(c.rooms, room)
	})
}

func (c *crowd) disperse() {
	c.fail(errOver)
	c.all.Wait()
	for _, room := range c.rooms {
		c.all.Go(func() { _ = room.Close() }) // it has sent no message
	}
	c.all.Wait()
}
