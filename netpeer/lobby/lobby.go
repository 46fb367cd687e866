// Package lobby joins a room on a server, by its name, by a code or through a queue, and
// returns a ready link to each other player in it. The server is `retick serve`, or package
// server. A link is direct where it can be, and otherwise relayed by that server.
//
// With Config.Open a room also takes latecomers and spectators, gives a player who
// comes back its seat, and lets bots stand in for those who are missing.
package lobby

import (
	"cmp"
	"iter"
	"sync"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
)

// A Room is our place in a match. Direct links do not depend on the server. Any
// goroutine may call its methods. Only Close blocks, and it counts as a use of every link.
type Room struct {
	// Name is the room's, by which Token gets back in.
	Name string
	// Seat is ours, or -1 for a spectator. Seats count from 0, in order of arrival.
	Seat int
	// Seed is random, and the same for everyone.
	Seed uint64
	// Terms and Setup are those of the room's first player.
	Terms string
	Setup []byte
	// SeatData has each seat's Config.Data as the match began. It is the same for latecomers.
	SeatData [][]byte
	// Links has the link to each player by seat. It has nil at our own, and at those
	// with nobody to link to.
	Links []netpeer.Link
	// Late says that the match is under way: use session.Join or session.Spectate.
	Late bool
	// Token is a secret that gets this seat back, as Config.Token.
	Token string

	server connection
	mesh   mesh
}

// An Arrival is a new link: for session.Connect, or for session.AddSpectator if
// Seat is -1.
type Arrival struct {
	Seat int
	Link netpeer.Link
}

// An Occupant is who has a seat. It is zero for a vacant one.
type Occupant struct {
	Name string
	// Present is false while the seat is held for a player who has lost the server.
	Present bool
	StandIn bool
	// Ready counts only before the match.
	Ready bool
	Data  []byte
}

func occupants(all []signal.Occupant) []Occupant {
	converted := make([]Occupant, len(all))
	for i, o := range all {
		converted[i] = Occupant(o)
	}
	return converted
}

// Arrivals yields, once each, the links that have been made since Join returned. A
// player comes only when it has a link to every other that is present, so it has a
// right to its seat. One that has left again before it is asked for is skipped.
func (r *Room) Arrivals() iter.Seq[Arrival] {
	return func(yield func(Arrival) bool) {
		for {
			if a, ok := r.mesh.nextArrival(); !ok || !yield(a) {
				return
			}
		}
	}
}

// Occupants returns who has each seat, as the server last told it.
func (r *Room) Occupants() []Occupant {
	r.mesh.mu.Lock()
	defer r.mesh.mu.Unlock()
	return occupants(r.mesh.view.Occupants)
}

// Paths returns what carries the link to each seat now. It is empty where there is none.
func (r *Room) Paths() []Via {
	r.mesh.mu.Lock()
	defer r.mesh.mu.Unlock()
	paths := make([]Via, len(r.Links))
	for l, seat := range r.mesh.open {
		if seat >= 0 && seat < len(paths) && l.Life().Err() == nil {
			paths[seat] = cmp.Or(paths[seat], Via(l.Via()))
		}
	}
	return paths
}

// Spectators returns how many are watching, as the server last told it.
func (r *Room) Spectators() int {
	r.mesh.mu.Lock()
	defer r.mesh.mu.Unlock()
	return r.mesh.view.Spectators
}

// Confirm tells the room that our session is Playing, for Config.Confirms. If the other
// players all go before that, the match has gone with them, and Err is ErrRoomClosed.
// It costs nothing to call on every tick.
func (r *Room) Confirm() {
	if r.Late && !r.server.confirmed.Swap(true) {
		r.server.send(signal.Message{Type: signal.Confirm})
	}
}

// Err is nil while we are in the room or are reconnecting to it, and if we left it.
// Otherwise it wraps ErrReplaced, ErrRoomClosed, ErrNoServer or, if the server talks
// nonsense, ErrProtocol. No more links are made then, but direct ones go on.
func (r *Room) Err() error { return r.server.failure() }

// Close closes every link, those of arrivals too, and leaves the room, which frees
// the seat: at once, unless a link needs the server to close. Closing twice is harmless.
func (r *Room) Close() error {
	var leaving sync.WaitGroup
	defer leaving.Wait()
	switch {
	case r.server.leave == nil:
	case r.mesh.needsServer():
		defer r.server.leave()
	default:
		leaving.Go(r.server.leave)
	}
	return r.mesh.close()
}
