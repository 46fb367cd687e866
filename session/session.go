package session

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer"
)

// A Session is one peer's part in one match. One goroutine at a time may use it.
type Session struct {
	game     Game
	ender    Ender // nil if the game has no ending
	config   Config
	tickRate int
	timeout  int // in ticks

	status Status
	since  int // the tick on which the status was entered, or a frame last became final
	err    error
	done   bool
	events []Event
	stats  Stats

	local  []int        // the seats played here
	staged []input.Seat // by seat: what a local seat will give next
	queues []*input.Queue
	peers  []*peer // by lowest seat

	timeline
	handshake
	pacing
	comparison *comparison // set once hashes are known to differ

	tag      uint16 // marks the datagrams of this match
	sequence uint16 // of the last datagram sent
	room     int    // in a datagram, for each local seat's inputs
	datagram [netpeer.MaxDatagram]byte
}

// New returns a session that plays on from the game's live state. From now until
// it is done, only the session may step, save or load the game.
func New(game Game, config Config) (*Session, error) {
	manifest, format, first := game.Manifest(), game.Input(), game.Frame()
	encoded, err := manifest.Encode()
	if err != nil {
		return nil, err
	}
	if config, err = config.withDefaults(manifest, first); err != nil {
		return nil, err
	}

	s := &Session{
		game: game, config: config, tickRate: manifest.TickRate,
		timeout: ticksIn(config.Timeout, manifest.TickRate),
		staged:  format.NewSeats(manifest.Players),
	}
	s.ender, _ = game.(Ender)
	if err := s.seatPlayers(format, first); err != nil {
		return nil, err
	}
	if err := s.begin(first, cmp.Or(config.LastFrame, maxFrame)); err != nil {
		return nil, err
	}
	if err := s.greet(manifest, encoded); err != nil {
		return nil, err
	}
	for range config.Delay {
		s.sample()
	}
	return s, nil
}

func (s *Session) seatPlayers(format *input.Format, first int) error {
	for seat, link := range s.config.Links {
		s.queues = append(s.queues, input.NewQueue(format, first))
		if link == nil {
			s.local = append(s.local, seat)
			continue
		}
		i := slices.IndexFunc(s.peers, func(p *peer) bool { return sameLink(p.link, link) })
		if i < 0 {
			i, s.peers = len(s.peers), append(s.peers, newPeer(link, first))
		}
		s.peers[i].seats = append(s.peers[i].seats, seat)
	}
	if len(s.local) == 0 {
		return errors.New("no seat is local: leave the link of this peer's seat nil")
	}
	s.room = (netpeer.MaxDatagram - maxHeaderBytes) / len(s.local)
	if len(s.peers) > 0 && s.room < format.MinRoom() {
		return fmt.Errorf("the inputs of %d local seats do not fit in a datagram: use a smaller input", len(s.local))
	}
	return nil
}

// sameLink is ==, which would panic on a link that is a struct with a func in it.
func sameLink(a, b netpeer.Link) bool { return reflect.ValueOf(a).Comparable() && a == b }

// Input returns what a local seat will give to the next tick that takes input.
// Write to it with the game's handles. The input stays until it is set again.
// Commands wait through any stall, and are then taken once.
func (s *Session) Input(seat int) *input.Seat {
	if !slices.Contains(s.local, seat) {
		panic(fmt.Sprintf("session: seat %d is not played here: the local seats are %v", seat, s.local))
	}
	return &s.staged[seat]
}

// Tick reads the links, rolls back if a prediction was wrong, takes local input,
// steps and sends. Call it at the game's tick rate, whatever the status.
//
// It reports whether it took the local input. If not, a game that latches button
// presses should keep them for the next tick.
func (s *Session) Tick() (tookInput bool) {
	if s.done {
		return false
	}
	s.stats.Ticks++
	for _, p := range s.peers {
		s.receive(p)
	}
	if s.status == Connecting {
		s.startIfReady()
	}
	if s.status == Running && s.comparison == nil {
		tookInput = s.play()
	}
	s.watch()
	s.sequence++
	for _, p := range s.peers {
		s.send(p)
	}
	s.done = !s.live() && s.owesNothing()
	return tookInput
}

// Final returns the latest state on which every peer agrees, and its hash.
func (s *Session) Final() (frame int, hash uint64) { return s.final, s.at(s.final).hash }
