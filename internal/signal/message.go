// Package signal defines what a peer and the server say to each other: one JSON
// object in each WebSocket text message. docs/rooms.md describes the exchange.
package signal

import (
	"encoding/json"
	"errors"
	"fmt"
)

const (
	// Version is that of the exchange. A hello carries it.
	Version = 1

	// Path is where the server accepts WebSocket connections.
	Path = "/signal"

	// MaxMessage is the size in bytes of the largest message, either way.
	MaxMessage = 32 << 10
)

// Type says what a Message is, and which of its fields count.
type Type string

// What a peer sends.
const (
	Hello       Type = "hello"       // Version and a Request; always first
	Linked      Type = "linked"      // its end of Link is up
	Unreachable Type = "unreachable" // it could not make Link
	Confirm     Type = "confirm"     // its session has been admitted to the match
	Leave       Type = "leave"       // the server frees the seat, then hangs up
)

// What the server sends.
const (
	Waiting Type = "waiting" // Joined, Players
	Update  Type = "update"  // View
	Refused Type = "refused" // Code, Text; always last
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
)

// A Message is one step of the exchange. A field left out is zero, and unknown
// fields are ignored.
type Message struct {
	Version int  `json:"version,omitempty"`
	Type    Type `json:"type"`
	Request
	Joined int    `json:"joined,omitempty"`
	View   *View  `json:"view,omitempty"`
	Link   uint64 `json:"link,omitempty"`
	Code   Code   `json:"code,omitempty"`
	Kind   string `json:"kind,omitempty"`
	Text   string `json:"text,omitempty"`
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
