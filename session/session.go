package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/fifo"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session/internal/queue"
	"github.com/retick/retick/snapshot"
)

// While a session runs, its peer is at one of these stages, which a joiner passes in order:
//
//	playing  following  catchingUp
//	no       yes        no          it plays a feed, as a spectator always does
//	yes      yes        no          it gives input, and plays a feed up to until
//	yes      no         yes         it simulates, several steps in a tick
//	yes      no         no          it plays in step, as a founder does from the start
//
// A member that loses a recovery goes back to the second.

// A Session is one peer's part in one match. One goroutine at a time may use it.
type Session struct {
	game      Game
	ender     Ender   // nil if the game has no ending
	settler   Settler // nil if it has no effects
	config    Config
	recorders []Recorder // the config's, and its witness
	manifest  snapshot.Manifest
	neutral   []byte

	now          int // the number of this tick
	tickLength   time.Duration
	timeout      int // in ticks
	interruption int // likewise

	status    Status
	enteredAt int // the tick on which the status was
	stuck     int // ticks since a frame last became final
	err       error
	done      bool
	events    fifo.Queue[Event]
	stats     Stats

	allSeats  seatSet
	local     seatSet      // the seats played here
	staged    []input.Seat // by seat: what a local seat will give next
	tookInput bool
	delay     int
	script    *script // what the other seats give, in a match taken over from a log

	links     []*link // oldest first
	lastLinks [MaxPlayers]*link

	roster      roster
	knowsRoster bool
	decision    message // the one that led to it

	// While this peer is a member:
	playing    bool
	since      int // its first frame
	catchingUp bool
	queues     []*queue.Queue
	peers      []*peer // by lowest seat
	voter      voter
	comparison *comparison // set once hashes are known to differ

	timeline
	handshake
	proposer
	joining
	leaver
	holding
	pacing
	follower
	testifying

	// For feeds:
	history  history
	snapshot *parcel
	packer   packer
	tickets  int // given out

	tag      uint16 // marks the datagrams of this match
	room     int    // in a datagram, for each local seat's inputs
	datagram [netpeer.MaxDatagram]byte
	scratch  message
	reader   reader
}

// Input returns what a local seat will give to the next tick that takes input.
// Write to it with the game's handles. The input stays until it is set again.
// Commands wait through any stall, and are then taken once.
func (s *Session) Input(seat int) *input.Seat {
	if !s.local.has(seat) {
		panic(fmt.Sprintf("session: seat %d is not played here: the local seats are %v", seat, s.local.list()))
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
	s.now++
	s.tookInput = false
	for _, l := range s.links {
		s.receive(l)
	}
	if s.live() {
		s.watch()
	}
	if s.live() {
		s.simulateTick()
	}
	for _, l := range s.links {
		s.serve(l)
		s.send(l)
	}
	s.tidy()
	if s.config.Witness != nil {
		s.observe()
	}
	s.done = !s.live() && s.owesNothing()
	return s.tookInput
}

func (s *Session) simulateTick() {
	if s.following {
		s.follow()
	} else if s.status == Connecting {
		s.startIfReady()
	}
	if s.status == Running && !s.following {
		s.play()
	}
	if s.status == Running && s.playing {
		s.announceHold()
	}
	if s.live() && s.comparison != nil {
		s.compare()
	}
	if s.status != Connecting {
		s.settle()
	}
}

func (s *Session) tidy() {
	s.measurePace()
	if slices.ContainsFunc(s.links, func(l *link) bool { return l.retired }) {
		s.links = slices.DeleteFunc(s.links, s.release)
	}
	if s.status == Running && s.local != 0 {
		s.trimHistory()
	}
	if s.now%s.manifest.TickRate == 0 {
		s.adaptDelay()
		for _, l := range s.links {
			l.endSecond()
		}
	}
}

// Final returns the latest state on which every member agrees, and its hash.
func (s *Session) Final() (frame int, hash uint64) { return s.final, s.at(s.final).hash }
