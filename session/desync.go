package session

import (
	"fmt"
	"slices"
)

// A Desync says that the peers' states differ.
type Desync struct {
	// Frame is the first state that differs. If Exact is false, a peer did not
	// send its hashes, or saving is sparse, and the first may be an earlier one.
	Frame int
	Exact bool

	// Hashes are those of that state by seat, with 0 where a peer had not
	// confirmed it or did not answer.
	Hashes []uint64

	// State is this peer's copy of that state, as Game.Encode gives it, or nil if
	// it had not confirmed it. It is the very state that was hashed.
	State []byte
}

func (d *Desync) Error() string {
	if !d.Exact {
		return fmt.Sprintf("%v: the peers' states differ at frame %d or shortly before", ErrDesync, d.Frame)
	}
	return fmt.Sprintf("%v: the peers' states first differ at frame %d", ErrDesync, d.Frame)
}

// Unwrap returns ErrDesync.
func (d *Desync) Unwrap() error { return ErrDesync }

// A comparison finds the frame of a desync. Every member plays up to a state that
// is known to differ, and sends the others the hashes of all that are not final.
type comparison struct {
	began   int // the tick
	suspect int // a state at which the chains are known to differ

	lists    [MaxPlayers]hashList // by seat
	answered seatSet
	ours     message // nil until it is sent
}

// A hashList holds the hashes of consecutive states.
type hashList struct {
	first  int
	hashes []uint64
}

func (l hashList) at(frame int) (hash uint64, ok bool) {
	if i := frame - l.first; i >= 0 && i < len(l.hashes) {
		return l.hashes[i], true
	}
	return 0, false
}

func (c *comparison) add(seats seatSet, list hashList) {
	c.answered |= seats
	for seat := range seats.all() {
		c.lists[seat] = list
	}
}

// verify compares a confirmed state with the peer's check of it, if it sent one.
// A check covers every earlier state too, so lost ones are no loss.
func (s *Session) verify(p *peer, frame int) {
	switch theirs := p.claims[frame&(ringFrames-1)]; {
	case int(theirs.frame) != frame || frame <= p.matched:
	case theirs.check == uint32(s.at(frame).chain):
		p.matched = frame
	default:
		s.beginComparison(frame)
	}
}

func (s *Session) beginComparison(suspect int) {
	if s.comparison == nil && s.live() {
		s.comparison = &comparison{began: s.now, suspect: suspect}
	}
}

func (s *Session) readHashes(p *peer, r *reader) verdict {
	digest, suspect, theirs := r.Word(), r.frame(), hashList{first: r.frame()}
	for range r.UpTo(ringFrames) {
		theirs.hashes = append(theirs.hashes, r.Word())
	}
	switch {
	case !r.Done(), suspect > s.sampled():
		return malformed
	case s.config.Recover && digest != s.roster.digest:
		return stale
	}
	s.beginComparison(suspect)
	s.comparison.add(p.seats, theirs)
	s.endIfHopeless() // now, or the closing of the sender's link would pass for a departure
	return accepted
}

// compare sends this member's hashes once it has them, and ends the session if the
// desync is not one to recover from. A member that is following has none to send.
func (s *Session) compare() {
	c := s.comparison
	waited := s.now - c.began
	impatient := !s.config.Recover && waited > s.timeout/2
	if c.ours == nil && (s.following || impatient || s.status == Running && s.confirmed >= min(c.suspect, s.last)) {
		s.sendHashes(c)
	}

	if s.config.Recover {
		s.endIfHopeless()
		return
	}
	awaited := s.roster.seats() &^ c.answered
	for _, p := range s.peers {
		if p.gone != nil {
			awaited &^= p.seats
		}
	}
	if awaited == 0 || waited > s.timeout {
		s.endInDesync(c)
	}
}

func (s *Session) endIfHopeless() {
	if c := s.comparison; s.config.Recover && s.roster.seats()&^c.answered == 0 {
		if frame, found := c.firstDifference(); found && s.isHopeless(frame) {
			s.endInDesync(c)
		}
	}
}

func (s *Session) sendHashes(c *comparison) {
	ours := hashList{first: s.final}
	for frame := s.final; frame <= s.confirmed && !s.following; frame++ {
		ours.hashes = append(ours.hashes, s.at(frame).hash)
	}
	c.add(s.local, ours)
	c.ours = s.newMessage(kindHashes).word(s.roster.digest).numbers(c.suspect, ours.first, len(ours.hashes))
	for _, hash := range ours.hashes {
		c.ours = c.ours.word(hash)
	}
	for _, p := range s.peers {
		p.post(c.ours)
	}
}

// firstDifference returns the first frame on which any two lists differ, or else
// the suspect one.
func (c *comparison) firstDifference() (frame int, found bool) {
	frame = c.suspect
	for _, list := range c.lists {
		for i, hash := range list.hashes {
			differs := func(other hashList) bool {
				theirs, ok := other.at(list.first + i)
				return ok && theirs != hash
			}
			if (!found || list.first+i < frame) && slices.ContainsFunc(c.lists[:], differs) {
				frame, found = list.first+i, true
			}
		}
	}
	return frame, found
}

func (s *Session) hashesAt(c *comparison, frame int) (hashes []uint64) {
	for seat := range s.allSeats.all() {
		hash, _ := c.lists[seat].at(frame)
		hashes = append(hashes, hash)
	}
	return hashes
}

func (s *Session) describeDesync(frame int, found bool, hashes []uint64) *Desync {
	d := &Desync{Frame: frame, Exact: found && s.config.SaveEvery == 1, Hashes: hashes}
	if s.status == Running && s.final <= frame && frame <= s.confirmed && s.at(frame).slot != noSlot {
		d.State = s.game.Encode(s.at(frame).slot)
	}
	return d
}

// endInDesync says no goodbye to members, whose links may carry a rematch.
func (s *Session) endInDesync(c *comparison) {
	frame, found := c.firstDifference()
	d := s.describeDesync(frame, found, s.hashesAt(c, frame))
	s.testify(d)
	s.enter(Desynced, Event{Kind: MatchDesynced, Frame: frame, Err: d})
	for _, l := range s.links {
		if l.peer == nil {
			l.post(s.goodbye(overForAll, d.Error()))
		}
	}
}
