package physics

import (
	"cmp"
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A body is still while no point of it is faster than this.
const sleepSpeed = geom.Metre / 20

// patience is how many steps a body must be still before it can sleep: half a second.
func (st *step) patience() uint32 { return uint32(st.f.TickRate()+1) / 2 }

// Awake reports whether e is a body that the next step will move. Dynamic bodies fall asleep
// when they and all that they touch have been still for half a second, and so does a
// kinematic one that has stopped. Then they cost nothing to step, save or hash.
func (s *Space) Awake(v sim.View, e sim.Entity) bool { return s.awake.Has(v, e) }

// wake wakes a body that can move. The next step wakes those that it fell asleep with.
func (s *Space) wake(f *sim.Frame, r *record) {
	if r.kind == StaticKind {
		return
	}
	s.bodies.Mut(f, r.entity).idle = 0
	if !r.awake {
		s.awake.Set(f, r.entity)
		s.scene.Get(f).setAwake(r, true)
		s.globals.Mut(f).stirred = true
	}
}

func (s *Space) wakeAll(f *sim.Frame) {
	sc := s.scene.Get(f)
	for e := range s.allBodies.All(f) {
		s.wake(f, sc.body(e))
	}
}

// disturb wakes the bodies that a shape may touch.
func (s *Space) disturb(f *sim.Frame, sc *scene, c *collider) {
	sc.found = sc.near(sc.found[:0], c.box.Grown(geom.Margin))
	for _, id := range sc.found {
		if other := sc.shapes.at[id]; !other.body.awake && other.body.kind != StaticKind && other.alive(f) {
			s.wake(f, other.body)
		}
	}
}

func (s *Space) disturbAround(f *sim.Frame, sc *scene, r *record) {
	for c := r.first; c != nil; c = c.next {
		if f.Alive(c.entity) {
			s.disturb(f, sc, c)
		}
	}
}

// bind notes that a contact or a joint lies between two bodies, and reports whether it needs
// solving. If one moves and the other sleeps, it wakes that.
func (st *step) bind(a, b *record) bool {
	switch {
	case a.moving && b.moving:
		if !st.options.NoSleep {
			st.links = append(st.links, [2]int32{a.mover, b.mover})
		}
	case a.moving && b.kind == DynamicKind:
		st.wake(st.f, b)
		return false
	case b.moving && a.kind == DynamicKind:
		st.wake(st.f, a)
		return false
	}
	return a.moving && a.kind == DynamicKind || b.moving && b.kind == DynamicKind
}

// keepAwake stops a body that a slow motor or belt drives from being taken for one at rest.
func (st *step) keepAwake(r *record) {
	if r.kind == DynamicKind {
		st.movers[r.mover].state.idle = 0
	}
}

// rouse wakes the islands of the bodies that have been woken, and brings back their contacts.
func (st *step) rouse() {
	if !st.globals.Get(st.f).stirred {
		return
	}
	st.islands = st.islands[:0]
	for e, b := range st.allBodies.All(st.f) {
		if !b.island.IsNull() && (st.sc.body(e).awake || b.kind != DynamicKind) {
			st.islands = append(st.islands, b.island)
		}
	}
	slices.SortFunc(st.islands, byIndex)
	for e, b := range st.allBodies.All(st.f) {
		if _, woken := slices.BinarySearchFunc(st.islands, b.island, byIndex); woken && !b.island.IsNull() {
			st.wake(st.f, st.sc.body(e))
			st.bodies.Mut(st.f, e).island = sim.Entity{}
		}
	}
	st.recallContacts()
	st.globals.Mut(st.f).stirred = false
}

func byIndex(a, b sim.Entity) int { return cmp.Compare(a.Index(), b.Index()) }

// dormant reports whether a contact still holds, and neither of its bodies is awake.
func (sc *scene) dormant(row *contact) bool {
	a, b := sc.shape(row.shapeA), sc.shape(row.shapeB)
	return a != nil && b != nil && !a.body.awake && !b.body.awake && (a.body.kind != StaticKind || b.body.kind != StaticKind)
}

func (st *step) recallContacts() {
	count, had := st.resting.Len(st.f), len(st.previous)
	for i := count - 1; i >= 0; i-- {
		if row := st.resting.Get(st.f, i); !st.sc.dormant(&row) {
			st.previous = append(st.previous, row)
			count--
			*st.resting.Mut(st.f, i) = st.resting.Get(st.f, count)
		}
	}
	if len(st.previous) > had {
		st.resting.Truncate(st.f, count)
		slices.SortStableFunc(st.previous, func(a, b contact) int { return cmp.Compare(a.pair(), b.pair()) })
	}
}

// lull puts to sleep each island whose bodies have all been still for long enough.
func (st *step) lull() {
	movers := st.movers
	for i := range movers {
		movers[i].island = int32(i)
	}
	root := func(i int32) int32 {
		for movers[i].island != i {
			movers[i].island = movers[movers[i].island].island
			i = movers[i].island
		}
		return i
	}
	for _, link := range st.links {
		a, b := root(link[0]), root(link[1])
		movers[max(a, b)].island = min(a, b)
	}
	patience := st.patience()
	for i := range movers {
		if movers[i].state.idle < patience {
			movers[root(int32(i))].restless = true
		}
	}

	slept := false
	for i := range movers {
		if leader := &movers[root(int32(i))]; !leader.restless {
			movers[i].state.rest(leader.entity)
			st.awake.Remove(st.f, movers[i].entity)
			st.sc.setAwake(movers[i].record, false)
			slept = true
		}
	}
	if slept {
		st.rows = slices.DeleteFunc(st.rows, func(row contact) bool {
			return st.sc.dormant(&row) && st.resting.Append(st.f, row) >= 0
		})
	}
}

// rest stops a body that falls asleep.
func (b *Body) rest(island sim.Entity) {
	b.Velocity, b.Spin = fixed.Vec{}, fixed.Num{}
	if b.kind == DynamicKind {
		b.island = island
	}
}
