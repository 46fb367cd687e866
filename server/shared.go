package server

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/netip"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/uplink"
	"github.com/retick/retick/session/authority"
)

// SharedConfig holds the settings of shared rooms: those of package authority.
type SharedConfig struct {
	// Store, if set, keeps their persistent objects. Without it those last while the room has a client.
	Store ObjectStore

	// Room, if set, returns the limits and the hooks of a room that is being opened.
	Room func(name string) authority.RoomConfig

	// OperatorToken is what makes a client an operator. If it is empty, none is.
	OperatorToken string

	// MaxRooms is how many may be open: 256 by default. One address may have opened 16 of them.
	MaxRooms int
}

// An ObjectStore keeps a list of entries for each shared room. Package cluster has one.
type ObjectStore interface {
	// OpenRoom returns a room's entries, from the last whole one on, and a function that adds one as
	// authority.Store says, and returns when it is on disk. That must fail if another has added any since.
	OpenRoom(ctx context.Context, name string) (entries [][]byte, add func(ctx context.Context, entry []byte, whole bool) error, err error)
}

const defaultSharedRooms, sharedRoomsPerAddress = 256, 16

// visitRate is how fast the server reads a client of a shared room, unless that is an operator.
var visitRate = signal.Rate{Burst: 4 << 20, PerSecond: 1 << 20}

// spaces are the shared rooms that are open.
type spaces struct {
	rooms   *rooms // for their config, their directory and their draining
	running sync.WaitGroup

	mu     sync.Mutex
	byName map[string]*space
	opened map[netip.Prefix]int
}

// visitShared runs a client's link to a shared room.
func (s *Server) visitShared(ctx context.Context, c *client, request signal.Request) error {
	access, rate, token := authority.Access{Operator: request.Token != ""}, visitRate, s.config.Shared.OperatorToken
	switch {
	case access.Operator && token == "":
		return refuse(signal.Denied, "this server has no operator: start it with --data or $RETICK_OPERATOR_TOKEN")
	case access.Operator && subtle.ConstantTimeCompare([]byte(token), []byte(request.Token)) != 1:
		return refuse(signal.Denied, "the operator token is wrong")
	case access.Operator:
		rate = signal.Rate{}
	default:
		limited, cancel := context.WithTimeout(ctx, c.timeout)
		name, err := s.authenticate(limited, c, request)
		if cancel(); err != nil {
			return err
		}
		access.Name = name
	}

	sp, why := s.spaces.enter(ctx, request.Room, c.from)
	if why != nil {
		return why
	}
	defer s.spaces.leave(sp)
	if <-sp.ready; sp.refusal != nil {
		return sp.refusal
	}
	stalled := time.AfterFunc(c.timeout, c.wire.Close)
	err := c.wire.Write(signal.Message{Type: signal.Admitted}.Encode())
	if stalled.Stop(); err != nil {
		return err
	}
	link := uplink.New(c.wire, rate)
	select {
	case sp.arrivals <- arrival{link, access}:
		<-link.Life().Done()
	case <-sp.ended:
		link.Release()
	}
	return errors.New("the visit is over")
}

// enter counts one more user of a space, which it opens if need be. leave must follow.
func (ss *spaces) enter(ctx context.Context, name string, from origin) (*space, *refusal) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	sp, most, network := ss.byName[name], ss.rooms.config.Shared.MaxRooms, from.network()
	switch {
	case ss.rooms.draining.Load():
		return nil, ss.rooms.elsewhere()
	case sp != nil:
	case len(ss.byName) >= most:
		return nil, refuse(signal.Busy, "it has reached its limit of %d shared rooms", most)
	case network.IsValid() && ss.opened[network] >= sharedRoomsPerAddress:
		return nil, refuse(signal.Busy, "it has reached its limit of %d shared rooms from one address", sharedRoomsPerAddress)
	default:
		sp = newSpace(ss, name, network)
		ss.byName[name] = sp
		ss.opened[network]++
		ss.running.Go(func() { sp.run(ctx) })
	}
	sp.users++
	return sp, nil
}

func (ss *spaces) leave(sp *space) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	sp.users--
}

// retire has the next visitor open a space anew, and reports whether it will. Unless it is forced,
// it does so only if nobody is on the way in.
func (ss *spaces) retire(sp *space, forced bool) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if ss.byName[sp.name] == sp && (forced || sp.users == 0) {
		delete(ss.byName, sp.name)
		if ss.opened[sp.opener]--; ss.opened[sp.opener] == 0 {
			delete(ss.opened, sp.opener)
		}
	}
	return ss.byName[sp.name] != sp
}

func (ss *spaces) count() int {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return len(ss.byName)
}
