package authority

import (
	"cmp"
	"slices"
)

func errNoPlayer(id PlayerID) error { return refuse(ErrUnknown, "there is no player %v", id) }

// Kick puts a player out, and tells everyone why. It may come back.
func (r *Room) Kick(id PlayerID, reason string) error {
	v := r.player(id)
	if v == nil {
		return errNoPlayer(id)
	}
	v.dismiss(refuse(ErrKicked, "%s", cmp.Or(reason, "by an operator")))
	return nil
}

// Mute has a player's calls refused while it stays, or allowed again.
func (r *Room) Mute(id PlayerID, mute bool) error {
	v, news := r.player(id), item{Topic: muted, Player: id}
	if v == nil {
		return errNoPlayer(id)
	}
	if v.muted = mute; mute {
		news.Number = 1
	}
	r.tell(news)
	return nil
}

// Announce tells everyone a text of up to 1,000 bytes.
func (r *Room) Announce(text string) error {
	if len(text) > maxText {
		return refuse(ErrLimit, "an announcement has up to %d bytes, not %d", maxText, len(text))
	}
	r.tell(item{Topic: announced, Name: text})
	return nil
}

// obey considers an operator's request.
func (r *Room) obey(v *visitor, q *request) (edit, error) {
	switch q.Verb {
	case doKick:
		return edit{}, r.Kick(q.Player, q.Name)
	case doMute, doUnmute:
		return edit{}, r.Mute(q.Player, q.Verb == doMute)
	case doAnnounce:
		return edit{}, r.Announce(q.Name)
	case doUpload:
		if v.upload = append(v.upload, q.Data...); len(v.upload) > MaxArchive {
			v.upload = nil
			return edit{}, refuse(ErrLimit, "an archive may have %d MiB", MaxArchive>>20)
		}
		return edit{}, nil
	case doImport, doReplace:
		if r.sealed, r.wanted = true, true; r.writing || len(r.staged) > 0 {
			return edit{}, errWait
		}
		data := v.upload
		v.upload = nil
		return r.restore(data, q.Verb == doReplace)
	}
	return edit{}, refuse(ErrInvalid, "there is no request %d", q.Verb)
}

func (r *Room) restore(data []byte, replaces bool) (edit, error) {
	a, err := parseArchive(data)
	if err != nil {
		return edit{}, refuse(ErrInvalid, "the archive: %v", err)
	}
	var outgoing, incoming []*object
	e, count, bytes := edit{whole: true, put: a.Objects}, len(a.Objects), 0
	if replaces {
		outgoing = r.persistent()
	}
	for _, o := range outgoing {
		e.removed, count, bytes = append(e.removed, o.ID), count-1, bytes-o.size()
	}
	taken := map[ObjectID]bool{}
	for _, o := range slices.Concat(r.persistent(), slices.Collect(inOrder(r.objects))) {
		taken[o.ID] = !replaces || o.kind != Persistent
	}
	for _, stored := range a.Objects {
		if stored.ID > maxObjectID/2 && stored.ID >= r.nextID {
			return edit{}, refuse(ErrInvalid, "object %d leaves too few ids for those after it: use one up to %d", stored.ID, ObjectID(maxObjectID/2))
		}
		if taken[stored.ID] || !replaces && r.scene[stored.Key] != nil {
			return edit{}, refuse(ErrTaken, "the room has an object with the id or the key of object %d", stored.ID)
		}
		incoming, bytes = append(incoming, &object{record: stored, kind: Persistent}), bytes+stored.size()
	}
	if len(incoming) > 0 && a.Game != r.game && (r.count > len(outgoing) || len(r.players) > 0) {
		return edit{}, refuse(ErrDenied, "the room is for %q, and the archive for %q", r.game, a.Game)
	}
	if err := r.checkRoom(count, bytes); err != nil {
		return edit{}, err
	}

	before := r.game
	for _, o := range incoming {
		r.game, r.nextID = a.Game, max(r.nextID, o.ID+1)
	}
	e.undo = func() { r.game = before }
	e.apply = func() { r.swap(outgoing, incoming) }
	return e, nil
}

func (r *Room) swap(outgoing, incoming []*object) {
	before := r.toldBytes
	epoch := uint32(0) // so that no move that is on its way is taken for one of an object that comes back
	for _, o := range outgoing {
		if epoch = max(epoch, o.epoch+1); o.Destroyed {
			r.release(o)
		} else {
			r.destroy(o)
		}
	}
	if r.tell(item{Topic: dedicated, Name: r.game}); len(outgoing) > 0 {
		r.tell(item{Topic: buried})
	}
	for _, o := range incoming {
		if o.epoch = epoch; len(r.players) > 0 {
			o.owner = r.players[0]
		}
		r.reserve(o)
		r.add(o)
	}
	r.imported = r.toldBytes - before
}
