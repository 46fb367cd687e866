package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
)

// Check plays a scenario as fast as the machine can. The same game and scenario
// always give the same report. An error means that it could not be played at all.
func Check(ctx context.Context, game *sim.Game, scenario Scenario) (*Report, error) {
	return check(ctx, game, scenario, replay.Options{Keyframes: replay.NoKeyframes}, func(int) {})
}

func check(ctx context.Context, game *sim.Game, scenario Scenario, logging replay.Options, progress func(frame int)) (*Report, error) {
	if scenario.Model == Server {
		return checkHosted(ctx, game, scenario, logging, progress)
	}
	m, err := newMatch(game, scenario, &logging)
	if err != nil {
		return nil, err
	}
	return m.judge(ctx, catch(func() error { return m.play(ctx, progress) }))
}

// judge reports on a match whose play has ended, with an error if it was cut short.
func (m *match) judge(ctx context.Context, stopped error) (*Report, error) {
	r := newReport(m.game, stopped)
	if err := m.describe(r); err != nil {
		return nil, err
	}
	if r.Evidence = m.diagnose(ctx); r.Evidence != nil {
		r.Desync = r.Evidence.Place
	} else {
		r.Evidence = m.timelines(r.Log)
	}
	if r.Panic != nil {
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
		for _, p := range m.peers {
			if p.sabotage != nil && p.sabotage.Armed > 0 {
				m.misfires = append(m.misfires, fmt.Errorf("a corrupt fault never fired: peer %d confirmed no more states", p.seat))
			}
		}
		m.reportMisfires(r)
	}
	return r, nil
}

// play ticks until every peer is done.
func (m *match) play(ctx context.Context, progress func(frame int)) error {
	return cmp.Or(m.run(ctx, m, progress), m.broken)
}
