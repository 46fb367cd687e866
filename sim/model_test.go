package sim_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

func TestMain(m *testing.M) {
	// Seeded unless the command line says otherwise, and without files left behind.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

type (
	alpha struct {
		Small int8 // so that it is padded
		N     int64
	}
	beta  struct{ N int64 }
	gamma struct{ N int64 }
	delta struct{ N int64 }
)

var (
	toyRules = sim.NewRules("toy", 1)
	_        = sim.Input[struct{}](toyRules)
	alphas   = sim.Component[alpha](toyRules)
	betas    = sim.Component[beta](toyRules)
	gammas   = sim.Component[gamma](toyRules)
	deltas   = sim.Component[delta](toyRules)
	frozen   = sim.Tag(toyRules, "Frozen")
	rows     = sim.Table[int64](toyRules, sim.Named("Rows"))
	total    = sim.Resource[int64](toyRules, sim.Named("Total"))
	toy      = &sim.Game{Rules: toyRules}

	thawed = sim.Join2(alphas.Write(), betas.Read(), frozen.Excluded())
)

func newWorld(t require.TestingT, game *sim.Game, players int) *sim.World {
	world, err := sim.NewWorld(game, sim.Config{Players: players, Seed: 1})
	require.NoError(t, err)
	return world
}

// A model is a world of the toy game done the obvious way.
type model struct {
	slots []thing // by index
	rows  []int64
	total int64
	born  int
}

type thing struct {
	id                sim.Entity // null for a free index
	born              int
	held              bool // despawned by the running system
	hasA, hasB, isIce bool
	a, b              int64
}

func (m model) clone() model {
	m.slots, m.rows = slices.Clone(m.slots), slices.Clone(m.rows)
	return m
}

func (th thing) thawed() bool { return th.hasA && th.hasB && !th.isIce }

// A trial does each thing to a world and to its model.
type trial struct {
	*rapid.T
	world *sim.World
	model
	saved map[int]model
	dead  []sim.Entity
}

func (t *trial) system(run func(f *sim.Frame)) {
	t.world.Run(run)
	for i := range t.slots {
		t.slots[i].held = false
	}
}

func (t *trial) spawn(f *sim.Frame, from int, parts int) int {
	i := from
	for i < len(t.slots) && (!t.slots[i].id.IsNull() || t.slots[i].held) {
		i++
	}
	if i == len(t.slots) {
		t.slots = append(t.slots, thing{})
	}
	t.born++
	t.slots[i] = thing{id: f.Spawn(), born: t.born}
	if t.slots[i].id.Index() != i {
		t.Fatalf("spawned %v, and the lowest free index is %d", t.slots[i].id, i)
	}
	t.dress(f, i, parts)
	return i
}

// dress gives a live entity the components in the low bits of parts, and no others.
func (t *trial) dress(f *sim.Frame, i, parts int) {
	th := &t.slots[i]
	if th.id.IsNull() {
		return
	}
	th.hasA, th.hasB, th.isIce, th.a, th.b = parts&1 != 0, parts&2 != 0, parts&4 != 0, 0, 0
	alphas.Remove(f, th.id)
	if th.hasA {
		th.a = alphas.Set(f, th.id, alpha{1, int64(th.born)}).N
	}
	if th.hasB {
		th.b = betas.Set(f, th.id, beta{int64(parts)}).N
	} else {
		betas.Remove(f, th.id)
	}
	if th.isIce {
		frozen.Set(f, th.id)
	} else {
		frozen.Remove(f, th.id)
	}
}

func (t *trial) despawn(f *sim.Frame, i int) {
	id := t.slots[i].id
	if f.Despawn(id) == id.IsNull() {
		t.Fatalf("despawning %v gave the wrong answer", id)
	}
	if !id.IsNull() {
		t.slots[i], t.dead = thing{held: true}, append(t.dead[max(len(t.dead)-20, 0):], id)
	}
}

// span picks a range of indices: often a few, sometimes whole pages.
func (t *trial) span() (from, to int) {
	from = rapid.IntRange(0, len(t.slots)).Draw(t.T, "from")
	return from, min(from+rapid.SampledFrom([]int{1, 2, 7, 64, 130, 1100}).Draw(t.T, "count"), len(t.slots))
}

func (t *trial) parts() int { return rapid.SampledFrom([]int{3, 3, 3, 0, 1, 2, 7}).Draw(t.T, "parts") }

// meddler returns something for a loop's body to do near the index that it is at.
func (t *trial) meddler() func(f *sim.Frame, at int) {
	kind, every := rapid.IntRange(0, 3).Draw(t.T, "meddling"), rapid.SampledFrom([]int{1, 3, 50}).Draw(t.T, "every")
	offset, parts, calls := rapid.SampledFrom([]int{0, 1, -1, 2, 63, 64, 600}).Draw(t.T, "offset"), t.parts(), 0
	return func(f *sim.Frame, at int) {
		near := min(max(at+offset, 0), len(t.slots)-1)
		switch calls++; {
		case calls%every != 0:
		case kind == 1 && calls < 300:
			t.spawn(f, 0, 3)
		case kind == 2:
			t.despawn(f, near)
		case kind == 3:
			t.dress(f, near, parts)
		}
	}
}

// nextVisit returns the first index from i on that a loop should visit, or -1.
func (t *trial) nextVisit(i, bornBefore int) int {
	for ; i < len(t.slots); i++ {
		if t.slots[i].thawed() && t.slots[i].born <= bornBefore {
			return i
		}
	}
	return -1
}

func (t *trial) loopByEntity(f *sim.Frame) {
	meddle, born, next := t.meddler(), t.born, 0
	for e, row := range thawed.All(f) {
		i := t.nextVisit(next, born)
		if i < 0 || t.slots[i].id != e || t.slots[i].a != row.A.N {
			t.Fatalf("the loop visits %v, and should visit index %d", e, i)
		}
		next = i + 1
		meddle(f, i)
		// Through a pointer whose component may be gone by now.
		if row.A.N += 5; t.slots[i].hasA {
			t.slots[i].a += 5
		}
	}
	require.Equal(t, -1, t.nextVisit(next, born))
}

func (t *trial) loopByRuns(f *sim.Frame) {
	meddle, born, next := t.meddler(), t.born, 0
	for run := range thawed.Runs(f) {
		first := t.nextVisit(next, born)
		require.Equal(t, first, run.Entity(0).Index())
		for i := range run.Len() {
			if th := t.slots[first+i]; t.nextVisit(first+i, born) != first+i || th.id != run.Entity(i) || th.b != run.B[i].N {
				t.Fatalf("a run has %v, which does not match", run.Entity(i))
			}
		}
		next = first + run.Len()
		require.True(t, next%packed.PageRows == 0 || t.nextVisit(next, born) != next, "a run ends early, at %d", next)
		for i := range run.A {
			meddle(f, first+i)
			if run.A[i].N++; t.slots[first+i].hasA {
				t.slots[first+i].a++
			}
		}
	}
	require.Equal(t, -1, t.nextVisit(next, born))
}

func (t *trial) savedSlot() int {
	return rapid.SampledFrom(slices.Sorted(maps.Keys(t.saved))).Draw(t.T, "slot")
}

func (t *trial) save(slot int) {
	require.NoError(t, t.world.Save(slot))
	t.saved[slot] = t.clone()
}

func (t *trial) load(slot int) {
	t.world.Load(slot)
	t.model, t.dead = t.saved[slot].clone(), nil
}

func (t *trial) actions() map[string]func(*rapid.T) {
	inSystem := func(run func(f *sim.Frame)) func(*rapid.T) { return func(*rapid.T) { t.system(run) } }
	return map[string]func(*rapid.T){
		"": func(*rapid.T) { t.compare() },
		"despawn, then spawn": inSystem(func(f *sim.Frame) {
			for from, to := t.span(); from < to; from++ {
				t.despawn(f, from)
			}
			t.spawn(f, 0, 3)
		}),
		"spawn": inSystem(func(f *sim.Frame) {
			parts, at := t.parts(), 0
			for range rapid.SampledFrom([]int{1, 5, 70, 600}).Draw(t.T, "count") {
				at = t.spawn(f, at, parts)
			}
		}),
		"dress": inSystem(func(f *sim.Frame) {
			parts := t.parts()
			for from, to := t.span(); from < to; from++ {
				t.dress(f, from, parts)
			}
		}),
		"edit one": inSystem(func(f *sim.Frame) {
			if i, to := t.span(); i < to && t.slots[i].hasB {
				t.slots[i].b++
				betas.Mut(f, t.slots[i].id).N++
			}
			t.total++
			*total.Mut(f)++
		}),
		"table": inSystem(func(f *sim.Frame) {
			size := rapid.SampledFrom([]int{0, 1, 64, 65, 512, 700}).Draw(t.T, "rows")
			rows.Truncate(f, size)
			for t.rows = t.rows[:min(size, len(t.rows))]; len(t.rows) < size; t.rows = append(t.rows, t.total) {
				rows.Append(f, t.total)
			}
		}),
		"loop by entity": inSystem(t.loopByEntity),
		"loop by runs":   inSystem(t.loopByRuns),
		"save":           func(*rapid.T) { t.save(rapid.IntRange(0, 3).Draw(t.T, "slot")) },
		"load":           func(*rapid.T) { t.load(t.savedSlot()) },
		"hash": func(*rapid.T) {
			slot := t.savedSlot()
			image, err := snapshot.Parse(t.world.Encode(slot))
			require.NoError(t, err)
			require.Equal(t, image.Hash(), t.world.Hash(slot), "the incremental hash, and one from scratch")
		},
		"move to a fresh world": func(*rapid.T) {
			t.save(0)
			fresh := newWorld(t, toy, 1)
			for slot := range t.saved {
				require.NoError(t, fresh.Decode(slot, t.world.Encode(slot)))
				require.Equal(t, t.world.Hash(slot), fresh.Hash(slot))
			}
			t.world = fresh
			t.load(0)
		},
	}
}

func (t *trial) compare() {
	population, withA := 0, []sim.Entity{}
	for _, want := range t.slots {
		if want.id.IsNull() {
			continue
		}
		a, hasA := alphas.Get(t.world, want.id)
		b, hasB := betas.Get(t.world, want.id)
		if got := (thing{want.id, want.born, false, hasA, hasB, frozen.Has(t.world, want.id), a.N, b.N}); got != want {
			t.Fatalf("the world has %+v, and the model %+v", got, want)
		}
		if population++; hasA {
			withA = append(withA, want.id)
		}
	}
	require.Equal(t, population, t.world.Population())
	require.Equal(t, len(withA), alphas.Count(t.world))
	for e := range alphas.All(t.world) {
		if e != withA[0] {
			t.Fatalf("All yields %v before %v", e, withA[0])
		}
		withA = withA[1:]
	}
	require.Empty(t, withA)
	for _, e := range t.dead {
		require.False(t, t.world.Alive(e) || alphas.Has(t.world, e))
	}

	require.Equal(t, t.total, total.Get(t.world))
	require.Equal(t, len(t.rows), rows.Len(t.world))
	for i, row := range rows.All(t.world) {
		if row != t.rows[i] {
			t.Fatalf("row %d is %d, and in the model %d", i, row, t.rows[i])
		}
	}
}

func TestAnySequenceAgreesWithTheModel(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		t := &trial{T: rt, world: newWorld(rt, toy, 1), saved: map[int]model{}}
		t.save(0)
		for range 3 {
			rt.Repeat(t.actions())
		}
	})
}
