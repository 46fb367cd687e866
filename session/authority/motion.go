package authority

import (
	"slices"
	"time"
)

// motion is the objects of a room that have moved lately.
type motion struct {
	restless []*object
	movesAt  time.Duration
}

// stirring is where an object stands in that.
type stirring struct {
	listed, unsent, jumps bool
	movedAt               time.Duration
}

// takeMoves ignores those that come late: after another, or after the object has changed hands or gone.
func (r *Room) takeMoves(v *visitor, ms moves) {
	for m := range ms.all() {
		switch o := r.objects[m.object]; {
		case o == nil && m.object < r.nextID, o != nil && m.epoch < o.epoch:
		case o == nil:
			r.scold(v, m.object, errNoObject(m.object))
		case o.owner != v || m.epoch != o.epoch:
			r.scold(v, m.object, refuse(ErrNotOwner, "object %d", o.ID))
		case m.stamp > o.stamp:
			r.move(v, o, m)
		}
	}
}

func (r *Room) move(v *visitor, o *object, m move) {
	err := m.transform.check()
	if err == nil {
		err = r.validate(v, o, Action{Kind: Moving, Transform: m.transform})
	}
	if err != nil {
		r.scold(v, o.ID, err)
		r.hand(o, v)
		return
	}
	v.activeAt, o.Transform, o.stamp = r.now, m.transform, m.stamp
	if o.unsent, o.jumps, o.movedAt = true, o.jumps || m.jumps, r.now; !o.listed {
		o.listed, r.restless = true, append(r.restless, o)
	}
	r.markUnsaved(o)
}

// scold refuses a move, though not each of a flood.
func (r *Room) scold(v *visitor, id ObjectID, why error) {
	if r.now >= v.scoldAt {
		v.scoldAt = r.now + moveInterval
		r.tellOnly(v, item{Topic: answered, Object: objectState{ID: id}, Verdict: verdictOf(why)})
	}
}

// hand begins an epoch, in which an object has an owner and starts from where the room has it.
func (r *Room) hand(o *object, to *visitor) {
	if o.epoch++; o.owner != to {
		o.owner, o.ownedSince = to, o.epoch
	}
	o.stamp, o.unsent = 0, false
	r.tell(item{Topic: handed, Object: objectState{ID: o.ID, Owner: o.ownerID(), Epoch: o.epoch, Transform: packedTransform(o.Transform)}})
}

// sendMoves gives everyone the same datagrams. The last of an object's may be lost, so once it
// is still they are told where.
func (r *Room) sendMoves() {
	if r.now < r.movesAt {
		return
	}
	r.movesAt = max(r.movesAt+moveInterval, r.now+moveInterval/2)
	fresh := func(yield func(move) bool) {
		for _, o := range r.restless {
			if o.unsent && r.objects[o.ID] == o && !yield(move{o.ID, o.epoch, o.stamp, o.jumps, o.Transform}) {
				return
			}
		}
	}
	listeners := slices.DeleteFunc(slices.Collect(inOrder(r.visitors)), func(v *visitor) bool { return !v.listening })
	for part := range packMoves(fresh, movesRoom) {
		for _, v := range listeners {
			_ = movesType.SendUnreliable(r.hub, v.number, part) // a later one makes up for it
		}
	}
	r.restless = slices.DeleteFunc(r.restless, func(o *object) bool {
		if o.unsent, o.jumps, o.listed = false, false, r.now-o.movedAt < restTime; !o.listed && o.stamp > 0 && r.objects[o.ID] == o {
			r.tell(item{Topic: rested, Object: objectState{ID: o.ID, Epoch: o.epoch, Stamp: o.stamp, Transform: packedTransform(o.Transform)}})
		}
		return !o.listed
	})
}
