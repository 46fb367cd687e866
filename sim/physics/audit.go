package physics

// audit deals with the bodies, shapes and joints that the game has despawned by itself.
func (st *step) audit() {
	f, sc := st.f, st.sc
	expected := st.globals.Get(f).census
	if st.count() == expected {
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
	for _, row := range st.resting.All(f) {
		if sc.shape(row.shapeA) == nil || sc.shape(row.shapeB) == nil {
			st.wakeIfThere(f, row.a)
			st.wakeIfThere(f, row.b)
			st.globals.Mut(f).stirred = true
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
