package sim

// A local is a handle's memory in one world, outside the state.
type local interface {
	// begin is called before the systems of each step.
	begin(s *state)
}

// A localKey finds a handle's local, of type L, in any world of its game.
type localKey[L local] struct {
	rules  *Rules
	number int
}

func declareLocal[L local](r *Rules, create func() L) localKey[L] {
	r.locals = append(r.locals, func() local { return create() })
	return localKey[L]{r, len(r.locals) - 1}
}

func (k localKey[L]) in(s *state) L {
	if s.rules != k.rules {
		panic("sim: a handle belongs to another game: declare it with the rules of this one")
	}
	return s.locals[k.number].(L)
}
