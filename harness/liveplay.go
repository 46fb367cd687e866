//go:build !retick_offline

package harness

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/session"
)

// maxHiccups is how many interruptions, resumptions and changes of path a peer tells of.
const maxHiccups = 40

// keepUp updates a match in real time, until it is done or ctx ends.
func keepUp(ctx context.Context, match *play.Match, afterEach func()) {
	repeat(ctx, match.Done, func(now time.Time) time.Time {
		match.Update(now, nil)
		afterEach()
		return match.Next()
	})
}

// repeat calls update whenever it has said that it is next due.
func repeat(ctx context.Context, done func() bool, update func(now time.Time) (next time.Time)) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !done() {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		timer.Reset(time.Until(update(time.Now())))
	}
}

// leave gives the others a while to agree to that, so that they play on without a stall.
func leave(match *play.Match, patience time.Duration, afterEach func()) {
	match.Leave()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	keepUp(ctx, match, afterEach)
}

// play lasts until the match is done. Once ctx is cancelled it leaves the match.
func (p *livePeer) play(ctx context.Context, match *play.Match, timeout time.Duration) error {
	progress, erase := showProgress(p.cmd, "playing", cmp.Or(match.LastFrame, -1))
	defer erase()
	say := func(news string) {
		erase()
		fmt.Fprintln(p.cmd.ErrOrStderr(), news)
	}
	hiccups := 0
	sayHiccup := func(news string) {
		if hiccups++; hiccups <= maxHiccups {
			say(news)
		} else if hiccups == maxHiccups+1 {
			say("the links are unsteady, and no more such news is shown")
		}
	}
	var looked, updated time.Time
	warned := false
	tell := func() {
		if pause := time.Since(updated); !updated.IsZero() && pause > max(time.Second/2, 3*time.Second/time.Duration(match.World.TickRate())) && !warned {
			warned = true
			say(fmt.Sprintf("this peer stood still for %.1f s: the machine may be too slow for the game, which bench times", pause.Seconds()))
		}
		updated = time.Now()
		for event := range match.Events() {
			switch news := newsOf(event); {
			case event.Kind == session.PlayerInterrupted || event.Kind == session.PlayerResumed:
				sayHiccup(news)
			case news != "":
				say(news)
			}
		}
		progress(match.Health().Frame)
		if time.Since(looked) > time.Second/4 && match.Status() <= session.Running {
			looked = time.Now()
			p.notePaths(match.Room.Paths(), match.Client != nil, sayHiccup)
		}
	}
	if keepUp(ctx, match, tell); !match.Done() {
		say("leaving the match")
		leave(match, timeout, tell)
	}
	if match.Status() == session.Finished || match.Err() != nil {
		return match.Err()
	}
	return errInterrupted
}

// notePaths keeps the last path of a link that has ended.
func (p *livePeer) notePaths(paths []lobby.Via, hosted bool, say func(string)) {
	if p.paths == nil {
		p.paths = make([]lobby.Via, len(paths))
	}
	for seat, via := range paths {
		if via != "" && via != cmp.Or(p.paths[seat], p.room.Via) {
			who := fmt.Sprint("seat ", seat)
			if hosted {
				who = "the host"
			}
			say(fmt.Sprintf("%s is reached over %s", who, via))
		}
		p.paths[seat] = cmp.Or(via, p.paths[seat])
	}
}

// newsOf words an event for the player, unless the report will tell of it.
func newsOf(event session.Event) string {
	switch event.Kind {
	case session.PlayerInterrupted:
		return fmt.Sprintf("seat %d is interrupted", event.Seat)
	case session.PlayerResumed:
		return fmt.Sprintf("seat %d has resumed", event.Seat)
	case session.PlayerJoined, session.PlayerLeft:
		return fmt.Sprintf("frame %d: %v", event.Frame, changeOf(event))
	case session.MatchRecovered:
		return fmt.Sprintf("frame %d: recovered from a desync", event.Frame)
	case session.MatchHeld:
		return fmt.Sprintf("frame %d: the match is held", event.Frame)
	case session.MatchReleased:
		return "the match goes on"
	}
	return ""
}
