package session

import (
	"errors"
	"fmt"
	"slices"
)

// maxBuffered is the most bytes of steps that a follower takes ahead of its play:
// a feed's allowance, and the largest steps from one saved state to the next.
const maxBuffered = feedBytes + (MaxSaveEvery+1)*(MaxPlayers<<16+1<<13)

// A follower is a peer's side of the feed that it takes final frames from.
type follower struct {
	following bool
	until     int // a member follows up to this frame, and then plays

	source    *link
	feedID    int
	fedAt     int // the tick on which the source was chosen, or last sent something
	fruitless int // sources tried since one last did
	starved   int // ticks for which no player has offered a feed
	abandoned bool
	ending    bool  // a player has finished, and the others will not wait long
	lastLoss  error // why the latest link to a player ended

	buffer   []byte // steps from the final state on
	playedTo int    // the offset in it of the step from the live state
	received int    // the state that they lead up to
	reported int    // the state that the source knows to be played
	arriving *parcel
	astray   bool // the live state is not the players', until a parcel mends it

	playback
}

func (s *Session) beginFollowing() {
	s.following, s.catchingUp, s.starved = true, false, 0
	s.setSource(nil)
}

// setSource asks a link, unless nil, for a feed from the final state on.
func (s *Session) setSource(l *link) {
	if s.source != nil && s.source != l {
		s.source.post(s.followMessage(0))
	}
	if s.arriving != nil {
		s.releaseSlot(s.arriving.slot)
	}
	if s.current > s.final {
		s.retreat(s.final)
	}
	s.source, s.fedAt, s.arriving = l, s.now, nil
	s.buffer, s.finalTo, s.playedTo, s.received, s.reported = s.buffer[:0], 0, 0, s.final, s.final
	if s.feedID++; l != nil {
		l.post(s.followMessage(s.feedID))
	}
}

func (s *Session) followMessage(id int) message {
	return s.newMessage(kindFollow).numbers(id).flag(s.status != Connecting).flag(s.astray).numbers(s.final).word(s.at(s.final).chain)
}

// offersFeed reports whether a link leads to a player that could feed us now.
func (s *Session) offersFeed(l *link) bool {
	return l.seats != 0 && l.greeted && !l.retired && l.shunned == nil && !l.unfit &&
		s.now-l.heard <= s.interruption && (!s.playing || l.peer != nil)
}

// seekSource finds a source for a follower that has nothing to play, and leaves one
// that has fallen silent, or behind the other players.
func (s *Session) seekSource() {
	current := s.source
	usable := current != nil && !current.retired && current.shunned == nil
	ahead := func(l *link) bool { return l.head > s.received }
	if usable && s.offersFeed(current) && s.status == Running && !slices.ContainsFunc(s.links, ahead) {
		s.fedAt = s.now // there is nothing to send, as in a hold
	}
	grace := s.interruption
	if s.ending {
		grace /= 4
	}
	if usable && s.now-s.fedAt <= (grace+2*current.roundTripTicks())<<min(s.fruitless, 2) {
		return
	}
	var best *link
	for _, l := range s.links {
		// A source that is heard may be slow only because a snapshot is large.
		better := !usable || !s.offersFeed(current) || ahead(l) && (s.arriving == nil || s.now-s.fedAt > s.timeout)
		if l != current && s.offersFeed(l) && better && (best == nil || s.rank(l) < s.rank(best)) {
			best = l
		}
	}
	if best != nil {
		s.fruitless++
		s.setSource(best)
	}
}

// rank spreads followers over the players, and has each try them all in turn.
func (s *Session) rank(l *link) uint64 {
	return chained(uint64(s.local)<<32|uint64(s.now), uint64(l.seats))
}

// watchFeed ends the session of a follower that no player will feed.
func (s *Session) watchFeed() {
	hopeful := func(l *link) bool { return l.seats != 0 && !l.retired && l.shunned == nil }
	s.starved++
	if slices.ContainsFunc(s.links, func(l *link) bool { return s.offersFeed(l) && (s.playing || l == s.source && l.head <= s.received) }) {
		s.starved = 0
	}
	shunned := slices.IndexFunc(s.links, func(l *link) bool { return l.shunned != nil })
	switch hopeless := !slices.ContainsFunc(s.links, hopeful); {
	case s.abandoned && !s.playing:
		s.drop(s.lastLoss)
	case s.knowsRoster && len(s.roster.members) == 0:
		s.drop(fmt.Errorf("this peer is %w: every player has left", ErrDisconnected))
	case hopeless && shunned >= 0:
		s.drop(s.links[shunned].shunned)
	case hopeless && errors.Is(s.lastLoss, ErrRefused):
		s.drop(s.lastLoss)
	case s.starved <= patience*s.timeout:
	case s.ending:
		s.drop(fmt.Errorf("this peer %w: the players finished the match, and went, before it had the last frames", ErrTimeout))
	case s.lastLoss != nil:
		s.drop(fmt.Errorf("this peer %w: no player has fed it for %v, since %w", ErrTimeout, patience*s.config.Timeout, s.lastLoss))
	default:
		s.drop(fmt.Errorf("this peer %w: no player has fed it for %v", ErrTimeout, patience*s.config.Timeout))
	}
}

func (s *Session) readFeed(l *link, kind byte, r *reader) verdict {
	switch id := r.Number(); {
	case r.Failed:
		return malformed
	case l != s.source || id != s.feedID || l.shunned != nil:
		return stale
	}

	var err error
	what := "snapshot"
	switch {
	case kind == kindDenial:
		l.shunned, l.denied = fmt.Errorf("this peer is %w a feed by %v, which says %q", ErrRefused, l.seats, r.Text()), true
		return accepted
	case kind == kindRoster:
		what, err = "roster", s.readRoster(r)
	case !s.knowsRoster:
		what, err = "feed", errors.New("it has no roster")
	case kind == kindState:
		err = s.readParcel(r)
	case kind == kindChunk:
		err = s.readChunk(r.Rest)
	default:
		what, err = "feed", s.readSteps(r)
	}
	if err != nil {
		l.shunned = fmt.Errorf("the %s from %v is %w: %w", what, l.seats, ErrRefused, err)
		s.setSource(nil)
		return malformed
	}
	if s.fedAt = s.now; kind != kindRoster {
		s.noteFed()
	}
	return accepted
}

func (s *Session) noteFed() {
	s.fruitless, s.starved = 0, 0
	for _, l := range s.links {
		if l.denied {
			l.shunned, l.denied = nil, false
		}
	}
}

var errGarbled = errors.New("it does not decode")

func (s *Session) readRoster(r *reader) error {
	ticket, theirs := r.Word(), r.roster(s.allSeats)
	if !r.Done() || ticket == 0 {
		return errGarbled
	}
	if s.ticket == 0 && s.hello.Role == joiner {
		s.ticket = ticket
	}
	// Two rosters of one epoch differ only across a fork, and the feed is of this one.
	if !s.playing && (!s.knowsRoster || theirs.epoch >= s.roster.epoch) {
		s.roster, s.knowsRoster = theirs, true
	}
	return nil
}

func (s *Session) readSteps(r *reader) error {
	count := r.UpTo(feedFrames)
	steps := r.Rest
	for range count {
		s.readStep(r)
	}
	switch {
	case !r.Done() || count == 0:
		return errGarbled
	case s.status == Connecting, s.arriving != nil && s.arriving.slot == noSlot:
		return errors.New("its steps come before their state")
	case s.received+count > min(s.reported+feedFrames, s.config.lastFrame()), len(s.buffer)+len(steps) > 2*maxBuffered:
		return errors.New("it runs too far ahead")
	}
	s.buffer, s.received = append(s.buffer, steps...), s.received+count
	return nil
}

// readStep reads a step's inputs into s.seats, and returns the hash that they lead to.
func (s *Session) readStep(r *reader) (hash uint64) {
	hash = r.Word()
	for seat := range s.seats {
		s.seats[seat] = r.seat(s.neutral)
	}
	return hash
}
