package harness

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// Check plays a scenario as fast as the machine can. The same game and scenario
// always give the same report. An error means that it could not be played at all.
func Check(ctx context.Context, game *sim.Game, scenario Scenario) (*Report, error) {
	return check(ctx, game, scenario, replay.Options{Keyframes: replay.NoKeyframes}, func(int) {})
}

func check(ctx context.Context, game *sim.Game, scenario Scenario, logging replay.Options, progress func(frame int)) (*Report, error) {
	m, err := newMatch(game, scenario, &logging)
	if err != nil {
		return nil, err
	}
	return m.judge(ctx, catch(func() error { return m.play(ctx, progress) }))
}

// judge reports on a match whose play has ended, with an error if it was cut short.
func (m *match) judge(ctx context.Context, stopped error) (*Report, error) {
	r := &Report{Game: m.game.Name(), Failures: []string{}, Changes: []Change{}, Recoveries: []Recovery{}}
	switch {
	case errors.Is(stopped, errPanic):
		r.fail(panicked, "%v", stopped)
	case errors.Is(stopped, errHang):
		r.fail(hung, "%v", stopped)
	case stopped != nil:
		r.fail(cutShort, "%v", stopped)
	}
	if err := m.describe(r); err != nil {
		return nil, err
	}
	if r.Evidence = m.diagnose(ctx); r.Evidence != nil {
		r.Desync = r.Evidence.Place
	} else {
		r.Evidence = m.timelines(r.Log)
	}
	if r.Panic = crashIn(stopped); r.Panic != nil {
		if log := m.ticking.witness.LogThrough(r.Panic.Frame); log != nil {
			r.Log = log
		}
	}
	m.verify(ctx, r)
	for _, life := range m.lives {
		if life.countMalformed(); life.malformed > 0 {
			r.fail(garbled, "%v took %d packets of an honest peer for malformed", life, life.malformed)
		}
	}
	if stopped == nil && m.umpire != nil {
		m.umpire.rule(r)
	}
	if !errors.Is(stopped, errInterrupted) {
		r.compareWith(m.scenario.Expect)
	}
	if stopped == nil {
		m.reportMisfires(r)
	}
	return r, nil
}

var (
	errHang        = errors.New("the match hangs")
	errInterrupted = errors.New("interrupted")
)

// play ticks until every peer is done.
func (m *match) play(ctx context.Context, progress func(frame int)) error {
	const ticksBetweenLooks = 256
	// The players may take four timeouts to give up, and a spectator three more, on a clock
	// that runs at half speed.
	patience := 20*max(m.timeout, session.DefaultTimeout) + 100*m.scenario.Net.Delay
	before, since := int64(0), time.Duration(0)
	for ticks := 1; m.tick(); ticks++ {
		if ticks%ticksBetweenLooks != 0 {
			continue
		}
		frame, sum := m.progress()
		switch now := m.network.Now(); {
		case ctx.Err() != nil:
			return errInterrupted
		case sum != before:
			before, since = sum, now
			progress(frame)
		case now > max(since, m.quiet)+patience:
			return fmt.Errorf("%w at frame %d", errHang, frame)
		}
	}
	return m.broken
}

func (m *match) reportMisfires(r *Report) {
	for _, f := range m.pending {
		m.misfire(f, errors.New("the run was over"))
	}
	for _, err := range m.misfires {
		r.fail(misfired, "%v", err)
	}
	for _, p := range m.peers {
		if p.sabotage != nil && p.sabotage.Armed > 0 {
			r.fail(misfired, "a corrupt fault never fired: peer %d confirmed no more states", p.seat)
		}
	}
}
