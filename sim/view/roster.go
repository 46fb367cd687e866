package view

import (
	"slices"

	"github.com/retick/retick/sim"
)

// horizon is how many steps back a roster remembers at most, even if none becomes final.
// It is far more than a session's window.
const horizon = 1024

// A birth is what identifies an entity across timelines, but for its ordinal.
type birth struct {
	frame int // of the first state that has it
	key   uint64
}

type standing uint8

const (
	alive  standing = iota
	dead            // a rollback may revive it
	undone          // its birth was taken back, and a resimulation may repeat it
	gone            // for good
)

// A life is one entity's time in a layer.
type life struct {
	entity   sim.Entity
	seen     uint64 // the last roll call that it answered
	standing standing
	shown    bool // it is in the state on show
	snaps    bool // a teleport of it has been simulated or taken back since then
	hasFrom  bool

	id       ID
	reported sim.Entity // by Changes, or null
	birth    birth
	died     int // the first state without it
	landed   int // no state after this one follows a teleport of it
	twin     *life

	from   Pose // where the latest timeline has it, at the frame on show
	motion motion
}

// A roster is who is in a layer in the state last reached, with as much of their past as a
// rollback can need.
type roster struct {
	lives     []*life // by ID
	byIndex   []*life // those alive
	living    int
	takenBack map[birth]*life // the first undone life of each birth; its twins follow it
	spare     []*life
	lastID    ID
	rollCall  uint64

	oldest    int // the earliest state to which it can go back
	frame     int // of the state last reached
	onShow    int // the frame last settled
	smoothing smoothing
}

func (r *roster) find(e sim.Entity) *life {
	if i := e.Index(); i < len(r.byIndex) && r.byIndex[i] != nil && r.byIndex[i].entity == e {
		return r.byIndex[i]
	}
	return nil
}

func (r *roster) enter(l *life) {
	i := l.entity.Index()
	r.byIndex = append(r.byIndex, make([]*life, max(i+1-len(r.byIndex), 0))...)
	r.byIndex[i], l.standing = l, alive
	r.living++
}

func (r *roster) leave(l *life, as standing) {
	if l.standing == alive {
		if i := l.entity.Index(); r.byIndex[i] == l { // or another has entered there
			r.byIndex[i] = nil
		}
		r.living--
	}
	l.standing = as
}

// admit returns the life of an entity that is new in this state.
func (r *roster) admit(e sim.Entity, key uint64) *life {
	born := birth{r.frame, key}
	l := r.takenBack[born]
	if l != nil {
		r.takenBack[born] = l.twin
	} else {
		if n := len(r.spare); n > 0 {
			l, r.spare = r.spare[n-1], r.spare[:n-1]
		} else {
			l = new(life)
		}
		r.lastID++
		*l = life{id: r.lastID, birth: born}
		r.lives = append(r.lives, l)
	}
	l.entity, l.landed = e, r.oldest
	r.enter(l)
	return l
}

// rewind takes back the steps from a frame on.
func (r *roster) rewind(frame int) {
	for _, l := range r.lives {
		switch {
		case l.standing == gone:
		case l.birth.frame > frame:
			r.leave(l, undone)
		case l.standing == dead && l.died > frame:
			r.enter(l)
		}
		if l.landed > frame {
			l.landed, l.snaps = frame, true
		}
		l.hasFrom = l.hasFrom && frame >= r.onShow
	}
	r.prune()
}

// cut forgets the past, since the state at a frame has another.
func (r *roster) cut(frame int) {
	r.oldest = frame
	for _, l := range r.lives {
		if l.standing != alive {
			l.standing = gone
		}
		l.birth.frame, l.landed, l.snaps, l.hasFrom = frame, frame, true, false
	}
	r.prune()
}

// buryAbsent ends the lives that missed the roll call.
func (r *roster) buryAbsent() {
	for _, l := range r.lives {
		if l.standing == alive && l.seen != r.rollCall {
			r.leave(l, dead)
			l.died = r.frame
		}
	}
	r.prune()
}

// mayReturn reports whether a life is in the layer, or a rollback could put it there.
func (r *roster) mayReturn(l *life) bool {
	switch l.standing {
	case dead:
		return l.died > r.oldest
	case undone:
		return l.birth.frame > r.oldest && r.rollCall-l.seen < 2*horizon // for rollbacks without end
	}
	return l.standing == alive
}

// prune lets go of the lives that neither the reader nor a rollback can ask for, and lists
// the undone ones that are left.
func (r *roster) prune() {
	undoneLeft := false
	r.lives = slices.DeleteFunc(r.lives, func(l *life) bool {
		if r.mayReturn(l) || l.shown || !l.reported.IsNull() {
			undoneLeft = undoneLeft || l.standing == undone
			return false
		}
		r.spare = append(r.spare, l)
		return true
	})
	clear(r.takenBack)
	if undoneLeft {
		for _, l := range slices.Backward(r.lives) {
			if l.standing == undone {
				l.twin, r.takenBack[l.birth] = r.takenBack[l.birth], l
			}
		}
	}
}
