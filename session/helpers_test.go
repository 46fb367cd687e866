package session_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/snapshot"
)

// A mixer is a game without an ECS: its state is a digest of all that it was given.
type mixer struct {
	manifest snapshot.Manifest
	format   *input.Format
	live     mix
	slots    []mix
	scratch  []byte

	flipAt  int // the state that it gets wrong, unless 0
	blipAt  int // the state that differs with no later trace, unless 0
	endAt   int // it ends from this state on, once the digest is even, unless 0
	saveErr error
	hashed  func(mix) // sees each state that is hashed
}

type mix struct {
	frame  int
	digest uint64
	ended  bool
}

type pad [2]byte

func newMixer(players int, options input.Options[pad]) *mixer {
	typ, err := input.Define(options)
	if err != nil {
		panic(err)
	}
	return &mixer{format: typ.Format(), manifest: snapshot.Manifest{
		Game: "mixer", Version: 1, Results: 1, TickRate: 60, Players: players, Input: typ.Format().Neutral(),
	}}
}

func (m *mixer) Manifest() snapshot.Manifest { return m.manifest }
func (m *mixer) Input() *input.Format        { return m.format }
func (m *mixer) Frame() int                  { return m.live.frame }
func (m *mixer) Load(slot int)               { m.live = m.slots[slot] }
func (m *mixer) Ended() bool                 { return m.live.ended }
func (m *mixer) Result() snapshot.Value      { return snapshot.Value{} }
func (m *mixer) Decode(int, []byte) error    { return errors.ErrUnsupported }

func (m *mixer) Encode(slot int) []byte {
	return binary.LittleEndian.AppendUint64(nil, m.slots[slot].digest)
}

func (m *mixer) Advance(seats []input.Seat) {
	m.scratch = binary.LittleEndian.AppendUint64(m.scratch[:0], m.live.digest)
	for _, seat := range seats {
		m.scratch = append(append(m.scratch, seat.Input...), seat.Commands...)
	}
	m.live.frame++
	if m.live.digest = xxhash.Sum64(m.scratch); m.live.frame == m.flipAt {
		m.live.digest ^= 1 << 40
	}
	m.live.ended = m.live.ended || m.endAt > 0 && m.live.frame >= m.endAt && m.live.digest%8 == 0
}

func (m *mixer) Save(slot int) error {
	if slot == len(m.slots) {
		m.slots = append(m.slots, mix{})
	}
	m.slots[slot] = m.live
	return m.saveErr
}

func (m *mixer) Hash(slot int) uint64 {
	if m.hashed != nil {
		m.hashed(m.slots[slot])
	}
	if m.blipAt > 0 && m.slots[slot].frame == m.blipAt {
		return ^m.slots[slot].digest
	}
	return m.slots[slot].digest
}

// A machine is one peer of a table.
type machine struct {
	*session.Session
	game   *mixer
	config session.Config
	seats  []int
	links  []*simnet.Link // by machine
	events []session.Event
	frozen bool

	given    map[int][]input.Seat // by seat: all that the session took, in order
	recorded []uint64             // the hash of each final state
	finishes int
}

func (m *machine) Begin(_ int, hash uint64, _ int)           { m.recorded = []uint64{hash} }
func (m *machine) Record(_ []input.Seat, hash uint64, _ int) { m.recorded = append(m.recorded, hash) }
func (m *machine) Finish(snapshot.Value)                     { m.finishes++ }

// A table is machines on a simulated network, which tick in turn.
type table struct {
	testing.TB
	network  *simnet.Network
	machines []*machine
	rng      *rand.Rand
	options  input.Options[pad]
	turns    int
	commands bool // whether players send them
}

var (
	clean = simnet.Conditions{Delay: 50 * time.Millisecond}
	lossy = simnet.Conditions{Delay: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}
)

// newTable seats each player at the machine that owners gives. Nothing runs until start.
func newTable(t testing.TB, seed uint64, conditions simnet.Conditions, owners ...int) *table {
	tb := &table{TB: t, network: simnet.New(seed), rng: rand.New(rand.NewPCG(seed, 9)), options: input.Options[pad]{Neutral: pad{128, 7}}}
	count := slices.Max(owners) + 1
	for i := range count {
		m := &machine{links: make([]*simnet.Link, count)}
		for j, other := range tb.machines {
			other.links[i], m.links[j] = tb.network.Pair(conditions)
		}
		tb.machines = append(tb.machines, m)
	}
	for i, m := range tb.machines {
		m.game = newMixer(len(owners), tb.options)
		m.config = session.Config{Links: make([]netpeer.Link, len(owners)), LastFrame: 300, Recorder: m}
		for seat, owner := range owners {
			if owner == i {
				m.seats = append(m.seats, seat)
			} else {
				m.config.Links[seat] = m.links[owner]
			}
		}
	}
	return tb
}

func (tb *table) each(change func(m *machine)) *table {
	for _, m := range tb.machines {
		change(m)
	}
	return tb
}

func (tb *table) start() *table { return tb.each(tb.boot) }

func (tb *table) boot(m *machine) {
	var err error
	m.Session, err = session.New(m.game, m.config)
	require.NoError(tb, err)
	m.given, m.events, m.finishes = map[int][]input.Seat{}, nil, 0
	for _, seat := range m.seats {
		m.given[seat] = m.game.format.NewSeats(m.config.Delay)
	}
}

// turn ticks every machine once, evenly staggered.
func (tb *table) turn() {
	for _, m := range tb.machines {
		rate := m.game.manifest.TickRate * len(tb.machines)
		tb.network.AdvanceTo(max(tb.network.Now(), time.Duration(tb.turns)*time.Second/time.Duration(rate)))
		if tb.turns++; !m.frozen {
			tb.play(m)
		}
	}
}

func (tb *table) play(m *machine) {
	var offered []input.Seat
	for _, seat := range m.seats {
		in := m.Input(seat)
		if tb.rng.IntN(6) == 0 {
			in.Input[tb.rng.IntN(2)] = byte(tb.rng.Uint32())
		}
		if tb.commands && tb.rng.IntN(15) == 0 && len(in.Commands) < 30_000 {
			payload := bytes.Repeat([]byte{byte(tb.turns)}, []int{0, 5, 60, 2000, 30_000}[tb.rng.IntN(5)])
			require.NoError(tb, in.AddCommand(0, payload))
		}
		offered = append(offered, input.Seat{})
		offered[len(offered)-1].CopyFrom(in)
	}
	took := m.Tick()
	for i, seat := range m.seats {
		if took {
			m.given[seat] = append(m.given[seat], offered[i])
			offered[i].ClearCommands()
		}
		if !bytes.Equal(offered[i].Commands, m.Input(seat).Commands) {
			tb.Fatal("commands must stay until they are taken, and no longer")
		}
	}
	m.events = slices.AppendSeq(m.events, m.Events())
}

func (tb *table) run(turns int) *table {
	for range turns {
		tb.turn()
	}
	return tb
}

// finish runs until every machine that ticks is done.
func (tb *table) finish() *table {
	for turns := 0; slices.ContainsFunc(tb.machines, func(m *machine) bool { return !m.frozen && !m.Done() }); turns++ {
		if turns > 1_000_000 {
			tb.Fatal("the match hangs")
		}
		tb.turn()
	}
	return tb
}

// offline returns the hash of each state in a run of what the players gave, with
// no session and no network.
func (tb *table) offline(first mix) []uint64 {
	model := tb.machines[0]
	game := newMixer(model.game.manifest.Players, tb.options)
	game.live, game.endAt = first, model.game.endAt
	hashes, seats := []uint64{first.digest}, make([]input.Seat, game.manifest.Players)
	for step := 0; !game.Ended() && game.Frame() != model.config.LastFrame; step++ {
		for _, m := range tb.machines {
			for _, seat := range m.seats {
				seats[seat] = m.given[seat][step]
			}
		}
		game.Advance(seats)
		hashes = append(hashes, game.live.digest)
	}
	return hashes
}

// requireAgreement holds every machine to an offline run from the given state.
func (tb *table) requireAgreement(first mix) {
	tb.Helper()
	tb.each(func(m *machine) { require.NoError(tb, m.Err()) })
	want := tb.offline(first)
	last := first.frame + len(want) - 1
	tb.each(func(m *machine) {
		frame, hash := m.Final()
		require.Equal(tb, session.Finished, m.Status())
		require.Equal(tb, want, m.recorded)
		require.Equal(tb, mix{last, want[len(want)-1], m.game.Ended()}, m.game.live, "the live state is the last")
		require.Equal(tb, mix{frame, hash, m.game.Ended()}, m.game.live)
		require.Equal(tb, 1, m.finishes)
		require.Equal(tb, []session.Event{{Kind: session.MatchStarted, Frame: first.frame}, {Kind: session.MatchFinished, Frame: last}}, m.events)
	})
}

// A tap passes on all that a link carries, and adds what a test injects.
type tap struct {
	netpeer.Link
	injected []netpeer.Event
	heard    []netpeer.Event
	backedUp bool
}

func (t *tap) Receive() (netpeer.Event, bool) {
	if len(t.injected) > 0 {
		event := t.injected[0]
		t.injected = t.injected[1:]
		return event, true
	}
	event, ok := t.Link.Receive()
	if ok {
		t.heard = append(t.heard, netpeer.Event{Kind: event.Kind, Data: bytes.Clone(event.Data)})
	}
	return event, ok
}

func (t *tap) SendMessage(data []byte) error {
	if t.backedUp {
		return netpeer.ErrBacklog
	}
	return t.Link.SendMessage(data)
}

func (t *tap) inject(kind netpeer.Kind, data ...byte) {
	t.injected = append(t.injected, netpeer.Event{Kind: kind, Data: data})
}

// lastDatagram returns a copy of the newest datagram heard.
func (t *tap) lastDatagram() []byte {
	for _, event := range slices.Backward(t.heard) {
		if event.Kind == netpeer.Datagram {
			return bytes.Clone(event.Data)
		}
	}
	return nil
}

// tapped puts a tap on machine 0's link to seat 1.
func (tb *table) tapped() *tap {
	links := tb.machines[0].config.Links
	t := &tap{Link: links[1]}
	links[1] = t
	return t
}
