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

var errNoAnswer = fmt.Errorf("%w: no answer within %v", ErrNoServer, serverTimeout)

var refusals = map[signal.Code]error{
	signal.Busy:     ErrBusy,
	signal.BadName:  ErrBadName,
	signal.RoomFull: ErrRoomFull,
	signal.Mismatch: ErrMismatch,
	signal.PeerLeft: ErrPeerLeft,
	signal.NoPath:   ErrNoPath,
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
	return fmt.Errorf("%w: it sent an unexpected %.20q message (seat %d)", ErrProtocol, m.Type, m.Seat)
}
