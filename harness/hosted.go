package harness

import (
	"bytes"
	"errors"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sabotage"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// A hostedMatch is a scenario of the server model being played.
type hostedMatch struct {
	theatre
	game  *sim.Game
	setup sim.Config

	host     *reconcile.Host
	world    *sim.World
	stations []*station // the players, the spectators, and last the host's
	visits   []*visit   // oldest first
	broken   error      // why a client could not be started

	*replay.Writer
	log     bytes.Buffer
	hashes  []uint64 // by frame
	playing []*visit // by seat, whose commands the host plays
	changes []Change
}

// A station is one machine of a hosted match.
type station struct {
	machine
	*visit      // the latest, or nil before the first
	frozenUntil time.Duration
	cutUntil    [2]time.Duration // by the end of its link that sends
	sabotage    sabotage.Plan
}

// A visit is one run of a client's program.
type visit struct {
	peer   int
	client *reconcile.Client
	world  *sim.World
	bot    *sim.Bot // nil for a spectator
	ends   [2]*simnet.Link

	bornAt                        time.Duration
	decided, vanished, turnedAway bool
	given, played                 []byte // its commands, as it gave them and as the host has played them
	strayedAt                     int    // the first frame on which its final state was not the host's, or 0
}

// The ends of a link.
const atClient, atHost = 0, 1

func newHostedMatch(game *sim.Game, scenario Scenario, logging replay.Options) (*hostedMatch, error) {
	setup, world, err := scenario.newWorld(game)
	if err != nil {
		return nil, err
	}
	if err := scenario.validate(setup.Players); err != nil {
		return nil, err
	}
	machines := setup.Players + scenario.Spectators + 1
	m := &hostedMatch{theatre: newTheatre(scenario, world.TickRate(), machines), game: game, setup: setup, world: world}
	m.Writer, m.playing = replay.NewWriter(&m.log, world, logging), make([]*visit, setup.Players)
	config := scenario.hostConfig()
	config.Recorder = m
	if m.host, err = reconcile.NewHost(world, config); err != nil {
		return nil, err
	}
	for seat := range machines {
		s := &station{machine: machine{seat: seat, speed: million}}
		s.sabotage.Rand = fixed.NewRand(scenario.Seed, faultStream).Derive(uint64(seat))
		m.stations = append(m.stations, s)
	}
	m.wake(&m.hostStation().machine)
	for _, s := range m.clients() {
		if !scenario.startsAbsent(s.seat) && m.broken == nil {
			m.broken = m.boot(s)
		}
	}
	return m, m.broken
}

func (m *hostedMatch) hostStation() *station { return m.stations[len(m.stations)-1] }
func (m *hostedMatch) clients() []*station   { return m.stations[:len(m.stations)-1] }

// Begin and Record note what the host plays, on its way to the log.
func (m *hostedMatch) Begin(frame int, hash uint64, slot int) {
	m.hashes = append(m.hashes, hash)
	m.Writer.Begin(frame, hash, slot)
}

func (m *hostedMatch) Record(seats []input.Seat, hash uint64, slot int) {
	m.hearHost()
	for seat, given := range seats {
		if v := m.playing[seat]; v != nil {
			v.played = append(v.played, given.Commands...)
		}
	}
	m.hashes = append(m.hashes, hash)
	m.Writer.Record(seats, hash, slot)
}

// boot kills what runs on a station, and starts a client with a fresh link. If the match is over,
// that is closed.
func (m *hostedMatch) boot(s *station) (err error) {
	s.kill()
	v, seat := &visit{peer: s.seat, bornAt: m.network.Now()}, s.seat
	v.ends[atClient], v.ends[atHost] = m.network.Pair(m.scenario.Net)
	for end, link := range v.ends {
		link.Cut(max(s.cutUntil[end]-m.network.Now(), 0))
	}
	config := m.scenario.clientConfig()
	if config.Watch = s.seat >= m.setup.Players; config.Watch {
		seat = reconcile.AnySeat
	}
	if v.world, err = sim.NewWorld(m.game, sim.Config{Players: m.setup.Players}); err != nil {
		return err
	}
	if v.client, err = reconcile.NewClient(v.world, v.ends[atClient], config); err != nil {
		return err
	}
	if !config.Watch {
		v.bot = v.world.NewBot(seat, m.scenario.Seed, v.client.Input())
	}
	if v.turnedAway = m.host.Admit(v.ends[atHost], seat) != nil; v.turnedAway {
		_ = v.ends[atHost].Close() // a simulated link closes without fail
	}
	s.visit, s.frozenUntil, m.visits = v, 0, append(m.visits, v)
	m.wake(&s.machine)
	return nil
}

func (s *station) kill() {
	if s.running = false; s.visit != nil {
		s.vanished = true
	}
}

func (m *hostedMatch) tick() bool {
	var s *station
	for _, other := range m.stations {
		if other.running && (s == nil || other.due < s.due) {
			s = other
		}
	}
	switch {
	case s == nil || m.broken != nil:
		return false
	case m.nextFault <= s.due:
		m.inflictNext(m.inflict)
		return true
	}
	m.network.AdvanceTo(s.due)
	switch {
	case s.due < s.frozenUntil:
	case s == m.hostStation():
		m.host.Tick()
		m.hearHost()
		s.running = !m.host.Done()
	default:
		m.tickClient(s)
	}
	m.schedule(&s.machine)
	return true
}

func (m *hostedMatch) hearHost() {
	for event := range m.host.Events() {
		switch event.Kind {
		case session.PlayerJoined:
			for _, v := range m.visits {
				if v.ends[atHost] == event.Link {
					m.playing[event.Seat] = v
				}
			}
			m.changes = append(m.changes, changeOf(event))
		case session.PlayerLeft:
			m.changes = append(m.changes, changeOf(event))
		case session.LinkEnded:
			_ = event.Link.Close()
		}
	}
}

func (m *hostedMatch) tickClient(s *station) {
	v, out := s.visit, s.client.Input()
	if v.client.Status() == session.Running {
		for ; s.sabotage.Armed > 0 && m.broken == nil; s.sabotage.Armed-- {
			m.broken = s.sabotage.Tamper(v.world)
		}
		if waiting := len(out.Commands); v.bot != nil && !v.decided {
			v.bot.Play()
			v.given, v.decided = append(v.given, out.Commands[waiting:]...), true
		}
	}
	v.decided = !v.client.Tick() && v.decided
	s.slip += v.client.TickLength() - m.tickLength

	frame, hash := v.client.Final()
	if stats := v.client.Stats(); v.strayedAt == 0 && stats.Repairs > 0 {
		v.strayedAt = frame + 1
	} else if v.strayedAt == 0 && frame > 0 && !v.client.Filtered() && hash != m.hashes[frame] {
		v.strayedAt = frame
	}
	if s.running = !v.client.Done(); !s.running {
		_ = v.ends[atClient].Close()
	}
}

func (m *hostedMatch) progress() (highest int, sum int64) {
	highest, _ = m.host.Final()
	for _, v := range m.visits {
		frame, _ := v.client.Final()
		sum += int64(frame)
	}
	return highest, sum + int64(highest)
}

var errNotSeated = errors.New("the peer had no seat")
