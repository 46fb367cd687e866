// Package visit keeps a client of package authority in its room on a server, through restarts and
// moves to other servers.
//
//	v := visit.Start(client, visit.Config{Room: lobby.Config{Server: server, Room: "lobby"}})
//	defer v.Close()
//	for v.Err() == nil {
//		v.Update(time.Now())
//		draw(client)
//	}
package visit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/snapshot"
)

// DefaultPatience outlasts the time in which a cluster gives a dead server's rooms to another.
const DefaultPatience = 30 * time.Second

// The pause between tries grows from the first to the longest.
const firstPause, longestPause = 50 * time.Millisecond, time.Second

// A Config says where a room is.
type Config struct {
	// Room needs a Server and a Room. Fingerprint, Credential and Via are used too, and Game and Name
	// are for the server's hook.
	Room lobby.Config

	// Spares are other servers of the same cluster, to try in turn.
	Spares []string

	// OperatorToken is the server's, for a client that kicks, mutes, announces, imports or clears.
	OperatorToken string

	// Patience is for how long to try before giving up: DefaultPatience unless set.
	Patience time.Duration
}

// A Visit connects a client again whenever it loses its room, unless it was put out on purpose.
// It then comes as a new player. One goroutine at a time may use it, and its client.
type Visit struct {
	client *authority.Client
	config Config

	link netpeer.Link // nil between connections
	via  lobby.Via
	err  error

	tries    int // since it was last connected
	lostAt   time.Time
	dialled  chan dialling
	life     context.Context
	stop     context.CancelFunc
	finished sync.WaitGroup
}

type dialling struct {
	link netpeer.Link
	via  lobby.Via
	err  error
}

// Start begins to connect a client, and does not wait.
func Start(client *authority.Client, config Config) *Visit {
	v := &Visit{client: client, config: config, dialled: make(chan dialling, 1)}
	v.life, v.stop = context.WithCancel(context.Background())
	v.dial(0)
	return v
}

func (v *Visit) dial(pause time.Duration) {
	where := v.config.Room
	if turn := v.tries % (1 + len(v.config.Spares)); turn > 0 {
		where.Server = v.config.Spares[turn-1]
	}
	v.tries++
	v.finished.Go(func() {
		select {
		case <-time.After(pause):
		case <-v.life.Done():
		}
		var d dialling
		d.link, d.via, d.err = lobby.Visit(v.life, where, v.config.OperatorToken)
		v.dialled <- d
	})
}

// Update is the client's, and also looks after its connection.
func (v *Visit) Update(now time.Time) {
	if v.lostAt.IsZero() || v.client.Connected() {
		v.lostAt, v.tries = now, min(v.tries, 1)
	}
	select {
	case d := <-v.dialled:
		if v.link, v.via = d.link, d.via; d.err != nil {
			v.retry(now, d.err)
		} else {
			v.client.Connect(d.link)
		}
	default:
	}
	wasConnected := v.client.Connected()
	if v.client.Update(now); v.link != nil && v.client.Err() != nil {
		if v.hangUp(); wasConnected {
			v.tries = 0
		}
		v.retry(now, v.client.Err())
	}
}

func (v *Visit) retry(now time.Time, why error) {
	passing := slices.ContainsFunc([]error{lobby.ErrNoServer, lobby.ErrBusy, authority.ErrNotConnected, authority.ErrStore},
		func(kind error) bool { return errors.Is(why, kind) })
	switch patience := cmp.Or(v.config.Patience, DefaultPatience); {
	case !passing || errors.Is(why, snapshot.ErrMismatch) || errors.Is(why, authority.ErrLeft):
		v.err = why
	case now.Sub(v.lostAt) > patience:
		v.err = fmt.Errorf("after %v of trying: %w", patience, why)
	default:
		v.dial(min(firstPause<<min(v.tries, 8), longestPause))
	}
}

func (v *Visit) hangUp() {
	if link := v.link; link != nil {
		v.link = nil
		v.finished.Go(func() { _ = link.Close() }) // the client has done with whatever was lost
	}
}

// Await updates until a condition holds, such as the client's Connected. Its error is that of Err or of ctx.
func (v *Visit) Await(ctx context.Context, holds func() bool) error {
	for v.Update(time.Now()); !holds(); v.Update(time.Now()) {
		if err := cmp.Or(v.err, context.Cause(ctx)); err != nil {
			return err
		}
		time.Sleep(2 * time.Millisecond)
	}
	return nil
}

// Err returns why the visit is over, or nil while it is connected or still trying. It wraps an
// error of package lobby or of package authority.
func (v *Visit) Err() error { return v.err }

// Via returns what carries the latest connection.
func (v *Visit) Via() lobby.Via { return v.via }

// Close leaves the room, and waits some seconds at most for the server to have all that was sent.
func (v *Visit) Close() {
	v.client.Leave()
	v.hangUp()
	v.stop()
	v.finished.Wait()
	if v.err = cmp.Or(v.err, authority.ErrLeft); len(v.dialled) > 0 {
		if d := <-v.dialled; d.link != nil {
			_ = d.link.Close() // it has carried nothing
		}
	}
}
