package session_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/snapshot"
)

// A machine is one peer of a table.
type machine struct {
	*session.Session
	game   *mixer
	config session.Config
	seats  []int
	links  map[int]*simnet.Link // by machine
	begin  func(session.Game, session.Config) (*session.Session, error)
	events []session.Event
	frozen bool

	watchers []netpeer.Link // to the spectators that were there before it

	given    map[int][]input.Seat // by seat: all that the session took, in order
	recorded []uint64             // the hash of each final state
	finishes int

	first     mix
	steps     [][]input.Seat // that led to each final state after the first
	recovered map[int]mix    // by frame
}

func (m *machine) Begin(_ int, hash uint64, slot int) {
	m.first, m.recorded, m.steps, m.recovered = m.game.slots[slot], []uint64{hash}, nil, map[int]mix{}
}

func (m *machine) Record(seats []input.Seat, hash uint64, slot int) {
	if slot >= 0 && m.game.slots[slot].digest != hash && m.game.blipAt == 0 {
		panic("a recorder is given a state that does not have its hash")
	}
	step := make([]input.Seat, len(seats))
	for i := range step {
		step[i].CopyFrom(&seats[i])
	}
	m.recorded, m.steps = append(m.recorded, hash), append(m.steps, step)
}

func (m *machine) Recover(slot int)      { m.recovered[m.game.slots[slot].frame] = m.game.slots[slot] }
func (m *machine) Finish(snapshot.Value) { m.finishes++ }

// heard returns the events of a kind.
func (m *machine) heard(kind session.EventKind) []session.Event {
	return slices.DeleteFunc(slices.Clone(m.events), func(e session.Event) bool { return e.Kind != kind })
}

// presence returns the frames on which a seat came and went, in what was recorded.
func (m *machine) presence(seat int) (changes []int) {
	for i := 1; i < len(m.steps); i++ {
		if m.steps[i][seat].Present != m.steps[i-1][seat].Present {
			changes = append(changes, m.first.frame+i)
		}
	}
	return changes
}

// A table is machines on a simulated network, which tick in turn.
type table struct {
	testing.TB
	network    *simnet.Network
	conditions simnet.Conditions
	machines   []*machine
	rng        *rand.Rand
	options    input.Options[pad]
	turns      int
	commands   bool // whether players send them
}

var (
	clean = simnet.Conditions{Delay: 50 * time.Millisecond}
	lossy = simnet.Conditions{Delay: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}
)

// nobody is the owner of a seat that starts absent.
const nobody = -1

// newTable seats each player at the machine that owners gives. Nothing runs until start.
func newTable(t testing.TB, seed uint64, conditions simnet.Conditions, owners ...int) *table {
	tb := &table{TB: t, network: simnet.New(seed), conditions: conditions, rng: rand.New(rand.NewPCG(seed, 9)), options: input.Options[pad]{Neutral: pad{128, 7}}}
	count := slices.Max(owners) + 1
	for i := range count {
		m := &machine{links: map[int]*simnet.Link{}, begin: session.New}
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
				m.config.Local = m.seats
			} else if owner != nobody {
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
	m.Session, err = m.begin(m.game, m.config)
	require.NoError(tb, err)
	for _, link := range m.watchers {
		require.NoError(tb, m.AddSpectator(link))
	}
	m.given, m.events, m.finishes = map[int][]input.Seat{}, nil, 0
	for _, seat := range m.seats {
		m.given[seat] = m.game.format.NewSeats(m.config.Delay)
	}
}

// turn ticks every machine once, evenly staggered.
func (tb *table) turn() {
	count := len(tb.machines)
	for i, m := range tb.machines {
		tb.network.AdvanceTo(time.Duration(tb.turns*count+i) * time.Second / time.Duration(m.game.manifest.TickRate*count))
		if !m.frozen {
			tb.play(m)
		}
	}
	tb.turns++
}

// arrive links a new machine to all that run. With seats it joins, and without it
// watches. Nothing runs on it until boot.
func (tb *table) arrive(seats ...int) *machine {
	model := tb.machines[0]
	m := &machine{game: newMixer(model.game.manifest.Players, tb.options), config: model.config, seats: seats, links: map[int]*simnet.Link{}}
	m.game.manifest, m.game.endAt, m.game.ballast = model.game.manifest, model.game.endAt, model.game.ballast
	m.config.Links, m.config.Local, m.config.Recorder = make([]netpeer.Link, len(model.config.Links)), seats, m
	if m.begin = session.Join; seats == nil {
		m.begin = session.Spectate
	}
	for i, other := range tb.machines {
		if other.frozen || other.Status() > session.Running || other.seats == nil && seats == nil {
			continue
		}
		m.links[i], other.links[len(tb.machines)] = tb.network.Pair(tb.conditions)
		for _, seat := range other.seats {
			m.config.Links[seat] = m.links[i]
		}
		if other.seats == nil {
			m.watchers = append(m.watchers, m.links[i])
		}
		if seats == nil {
			require.NoError(tb, other.AddSpectator(other.links[len(tb.machines)]))
		} else {
			require.NoError(tb, other.Connect(other.links[len(tb.machines)], seats...))
		}
	}
	tb.machines = append(tb.machines, m)
	return m
}

func (tb *table) join(seats ...int) *machine {
	m := tb.arrive(seats...)
	tb.boot(m)
	return m
}

func (tb *table) spectate() *machine { return tb.join() }

// cut breaks the links from each machine of one side to each of the other.
func (tb *table) cut(d time.Duration, from, to []int) {
	for _, a := range from {
		for _, b := range to {
			tb.machines[a].links[b].Cut(d)
		}
	}
}

func (tb *table) partition(d time.Duration, one, other []int) {
	tb.cut(d, one, other)
	tb.cut(d, other, one)
}

func (tb *table) runUntil(reached func() bool) {
	tb.Helper()
	for turns := 0; !reached(); turns++ {
		require.Less(tb, turns, 10_000, "it never happens")
		tb.turn()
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
		events := slices.DeleteFunc(slices.Clone(m.events), func(e session.Event) bool { return e.Kind >= session.PlayerInterrupted })
		require.Equal(tb, []session.Event{{Kind: session.MatchStarted, Frame: first.frame}, {Kind: session.MatchFinished, Frame: last}}, events)
	})
}

// requireFinishers says which machines finish. Whatever any machine has recorded
// must be what the first of those has, and what an offline run gives.
func (tb *table) requireFinishers(want ...int) {
	tb.Helper()
	var finishers []int
	for i, m := range tb.machines {
		if m.Status() == session.Finished {
			finishers = append(finishers, i)
		} else if slices.Contains(want, i) {
			tb.Fatalf("machine %d is %v: %v", i, m.Status(), m.Err())
		}
	}
	require.Equal(tb, want, finishers)
	whole := tb.machines[want[0]]
	for i, m := range tb.machines {
		m.requireSoundLog(tb)
		for k, step := range m.steps {
			if at := m.first.frame + k - whole.first.frame; at >= 0 {
				require.Equal(tb, whole.steps[at], step, "machine %d, frame %d", i, m.first.frame+k)
				require.Equal(tb, whole.recorded[at+1], m.recorded[k+1], "machine %d, frame %d", i, m.first.frame+k)
			}
		}
		if m.Status() == session.Finished {
			require.Equal(tb, whole.game.live, m.game.live, "the live state is the last")
			require.Equal(tb, 1, m.finishes)
		}
	}
}

func (m *machine) requireSoundLog(tb *table) {
	game := newMixer(m.game.manifest.Players, tb.options)
	game.live, game.endAt = m.first, m.game.endAt
	for i, step := range m.steps {
		game.Advance(step)
		if state, ok := m.recovered[game.Frame()]; ok {
			game.live = state
		}
		if hash := m.recorded[i+1]; hash != 0 && hash != game.live.digest {
			tb.Fatalf("frame %d of a log is not what its inputs give; it has recoveries at %v", game.Frame(), slices.Sorted(maps.Keys(m.recovered)))
		}
	}
}
