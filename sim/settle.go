package sim

import "slices"

// An observer follows a world through its steps and rollbacks, and may only read it.
// Packages view and screen have one each. It hears nothing of a step that is run
// again after it became final.
type observer interface {
	// Reached is called with each new live state, before it is stepped from or shown. A
	// frame that is not past the last one takes back the steps from there on. jumped says
	// that the state does not belong with those before, as one that was decoded.
	Reached(jumped bool)
	// Teleported passes on a call of Frame.Teleported.
	Teleported(e Entity)
	// Settled says that the state last reached is the one to show. See World.Settle.
	Settled(final int)
}

// An audience is those who follow a world from outside its state, and what they are owed.
type audience struct {
	ledgers   []ledger
	observers []observer
	lastEvent EventID

	driven  bool   // Settle has been called, so the world no longer settles by itself
	final   int    // as last settled
	reach   int    // the last state that the steps taken lead to
	decoded []bool // by slot: it holds a state from elsewhere, not yet loaded

	loaded bool // since the last settling
	unseen bool // the observers have not been told of the live state
	jumped bool // nor that the state has jumped
}

func (a *audience) attended() bool { return len(a.ledgers)+len(a.observers) > 0 }

// Settle says that the live state is the one to show until the next call, and that the
// steps before frame final will never be taken back. Only the difference between two calls
// reaches the readers of events and the observers. A lower final than before starts a new
// line of play.
//
// A session calls it after every tick. A world on which it has never been called settles
// by itself after each Advance, Load and Run, with every step final.
func (w *World) Settle(final int) {
	w.driven = true
	if w.attended() {
		w.show(final)
	} else {
		w.final = final
	}
}

func (w *World) show(final int) {
	live := w.Frame()
	// With no step to take back, a load cannot have been a rollback.
	if final < w.final || w.loaded && w.reach == w.final {
		w.unseen, w.jumped = true, true
	}
	w.final, w.reach, w.loaded = final, live, false
	for _, l := range w.ledgers {
		l.settle(&w.audience, live, final)
	}
	w.reached()
	for _, o := range w.observers {
		o.Settled(final)
	}
}

// Observe adds an observer, and shows it the live state. stop removes it. Neither may be
// called from a system or an observer.
func (w worldBackstage) Observe(o observer) (stop func()) {
	if !w.attended() {
		w.reach = w.Frame()
	}
	if !w.driven {
		w.final = w.Frame()
	}
	w.observers = append(w.observers, o)
	o.Reached(true)
	o.Settled(w.final)
	return func() { w.observers = slices.DeleteFunc(w.observers, func(other observer) bool { return other == o }) }
}

// Teleported says that e has been put somewhere in this step without passing through what
// lies between, so that it is not drawn on the way. It changes no state.
func (f *Frame) Teleported(e Entity) {
	if s := f.open(); len(s.observers) > 0 && !s.repeating() {
		for _, o := range s.observers {
			o.Teleported(e)
		}
	}
}

// repeating reports whether the step from the live state is already final.
func (s *state) repeating() bool { return s.Frame() < s.final }

func (a *audience) reached() {
	if a.unseen {
		for _, o := range a.observers {
			o.Reached(a.jumped)
		}
		a.unseen, a.jumped = false, false
	}
}

// Observed reports whether the world has an observer.
func (w worldBackstage) Observed() bool { return len(w.observers) > 0 }

// Show tells the observers of the live state, unless they know it, or its step is final.
func (w worldBackstage) Show() {
	if w.unseen && !w.repeating() {
		w.reached()
	}
}

func (w *World) beforeStep() {
	if !w.repeating() {
		frame := w.Frame()
		for _, l := range w.ledgers {
			l.open(frame)
		}
	}
}

func (w *World) afterLoad(decoded bool) {
	w.loaded, w.jumped = true, w.jumped || decoded
	if w.Frame() > w.reach { // no step taken here leads to it
		w.jumped = true
		for _, l := range w.ledgers {
			l.revoke()
		}
	}
	w.afterChange()
}

func (w *World) afterChange() {
	w.unseen, w.reach = true, max(w.reach, w.Frame())
	if !w.driven {
		w.show(w.Frame())
	}
}

func (a *audience) markDecoded(slot int) {
	a.decoded = append(a.decoded, make([]bool, max(slot+1-len(a.decoded), 0))...)
	a.decoded[slot] = true
}

// clearDecoded reports whether a slot was marked.
func (a *audience) clearDecoded(slot int) (was bool) {
	if uint(slot) < uint(len(a.decoded)) {
		was, a.decoded[slot] = a.decoded[slot], false
	}
	return was
}
