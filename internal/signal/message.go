// Package signal defines the records that a peer and the server send each other: JSON
// messages, and the relay's binary ones. docs/signalling.md describes the exchange.
package signal

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/retick/retick/internal/versions"
)

const (
	// Version is that of the exchange. A hello carries it.
	Version = versions.Signalling

	// Path is where the server accepts WebSocket connections.
	Path = "/signal"

	// MaxMessage is the size in bytes of the largest record, either way.
	MaxMessage = 32 << 10
)

// Type says what a Message is, and which of its fields count.
type Type string

// What a peer sends.
const (
	Hello       Type = "hello"       // Version and a Request; first, unless List or Visit is
	List        Type = "list"        // Version, Game and Credential; the answer is Rooms
	Visit       Type = "visit"       // Version, Room, Game, Name, Credential, and an operator's Token; the answer is Admitted
	Change      Type = "change"      // Ready and Data, while it waits
	Linked      Type = "linked"      // its end of Link is up
	Unreachable Type = "unreachable" // it could not make Link
	Confirm     Type = "confirm"     // its session has been admitted to the match
	Leave       Type = "leave"       // the server frees the seat, then hangs up
)

// What the server sends.
const (
	Waiting  Type = "waiting"  // Gathering
	Rooms    Type = "rooms"    // Rooms; always last
	Admitted Type = "admitted" // to a shared room; the records of a link follow
	Update   Type = "update"   // View
	Refused  Type = "refused"  // Code, Text, and Fingerprint if Moved; always last
)

// What both send.
const (
	Signal Type = "signal" // Kind and Text, which the server does not read, for the other end of Link
	Ping   Type = "ping"   // a page can neither send nor see the pings of WebSocket itself
	Pong   Type = "pong"
)

// Code says why a peer was refused.
type Code string

// The codes of a refusal.
const (
	BadVersion Code = "bad_version"
	BadName    Code = "bad_name"
	BadMessage Code = "bad_message"
	Busy       Code = "busy"
	RoomFull   Code = "room_full"
	Mismatch   Code = "mismatch"
	PeerLeft   Code = "peer_left"
	NoPath     Code = "no_path"
	Replaced   Code = "replaced"
	RoomClosed Code = "room_closed"
	NoRoom     Code = "no_room"
	Denied     Code = "denied"
	Moved      Code = "moved" // say hello again: at the server that Text names, or else at this one
)

// A Message is one step of the exchange. A field left out is zero, and unknown
// fields are ignored.
type Message struct {
	Version int  `json:"version,omitempty"`
	Type    Type `json:"type"`
	Request
	Gathering *Gathering `json:"gathering,omitempty"`
	Rooms     []Listing  `json:"rooms,omitempty"`
	View      *View      `json:"view,omitempty"`
	Link      uint64     `json:"link,omitempty"`
	Code      Code       `json:"code,omitempty"`
	Kind      string     `json:"kind,omitempty"`
	Text      string     `json:"text,omitempty"`

	Fingerprint string `json:"fingerprint,omitempty"`
}

// A Request is what a hello asks for. lobby.Config explains most of it.
type Request struct {
	Room     string `json:"room,omitempty"`
	Game     string `json:"game,omitempty"`
	Players  int    `json:"players,omitempty"`
	Name     string `json:"name,omitempty"`
	Terms    string `json:"terms,omitempty"`
	Token    string `json:"token,omitempty"`
	Open     bool   `json:"open,omitempty"`
	Watch    bool   `json:"watch,omitempty"`
	Fill     bool   `json:"fill,omitempty"`
	StandIn  bool   `json:"stand_in,omitempty"`
	Confirms bool   `json:"confirms,omitempty"`

	// A hosted room has one player, the host, whose clients all watch. Seats is for the list.
	Hosted bool `json:"hosted,omitempty"`
	Seats  int  `json:"seats,omitempty"`

	Join       string `json:"join,omitempty"` // a room's code
	Queue      bool   `json:"queue,omitempty"`
	Mode       string `json:"mode,omitempty"`
	MinPlayers int    `json:"min_players,omitempty"`
	Listed     bool   `json:"listed,omitempty"`
	Password   string `json:"password,omitempty"`
	Credential string `json:"credential,omitempty"`
	Ready      bool   `json:"ready,omitempty"`
	Data       []byte `json:"data,omitempty"`
	Setup      []byte `json:"setup,omitempty"`
	Path       Way    `json:"path,omitempty"`       // the only one that it will use, if any
	NeedsTURN  bool   `json:"needs_turn,omitempty"` // it knows of no other TURN server

	// A peer that still has its links resumes with its Token, and with the Member
	// and Seed of its Place.
	Resume uint64 `json:"resume,omitempty"`
	Seed   uint64 `json:"seed,omitempty,string"`
}

// Encode returns m as it travels.
func (m Message) Encode() []byte {
	data, _ := json.Marshal(m) // strings and integers cannot fail
	return data
}

// ErrMalformed is wrapped by Decode's error.
var ErrMalformed = errors.New("malformed message")

// Decode is the reverse of Encode. With an error it still returns the fields that
// it could read, so that a hello of another version is known for one.
func Decode(data []byte) (Message, error) {
	var m Message
	if err := json.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("%w: %.100s", ErrMalformed, err.Error())
	}
	return m, nil
}
