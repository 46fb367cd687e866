// Package lag lets a system ask where things were as a player saw them.
//
// A client that interpolates draws the others a little in the past, and aims at what it draws. So
// it puts in its input how many frames old that picture was: see reconcile.Policy.Stamp. The
// system that judges the shot looks so far back in a [History].
//
// The history is state and the age is input, so the result is the same in a replay. Under
// rollback the age stays 0, which is the present.
package lag

import (
	"iter"

	"github.com/retick/retick/sim"
)

// A History keeps one T of an entity, such as its position, for as many frames as R has room for.
// That bounds how far back a player can claim to have seen.
type History[T any, R sim.Capacity[T]] struct {
	tracks *sim.ComponentHandle[track[T, R]]
}

type track[T any, R sim.Capacity[T]] struct {
	First, Last int32 // the frames of the states from and up to which it has been kept
	Values      R     // by frame, in a ring
}

// Declare declares a history, as in Declare[fixed.Vec, [32]fixed.Vec](rules, "Places"). It is a component
// of that name, so it goes with its entity, and is hidden with it.
func Declare[T any, R sim.Capacity[T]](r *sim.Rules, name string) History[T, R] {
	return History[T, R]{sim.Component[track[T, R]](r, sim.Named(name))}
}

// Record notes an entity's value in the state that this step leads to. Call it in each step, after
// the entity has moved. A step without it, as while the entity is dead, starts the history anew.
func (h History[T, R]) Record(f *sim.Frame, e sim.Entity, value T) {
	frame := int32(f.Frame()) + 1
	t := h.tracks.Mut(f, e)
	if t == nil || t.Last != frame-1 && t.Last != frame {
		t = h.tracks.Set(f, e, track[T, R]{First: frame})
	}
	t.Last, t.Values[uint(frame)%uint(len(t.Values))] = frame, value
}

// At returns an entity's value in the state that came age frames before the one that this step
// began from, and whether it had one. A greater age than there is room for gets the oldest.
func (h History[T, R]) At(v sim.View, e sim.Entity, age int) (value T, ok bool) {
	if t, ok := h.tracks.Get(v, e); ok {
		return t.at(v.Frame(), age)
	}
	return value, false
}

// All yields each entity for which At gives a value, with that value.
func (h History[T, R]) All(v sim.View, age int) iter.Seq2[sim.Entity, T] {
	return func(yield func(sim.Entity, T) bool) {
		for e, t := range h.tracks.All(v) {
			if value, ok := t.at(v.Frame(), age); ok && !yield(e, value) {
				return
			}
		}
	}
}

func (t *track[T, R]) at(now, age int) (value T, ok bool) {
	// One place in the ring may already be that of the next state.
	frame := now - max(min(age, len(t.Values)-2), 0)
	if frame < max(int(t.First), 0) || frame > int(t.Last) {
		return value, false
	}
	return t.Values[frame%len(t.Values)], true
}
