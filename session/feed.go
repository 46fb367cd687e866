package session

// A player feeds final frames to spectators, to joiners, and to members that have
// lost a recovery. A feed takes only what its link has room for, and its follower
// has asked for, so a slow one costs the player nothing.
const (
	feedBacklog = 128 << 10 // bytes in the link
	feedFrames  = 1024      // sent and not yet played
	feedBytes   = 4 << 20   // likewise

	messagesPerTick = 4
)

// A feed is a player's side of one follower's request.
type feed struct {
	id    int
	begun bool

	placed bool   // the follower has a state, which is that of cursor
	chain  uint64 // of that state
	astray bool   // it is the wrong one, so the follower needs another

	cursor int // the state up to which steps are sent
	played int // and up to which the follower has played them

	parcel *parcel // being sent
	chunk  int
	stated int // the frame of the last state sent
}

func (s *Session) readFollow(l *link, r *reader) verdict {
	f := &feed{id: r.Number(), placed: r.Flag(), astray: r.Flag(), cursor: r.frame(), chain: r.Word()}
	if !r.Done() || s.local == 0 {
		return malformed
	}
	if l.feed = f; f.id == 0 {
		l.feed = nil
	}
	return accepted
}

func (l *link) readProgress(r *reader) verdict {
	id, played := r.Number(), r.frame()
	switch f := l.feed; {
	case !r.Done():
		return malformed
	case f == nil || f.id != id || !f.begun:
		return stale
	case played < f.played || played > f.cursor:
		return malformed
	}
	l.feed.played = played
	return accepted
}

func (s *Session) canFeed() bool {
	return s.playing && (s.status == Finished || s.status == Running && !s.following)
}

// serve sends a link what is due of its feed, and the news of a finish.
func (s *Session) serve(l *link) {
	for range messagesPerTick {
		if l.feed == nil || !s.canFeed() || len(l.outbox) > 0 || l.wire.Backlog() >= feedBacklog || !s.feedOnce(l, l.feed) {
			break
		}
	}
	if s.status == Finished && !l.told {
		l.told = true
		l.post(s.newMessage(kindFinished))
	}
}

// feedMessage starts a message of a feed, in memory that the next one reuses.
func (s *Session) feedMessage(kind byte, f *feed) message {
	return append(s.scratch[:0], kind).numbers(s.config.Match, f.id)
}

// feedOnce sends the next message of a feed, and reports whether there was one.
func (s *Session) feedOnce(l *link, f *feed) bool {
	switch {
	case !f.begun:
		return s.beginFeed(l, f)
	case f.played < s.history.oldest:
		return s.deny(l, "it has fallen too far behind")
	case f.parcel != nil:
		s.scratch = append(s.feedMessage(kindChunk, f), s.packer.chunk(f.parcel, f.chunk)...)
		l.post(s.scratch)
		if f.chunk++; f.chunk == f.parcel.chunkCount() {
			f.parcel = nil
		}
		return true
	case f.cursor == s.final:
		return false
	case !s.stateIsDue(f, f.cursor+1):
		return s.feedSteps(l, f)
	case f.played < f.stated: // a follower holds one state at a time
		return false
	}
	p := s.history.recoveryAt(f.cursor + 1)
	if p == nil {
		if s.now < l.snapshotAt && l.peer == nil && s.final != s.last {
			return false
		}
		p, l.snapshotAt = s.snapshotSince(s.final), s.now+s.interruption
	}
	s.feedState(l, f, p)
	return true
}

func (s *Session) beginFeed(l *link, f *feed) bool {
	switch {
	case !f.placed:
	case f.cursor > s.final:
		return false
	case f.cursor < s.history.oldest:
		return s.deny(l, "it has fallen too far behind")
	case f.chain != s.history.mark(f.cursor).chain:
		return s.deny(l, "it has followed another course of the match")
	}
	s.tickets++
	ticket := chained(s.ticket, uint64(s.tickets)*MaxPlayers+uint64(s.local.lowest())) | 1
	l.post(s.feedMessage(kindRoster, f).word(ticket).roster(&s.roster))
	if !f.placed {
		p := s.firstSnapshot(l)
		f.cursor = p.frame
		s.feedState(l, f, p)
	}
	f.begun, f.played = true, f.cursor
	return true
}

func (s *Session) deny(l *link, reason string) bool {
	l.post(s.feedMessage(kindDenial, l.feed).text(reason))
	l.feed = nil
	return false
}

// firstSnapshot returns the state with which a feed begins. A joiner's is the latest,
// so that a world which has played here before is not taken back past a final frame.
func (s *Session) firstSnapshot(l *link) *parcel {
	if l.seats == 0 || s.now < l.snapshotAt {
		return s.snapshotSince(max(s.history.oldest, s.final-s.interruption))
	}
	l.snapshotAt = s.now + s.interruption
	return s.snapshotSince(s.final)
}

// snapshotSince returns a final state no older than a frame. Followers that come
// together share one, so it is encoded and compressed once.
func (s *Session) snapshotSince(frame int) *parcel {
	if s.snapshot == nil || s.snapshot.frame < frame {
		state := s.at(s.final)
		s.snapshot = newParcel(s.final, state, false, s.game.Encode(state.slot))
	}
	return s.snapshot
}

// stateIsDue reports whether the step to a frame must wait for that frame's state. One that
// is astray never gets the latest step without: there may be no other until it is mended.
func (s *Session) stateIsDue(f *feed, frame int) bool {
	return frame > f.stated && (f.astray && frame == s.final || s.history.recoveryAt(frame) != nil)
}

func (s *Session) feedState(l *link, f *feed, p *parcel) {
	l.post(s.feedMessage(kindState, f).parcel(p))
	if f.astray, f.stated, f.chunk = false, p.frame, 0; p.size > 0 {
		f.parcel = p
	}
}

func (s *Session) feedSteps(l *link, f *feed) bool {
	h, end := &s.history, f.cursor
	// The follower plays on to a saved state at a time, so it always gets that far.
	hasRoom := func() bool {
		return end-f.played < s.config.SaveEvery || end-f.played < feedFrames && len(h.between(f.played, end)) < feedBytes
	}
	for end < s.final && hasRoom() && len(h.between(f.cursor, end)) < chunkBytes && !s.stateIsDue(f, end+1) {
		end++
	}
	if end == f.cursor {
		return false
	}
	s.scratch = append(s.feedMessage(kindSteps, f).numbers(end-f.cursor), h.between(f.cursor, end)...)
	l.post(s.scratch)
	f.cursor = end
	return true
}
