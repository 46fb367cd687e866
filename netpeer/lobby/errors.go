package lobby

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/retick/retick/internal/errs"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/snapshot"
)

// The ways in which Join fails. It wraps them with the details; test with errors.Is.
var (
	ErrNoServer  = errors.New("cannot reach the server")
	ErrUntrusted = errors.New("will not trust the server")
	ErrDenied    = errors.New("not allowed in")
	ErrNoRoom    = errors.New("no such room")
	ErrBusy      = errors.New("the server is full")
	ErrProtocol  = errors.New("the server is not compatible")
	ErrBadName   = errors.New("bad name")
	ErrRoomFull  = errors.New("the room is full")
	ErrMismatch  = errs.Reword(snapshot.ErrMismatch, "the room is for another match")
	ErrPeerLeft  = errors.New("a player left while connecting")
	ErrNoPath    = rtc.ErrNoPath
)

// The ways in which a peer is put out of a room, as Room.Err reports them. Join may too.
var (
	ErrReplaced   = errors.New("the seat is no longer yours")
	ErrRoomClosed = errors.New("the room is closed")
)

// errLeft ends the connection of a peer that has left by its own choice.
var errLeft = errors.New("left the room")

// A refusal is how one of the server's codes is put to the user.
type refusal struct {
	kind   error
	remedy string // empty if there is nothing to do
}

var refusals = map[signal.Code]refusal{
	signal.BadVersion: {ErrProtocol, "build the game and the server with the same version of retick"},
	signal.Busy:       {ErrBusy, "try again later"},
	signal.BadName:    {ErrBadName, ""},
	signal.RoomFull:   {ErrRoomFull, "choose another room, or try again later"},
	signal.Mismatch:   {ErrMismatch, "use the same game, version and size as its players, or choose another room"},
	signal.PeerLeft:   {ErrPeerLeft, "join again"},
	signal.NoPath:     {ErrNoPath, "across a NAT or a firewall, players need a relay, or a STUN or TURN server"},
	signal.Replaced:   {ErrReplaced, ""},
	signal.Denied:     {ErrDenied, ""},
	signal.NoRoom:     {ErrNoRoom, "check the code with whoever gave it"},
	signal.RoomClosed: {ErrRoomClosed, ""},
}

// refused trims the server's words, which are bound for the user's terminal.
func refused(m signal.Message) error {
	if m.Code == signal.Moved {
		return &move{m.Text, m.Fingerprint}
	}
	r := refusals[m.Code]
	err := fmt.Errorf("%w: %.300s", cmp.Or(r.kind, ErrProtocol), signal.Printable(m.Text))
	if r.remedy == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, r.remedy)
}

func unexpected(m signal.Message) error {
	return fmt.Errorf("%w: it sent an unexpected %.20q message", ErrProtocol, m.Type)
}
