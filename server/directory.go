package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/retick/retick/internal/signal"
)

// A Directory is what the servers of a cluster share: which of them has each room, code and
// queue. Players are sent to that server, so a match never spans two. A server is known by the
// address at which players reach it. Any goroutine may call these methods.
type Directory interface {
	// Claim takes a key for this server, and returns nothing; or it returns the other server
	// that has it. A key that was taken stays so until it is released as often.
	Claim(ctx context.Context, key string) (holder string, err error)
	// Release must not block.
	Release(key string)
	// Find returns the other server that has a key, if any does.
	Find(ctx context.Context, key string) (holder string, err error)
	// Exchange publishes this server's notice, and returns the latest of each other that is
	// alive. It is called once a second, and must not block.
	Exchange(notice []byte) map[string][]byte
	// Err says why the directory cannot be reached just now, or is nil.
	Err() error
}

// A notice is what a server tells the others of itself.
type notice struct {
	Fingerprint string           `json:"fingerprint"`
	Draining    bool             `json:"draining,omitempty"`
	Rooms       []signal.Listing `json:"rooms,omitempty"`
}

const (
	// queueDelay is how long a queue's room tries to fill here before it looks to other servers. A
	// busy queue thus costs the directory nothing, and its matches stay spread out.
	queueDelay = 250 * time.Millisecond

	// queueCheck is how often it then makes sure that the queue is still this server's.
	queueCheck = 5 * time.Second

	// claimPatience outlasts an election in the directory, and claimRetry is the pause between tries.
	claimPatience, claimRetry = 30 * time.Second, 200 * time.Millisecond

	maxNoticedRooms = 500
)

func roomKey(name string) string { return "room " + name }
func codeKey(code string) string { return "code " + code }

func queueKey(r signal.Request) string {
	return fmt.Sprintf("queue %q %q %d", r.Game, r.Mode, r.Players)
}

// askAgain has a client say hello here once more.
var askAgain = &refusal{code: signal.Moved}

func (rs *rooms) exchangeNotices(fingerprint string) {
	if rs.config.Directory == nil {
		return
	}
	listed := rs.listHere()
	own, _ := json.Marshal(notice{fingerprint, rs.draining.Load(), listed[:min(len(listed), maxNoticedRooms)]}) // it cannot fail
	others := map[string]notice{}
	for address, encoded := range rs.config.Directory.Exchange(own) {
		if n := (notice{}); json.Unmarshal(encoded, &n) == nil {
			others[address] = n
		}
	}
	rs.others.Store(&others)
}

// moveTo returns nil if that server has yet to be heard from.
func (rs *rooms) moveTo(address string) *refusal {
	n, known := (*rs.others.Load())[address]
	if !known {
		return nil
	}
	return &refusal{signal.Moved, address, n.Fingerprint}
}

// elsewhere is the answer to those who would wait at a server that is draining.
func (rs *rooms) elsewhere() *refusal {
	others := *rs.others.Load()
	open := slices.DeleteFunc(slices.Collect(maps.Keys(others)), func(address string) bool { return others[address].Draining })
	if len(open) == 0 {
		return refuse(signal.Busy, "it is shutting down")
	}
	address := open[rand.IntN(len(open))]
	return &refusal{signal.Moved, address, others[address].Fingerprint}
}

// ask repeats a question until it has an answer: nil if no other server has the key, or else what
// to tell those who want it.
func (rs *rooms) ask(ctx context.Context, key string, question func(context.Context, string) (string, error)) *refusal {
	ctx, cancel := context.WithTimeout(ctx, claimPatience)
	defer cancel()
	for {
		holder, err := question(ctx, key)
		if err == nil && holder == "" {
			return nil
		} else if move := rs.moveTo(holder); move != nil {
			return move
		}
		if !sleep(ctx, claimRetry) {
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				rs.config.Logger.Warn("the directory does not answer", "key", key, "holder", holder, "error", err)
			}
			return refuse(signal.Busy, "it cannot reach the state that it shares with other servers")
		}
	}
}

func sleep(ctx context.Context, d time.Duration) (whole bool) {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// hold claims a key until ctx ends.
func (rs *rooms) hold(ctx context.Context, key string) *refusal {
	d := rs.config.Directory
	why := rs.ask(ctx, key, d.Claim)
	if why == nil {
		context.AfterFunc(ctx, func() { d.Release(key) })
	}
	return why
}

// place lets a named room answer its members once its name is this server's.
func (rs *rooms) place(r *room) {
	why := rs.hold(r.life, roomKey(r.name))
	if why == nil {
		if why = rs.hold(r.life, codeKey(r.code)); why != nil && why.code == signal.Moved {
			why = askAgain // for another code
		}
	}
	rs.wake(r, func() {
		if r.placed = true; why != nil {
			r.dismissAll(why)
		}
	})
}

// advertiseQueue has other servers send their players to a queue's room, or else sends them its own.
func (rs *rooms) advertiseQueue(filling context.Context, r *room, key string) {
	for pause, held := queueDelay, false; sleep(filling, pause); pause = queueCheck {
		why := rs.ask(filling, key, rs.config.Directory.Claim)
		switch {
		case why == nil && held:
			rs.config.Directory.Release(key)
		case why == nil:
			held = true
			defer rs.config.Directory.Release(key)
		case why.code == signal.Moved:
			rs.wake(r, func() {
				if r.queue != "" {
					r.dismissAll(why)
				}
			})
		}
	}
}

var errUnknownCode = errors.New("no room here has that code")

// findCode answers one who has a code that no room here has.
func (rs *rooms) findCode(ctx context.Context, code string) *refusal {
	if d := rs.config.Directory; d != nil {
		if why := rs.ask(ctx, codeKey(code), d.Find); why != nil {
			return why
		}
	}
	return errNoCode(code)
}

func errNoCode(code string) *refusal { return refuse(signal.NoRoom, "none has the code %s", code) }
