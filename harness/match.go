package harness

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sabotage"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

const (
	million = 1_000_000
	never   = time.Duration(math.MaxInt64)
)

// faultStream is the stream of a scenario's seed from which faults draw.
const faultStream = 1

// A match is a scenario being played: every peer, on one virtual clock.
type match struct {
	scenario Scenario
	game     *sim.Game
	setup    sim.Config
	manifest snapshot.Manifest
	logging  *replay.Options // nil unless the peers keep logs

	tickRate            int64
	tickLength, timeout time.Duration
	network             *simnet.Network
	peers               []*simPeer     // the players, and then the spectators
	lives               []*incarnation // of all peers, oldest first
	opening             *desync.Report // has the first world's first state, and any that differs
	ticking             *incarnation   // the latest to tick
	umpire              *umpire        // nil unless the scenario wants its losses explained

	pending   []Fault // by tick
	nextFault time.Duration
	quiet     time.Duration // when the last fault so far ends
	misfires  []error
	broken    error // why a joiner could not be started
}

// A simPeer is one machine of a match.
type simPeer struct {
	*incarnation // the latest, or nil before the first
	seat         int
	spectator    bool
	running      bool            // it has a session that wants ticks
	sabotage     *sabotage.Plan  // nil unless a fault corrupts this peer
	cutUntil     []time.Duration // by the peer that it sends to

	ticks int64
	slip  time.Duration // by which time sync has put off its ticks
	due   time.Duration // of the next tick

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

// newMatch sets up a scenario. Unless logging is nil, every peer keeps a log.
func newMatch(game *sim.Game, scenario Scenario, logging *replay.Options) (*match, error) {
	setup, world, err := scenario.newWorld(game)
	if err != nil {
		return nil, err
	}
	if err := scenario.validate(setup.Players); err != nil {
		return nil, err
	}
	m := &match{
		scenario: scenario, game: game, setup: setup, manifest: world.Manifest(), logging: logging, network: simnet.New(scenario.Seed),
		tickRate: int64(world.TickRate()), tickLength: time.Second / time.Duration(world.TickRate()),
		timeout: cmp.Or(scenario.Timeout, session.DefaultTimeout),
	}
	peers := setup.Players + scenario.Spectators
	for seat := range peers {
		p := &simPeer{seat: seat, spectator: seat >= setup.Players, cutUntil: make([]time.Duration, peers), speed: million}
		if slices.ContainsFunc(scenario.Faults, func(f Fault) bool { return f.Do == Corrupt && f.Peer == seat }) {
			p.sabotage = &sabotage.Plan{Rand: fixed.NewRand(scenario.Seed, faultStream).Derive(uint64(seat))}
		}
		m.peers = append(m.peers, p)
	}
	m.awaitFaults(inOrder(scenario.Faults))
	if scenario.Expect != nil && scenario.Expect.Explained {
		m.umpire = newUmpire(m)
	}
	return m, m.found()
}

func (m *match) players() []*simPeer { return m.peers[:m.setup.Players] }

// timeOfTick returns when a peer's tick is due on a true clock. The peers' ticks are
// evenly staggered.
func (m *match) timeOfTick(tick int64, seat int) time.Duration {
	peers := int64(len(m.peers))
	return time.Duration((tick*peers + int64(seat)) * int64(time.Second) / (m.tickRate * peers))
}

// clockAtNextTick returns what the peer's own clock shows at its next tick.
func (m *match) clockAtNextTick(p *simPeer) time.Duration {
	return m.timeOfTick(p.ticks, p.seat) + p.slip
}

func (m *match) schedule(p *simPeer) {
	elapsed := m.clockAtNextTick(p) - p.clockThen
	if p.speed != million {
		elapsed = elapsed/p.speed*million + elapsed%p.speed*million/p.speed
	}
	p.due = p.then + elapsed
}

// wake has a peer tick from now on, in its place in the stagger.
func (m *match) wake(p *simPeer) {
	now := m.network.Now()
	for p.ticks = int64(now/time.Second) * m.tickRate; m.timeOfTick(p.ticks, p.seat) < now; {
		p.ticks++
	}
	p.running, p.slip, p.due = true, 0, m.timeOfTick(p.ticks, p.seat)
	p.then, p.clockThen = p.due, p.due
}

// tick runs the next fault or tick of any peer, and reports whether there was one.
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
		m.inflictNext()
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
	p.ticks++
	m.schedule(p)
	if p.session.Done() {
		m.retire(p)
	}
	return true
}

// progress returns the highest final frame of any peer, and a sum that changes
// whenever that of any does.
func (m *match) progress() (highest int, sum int64) {
	for _, life := range m.lives {
		frame, _ := life.session.Final()
		highest, sum = max(highest, frame), sum+int64(frame)
	}
	return highest, sum
}
