package authority

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// A whole entry is written after so many others, or once those take more than it did and minJournal.
const maxEntries, minJournal = 200, 256 << 10

// A keeper is where a room stands with its store. Edits that come during a write go together in the next.
type keeper struct {
	store   Store
	staged  []*edit
	sealed  bool // nothing more may be staged, since an import is being written or has just been wanted
	wanted  bool
	unsaved []*object
	saveAt  time.Duration

	writing bool
	edits   []*edit // in that write
	whole   bool
	size    int

	entries, journal, base int // since the last whole one; their bytes; its own
}

// load reads the entries of the store.
func (r *Room) load(entries [][]byte) error {
	stored := map[ObjectID]record{}
	for i, entry := range entries {
		a, err := parseArchive(entry)
		if err == nil {
			err = a.applyTo(stored)
		}
		if err != nil {
			return refuse(ErrStore, "entry %d of %d cannot be read: %v", i+1, len(entries), err)
		}
		r.game, r.nextID = a.Game, max(r.nextID, a.NextID)
		r.wrote(len(entry), i == 0)
	}
	for _, id := range slices.Sorted(maps.Keys(stored)) {
		o := &object{record: stored[id], kind: Persistent}
		if other := r.scene[o.Key]; other != nil {
			return refuse(ErrStore, "objects %d and %d have the key %q", other.ID, id, o.Key)
		}
		if r.reserve(o); !o.Destroyed {
			r.objects[id] = o
		}
	}
	// A room that went on from either of these would write what it could not read again.
	if err := checkName("game", r.game); err != nil && len(stored) > 0 {
		return refuse(ErrStore, "the last entry cannot be read: %v", err)
	}
	if r.nextID > maxObjectID/4*3 { // an import stops at a half
		return refuse(ErrStore, "its entries leave too few ids: the next is %d", r.nextID)
	}
	return nil
}

func (a *archive) applyTo(stored map[ObjectID]record) error {
	for _, id := range a.Removed {
		delete(stored, id)
	}
	for _, put := range a.Objects {
		stored[put.ID] = put
	}
	for _, moved := range a.Moved {
		o, there := stored[moved.ID]
		if !there || moved.Transform.check() != nil {
			return fmt.Errorf("it moves object %d, which is not there, or to nowhere", moved.ID)
		}
		o.Transform = moved.Transform.whole()
		stored[moved.ID] = o
	}
	return nil
}

func (k *keeper) wrote(size int, whole bool) {
	if k.entries, k.journal = k.entries+1, k.journal+size; whole {
		k.entries, k.journal, k.base = 0, 0, size
	}
}

// persistent returns what the store should have, oldest first.
func (r *Room) persistent() (all []*object) {
	for o := range inOrder(r.objects) {
		if o.kind == Persistent {
			all = append(all, o)
		}
	}
	for o := range inOrder(r.scene) {
		if o.Destroyed {
			all = append(all, o)
		}
	}
	return all
}

func (r *Room) stage(e *edit) {
	if e.by.staged++; e.object != nil {
		e.object.busy = true
	}
	r.staged = append(r.staged, e)
}

func (r *Room) markUnsaved(o *object) {
	if o.kind == Persistent && !o.unsaved && r.store != nil {
		if len(r.unsaved) == 0 {
			r.saveAt = r.now + r.config.SaveInterval
		}
		o.unsaved, r.unsaved = true, append(r.unsaved, o)
	}
}

// save begins a write, if one is due.
func (r *Room) save() {
	due := len(r.unsaved) > 0 && (r.now >= r.saveAt || len(r.players) == 0)
	if !r.writing && r.err == nil && (len(r.staged) > 0 || due) {
		r.edits, r.staged = r.staged, nil
		large := slices.ContainsFunc(r.edits, func(e *edit) bool { return e.whole })
		r.write(large || r.base == 0 || r.entries >= maxEntries || r.journal > max(r.base, minJournal), due)
	}
	r.sealed, r.wanted = r.wanted || r.writing && slices.ContainsFunc(r.edits, func(e *edit) bool { return e.whole }), false
}

func (r *Room) write(whole, withMoves bool) {
	a := archive{Game: r.game, NextID: r.nextID}
	for _, e := range r.edits {
		for _, put := range e.put {
			if o := r.objects[put.ID]; o != nil && !put.Destroyed && !e.whole {
				put.Transform = o.Transform
			}
			a.Objects = append(a.Objects, put)
		}
		a.Removed = append(a.Removed, e.removed...)
	}
	if whole || withMoves {
		for _, o := range r.unsaved {
			if o.unsaved = false; !whole && !o.busy && o.kind == Persistent && r.objects[o.ID] == o {
				a.Moved = append(a.Moved, record{ID: o.ID, Transform: o.Transform})
			}
		}
		r.unsaved = nil
	}
	if whole {
		stored := map[ObjectID]record{}
		for _, o := range r.persistent() {
			stored[o.ID] = o.record
		}
		_ = a.applyTo(stored) // it has no moves
		a.Objects, a.Removed = slices.Collect(maps.Values(stored)), nil
	}
	entry := a.encode("")
	r.writing, r.whole, r.size = true, whole, len(entry)
	r.store.Append(entry, whole)
}

// Saved says how the store's latest Append has ended. After ErrStoreFull the store must be as it was, and
// the requests are refused. After any other error nobody knows, so the room ends.
func (r *Room) Saved(err error) {
	r.writing = false
	switch full := errors.Is(err, ErrStoreFull); {
	case err == nil:
		r.wrote(r.size, r.whole)
	case full && !r.whole: // which may take less room than what it replaces
		r.write(true, true)
		return
	case full:
		r.entries = maxEntries // so the next is whole, and has the transforms that were in this one
	default:
		r.err = fmt.Errorf("%w: %w", ErrStore, err)
		err, r.edits, r.staged = r.err, append(r.edits, r.staged...), nil
		for _, v := range r.visitors {
			v.dismiss(r.err)
		}
	}
	for _, e := range r.edits {
		if e.by.staged--; e.object != nil {
			e.object.busy = false
		}
		r.finish(e, err)
	}
	r.edits = nil
}
