package harness

import (
	"slices"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sabotage"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A match is a scenario of the rollback model being played.
type match struct {
	theatre
	game     *sim.Game
	setup    sim.Config
	manifest snapshot.Manifest
	logging  *replay.Options // nil unless the peers keep logs

	peers   []*simPeer     // the players, and then the spectators
	lives   []*incarnation // of all peers, oldest first
	opening *desync.Report // has the first world's first state, and any that differs
	ticking *incarnation   // the latest to tick
	umpire  *umpire        // nil unless the scenario wants its losses explained
	broken  error          // why a joiner could not be started
}

// A simPeer is one machine of a match.
type simPeer struct {
	*incarnation // the latest, or nil before the first
	machine
	spectator bool
	sabotage  *sabotage.Plan  // nil unless a fault corrupts this peer
	cutUntil  []time.Duration // by the peer that it sends to
}

// A player is a session, and the bot that plays its local seat.
type player struct {
	session *session.Session
	bot     *sim.Bot // nil to leave the input neutral
	decided bool     // the bot's input has not been taken yet
}

// tick lets the bot decide once for each input that the session takes.
func (p *player) tick() {
	if p.bot != nil && !p.decided {
		p.bot.Play()
	}
	p.decided = !p.session.Tick()
}

// newMatch sets up a scenario. Unless logging is nil, every peer keeps a log.
func newMatch(game *sim.Game, scenario Scenario, logging *replay.Options) (*match, error) {
	setup, world, err := scenario.newWorld(game)
	if err != nil {
		return nil, err
	}
	if err := scenario.validate(setup.Players); err != nil {
		return nil, err
	}
	peers := setup.Players + scenario.Spectators
	m := &match{theatre: newTheatre(scenario, world.TickRate(), peers), game: game, setup: setup, manifest: world.Manifest(), logging: logging}
	for seat := range peers {
		p := &simPeer{machine: machine{seat: seat, speed: million}, spectator: seat >= setup.Players, cutUntil: make([]time.Duration, peers)}
		if slices.ContainsFunc(scenario.Faults, func(f Fault) bool { return f.Do == Corrupt && f.Peer == seat }) {
			p.sabotage = &sabotage.Plan{Rand: fixed.NewRand(scenario.Seed, faultStream).Derive(uint64(seat))}
		}
		m.peers = append(m.peers, p)
	}
	if scenario.Expect != nil && scenario.Expect.Explained {
		m.umpire = newUmpire(m)
	}
	return m, m.found()
}

func (m *match) players() []*simPeer { return m.peers[:m.setup.Players] }

func (m *match) tick() bool {
	var p *simPeer
	for _, other := range m.peers {
		if other.running && (p == nil || other.due < p.due) {
			p = other
		}
	}
	switch {
	case p == nil || m.broken != nil:
		return false
	case m.nextFault <= p.due:
		m.inflictNext(m.inflict)
		return true
	}
	m.network.AdvanceTo(p.due)
	if m.umpire != nil {
		m.umpire.look()
	}

	if p.due >= p.frozenUntil {
		if p.due >= p.releaseAt {
			p.session.Release()
			p.releaseAt = never
		}
		m.ticking = p.incarnation
		p.tick()
		p.slip += p.session.TickLength() - m.tickLength
		for event := range p.session.Events() {
			m.note(p.incarnation, event)
		}
	}
	m.schedule(&p.machine)
	if p.session.Done() {
		m.retire(p)
	}
	return true
}

func (m *match) progress() (highest int, sum int64) {
	for _, life := range m.lives {
		frame, _ := life.session.Final()
		highest, sum = max(highest, frame), sum+int64(frame)
	}
	return highest, sum
}
