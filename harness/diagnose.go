package harness

import (
	"context"
	"fmt"

	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// traceBudget is how much of a state the tools compare in a step, so as to name a system.
const traceBudget = 4 << 20

// diagnose returns the fullest report that a peer has of the first desync, or nil if
// there was none.
func (m *match) diagnose(ctx context.Context) (first *desync.Report) {
	if len(m.opening.Accounts) > 1 {
		m.opening.Diagnose(m.game)
		return m.opening
	}
	frameOf := func(r *desync.Report) int { return r.Accounts[r.Author].Frame }
	for _, life := range m.lives {
		// A report takes long to read, and with many peers most say the same.
		if len(life.desyncs) == 0 || first != nil && life.desyncs[0].Frame >= frameOf(first) && first.Place.Component != "" {
			continue
		}
		if r := life.witness.Report(); r != nil && (first == nil || frameOf(r) < frameOf(first) || frameOf(r) == frameOf(first) && r.Place.Component != "") {
			first = r
		}
	}
	if first == nil || first.Place.Component != "" {
		return first
	}
	// A spectator desyncs alone, and the players' state is in their logs.
	state, hash := m.loggedState(ctx, frameOf(first))
	for i := range first.Accounts {
		if a := &first.Accounts[i]; a.State == nil && a.Hash == hash {
			a.State = state
		}
	}
	first.Diagnose(m.game)
	return first
}

// compareStart notes a new world whose first state is not that of the others. A session
// would only refuse such a peer, and play on.
func (m *match) compareStart(p *simPeer, world *sim.World) error {
	if err := world.Save(0); err != nil {
		return err
	}
	if m.opening == nil {
		m.opening = &desync.Report{Manifest: m.manifest}
	}
	if known := m.opening.Accounts; len(known) == 0 || len(known) == 1 && known[0].Hash != desync.Hash(world.Hash(0)) {
		m.opening.Accounts = append(m.opening.Accounts, desync.AccountOf(fmt.Sprint("peer ", p.seat), world, 0, 0, 0))
	}
	return nil
}

// loggedState returns a state of the match as its log has it, or nil if it has not.
func (m *match) loggedState(ctx context.Context, frame int) (state []byte, hash desync.Hash) {
	_ = catch(func() error { // what is wrong with the log is reported when it is verified
		log, world, err := openBytes(ctx, m.game, m.chief().log.Bytes())
		if err == nil && log.Seek(world, frame) == nil && world.Save(0) == nil {
			state, hash = world.Encode(0), desync.Hash(world.Hash(0))
		}
		return err
	})
	return state, hash
}

// timelines returns a report of a match without a desync: its log, and each peer's last ticks.
func (m *match) timelines(log []byte) *desync.Report {
	r := &desync.Report{Manifest: m.manifest, Log: log}
	for _, p := range m.peers {
		if p.incarnation == nil {
			continue
		}
		frame, hash := p.session.Final()
		a := desync.Account{Name: fmt.Sprint("peer ", p.seat), Build: desync.ThisBuild(), Frame: frame, Hash: desync.Hash(hash), Timeline: p.witness.Timeline()}
		if !p.spectator {
			a.Seats = []int{p.seat}
		}
		r.Accounts = append(r.Accounts, a)
	}
	return r
}
