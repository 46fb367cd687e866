package session

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// A Desync is the error of a session whose peers' states differ.
type Desync struct {
	// Frame is the first state that differs. If Exact is false, a peer did not
	// send its hashes, and the first such state may be an earlier one.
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

// A comparison finds the frame of a desync. Every peer stops, so that it keeps
// the states that are not yet final, and sends all the others their hashes.
type comparison struct {
	began   int        // the tick
	suspect int        // a state at which the chains are known to differ
	lists   []hashList // by seat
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

// verify compares a confirmed state with the peer's check of it, if it sent one.
// A check covers every earlier state too, so lost ones are no loss.
func (s *Session) verify(p *peer, frame int) {
	switch theirs := p.claims[frame&(ringFrames-1)]; {
	case int(theirs.frame) != frame:
	case theirs.check == uint32(s.at(frame).chain):
		p.matched = frame
	default:
		s.beginComparison(frame)
	}
}

func (s *Session) beginComparison(suspect int) {
	if s.comparison != nil || !s.live() {
		return
	}
	ours := hashList{first: s.final}
	message := s.newMessage(kindHashes, suspect, ours.first)
	for frame := ours.first; frame <= s.confirmed; frame++ {
		ours.hashes = append(ours.hashes, s.at(frame).hash)
		message = binary.LittleEndian.AppendUint64(message, s.at(frame).hash)
	}
	s.broadcast(message)
	s.comparison = &comparison{began: s.stats.Ticks, suspect: suspect, lists: make([]hashList, len(s.queues))}
	for _, seat := range s.local {
		s.comparison.lists[seat] = ours
	}
}

func (s *Session) readHashes(p *peer, body []byte) verdict {
	var suspect int
	var theirs hashList
	body, ok := cutNumbers(body, &suspect, &theirs.first)
	switch {
	case !ok, len(body) == 0, len(body)%8 != 0, len(body)/8 > ringFrames, theirs.first > s.confirmed, suspect > s.sampled():
		return malformed
	case !s.live():
		return stale
	}
	for hash := range slices.Chunk(body, 8) {
		theirs.hashes = append(theirs.hashes, binary.LittleEndian.Uint64(hash))
	}
	s.beginComparison(suspect)
	for _, seat := range p.seats {
		s.comparison.lists[seat] = theirs
	}
	return accepted
}

// concludeComparison ends the session once every peer has answered, or cannot.
func (s *Session) concludeComparison() {
	c := s.comparison
	awaited := func(p *peer) bool { return p.closed == nil && c.lists[p.seats[0]].hashes == nil }
	if slices.ContainsFunc(s.peers, awaited) && s.stats.Ticks-c.began <= s.timeout {
		return
	}

	d := &Desync{Frame: c.suspect}
	for frame := s.final + 1; frame <= s.sampled() && !d.Exact; frame++ {
		if c.differAt(frame) {
			d.Frame, d.Exact = frame, true
		}
	}
	for _, list := range c.lists {
		hash, _ := list.at(d.Frame)
		d.Hashes = append(d.Hashes, hash)
	}
	if s.final <= d.Frame && d.Frame <= s.confirmed {
		d.State = s.game.Encode(s.at(d.Frame).slot)
	}
	s.enter(Desynced, Event{MatchDesynced, d.Frame, d})
}

func (c *comparison) differAt(frame int) bool {
	var seen []uint64
	for _, list := range c.lists {
		if hash, ok := list.at(frame); ok {
			seen = append(seen, hash)
		}
	}
	return len(slices.Compact(seen)) > 1
}
