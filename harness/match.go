package harness

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

const million = 1_000_000

// A match is a scenario being played: every peer, on one virtual clock.
type match struct {
	scenario Scenario
	tickRate int64
	network  *simnet.Network
	peers    []*simPeer
	pending  []Fault       // by tick
	quiet    time.Duration // when the last cut or freeze so far ends
}

// A simPeer is one machine of a match.
type simPeer struct {
	player
	seat     int
	links    []*simnet.Link // by seat
	saboteur *saboteur      // nil unless a fault corrupts this peer
	writer   *replay.Writer // nil unless the match is recorded
	log      bytes.Buffer

	ticks       int64
	due         time.Duration // of the next tick
	frozenUntil time.Duration

	// Its clock showed clockThen at time then, and has since run at speed millionths.
	then, clockThen, speed time.Duration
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

// newMatch sets up a scenario. Unless options is nil, every peer keeps a log.
func newMatch(game *sim.Game, scenario Scenario, options *replay.Options) (*match, error) {
	config, err := scenario.worldConfig(game)
	if err != nil {
		return nil, err
	}
	if err := scenario.validate(config.Players); err != nil {
		return nil, err
	}
	m := &match{scenario: scenario, network: simnet.New(scenario.Seed), pending: slices.Clone(scenario.Faults)}
	slices.SortStableFunc(m.pending, func(a, b Fault) int { return cmp.Compare(a.At, b.At) })

	for seat := range config.Players {
		p := &simPeer{seat: seat, links: make([]*simnet.Link, config.Players), speed: million}
		for _, other := range m.peers {
			other.links[seat], p.links[other.seat] = m.network.Pair(scenario.Net)
		}
		m.peers = append(m.peers, p)
	}
	for _, p := range m.peers {
		if err := m.boot(p, game, config, options); err != nil {
			return nil, err
		}
		m.schedule(p)
	}
	return m, nil
}

func (m *match) boot(p *simPeer, game *sim.Game, setup sim.Config, options *replay.Options) error {
	world, err := sim.NewWorld(game, setup)
	if err != nil {
		return err
	}
	m.tickRate = int64(world.TickRate())

	config := m.scenario.sessionConfig()
	config.Links = make([]netpeer.Link, len(p.links))
	for seat, link := range p.links {
		if link != nil {
			config.Links[seat] = link
		}
	}
	if options != nil {
		p.writer = replay.NewWriter(&p.log, world, *options)
		config.Recorder = p.writer
	}
	var played session.Game = world
	if slices.ContainsFunc(m.pending, func(f Fault) bool { return f.Do == Corrupt && f.Peer == p.seat }) {
		p.saboteur = newSaboteur(world, fixed.NewRand(m.scenario.Seed, faultStream).Derive(uint64(p.seat)))
		played = p.saboteur
	}
	if p.session, err = session.New(played, config); err != nil {
		return err
	}
	p.bot = world.NewBot(p.seat, m.scenario.Seed, p.session.Input(p.seat))
	return nil
}

// clockAtNextTick returns what the peer's own clock shows at its next tick. The
// peers' ticks are evenly staggered.
func (m *match) clockAtNextTick(p *simPeer) time.Duration {
	peers := int64(len(m.peers))
	return time.Duration((p.ticks*peers + int64(p.seat)) * int64(time.Second) / (m.tickRate * peers))
}

func (m *match) schedule(p *simPeer) {
	elapsed := m.clockAtNextTick(p) - p.clockThen
	if p.speed != million {
		elapsed = elapsed/p.speed*million + elapsed%p.speed*million/p.speed
	}
	p.due = p.then + elapsed
}

// tick runs the next tick of any peer, and reports whether there was one.
func (m *match) tick() bool {
	var p *simPeer
	for _, other := range m.peers {
		if !other.session.Done() && (p == nil || other.due < p.due) {
			p = other
		}
	}
	if p == nil {
		return false
	}
	m.network.AdvanceTo(p.due)
	for len(m.pending) > 0 && time.Duration(int64(m.pending[0].At)*int64(time.Second)/m.tickRate) <= p.due {
		m.inflict(m.pending[0])
		m.pending = m.pending[1:]
	}

	if p.due >= p.frozenUntil {
		p.tick()
	}
	p.ticks++
	m.schedule(p)
	if p.session.Done() {
		for _, link := range p.links {
			if link != nil {
				_ = link.Close() // a simulated link closes without fail
			}
		}
	}
	return true
}

func (m *match) inflict(f Fault) {
	p, until := m.peers[f.Peer], m.network.Now()+f.For
	m.quiet = max(m.quiet, until)
	switch f.Do {
	case Cut:
		for _, other := range m.peers {
			if other != p && (f.To == nil || *f.To == other.seat) {
				p.links[other.seat].Cut(f.For)
			}
			if other != p && f.To == nil {
				other.links[p.seat].Cut(f.For)
			}
		}
	case Freeze:
		p.frozenUntil = max(p.frozenUntil, until)
	case Drift:
		p.then, p.clockThen = p.due, m.clockAtNextTick(p)
		p.speed = million + time.Duration(math.Round(f.Value*(million/100)))
	case Corrupt:
		p.saboteur.armed++
	}
}

// progress returns the highest final frame of any peer.
func (m *match) progress() int {
	highest := 0
	for _, p := range m.peers {
		frame, _ := p.session.Final()
		highest = max(highest, frame)
	}
	return highest
}
