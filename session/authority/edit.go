package authority

import (
	"cmp"
	"errors"
)

// errWait says that a request must wait for the store, or would overtake one that does.
var errWait = errors.New("wait")

func errNoObject(id ObjectID) error { return refuse(ErrUnknown, "there is no object %d", id) }

// An edit is the effect of a request that has been accepted. If it has anything to store, it takes
// effect only once that is on disk, so no client ever sees what a crash could undo.
type edit struct {
	object  *object // that is busy meanwhile
	put     []record
	removed []ObjectID
	whole   bool // it is too large a change for any other to go with it

	apply, undo func()
	answer      ObjectID

	by     *visitor
	number uint32
}

func (e *edit) stored() bool { return e.whole || len(e.put)+len(e.removed) > 0 }

// carryOut reports whether it has dealt with a request.
func (r *Room) carryOut(v *visitor, q *request) bool {
	if v.staged > 0 && !r.wouldStore(q) || r.sealed && r.wouldStore(q) {
		return false
	}
	e, err := r.consider(v, q)
	if errors.Is(err, errWait) {
		return false
	}
	if e.by, e.number = v, q.Number; err == nil && e.stored() && r.store != nil {
		r.stage(&e)
	} else {
		r.finish(&e, err)
	}
	return true
}

// wouldStore reports whether a request, if it is accepted, goes to the store behind those before it.
func (r *Room) wouldStore(q *request) bool {
	o := r.objects[q.Object.ID]
	switch q.Verb {
	case doInstantiate:
		return q.Object.Kind == Persistent
	case doSetKind:
		return o != nil && (o.kind == Persistent) != (q.Object.Kind == Persistent)
	case doSet, doDestroy:
		return o != nil && o.kind == Persistent
	}
	return false
}

func (r *Room) finish(e *edit, err error) {
	if err == nil && e.apply != nil {
		e.apply()
	} else if err != nil && e.undo != nil {
		e.undo()
	}
	if e.number != 0 || err != nil {
		r.tellOnly(e.by, item{Topic: answered, Number: e.number, Object: objectState{ID: e.answer}, Verdict: verdictOf(err)})
	}
}

func (r *Room) consider(v *visitor, q *request) (edit, error) {
	switch {
	case q.Verb == doLeave:
		return edit{}, nil
	case q.Verb >= doKick && !v.access.Operator:
		return edit{}, refuse(ErrDenied, "only an operator may do that")
	case q.Verb >= doKick:
		return r.obey(v, q)
	case q.Verb == doHandle:
		return edit{}, v.handle(q.Name)
	case v.id == 0:
		return edit{}, refuse(ErrDenied, "an observer is not a player")
	case q.Verb == doInstantiate:
		return r.instantiate(v, &q.Object)
	case q.Verb == doCall:
		return edit{}, r.passOn(v, q)
	case q.Verb == doSetProfile:
		return r.setProfile(v, q.Object.Variables)
	}

	switch o := r.objects[q.Object.ID]; {
	case o == nil:
		return edit{}, errNoObject(q.Object.ID)
	case o.busy:
		return edit{}, errWait
	case q.Verb == doClaim:
		return r.claim(v, o, q.Object.Epoch)
	case o.owner != v:
		return edit{}, refuse(ErrNotOwner, "object %d belongs to %s", o.ID, o.owner.name)
	case q.Verb == doSet:
		return r.set(v, o, q.Object.Variables)
	case o.ID == v.avatar:
		return edit{}, refuse(ErrDenied, "an avatar is temporary, and goes only with its player")
	case q.Verb == doSetKind:
		return r.setKind(v, o, q.Object.Kind)
	case q.Verb == doDestroy:
		return r.destruction(o), r.validate(v, o, Action{Kind: Destroying})
	}
	return edit{}, refuse(ErrInvalid, "there is no request %d", q.Verb)
}

func (r *Room) instantiate(v *visitor, state *objectState) (edit, error) {
	switch o := r.scene[state.Key]; {
	case state.Kind > Persistent || state.Key != "" && state.Kind != Persistent:
		return edit{}, refuse(ErrInvalid, "an object cannot be of %v here", state.Kind)
	case o == nil:
	case o.busy:
		return edit{}, errWait
	case o.Destroyed:
		return edit{}, refuse(ErrDestroyed, "%q is gone from the scene", state.Key)
	default:
		return edit{answer: o.ID}, nil
	}
	o, err := r.draft(v, state)
	if err != nil {
		return edit{}, err
	}
	e := edit{object: o, answer: o.ID, apply: func() { r.add(o) }, undo: func() { r.release(o) }}
	if o.kind == Persistent {
		e.put = []record{o.record}
	}
	return e, nil
}

// draft gives an object its id, its key and its share of the limits. It is in the room after add.
func (r *Room) draft(v *visitor, state *objectState) (*object, error) {
	o := &object{record: state.record(), kind: state.Kind, owner: v}
	o.ID = 0
	if err := cmp.Or(o.check(), r.checkRoom(1, o.size())); err != nil {
		return nil, err
	}
	if o.Key == "" && v.made >= r.config.ObjectsPerPlayer {
		return nil, refuse(ErrLimit, "a player may make %d objects", r.config.ObjectsPerPlayer)
	}
	if err := r.validate(v, o, Action{Kind: Instantiating, values: o.Variables}); err != nil {
		return nil, err
	}
	if o.ID = r.nextID; o.Key == "" {
		o.maker = v
		v.made++
	}
	r.reserve(o)
	return o, nil
}

func (r *Room) checkRoom(objects, bytes int) error {
	switch {
	case objects > 0 && r.count+objects > r.config.MaxObjects:
		return refuse(ErrLimit, "the room may have %d objects", r.config.MaxObjects)
	case bytes > 0 && r.bytes+bytes > maxRoomBytes:
		return refuse(ErrLimit, "the objects of a room may take %d MiB", maxRoomBytes>>20)
	}
	return nil
}

func (r *Room) reserve(o *object) {
	if r.count, r.bytes, r.nextID = r.count+1, r.bytes+o.size(), max(r.nextID, o.ID+1); o.Key != "" {
		r.scene[o.Key] = o
	}
}

func (r *Room) release(o *object) {
	if r.count, r.bytes = r.count-1, r.bytes-o.size(); o.maker != nil {
		o.maker.made--
	}
	delete(r.scene, o.Key)
}

func (r *Room) add(o *object) {
	if !o.Destroyed {
		r.objects[o.ID] = o
		r.tell(item{Topic: appeared, Object: o.state()})
	} else {
		r.tell(item{Topic: buried, Object: o.state()})
	}
}

func (r *Room) destruction(o *object) edit {
	e := edit{object: o, apply: func() {
		if r.destroy(o); o.Key != "" {
			grave := &object{record: o.tombstone(), kind: Persistent}
			r.reserve(grave)
			r.add(grave)
		}
	}}
	if o.Key != "" {
		e.put = []record{o.tombstone()}
	} else if o.kind == Persistent {
		e.removed = []ObjectID{o.ID}
	}
	return e
}

func (r *Room) destroy(o *object) {
	r.release(o)
	delete(r.objects, o.ID)
	r.tell(item{Topic: vanished, Object: objectState{ID: o.ID}})
}

func (r *Room) set(v *visitor, o *object, changes []pair) (edit, error) {
	after, proposed := o.record, values(nil).with(changes)
	after.Variables = o.Variables.with(changes)
	growth := after.size() - o.size()
	err := cmp.Or(after.Variables.check(maxObject), r.checkRoom(0, growth))
	if err == nil {
		err = r.validate(v, o, Action{Kind: Setting, values: proposed})
	}
	if err != nil {
		return edit{}, err
	}
	r.bytes += growth
	e := edit{object: o, undo: func() { r.bytes -= growth }, apply: func() {
		o.Variables = after.Variables
		r.tell(item{Topic: amended, Object: objectState{ID: o.ID, Variables: proposed.pairs()}})
	}}
	if o.kind == Persistent {
		e.put = []record{after}
	}
	return e, nil
}

func (r *Room) setKind(v *visitor, o *object, kind Kind) (edit, error) {
	e := edit{object: o, apply: func() {
		o.kind = kind
		r.markUnsaved(o)
		r.tell(item{Topic: rekinded, Object: objectState{ID: o.ID, Kind: kind}})
	}}
	switch {
	case kind > Persistent:
		return e, refuse(ErrInvalid, "there is no %v", kind)
	case o.Key != "" && kind != Persistent:
		return e, refuse(ErrDenied, "an object of the scene is persistent")
	case kind == Persistent && o.kind != Persistent:
		e.put = []record{o.record}
	case kind != Persistent && o.kind == Persistent:
		e.removed = []ObjectID{o.ID}
	}
	return e, r.validate(v, o, Action{Kind: ChangingKind, NewKind: kind})
}

func (r *Room) claim(v *visitor, o *object, epoch uint32) (edit, error) {
	switch {
	case o.owner == v:
		return edit{}, nil
	case o.kind < Shared:
		return edit{}, refuse(ErrNotShared, "object %d is %v", o.ID, o.kind)
	case epoch < o.ownedSince:
		return edit{}, refuse(ErrTaken, "object %d has just gone to %s", o.ID, o.owner.name)
	}
	return edit{apply: func() { r.hand(o, v) }}, r.validate(v, o, Action{Kind: Requesting})
}

func (r *Room) setProfile(v *visitor, changes []pair) (edit, error) {
	after, proposed := v.profile.with(changes), values(nil).with(changes)
	if err := after.check(maxProfile); err != nil {
		return edit{}, err
	}
	return edit{apply: func() {
		v.profile = after
		r.tell(item{Topic: profiled, Player: v.id, Object: objectState{Variables: proposed.pairs()}})
	}}, r.validate(v, nil, Action{Kind: SettingProfile, values: proposed})
}
