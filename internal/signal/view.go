package signal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Spectator stands for the seat of one who has none.
const Spectator = -1

// A View is all that a peer needs to know of its room. Each replaces the last, so
// a peer that has missed some, as when it reconnects, needs only the newest.
type View struct {
	Place      Place      `json:"place,omitzero"`  // zero until the peer is in the match
	Links      []Link     `json:"links,omitempty"` // those that it should have, oldest first
	Occupants  []Occupant `json:"occupants,omitempty"`
	Spectators int        `json:"spectators,omitempty"`
	Founding   *Founding  `json:"founding,omitempty"` // with the place
	ICE        ICE        `json:"ice,omitzero"`
}

// A Founding is what a match began with. It never changes.
type Founding struct {
	Setup  []byte   `json:"setup,omitempty"`
	Vacant []int    `json:"vacant,omitempty"` // the seats that had no player
	Data   [][]byte `json:"data,omitempty"`   // by seat
}

// ICE says how to use the server's STUN and TURN.
type ICE struct {
	Address  string `json:"address"`            // HOST:PORT; no host means the server's own
	Username string `json:"username,omitempty"` // only a player with a seat has one
	Password string `json:"password,omitempty"`
}

// A Way is the paths that a link may take.
type Way string

// The ways. All but Direct can fall back to the relay.
const (
	Either      Way = ""       // WebRTC first
	ThroughTURN Way = "turn"   // the same, but one end uses nothing but TURN
	Relayed     Way = "relay"  // no WebRTC
	Direct      Way = "direct" // the server relays nothing
)

// A Place is a peer's part in a match. It never changes.
type Place struct {
	Member  uint64 `json:"member"` // never 0
	Token   string `json:"token"`
	Room    string `json:"room,omitempty"`
	Seat    int    `json:"seat"`
	Seed    uint64 `json:"seed,string"` // JavaScript's numbers hold only 53 bits
	Terms   string `json:"terms,omitempty"`
	Late    bool   `json:"late,omitempty"`
	GraceMS int    `json:"grace_ms"` // how long it is held for a peer that has lost the server
}

// A Link is a connection between two peers, as one of them sees it.
type Link struct {
	ID    uint64 `json:"id"`              // never used again
	Seat  int    `json:"seat"`            // of the other end
	Offer bool   `json:"offer,omitempty"` // this end offers
	Ready bool   `json:"ready,omitempty"` // both ends have it, and are in the match
	Way   Way    `json:"way,omitempty"`

	// Route is its number in the relay while both ends are connected, and otherwise 0.
	// A new one replaces it if anything on the old may have been lost.
	Route uint64 `json:"route,omitempty"`
}

// An Occupant is who has a seat.
type Occupant struct {
	Name    string `json:"name,omitempty"`
	Present bool   `json:"present,omitempty"`
	StandIn bool   `json:"stand_in,omitempty"`
	Ready   bool   `json:"ready,omitempty"` // before the match
	Data    []byte `json:"data,omitempty"`
}

func (o Occupant) equal(p Occupant) bool {
	return o.Name == p.Name && o.Present == p.Present && o.StandIn == p.StandIn && o.Ready == p.Ready && bytes.Equal(o.Data, p.Data)
}

func checkOccupants(all []Occupant) error {
	if slices.ContainsFunc(all, func(o Occupant) bool { return checkName("player", o.Name) != nil }) {
		return errors.New("a name that cannot be shown")
	}
	return nil
}

// Entered reports whether the peer is in the match.
func (v *View) Entered() bool { return v.Place.Member != 0 }

// Equal reports whether two views say the same.
func (v *View) Equal(w *View) bool {
	return v.Place == w.Place && v.Spectators == w.Spectators && v.ICE == w.ICE &&
		slices.Equal(v.Links, w.Links) && slices.EqualFunc(v.Occupants, w.Occupants, Occupant.equal)
}

// Check says why no server would send this view in answer to a request.
func (v *View) Check(r Request) error {
	seats := r.Players
	if v.Entered() {
		seats = len(v.Occupants)
		if err := v.checkPlace(r); err != nil {
			return err
		}
	} else if seats == 0 {
		seats = MaxPlayers
	}
	if len(v.Links) > MaxPlayers+MaxSpectators {
		return fmt.Errorf("%d links", len(v.Links))
	}
	for _, l := range v.Links {
		if l.Seat < Spectator || l.Seat >= seats || v.Entered() && l.Seat == v.Place.Seat {
			return fmt.Errorf("a link to seat %d", l.Seat)
		}
	}
	return nil
}

func (v *View) checkPlace(r Request) error {
	seat, seats := v.Place.Seat, len(v.Occupants)
	switch {
	case seats > MaxPlayers || r.Players != 0 && seats != r.Players:
		return fmt.Errorf("a room of %d seats", seats)
	case seat < Spectator || seat >= seats || r.Watch != (seat == Spectator):
		return fmt.Errorf("a place in seat %d", seat)
	}
	return cmp.Or(checkOccupants(v.Occupants), checkName("room", v.Place.Room), checkTerms(v.Place.Terms))
}
