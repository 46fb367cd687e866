package session

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/snapshot"
)

// protocolVersion follows the match number in a hello, in every version.
const protocolVersion = 1

// handshake is the state of a session's start.
type handshake struct {
	manifest snapshot.Manifest
	hello    hello
	ready    bool // every peer's hello has arrived
	readyAt  int  // the tick on which the last did
}

// A hello says what its sender is about to play.
type hello struct {
	Seats     []int           `json:"seats"`
	First     int             `json:"first"`
	Last      int             `json:"last"`
	Hash      uint64          `json:"hash"` // of the first state
	InputSize int             `json:"input_size"`
	Manifest  json.RawMessage `json:"manifest"`
}

func (s *Session) greet(manifest snapshot.Manifest, encoded []byte) error {
	s.manifest = manifest
	s.tag = datagramMark | uint16(xxhash.Sum64(encoded)+uint64(s.config.Match))
	s.hello = hello{s.local, s.first, s.config.LastFrame, s.at(s.first).hash, s.game.Input().WireSize(), encoded}
	body, err := json.Marshal(s.hello)
	s.broadcast(append(s.newMessage(kindHello, protocolVersion), body...))
	return err
}

func (s *Session) readHello(p *peer, match int, body []byte) verdict {
	if p.greeted {
		return repeated
	}
	where := "at " + p.String()
	var protocol int
	body, ok := cutNumbers(body, &protocol)
	if !ok {
		return malformed
	}
	if err := agree("the protocol version", protocolVersion, protocol, where); err != nil {
		return s.refuse(p, err)
	}

	var theirs hello
	if json.Unmarshal(body, &theirs) != nil || len(theirs.Seats) > MaxPlayers {
		return malformed
	}
	manifest, err := snapshot.ParseManifest(theirs.Manifest)
	if err != nil {
		return malformed
	}
	ours := &s.hello
	if err := cmp.Or(
		s.manifest.Compare(manifest, where),
		agree("the match number", s.config.Match, match, where),
		agree("the list of its seats", fmt.Sprint(p.seats), fmt.Sprint(theirs.Seats), where),
		agree("the size of a serialized input", ours.InputSize, theirs.InputSize, where),
		agree("the first frame", ours.First, theirs.First, where),
		agree("the last frame", ours.Last, theirs.Last, where),
		agree("the hash of the first state", fmt.Sprintf("%016x", ours.Hash), fmt.Sprintf("%016x", theirs.Hash), where),
	); err != nil {
		return s.refuse(p, err)
	}
	p.greeted, p.heard = true, s.stats.Ticks
	return accepted
}

func agree[T comparable](what string, ours, theirs T, where string) error {
	if ours == theirs {
		return nil
	}
	return fmt.Errorf("%w: %s is %v here and %v %s", snapshot.ErrMismatch, what, ours, theirs, where)
}

func (s *Session) refuse(p *peer, difference error) verdict {
	s.drop(fmt.Errorf("%v is %w: %w", p, ErrRefused, difference))
	return accepted
}

// startIfReady starts the match when every peer is ready. The last peer to be so
// waits until the news has had time to reach the others, so all start together.
func (s *Session) startIfReady() {
	if !s.ready {
		s.ready, s.readyAt = !slices.ContainsFunc(s.peers, func(p *peer) bool { return !p.greeted }), s.stats.Ticks
	}
	behind := func(p *peer) bool { return !p.ready || s.stats.Ticks-s.readyAt < p.roundTripTicks()/2 }
	if s.ready && !slices.ContainsFunc(s.peers, behind) {
		s.enter(Running, Event{Kind: MatchStarted, Frame: s.first})
		s.rest()
		if recorder, first := s.config.Recorder, s.at(s.first); recorder != nil {
			recorder.Begin(s.first, first.hash, first.slot)
		}
	}
}
