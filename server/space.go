package server

import (
	"context"
	"log/slog"
	"net/netip"
	"runtime/debug"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session/authority"
)

const (
	spaceTick = 10 * time.Millisecond

	// storePatience outlasts an election in the store.
	storePatience = 15 * time.Second
)

// A space runs one shared room, on a goroutine of its own.
type space struct {
	spaces *spaces
	name   string
	opener netip.Prefix
	users  int // under the lock of the spaces
	log    *slog.Logger

	ready, ended chan struct{}
	refusal      *refusal // why it did not open
	arrivals     chan arrival

	room    *authority.Room
	links   map[netpeer.Link]bool
	add     func(ctx context.Context, entry []byte, whole bool) error
	saved   chan error
	workers sync.WaitGroup
}

type arrival struct {
	link   netpeer.Link
	access authority.Access
}

func newSpace(ss *spaces, name string, opener netip.Prefix) *space {
	return &space{
		spaces: ss, name: name, opener: opener, log: ss.rooms.config.Logger.With("room", name), links: map[netpeer.Link]bool{},
		ready: make(chan struct{}), ended: make(chan struct{}), arrivals: make(chan arrival), saved: make(chan error, 1),
	}
}

// run lasts while the room has a client, or anything to write. When the server ends, so do the links.
func (sp *space) run(ctx context.Context) {
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	opened := sync.OnceFunc(func() { close(sp.ready) })
	defer func() {
		if cause := recover(); cause != nil { // in a hook, which should not take the other rooms with it
			sp.log.Error("a shared room has panicked", "cause", cause, "stack", string(debug.Stack()))
		}
		sp.spaces.retire(sp, true)
		opened()
		close(sp.ended)
		for link := range sp.links {
			sp.close(link)
		}
		sp.workers.Wait()
	}()

	opening := context.AfterFunc(ctx, cancel)
	sp.refusal = refuse(signal.RoomClosed, "the server has failed to open room %q", sp.name)
	if sp.refusal = sp.open(life); sp.refusal != nil {
		return
	}
	opening()
	opened()
	sp.log.Info("shared room opened")
	defer sp.log.Info("shared room closed")
	sp.keep()
}

func (sp *space) open(ctx context.Context) *refusal {
	rs, shared := sp.spaces.rooms, sp.spaces.rooms.config.Shared
	if rs.config.Directory != nil {
		if why := rs.hold(ctx, "shared "+sp.name); why != nil {
			return why
		}
	}
	var config authority.RoomConfig
	if shared.Room != nil {
		config = shared.Room(sp.name)
	}
	var store authority.Store
	var entries [][]byte
	var err error
	if shared.Store != nil {
		limited, cancel := context.WithTimeout(ctx, storePatience)
		defer cancel()
		store = sp
		entries, sp.add, err = shared.Store.OpenRoom(limited, sp.name)
	}
	if err == nil {
		sp.room, err = authority.NewRoom(config, store, entries)
	}
	if err != nil {
		sp.log.Error("a shared room cannot be opened", "error", err)
		return refuse(signal.RoomClosed, "room %q cannot be opened: %.300v", sp.name, err)
	}
	return nil
}

// Append makes a space its room's store.
func (sp *space) Append(entry []byte, whole bool) {
	sp.workers.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), storePatience)
		defer cancel()
		sp.saved <- sp.add(ctx, entry, whole)
	})
}

func (sp *space) keep() {
	ticker := time.NewTicker(spaceTick)
	defer ticker.Stop()
	for {
		select {
		case a := <-sp.arrivals:
			sp.links[a.link] = true
			sp.room.Admit(a.link, a.access)
			continue
		case err := <-sp.saved:
			if err != nil {
				sp.log.Error("objects cannot be stored", "error", err)
			}
			sp.room.Saved(err)
		case <-ticker.C:
		}
		if sp.spaces.rooms.draining.Load() {
			sp.room.Close("the server is shutting down")
		}
		sp.room.Tick(time.Now())
		for _, link := range sp.room.Ended() {
			sp.close(link)
		}
		if sp.room.Empty() && sp.spaces.retire(sp, sp.room.Err() != nil) {
			return
		}
	}
}

func (sp *space) close(link netpeer.Link) {
	delete(sp.links, link)
	sp.workers.Go(func() { _ = link.Close() }) // the room has done with whatever was lost
}
