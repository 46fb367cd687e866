package server

import (
	"context"
	"iter"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
)

// A stage is how far a room's match has come.
type stage uint8

const (
	waiting    stage = iota // for players
	connecting              // the founders are linking up
	playing
)

// A room is a name, and those who have asked for it. Whatever happens is first
// noted in its members; settle then draws the consequences, and tells everyone.
type room struct {
	rooms   *rooms
	name    string
	code    string
	opener  origin
	members []*member // in order of arrival
	match

	life        context.Context
	cancel      func()
	placed      bool   // no other server has its name, so it may answer
	queue       string // the key of the queue that it is filling from, if any
	stopFilling func()

	switchboard sync.Mutex // guards its members' routes
	lastRoute   uint64

	now     time.Time
	changed bool      // settle must look again
	alarm   time.Time // when it next must, if nothing happens
	timer   *time.Timer
}

// A match is what a room forgets when its last player has gone.
type match struct {
	stage                       stage
	game, mode, terms, password string
	setup                       []byte
	size, least                 int // 0 until a player has come
	listed, hosted              bool
	seats                       int // of a host
	seed                        uint64
	founding                    *signal.Founding
	fill                        bool
	calls                       []time.Time // for bots that have not come
	handedOver                  time.Time   // when a stand-in last made way for a person who will not confirm
}

func (r *room) settle() {
	for r.changed = true; r.changed; {
		r.changed, r.alarm = false, time.Time{}
		r.expire()
		if r.rooms.draining.Load() && r.stage == waiting {
			r.dismissAll(r.rooms.elsewhere())
		}
		if !r.placed {
			break
		}
		r.endIfDeserted()
		r.answerKnocks()
		r.startIfReady()
		r.pairUp()
		r.judgeLinks()
	}
	r.callBots()
	r.showViews()
	r.relist()

	if r.timer != nil {
		r.timer.Stop()
	}
	if len(r.members) == 0 {
		r.close()
	} else if !r.alarm.IsZero() {
		r.timer = time.AfterFunc(r.alarm.Sub(r.now), func() { r.rooms.wake(r, nil) })
	}
}

// elapsed reports whether a wait is over. If not, the room will settle when it is.
func (r *room) elapsed(since time.Time, wait time.Duration) bool {
	due := since.Add(wait)
	if !due.After(r.now) {
		return true
	}
	if r.alarm.IsZero() || due.Before(r.alarm) {
		r.alarm = due
	}
	return false
}

// each yields the members that pass a test when their turn comes. The loop may remove any.
func (r *room) each(test func(*member) bool) iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for _, m := range slices.Clone(r.members) {
			if m.standing != gone && test(m) && !yield(m) {
				return
			}
		}
	}
}

func everyone(*member) bool { return true }

// first returns the earliest member that passes a test, or nil.
func (r *room) first(test func(*member) bool) *member {
	if i := slices.IndexFunc(r.members, test); i >= 0 {
		return r.members[i]
	}
	return nil
}

func (r *room) has(test func(*member) bool) bool { return r.first(test) != nil }

func (r *room) count(test func(*member) bool) (n int) {
	for _, m := range r.members {
		if test(m) {
			n++
		}
	}
	return n
}

// note logs once the lock is released.
func (r *room) note(message string, details ...slog.Attr) {
	r.rooms.deferred = append(r.rooms.deferred, func() {
		r.rooms.config.Logger.With("room", r.name).LogAttrs(context.Background(), slog.LevelInfo, message, details...)
	})
}

// expire drops those who owe an answer, frees the places that have been held long
// enough, and asks after those who are slow to come in.
func (r *room) expire() {
	for m := range r.each(everyone) {
		switch {
		case m.isProbed():
			if r.elapsed(m.probed, r.rooms.probeTime) {
				m.line.drop()
				r.lose(m, true)
			}
		case m.line == nil && r.elapsed(m.lost, r.rooms.config.Grace):
			r.remove(m)
		case m.isAwaited() && r.elapsed(m.heard, r.rooms.config.Timeout):
			m.probe()
		}
	}
}

func (r *room) lose(m *member, resumable bool) {
	if m.standing == entered {
		m.goAway(resumable)
	} else {
		r.remove(m)
	}
}

func (r *room) dismiss(m *member, why *refusal) {
	if m.line != nil {
		m.line.dismiss(why)
		r.note("refused", slog.String("code", string(why.code)), slog.String("reason", why.text))
	}
	r.remove(m)
}

func (r *room) dismissAll(why *refusal) {
	for m := range r.each(everyone) {
		r.dismiss(m, why)
	}
}

func (r *room) remove(m *member) {
	founder := r.stage == connecting && m.isLinking()
	if m.StandIn && m.standing != entered && !m.called.IsZero() {
		r.calls = append(r.calls, m.called) // or a bot that cannot connect would be called without a pause
	}
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	m.line, m.probed = nil, time.Time{}
	m.stepBack(gone)
	r.switchboard.Lock()
	m.copyRoutes()
	r.switchboard.Unlock()
	if founder {
		r.unseatFounders(refuse(signal.PeerLeft, "seat %d", m.seat))
	}
}

// endIfDeserted ends a match that nobody can play, or that only bots would see. Those
// who were on their way in stay, and begin the next.
func (r *room) endIfDeserted() {
	if !r.has((*member).isPerson) && r.size != 0 {
		r.end(refuse(signal.RoomClosed, "no person is left in room %q", r.name))
	} else if r.stage == playing && r.isDeserted() || r.stage == waiting && r.size != 0 && !r.has((*member).isQueued) && !r.callsHost() {
		r.end(refuse(signal.RoomClosed, "no player is left in room %q", r.name))
	}
}

// callsHost reports whether the room is one that a client has opened, for the server to find it a host.
func (r *room) callsHost() bool { return r.hosted && r.fill }

// isDeserted allows for players who have all lost the server and are playing on. But
// killed processes look the same, so they have little time once another player asks.
func (r *room) isDeserted() bool {
	wanted := r.has(func(m *member) bool { return m.isPerson() && !m.Watch && m.standing != entered })
	return !r.has(func(m *member) bool {
		return m.isSource() || m.mayPlay() && !m.novice && (!wanted || !r.elapsed(m.lost, r.rooms.resumeTime))
	})
}

func (r *room) end(why *refusal) {
	if r.stage == playing {
		r.note("match ended", slog.String("reason", why.text))
	}
	r.stage = waiting
	for m := range r.each(everyone) {
		if m.standing == entered || m.StandIn {
			r.dismiss(m, why)
		} else if !m.isKnocking() {
			m.stepBack(knocking)
		}
	}
	r.match = match{}
}
