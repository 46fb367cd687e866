package sim

import (
	"fmt"
	"iter"

	"github.com/retick/retick/snapshot"
)

const (
	defaultEventLimit = 1024
	maxEventLimit     = 1 << 20
)

// An EventPhase is what has become of an event.
type EventPhase uint8

// An event is Announced, and later either Confirmed or Cancelled.
const (
	Announced EventPhase = iota + 1 // it happens in the state on show, which may be a prediction
	Confirmed                       // its step is final
	Cancelled                       // a rollback took it back
)

// String returns the phase in lower case.
func (p EventPhase) String() string {
	if p < Announced || p > Cancelled {
		return fmt.Sprintf("phase %d", uint8(p))
	}
	return [...]string{"announced", "confirmed", "cancelled"}[p-Announced]
}

// An EventID is the same in each notice of one event, and belongs to no other event of
// any type in that world. It is never 0, and means nothing to another peer.
type EventID uint64

// A Notice tells the reader of an event's phase.
type Notice[T any] struct {
	ID    EventID
	Phase EventPhase
	Frame int // the step that emitted it
	// Data is the payload as it was announced, or if Confirmed, as it really was. Only a
	// Key lets the two differ.
	Data T
}

// EventOptions adjust a type of event. Each is optional.
type EventOptions[T any] struct {
	// Key says which events of a step are the same one when the step is run again. By
	// default the whole payload must be equal. Give a key if the payload holds something
	// that a correction may nudge, such as a position or a young entity.
	Key func(T) uint64

	// ConfirmedOnly keeps each event from the reader until it is Confirmed. It is for
	// what cannot be taken back, such as an achievement.
	ConfirmedOnly bool

	// Limit is how many events may wait for their steps to be final: 1,024 unless set.
	// Later ones are dropped. Twice as many notices may wait for the reader, and then the
	// oldest are dropped. Each world takes the memory for both when it is made.
	Limit int
}

// An EventHandle carries side effects, such as sounds, out of the simulation.
type EventHandle[T comparable] struct {
	key localKey[*eventLog[T]]
}

// Event declares a type of event, with a payload of plain data. Events are not state:
// declaring or emitting one changes no schema, manifest or hash.
//
// An event is identified by its step, its handle, its key, and its ordinal among those
// that are equal in all three.
func Event[T comparable](r *Rules, options ...EventOptions[T]) EventHandle[T] {
	r.admit("an event", false)
	_, err := snapshot.LayoutOf[T]()
	r.check(err)
	var chosen EventOptions[T]
	for _, chosen = range options {
		if chosen.Limit < 0 || chosen.Limit > maxEventLimit {
			r.fail(fmt.Errorf("an event's Limit is %d: leave it unset, or choose from 1 to %d", chosen.Limit, maxEventLimit))
		}
	}
	if chosen.Limit == 0 {
		chosen.Limit = defaultEventLimit
	}
	return EventHandle[T]{declareLocal(r, func() *eventLog[T] { return newEventLog(chosen) })}
}

// Emit says that an event happens in this step. One from Start or World.Run belongs to no
// step that could be taken back, and is confirmed at once.
func (h EventHandle[T]) Emit(f *Frame, data T) {
	s := f.open()
	switch log := h.key.in(s); {
	case s.seats == nil:
		log.tell(&s.audience, &occurrence[T]{frame: s.Frame(), data: data}, true)
	case !s.repeating():
		log.emit(s.Frame(), data)
	}
}

// Drain yields the notices that have not been read, oldest first, and forgets each. Call
// it once for each draw, however many ticks have passed.
//
// Notices come from World.Settle. In a world that has no session, each step's events are
// announced and confirmed when Advance returns.
func (h EventHandle[T]) Drain(w *World) iter.Seq[Notice[T]] {
	return func(yield func(Notice[T]) bool) {
		for unread := &h.key.in(w.state).unread; unread.count > 0; {
			if !yield(unread.pop()) {
				return
			}
		}
	}
}

// Dropped counts the emits and the notices for which the Limit has left no room. If it
// has risen, a sound may never be told that it is cancelled.
func (h EventHandle[T]) Dropped(w *World) int64 { return h.key.in(w.state).dropped }
