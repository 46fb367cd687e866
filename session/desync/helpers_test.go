package desync_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

type (
	Boat  struct{ Pos, Speed int64 }
	Wake  struct{ Length int64 }
	Cargo struct{ Noise uint64 }
)

var (
	rules  = sim.NewRules("regatta", 1)
	inputs = sim.Input[int8](rules)
	boats  = sim.Component[Boat](rules)
	wakes  = sim.Resource[Wake](rules)
	holds  = sim.Table[Cargo](rules)
)

// A sailor is one peer, with a game of its own so that it can have a fault of its own.
type sailor struct {
	*session.Session
	world   *sim.World
	config  session.Config
	witness *desync.Witness
	gustAt  int // from this step on, its second boat is faster
	cargo   int // rows that do not compress
	budget  int
}

func (s *sailor) start(f *sim.Frame) {
	for range f.Seats() {
		boats.Set(f, f.Spawn(), Boat{})
	}
	for range s.cargo {
		holds.Append(f, Cargo{f.Rand().Uint64()})
	}
}

func (s *sailor) trim(f *sim.Frame) {
	for e, b := range boats.Edit(f) {
		if b.Speed = int64(inputs.Of(f, sim.Seat(e.Index()))); e.Index() == 1 && f.Frame() == s.gustAt {
			b.Speed += 1000
		}
	}
}

func sail(f *sim.Frame) {
	for _, b := range boats.Edit(f) {
		b.Pos += b.Speed
		wakes.Mut(f).Length += b.Pos
	}
}

type regatta struct {
	testing.TB
	network *simnet.Network
	sailors []*sailor
	ticks   int
}

var lossy = simnet.Conditions{Delay: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}

// newRegatta links some players. The last is the one with a gust, in step 100.
func newRegatta(t testing.TB, players int, adjust func(seat int, s *sailor)) *regatta {
	r := &regatta{TB: t, network: simnet.New(1)}
	for seat := range players {
		s := &sailor{config: session.Config{Links: make([]netpeer.Link, players), LastFrame: 300}, gustAt: -1, budget: desync.DefaultBudget}
		for other := range seat {
			s.config.Links[other], r.sailors[other].config.Links[seat] = r.network.Pair(lossy)
		}
		r.sailors = append(r.sailors, s)
	}
	r.sailors[players-1].gustAt = 100
	for seat, s := range r.sailors {
		if adjust != nil {
			adjust(seat, s)
		}
		r.launch(s, session.New)
	}
	return r
}

// launch gives a sailor a witness, unless its budget is negative.
func (r *regatta) launch(s *sailor, begin func(session.Game, session.Config) (*session.Session, error)) {
	var err error
	s.world, err = sim.NewWorld(&sim.Game{Rules: rules, Start: s.start, Systems: []sim.System{s.trim, sail}}, sim.Config{Players: len(s.config.Links)})
	require.NoError(r, err)
	if s.budget >= 0 {
		s.witness = desync.NewWitness(s.world, s.budget)
		s.config.Witness = s.witness
	}
	s.Session, err = begin(s.world, s.config)
	require.NoError(r, err)
}

func (r *regatta) finish() *regatta {
	for slices.ContainsFunc(r.sailors, func(s *sailor) bool { return !s.Done() }) {
		r.ticks++
		r.network.AdvanceTo(time.Duration(r.ticks) * time.Second / 60)
		for seat, s := range r.sailors {
			if seat < len(s.config.Links) {
				inputs.Set(s.Input(seat), int8(r.ticks/9%5))
			}
			s.Tick()
		}
	}
	return r
}

// watch plays the match with a spectator that has a gust of its own, and returns that.
func (r *regatta) watch(gustAt int, recovers bool) *sailor {
	ours, theirs := r.network.Pair(lossy)
	require.NoError(r, r.sailors[0].AddSpectator(ours))
	watcher := &sailor{config: session.Config{Links: []netpeer.Link{theirs, nil}, LastFrame: 300, Recover: recovers}, gustAt: gustAt}
	r.launch(watcher, session.Spectate)
	r.sailors = append(r.sailors, watcher)
	r.finish()
	return watcher
}

// report returns a sailor's report, as it is read from its file.
func (s *sailor) report(t testing.TB) *desync.Report {
	data, err := s.witness.Report().Encode()
	require.NoError(t, err)
	report, err := desync.Parse(data)
	require.NoError(t, err)
	return report
}
