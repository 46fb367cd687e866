// Package signal defines what a player and the server say to each other: one JSON
// object in each WebSocket text message. docs/links.md describes the exchange.
package signal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/coder/websocket"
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

// What a player sends.
const (
	Hello       Type = "hello"       // Version, Room, Game, Players; always first
	Ready       Type = "ready"       // all its links are up
	Unreachable Type = "unreachable" // it could not connect to Seat
	Leave       Type = "leave"       // the server frees the seat, then hangs up
)

// What the server sends.
const (
	Waiting Type = "waiting" // Joined, Players
	Seated  Type = "seated"  // Seat, Seed: the room is full, so connect
	Start   Type = "start"   // every player is ready
	Refused Type = "refused" // Code, Text; always last
)

// Signal goes both ways, with Kind and Text, which the server does not read. Seat
// is the addressee on the way to the server, and the sender on the way from it.
const Signal Type = "signal"

// Code says why a player was refused.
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
)

// A Message is one step of the exchange. A field left out is zero, and unknown
// fields are ignored.
type Message struct {
	Version int    `json:"version,omitempty"`
	Type    Type   `json:"type"`
	Room    string `json:"room,omitempty"`
	Game    string `json:"game,omitempty"`
	Joined  int    `json:"joined,omitempty"`
	Players int    `json:"players,omitempty"`
	Seat    int    `json:"seat,omitempty"`
	Seed    uint64 `json:"seed,omitempty,string"` // JavaScript's numbers hold only 53 bits
	Code    Code   `json:"code,omitempty"`
	Kind    string `json:"kind,omitempty"`
	Text    string `json:"text,omitempty"`
}

// Encode returns m as it travels.
func (m Message) Encode() []byte {
	data, _ := json.Marshal(m) // strings and integers cannot fail
	return data
}

// ErrMalformed is wrapped by Read's error when the connection works, but carried
// something that is not a Message.
var ErrMalformed = errors.New("malformed message")

// Read returns the next message. With ErrMalformed it still returns the fields
// that it could read, so that a hello of another version is known for one.
func Read(ctx context.Context, conn *websocket.Conn) (Message, error) {
	var m Message
	_, data, err := conn.Read(ctx)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("%w: %.100s", ErrMalformed, err.Error())
	}
	return m, nil
}
