//go:build !retick_offline

package harness

import (
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/session"
)

// play ticks in real time until the session is done. Once ctx is cancelled it leaves the
// match, which it gives a timeout to agree to that.
func (p *livePeer) play(ctx context.Context, me *player, scenario Scenario) error {
	progress, erase := showProgress(p.cmd, "playing", scenario.Frames)
	defer erase()
	say := func(news string) {
		erase()
		fmt.Fprintln(p.cmd.ErrOrStderr(), news)
	}
	driver, timer := session.NewDriver(me.session), time.NewTimer(0)
	defer timer.Stop()
	interrupt := ctx.Done()
	var giveUp <-chan time.Time
	for !me.session.Done() {
		select {
		case <-interrupt:
			say("leaving the match")
			me.session.Leave()
			interrupt, giveUp = nil, time.After(scenario.Timeout)
		case <-giveUp:
			return outcomeOf(me.session)
		case <-timer.C:
		}
		for range driver.Due(time.Now()) {
			me.tick()
		}
		for event := range me.session.Events() {
			if news := newsOf(event); news != "" {
				say(news)
			}
		}
		progress(me.session.Stats().Final)
		timer.Reset(time.Until(driver.Next()))
	}
	return outcomeOf(me.session)
}

func outcomeOf(s *session.Session) error {
	if s.Status() == session.Finished || s.Err() != nil {
		return s.Err()
	}
	return errInterrupted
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
