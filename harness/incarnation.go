package harness

import (
	"bytes"
	"fmt"
	"time"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sabotage"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// joinTimeouts is for how many timeouts a joiner that is turned away tries again.
const joinTimeouts = 3

// An incarnation is one run of a peer's program.
type incarnation struct {
	player
	peer    *simPeer
	links   []*simnet.Link // by peer; nil where there is none
	writer  *replay.Writer // nil unless the match is recorded
	log     bytes.Buffer
	witness *desync.Witness // likewise

	frozenUntil, releaseAt, retryUntil time.Duration

	founder, vanished, leaving bool
	kicked                     bool

	journal
	standing
}

func (l *incarnation) String() string {
	if l != l.peer.incarnation {
		return fmt.Sprintf("an earlier incarnation of peer %d", l.peer.seat)
	}
	return fmt.Sprintf("peer %d", l.peer.seat)
}

// live reports whether there is a process, and its match is still open.
func (l *incarnation) live() bool {
	return l != nil && !l.vanished && (l.session.Status() == session.Connecting || l.session.Status() == session.Running)
}

func (l *incarnation) finished() bool { return l != nil && l.session.Status() == session.Finished }

func (m *match) newIncarnation(p *simPeer) *incarnation {
	return &incarnation{
		peer: p, links: make([]*simnet.Link, len(m.peers)), releaseAt: never,
		journal: journal{bornAt: m.network.Now(), endedAt: never, removedAt: never},
	}
}

// found starts the peers that are there from the first tick.
func (m *match) found() error {
	var founders []*incarnation
	for _, p := range m.peers {
		if m.scenario.startsAbsent(p.seat) {
			continue
		}
		life := m.newIncarnation(p)
		life.founder, life.admitted = true, !p.spectator
		for _, other := range founders {
			if !other.peer.spectator {
				other.links[p.seat], life.links[other.peer.seat] = m.network.Pair(m.scenario.Net)
			}
		}
		founders = append(founders, life)
	}
	for _, life := range founders {
		if err := m.boot(life); err != nil {
			return err
		}
	}
	return nil
}

// restart kills what runs on a peer, and starts a joiner with fresh links to whoever
// runs. If no player does, there is nothing to join.
func (m *match) restart(p *simPeer, retryUntil time.Duration) {
	m.kill(p)
	life, now := m.newIncarnation(p), m.network.Now()
	life.retryUntil = retryUntil
	linked := false
	for _, other := range m.peers {
		if !other.live() || other.spectator && p.spectator {
			continue
		}
		theirs, ours := m.network.Pair(m.scenario.Net)
		theirs.Cut(max(other.cutUntil[p.seat]-now, 0))
		ours.Cut(max(p.cutUntil[other.seat]-now, 0))
		other.countMalformed()
		if m.broken = other.accept(theirs, p); m.broken != nil {
			return
		}
		other.links[p.seat], life.links[other.seat] = theirs, ours
		other.severed &^= setOf(p.seat)
		linked = linked || !other.spectator
	}
	if linked {
		m.broken = m.boot(life)
	}
}

// accept hands the session a link to a peer.
func (l *incarnation) accept(link netpeer.Link, from *simPeer) error {
	if from.spectator {
		return l.session.AddSpectator(link)
	}
	return l.session.Connect(link, from.seat)
}

// boot gives an incarnation that has its links a world and a session.
func (m *match) boot(life *incarnation) error {
	p := life.peer
	world, err := sim.NewWorld(m.game, m.setup)
	if err != nil {
		return err
	}
	config := m.scenario.sessionConfig()
	config.Links = make([]netpeer.Link, m.setup.Players)
	for seat := range config.Links {
		if link := life.links[seat]; link != nil {
			config.Links[seat] = link
		}
	}
	if m.logging != nil {
		if err := m.compareStart(p, world); err != nil {
			return err
		}
		options := *m.logging
		options.FromSnapshot = !life.founder
		life.writer = replay.NewWriter(&life.log, world, options)
		life.witness = desync.NewWitness(world, traceBudget)
		config.Recorder, config.Witness = life.writer, life.witness
	}
	var played session.Game = world
	if p.sabotage != nil {
		played = sabotage.New(world, p.sabotage)
	}

	begin := session.Spectate
	if !p.spectator {
		if config.Local, begin = []int{p.seat}, session.Join; life.founder {
			begin = session.New
		}
	}
	if life.session, err = begin(played, config); err != nil {
		return err
	}
	if !p.spectator {
		life.bot = world.NewBot(p.seat, m.scenario.Seed, life.session.Input(p.seat))
		life.roster = rosterOf(life.session)
	}
	for _, other := range m.peers[m.setup.Players:] {
		if link := life.links[other.seat]; link != nil {
			if err := life.accept(link, other); err != nil {
				return err
			}
		}
	}
	p.incarnation, m.lives = life, append(m.lives, life)
	m.wake(&p.machine)
	return nil
}

// kill stops a peer dead. Its links stay open, with nobody to read them.
func (m *match) kill(p *simPeer) {
	if p.incarnation != nil {
		p.vanished, p.endedAt = true, min(p.endedAt, m.network.Now())
	}
	p.running = false
}

// retire closes the links of a session that is done.
func (m *match) retire(p *simPeer) {
	p.running = false
	for _, link := range p.links {
		if link != nil {
			_ = link.Close() // a simulated link closes without fail
		}
	}
	turnedAway := !p.admitted && p.session.Status() == session.Dropped && !p.leaving && !p.kicked
	if turnedAway && m.network.Now() < p.retryUntil {
		m.restart(p, p.retryUntil)
	}
}
