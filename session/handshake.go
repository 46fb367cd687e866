package session

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/snapshot"
)

// protocolVersion follows the match number in a hello, in every version.
const protocolVersion = versions.Session

// A role is how a peer came to the match.
type role string

const (
	founder   role = "founder"
	joiner    role = "joiner"
	spectator role = "spectator"
)

// handshake is the state of a session's start.
type handshake struct {
	hello   hello
	ready   bool // every founder's hello has arrived
	readyAt int  // the tick on which the last did
}

// A hello says what its sender is about to play.
type hello struct {
	Role    role   `json:"role"`
	Seats   []int  `json:"seats"`
	Ticket  uint64 `json:"ticket,omitempty"`
	Window  int    `json:"window"`
	Witness bool   `json:"witness,omitempty"`

	Last      int             `json:"last"`
	InputSize int             `json:"input_size"`
	SaveEvery int             `json:"save_every"`
	Recover   bool            `json:"recover"`
	Manifest  json.RawMessage `json:"manifest"`

	// Only a founder knows how the match began.
	First   int    `json:"first,omitempty"`
	Hash    uint64 `json:"hash,omitempty"`
	Seating string `json:"seating,omitempty"`
}

func (s *Session) greet(l *link) {
	s.hello.Ticket = s.ticket
	body, _ := json.Marshal(s.hello) // it holds only numbers, text and checked JSON
	l.post(append(s.newMessage(kindHello).numbers(protocolVersion), body...))
}

func (s *Session) readHello(l *link, match int, r *reader) verdict {
	if l.greeted {
		return repeated
	}
	where, protocol := "at "+l.seats.String(), r.Number()
	if r.Failed {
		return malformed
	}
	if err := agree("the protocol version", protocolVersion, protocol, where); err != nil {
		return s.refuse(l, err)
	}

	var theirs hello
	if json.Unmarshal(r.Rest, &theirs) != nil || len(theirs.Seats) > MaxPlayers || len(theirs.Seating) > wire.MaxText ||
		theirs.Window < 0 || theirs.Window > MaxWindow || !theirs.hasRole() {
		return malformed
	}
	manifest, err := snapshot.ParseManifest(theirs.Manifest)
	if err != nil {
		return malformed
	}
	if err := cmp.Or(
		s.manifest.Compare(manifest, where),
		agree("the match number", s.config.Match, match, where),
		agree("the list of its seats", fmt.Sprint(l.seats.list()), fmt.Sprint(theirs.Seats), where),
		s.hello.compare(&theirs, where),
	); err != nil {
		return s.refuse(l, err)
	}

	l.greeted, l.heard, l.role, l.ticket, l.window = true, s.now, theirs.Role, theirs.Ticket, theirs.Window
	l.witnessed = theirs.Witness && s.config.Witness != nil
	if p := l.peer; p != nil && l.isOf(p.member) {
		p.heard, p.window = s.now, l.window
	} else if p != nil {
		p.link, l.peer = nil, nil
	}
	s.bindLinks()
	return accepted
}

func (h *hello) hasRole() bool {
	if len(h.Seats) == 0 {
		return h.Role == spectator
	}
	return h.Role == founder || h.Role == joiner
}

func (h *hello) compare(theirs *hello, where string) error {
	err := cmp.Or(
		agree("the size of a serialized input", h.InputSize, theirs.InputSize, where),
		agree("the last frame", h.Last, theirs.Last, where),
		agree("the interval between saves", h.SaveEvery, theirs.SaveEvery, where),
		agree("recovery from a desync", h.Recover, theirs.Recover, where),
	)
	if err != nil || h.Role != founder || theirs.Role != founder {
		return err
	}
	return cmp.Or(
		agree("the seating", fmt.Sprintf("%q", h.Seating), fmt.Sprintf("%q", theirs.Seating), where),
		agree("the first frame", h.First, theirs.First, where),
		agree("the hash of the first state", fmt.Sprintf("%016x", h.Hash), fmt.Sprintf("%016x", theirs.Hash), where),
	)
}

func agree[T comparable](what string, ours, theirs T, where string) error {
	if ours == theirs {
		return nil
	}
	return fmt.Errorf("%w: %s is %v here and %v %s", snapshot.ErrMismatch, what, ours, theirs, where)
}

// refuse turns away a peer that plays another match. Founders go on without it only
// while they are the majority: otherwise the odd one out may be this one.
func (s *Session) refuse(l *link, difference error) verdict {
	err := fmt.Errorf("%v is %w: %w", l.seats, ErrRefused, difference)
	if p := l.peer; p != nil {
		p.gone = &grounds{refused, difference.Error()}
		others := 0
		for _, p := range s.peers {
			if p.gone != nil && p.gone.cause == refused {
				others++
			}
		}
		if 2*others >= len(s.roster.members) {
			s.drop(err)
		}
	}
	s.dismiss(l, err)
	return accepted
}

// startIfReady starts the match when every founder is ready. The last to be so
// waits until the news has had time to reach the others, so all start together.
func (s *Session) startIfReady() {
	if !s.ready {
		s.ready, s.readyAt = !slices.ContainsFunc(s.peers, func(p *peer) bool { return p.link == nil || !p.link.greeted }), s.now
	}
	behind := func(p *peer) bool { return !p.ready || s.now-s.readyAt < p.roundTripTicks()/2 }
	if s.ready && !slices.ContainsFunc(s.peers, behind) {
		s.start()
	}
}

func (s *Session) start() {
	s.ready, s.stuck = true, 0
	s.enter(Running, Event{Kind: MatchStarted, Frame: s.first})
	for _, recorder := range s.recorders {
		recorder.Begin(s.first, s.at(s.first).hash, s.at(s.first).slot)
	}
}
