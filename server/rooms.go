package server

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/server/internal/traversal"
)

// rooms holds every room by name. Its one lock also guards the rooms and their
// members, and is never held across anything that waits: a client, the log or a hook.
type rooms struct {
	config Config
	hooks  chan struct{} // holds one for each call of Vacancy that has not returned

	probeTime  time.Duration // to answer a ping on which someone waits
	resumeTime time.Duration // for the players of an empty room to come back, once others want it

	meters   *meters
	draining atomic.Bool
	others   atomic.Pointer[map[string]notice] // the servers of the cluster, by address

	mu         sync.Mutex
	byName     map[string]*room
	byCode     map[string]*room
	filling    map[string]*room // by the key of its queue
	listings   map[*room]signal.Listing
	opened     map[netip.Prefix]int // how many rooms each network has
	traversal  *traversal.Server    // nil without UDP
	iceAddress string
	lastID     uint64
	deferred   []func() // to run once the lock is released
}

func newRooms(c Config) *rooms {
	rs := &rooms{
		config: c, hooks: make(chan struct{}, c.MaxConnections), meters: &meters{refusals: map[string]int64{}},
		probeTime: c.Timeout / 10 * 3, resumeTime: c.Timeout / 10,
		byName: map[string]*room{}, byCode: map[string]*room{}, filling: map[string]*room{},
		listings: map[*room]signal.Listing{}, opened: map[netip.Prefix]int{},
	}
	rs.others.Store(new(map[string]notice))
	return rs
}

func (rs *rooms) unlock() {
	deferred := rs.deferred
	rs.deferred = nil
	rs.mu.Unlock()
	for _, do := range deferred {
		do()
	}
}

func (rs *rooms) newID() uint64 {
	rs.lastID++
	return rs.lastID
}

// change alters a member's room, unless the member has moved on from this line.
// That happens when what it says crosses its dismissal.
func (rs *rooms) change(m *member, l line, do func(*room) (changed bool)) {
	rs.mu.Lock()
	defer rs.unlock()
	if m.line != l {
		return
	}
	if m.room.now = time.Now(); do(m.room) {
		m.room.settle()
	}
}

func (rs *rooms) report(m *member, l line, said signal.Message) {
	rs.change(m, l, func(*room) bool { return m.report(said) })
}

func (rs *rooms) leave(m *member, l line) {
	rs.change(m, l, func(r *room) bool {
		r.remove(m)
		return true
	})
}

func (rs *rooms) lose(m *member, l line, resumable bool) {
	rs.change(m, l, func(r *room) bool {
		r.lose(m, resumable)
		return true
	})
}

// forward builds a new message, so that the sender chooses nothing but the content.
func (rs *rooms) forward(m *member, l line, said signal.Message) {
	data := signal.Message{Type: signal.Signal, Link: said.Link, Kind: said.Kind, Text: said.Text}.Encode()
	rs.change(m, l, func(r *room) bool {
		if p := m.pair(said.Link); p != nil {
			if near, far := p.sides(m); far.member.line != nil && near.spent.Take(signalRate, len(data), r.now) {
				far.member.line.pass(data)
			}
		}
		return false
	})
}

// wake settles a room that still exists, after a change if there is one.
func (rs *rooms) wake(r *room, change func()) {
	rs.mu.Lock()
	defer rs.unlock()
	if rs.byName[r.name] != r {
		return
	}
	if r.now = time.Now(); change != nil {
		change()
	}
	r.settle()
}

func (rs *rooms) wakeAll(change func(*room)) {
	rs.mu.Lock()
	all := slices.Collect(maps.Values(rs.byName))
	rs.unlock()
	for _, r := range all {
		rs.wake(r, func() { change(r) })
	}
}

// closeAll gives up the places that are held.
func (rs *rooms) closeAll() {
	rs.wakeAll(func(r *room) {
		for m := range r.each(func(m *member) bool { return m.line == nil }) {
			r.remove(m)
		}
	})
}

func (rs *rooms) drain() {
	rs.draining.Store(true)
	rs.wakeAll(func(*room) {})
}

func (rs *rooms) count() int {
	rs.mu.Lock()
	defer rs.unlock()
	return len(rs.byName)
}

func (rs *rooms) offerTraversal(t *traversal.Server, address string) {
	rs.mu.Lock()
	defer rs.unlock()
	rs.traversal, rs.iceAddress = t, address
}
