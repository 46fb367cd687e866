package view_test

import (
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// An order is a step's input.
type order struct {
	Spawn    [3]uint8 // the kinds to spawn, or 0
	Reap     uint8    // a kind of which the first is despawned
	Wind     int8     // moves every mote, and those born in the step too
	Turn     int8
	Teleport bool // the wind is one
}

type (
	mote  struct{ X, Angle int32 }
	breed struct {
		Kind   uint8
		Parent sim.Entity // itself, so that it changes with its number
	}
	// A pedigree is what an entity is, for tests to hold a layer to.
	pedigree struct{ Born, Ordinal, Wind int32 }
)

var (
	rules     = sim.NewRules("motes", 1)
	orders    = sim.Input[order](rules)
	motes     = sim.Component[mote](rules)
	breeds    = sim.Component[breed](rules)
	pedigrees = sim.Component[pedigree](rules)
	hidden    = sim.Tag(rules, "Hidden")
	game      = &sim.Game{Rules: rules, Systems: []sim.System{reap, sow, blow}}
)

func reap(f *sim.Frame) {
	for e, b := range breeds.All(f) {
		if b.Kind == orders.Of(f, 0).Reap {
			f.Despawn(e)
			return
		}
	}
}

func sow(f *sim.Frame) {
	o := orders.Of(f, 0)
	var sown [256]int32
	for _, kind := range o.Spawn {
		if kind != 0 {
			e := f.Spawn()
			motes.Set(f, e, mote{})
			breeds.Set(f, e, breed{kind, e})
			pedigrees.Set(f, e, pedigree{int32(f.Frame()), sown[kind], int32(o.Wind)})
			sown[kind]++
		}
	}
}

func blow(f *sim.Frame) {
	o := orders.Of(f, 0)
	for e, m := range motes.Edit(f) {
		m.X, m.Angle = m.X+int32(o.Wind), m.Angle+int32(o.Turn)
		if o.Teleport {
			f.Teleported(e)
		}
	}
}

// A stage is a world that keeps each state in the slot of its frame, with a layer of its motes.
type stage struct {
	*sim.World
	t     require.TestingT
	seats []input.Seat
	layer *view.Layer
}

func newStage(t require.TestingT, keyed bool, options view.Options[mote]) *stage {
	world, err := sim.NewWorld(game, sim.Config{Players: 1})
	require.NoError(t, err)
	options.Position = func(m *mote) fixed.Vec { return fixed.V(int(m.X), -int(m.X)) }
	options.Angle = func(m *mote) fixed.Num { return fixed.Int(m.Angle) }
	if keyed {
		options.Key = func(e sim.Entity, _ *mote) uint64 {
			b, _ := breeds.Get(world, e)
			return uint64(b.Kind)
		}
	}
	require.NoError(t, world.Save(0))
	world.Settle(0)
	return &stage{world, t, world.Input().NewSeats(1), view.NewLayer(world, motes.Read(), options, hidden.Excluded())}
}

const slots = 512

func (s *stage) play(steps ...order) {
	for _, o := range steps {
		orders.Set(&s.seats[0], o)
		s.Advance(s.seats)
		if err := s.Save(s.Frame() & (slots - 1)); err != nil {
			require.NoError(s.t, err)
		}
	}
}

// tick goes back to a frame, plays from there, and makes nothing final.
func (s *stage) tick(from int, steps ...order) {
	if from != s.Frame() {
		s.Load(from)
	}
	s.play(steps...)
	s.Settle(0)
}

func (s *stage) changes() (kinds []view.ChangeKind) {
	for change := range s.layer.Changes() {
		kinds = append(kinds, change.Kind)
	}
	return kinds
}

// first returns the oldest sprite.
func (s *stage) first(blend float64) view.Sprite { return slices.Collect(s.layer.All(blend))[0] }

func spawn(kinds ...uint8) (o order) {
	copy(o.Spawn[:], kinds)
	return o
}
