package physics

import "github.com/retick/retick/sim"

// audit deals with the bodies, shapes and joints that the game has despawned by itself.
func (st *step) audit() {
	f, sc := st.f, st.sc
	expected := st.globals.Get(f).census
	if st.count() == expected {
		if sc.bodies.count > int(expected.bodies) || sc.shapes.count > int(expected.shapes) {
			st.survey(f, sc) // only a damaged census can hide a despawn
		}
		return
	}
	st.survey(f, sc)
	if st.count().joints != expected.joints {
		st.wakeAll(f) // nothing is left to tell which bodies they held
	}
	for e, shape := range st.allShapes.All(f) {
		if sc.body(shape.body) == nil && !st.bodies.Has(f, e) {
			f.Despawn(e)
		}
	}
	for e, b := range st.allBodies.All(f) {
		if r := sc.body(e); r.kind != StaticKind && r.countShapes() != b.shapes {
			// If what is left will not do, it keeps the mass that it had.
			left := &sc.bench.body
			*left = *b
			_ = sc.bench.reweigh(f, left, r, nil)
			left.shapes = r.countShapes()
			st.commit(f, sc, r, left)
		}
	}
	// What sleeps on a kinematic body that is awake has its contact in the first table.
	for _, table := range [...]sim.TableHandle[contact]{st.contacts, st.resting} {
		for _, row := range table.All(f) {
			if sc.shape(row.shapeA) == nil || sc.shape(row.shapeB) == nil {
				st.wakeIfThere(f, row.a)
				st.wakeIfThere(f, row.b)
				st.globals.Mut(f).stirred = st.globals.Get(f).stirred || table == st.resting
			}
		}
	}
	st.globals.Mut(f).census = st.count()
}

func (st *step) count() census {
	return census{int32(st.bodies.Count(st.f)), int32(st.shapes.Count(st.f)), int32(st.joints.Count(st.f))}
}

func (r *record) countShapes() (count uint32) {
	for c := r.first; c != nil; c = c.next {
		count++
	}
	return count
}
