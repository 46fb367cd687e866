package session

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session/internal/queue"
)

// New returns a session that starts a match, from the game's live state. From now
// until it is done, only the session may step, save or load the game.
func New(game Game, config Config) (*Session, error) {
	s, links, err := newSession(game, config, founder)
	if err != nil {
		return nil, err
	}
	first := game.Frame()
	if err := s.config.checkFirst(first); err != nil {
		return nil, err
	}
	s.roster.add(member{seats: s.local, since: first})
	for _, l := range links {
		s.roster.add(member{seats: l.seats, since: first})
	}
	s.knowsRoster = true
	if err := s.beginLive(first); err != nil {
		return nil, err
	}

	s.hello.First, s.hello.Hash = first, s.at(first).hash
	for _, m := range s.roster.members {
		s.hello.Seating += fmt.Sprint(m.seats.list())
	}
	for _, each := range links {
		l, p := s.addLink(each.wire, each.seats), s.peerAt(each.seats.lowest())
		l.peer, p.link = p, l
	}
	s.sampleUpTo(first + s.delay)
	return s, nil
}

// Join returns a session that joins a match under way, in seats that are absent or
// whose player this replaces. It needs a link to every player, whose sessions get
// their ends by Connect. The game may be in any state: a snapshot replaces it.
func Join(game Game, config Config) (*Session, error) {
	return newFollower(game, config, joiner)
}

// Spectate returns a session that watches a match, from whenever it arrives. It
// needs a link to one player, whose session gets its end by AddSpectator. With
// links to more, it outlasts the loss of any one.
func Spectate(game Game, config Config) (*Session, error) {
	return newFollower(game, config, spectator)
}

func newFollower(game Game, config Config, as role) (*Session, error) {
	s, links, err := newSession(game, config, as)
	if err != nil {
		return nil, err
	}
	if len(links) == 0 {
		return nil, fmt.Errorf("a %s needs a link to a player", as)
	}
	for _, l := range links {
		s.addLink(l.wire, l.seats)
	}
	s.beginFollowing()
	return s, nil
}

// beginLive makes this peer a member of its roster, with the live state as the first.
func (s *Session) beginLive(frame int) error {
	slot := s.takeSlot()
	if err := s.game.Save(slot); err != nil {
		return err
	}
	s.begin(frame, slot, 0, s.game.Hash(slot))
	s.takeSeat()
	return nil
}

// A seating is a link of a Config, with all the seats that it is given for.
type seating struct {
	wire  netpeer.Link
	seats seatSet
}

func newSession(game Game, config Config, as role) (*Session, []seating, error) {
	manifest, format := game.Manifest(), game.Input()
	encoded, err := manifest.Encode()
	if err != nil {
		return nil, nil, err
	}
	if config, err = config.withDefaults(manifest); err != nil {
		return nil, nil, err
	}

	s := &Session{
		game: game, config: config, manifest: manifest, neutral: format.Neutral().Data,
		tickLength:   time.Second / time.Duration(manifest.TickRate),
		timeout:      ticksIn(config.Timeout, manifest.TickRate),
		interruption: max(ticksIn(min(interruptionAfter, config.Timeout/2), manifest.TickRate), 2*keepaliveInterval),
		allSeats:     seatSet(1<<manifest.Players - 1),
		staged:       format.NewSeats(manifest.Players),
		delay:        config.Delay,
		voter:        voter{ceiling: math.MaxInt32},
		holding:      holding{hold: noHold},
		tag:          datagramMark | uint16(xxhash.Sum64(encoded)+uint64(config.Match)),
	}
	s.seats = format.NewSeats(manifest.Players)
	for _, recorder := range []Recorder{config.Recorder, config.Witness} {
		if recorder != nil {
			s.recorders = append(s.recorders, recorder)
		}
	}
	s.ender, _ = game.(Ender)
	s.settler, _ = game.(Settler)
	links, err := s.seatPlayers(as)
	s.hello = hello{
		Role: as, Seats: s.local.list(), Window: config.Window, Witness: config.Witness != nil, Last: config.LastFrame,
		InputSize: format.WireSize(), SaveEvery: config.SaveEvery, Recover: config.Recover, Manifest: encoded,
	}
	return s, links, err
}

func (s *Session) seatPlayers(as role) (links []seating, err error) {
	var remote seatSet
	for seat, wire := range s.config.Links {
		if wire == nil {
			continue
		}
		i := slices.IndexFunc(links, func(l seating) bool { return sameLink(l.wire, wire) })
		if i < 0 {
			i, links = len(links), append(links, seating{wire: wire})
		}
		links[i].seats |= 1 << seat
		remote |= 1 << seat
	}
	if s.local, err = setOf(s.config.Local, s.allSeats.count()); err != nil {
		return nil, err
	}
	if s.config.Local == nil && as != spectator {
		s.local = s.allSeats &^ remote
	}

	switch {
	case as == spectator && s.local != 0:
		return nil, errors.New("a spectator has no local seat")
	case as != spectator && s.local == 0:
		return nil, errors.New("no seat is local: leave the link of this peer's seat nil")
	case s.local.overlaps(remote):
		return nil, fmt.Errorf("%v is local, and has a link too", s.local&remote)
	}
	s.room = (netpeer.MaxDatagram - maxHeaderBytes) / max(s.local.count(), 1)
	if len(links) > 0 {
		err = s.checkRoom()
	}
	return links, err
}

func (s *Session) checkRoom() error {
	if s.room < queue.MinRoom(s.game.Input()) {
		return fmt.Errorf("the inputs of %d local seats do not fit in a datagram: use a smaller input", s.local.count())
	}
	return nil
}
