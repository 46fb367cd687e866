package lobby

import (
	"errors"
	"fmt"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/rtc"
)

// The ways in which Join fails. It wraps them with the details; test with errors.Is.
var (
	ErrNoServer = errors.New("cannot reach the server")
	ErrBusy     = errors.New("the server is full")
	ErrProtocol = errors.New("the server is not compatible")
	ErrBadName  = errors.New("bad name")
	ErrRoomFull = errors.New("the room is full")
	ErrMismatch = errors.New("the room is for another match")
	ErrPeerLeft = errors.New("a player left while connecting")
	ErrNoPath   = rtc.ErrNoPath
)

// The ways in which a peer is put out of a room, as Room.Err reports them. Join may too.
var (
	ErrReplaced   = errors.New("the seat is no longer yours")
	ErrRoomClosed = errors.New("the room is closed")
)

// errLeft ends the connection of a peer that has left by its own choice.
var errLeft = errors.New("left the room")

var errTooBig = fmt.Errorf("%w: it sent a message that is too big", ErrProtocol)

var refusals = map[signal.Code]error{
	signal.Busy:       ErrBusy,
	signal.BadName:    ErrBadName,
	signal.RoomFull:   ErrRoomFull,
	signal.Mismatch:   ErrMismatch,
	signal.PeerLeft:   ErrPeerLeft,
	signal.NoPath:     ErrNoPath,
	signal.Replaced:   ErrReplaced,
	signal.RoomClosed: ErrRoomClosed,
}

// refused trims the server's words, which are bound for the user's terminal.
func refused(m signal.Message) error {
	kind, known := refusals[m.Code]
	if !known {
		kind = ErrProtocol
	}
	return fmt.Errorf("%w: %.300s", kind, signal.Printable(m.Text))
}

func unexpected(m signal.Message) error {
	return fmt.Errorf("%w: it sent an unexpected %.20q message", ErrProtocol, m.Type)
}
