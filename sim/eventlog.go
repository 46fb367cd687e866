package sim

import (
	"slices"
	"sort"
)

// A ledger is an eventLog without its type.
type ledger interface {
	// open begins a run of a step, which replaces any earlier one.
	open(frame int)
	// revoke takes back every event that is not final.
	revoke()
	// settle tells the reader how the steps before live differ from what it was told.
	settle(a *audience, live, final int)
}

// An eventLog is one world's events of one type. Frames only order its entries and never
// size anything, so a damaged clock can do no harm.
type eventLog[T comparable] struct {
	options EventOptions[T]
	pending []occurrence[T] // by frame, then as first emitted
	unread  mailbox[T]
	dropped int64

	// The open step's entries end at end, and those before next have been emitted again.
	next, end int
}

// An occurrence is an event whose step is not yet final.
type occurrence[T any] struct {
	id              EventID // 0 until the reader is told
	key             uint64
	frame           int
	undone          bool // the latest run of its step has not emitted it
	data, announced T
}

func newEventLog[T comparable](options EventOptions[T]) *eventLog[T] {
	return &eventLog[T]{
		options: options,
		pending: make([]occurrence[T], 0, options.Limit),
		unread:  mailbox[T]{ring: make([]Notice[T], 2*options.Limit)}, // the most that one settle can give
	}
}

func (l *eventLog[T]) begin(*state) {}

func (l *eventLog[T]) open(frame int) {
	if len(l.pending) == 0 { // as in most steps
		l.next, l.end = 0, 0
		return
	}
	first := sort.Search(len(l.pending), func(i int) bool { return l.pending[i].frame >= frame })
	l.next, l.end = first, first
	past := first
	for ; past < len(l.pending) && l.pending[past].frame == frame; past++ {
		if o := &l.pending[past]; o.id != 0 { // the rest can go unmentioned
			o.undone = true
			l.pending[l.end] = *o
			l.end++
		}
	}
	l.pending = slices.Delete(l.pending, l.end, past)
}

func (l *eventLog[T]) emit(frame int, data T) {
	var key uint64
	keyed := l.options.Key != nil
	if keyed {
		key = l.options.Key(data)
	}
	// A step mostly repeats itself in order, so the search mostly ends where it begins.
	for l.next < l.end && !l.pending[l.next].undone {
		l.next++
	}
	for i := l.next; i < l.end; i++ {
		if o := &l.pending[i]; o.undone && o.key == key && (keyed || o.data == data) {
			o.undone, o.data = false, data
			return
		}
	}
	if len(l.pending) == l.options.Limit {
		l.dropped++
		return
	}
	l.pending = slices.Insert(l.pending, l.end, occurrence[T]{key: key, frame: frame, data: data})
	l.end++
}

func (l *eventLog[T]) revoke() {
	for i := range l.pending {
		l.pending[i].undone = true
	}
}

func (l *eventLog[T]) settle(a *audience, live, final int) {
	kept := l.pending[:0]
	for i := range l.pending {
		o := &l.pending[i]
		if !o.undone && o.frame < live {
			if l.tell(a, o, o.frame < final); o.frame >= final {
				kept = append(kept, *o)
			}
		} else if o.id != 0 {
			l.post(Notice[T]{o.id, Cancelled, o.frame, o.announced})
		}
	}
	l.pending = kept
}

// tell gives the reader what it has not yet heard of an event that stands.
func (l *eventLog[T]) tell(a *audience, o *occurrence[T], final bool) {
	if o.id == 0 && (final || !l.options.ConfirmedOnly) {
		a.lastEvent++
		o.id, o.announced = a.lastEvent, o.data
		if !l.options.ConfirmedOnly {
			l.post(Notice[T]{o.id, Announced, o.frame, o.data})
		}
	}
	if final {
		l.post(Notice[T]{o.id, Confirmed, o.frame, o.data})
	}
}

func (l *eventLog[T]) post(n Notice[T]) {
	if l.unread.count == len(l.unread.ring) {
		l.unread.pop()
		l.dropped++
	}
	l.unread.push(n)
}

// A mailbox is a queue of notices in a ring.
type mailbox[T any] struct {
	ring         []Notice[T]
	first, count int
}

func (m *mailbox[T]) push(n Notice[T]) {
	m.ring[(m.first+m.count)%len(m.ring)] = n
	m.count++
}

func (m *mailbox[T]) pop() Notice[T] {
	n := m.ring[m.first]
	m.first = (m.first + 1) % len(m.ring)
	m.count--
	return n
}
