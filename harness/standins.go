//go:build !retick_offline

package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// maxStandIns bounds what visitors can make a demo run.
const maxStandIns = 64

var botNames = []string{"Bolt", "Cog", "Rivet", "Gasket", "Sprocket", "Widget", "Piston", "Dynamo"}

// A vacancy is a seat that wants a bot, as `serve --attached` prints it.
type vacancy struct {
	Room, Game, Password string
	Players              int
	Hosted               bool
}

// standIns are the bots of a demo. Each is a peer like any other, with a world and links of its own.
type standIns struct {
	demo   *demo
	server string
	ctx    context.Context
	stop   context.CancelFunc
	slots  chan struct{}
	hired  int
	group  sync.WaitGroup
}

func newStandIns(ctx context.Context, d *demo, server string) *standIns {
	s := &standIns{demo: d, server: server, slots: make(chan struct{}, maxStandIns)}
	s.ctx, s.stop = context.WithCancel(ctx)
	return s
}

func (s *standIns) fill(v vacancy) {
	complain := func(cause error) { fmt.Fprintf(s.demo.cmd.ErrOrStderr(), "a bot for room %q: %v\n", v.Room, cause) }
	i := slices.IndexFunc(s.demo.games, func(g *sim.Game) bool { return play.RoomGame(g) == v.Game })
	if i < 0 {
		complain(fmt.Errorf("there is no game %q here; if the source has changed, build and start the demo again", v.Game))
		return
	}
	select {
	case s.slots <- struct{}{}:
	default:
		complain(fmt.Errorf("all %d are playing", maxStandIns))
		return
	}

	config := play.Config{Game: s.demo.games[i], Bot: true, Room: lobby.Config{
		Server: s.server, Room: v.Room, Players: v.Players, Password: v.Password, StandIn: true,
		Name: botNames[s.hired%len(botNames)] + " (bot)", RTC: s.demo.sample.Room.RTC,
	}}
	if s.hired++; config.Game == s.demo.sample.Game {
		config.World = s.demo.sample.World
	}
	run := s.play
	if v.Hosted {
		run = s.host
	}
	s.group.Go(func() {
		defer func() { <-s.slots }()
		if err := catch(func() error { return run(config) }); err != nil && s.ctx.Err() == nil && !isRoutine(err) {
			complain(err)
		}
	})
}

func (s *standIns) play(config play.Config) error {
	match, err := play.Join(s.ctx, config)
	if err != nil {
		return err
	}
	defer match.Close() //nolint:errcheck // it has no log
	if keepUp(s.ctx, match, func() {}); !match.Done() {
		leave(match, time.Second, func() {})
	}
	return match.Err()
}

// host runs a match in which bots play the empty seats, until its room is closed.
func (s *standIns) host(config play.Config) error {
	host, err := play.NewHost(s.ctx, play.HostConfig{Game: config.Game, Room: config.Room, World: config.World, Host: reconcile.HostConfig{Bots: true}})
	if err != nil {
		return err
	}
	defer host.Close() //nolint:errcheck // it has no log
	return runHost(s.ctx, host, func() {})
}

// isRoutine reports whether a bot's end is only that of people coming and going.
func isRoutine(err error) bool {
	return slices.ContainsFunc([]error{lobby.ErrReplaced, lobby.ErrRoomClosed, lobby.ErrRoomFull, lobby.ErrPeerLeft, session.ErrDisconnected},
		func(routine error) bool { return errors.Is(err, routine) })
}

// dismiss ends every bot, and waits for them.
func (s *standIns) dismiss() {
	s.stop()
	s.group.Wait()
}
