package authority

import (
	"cmp"
	"slices"
	"time"

	"github.com/retick/retick/netpeer"
)

const (
	// maxOthers is how many clients a room has that are not its players.
	maxOthers = 64

	// What a player asks for is passed on to everyone. So its requests are carried out at no more
	// than requestRate bytes a second after the first requestBurst, and wait while it is past that.
	requestRate, requestBurst = 256 << 10, 1 << 20
	maxWaitingBytes           = 8 << 20
)

// A visitor is the client at one link.
type visitor struct {
	Player
	number       int
	link, shared netpeer.Link // the second is the same, through the hub
	access       Access
	token        string
	functions    map[string]bool
	greeting     *hello // until it has been answered

	welcome, listening bool
	unsent             []ObjectID // of those that were there when it came
	loading            bool
	nextItem           int // of the room's news, counted from its first

	requests      []request
	waiting       int           // bytes of them
	rateAt        time.Duration // when it would have asked for nothing, at the rate
	staged        int           // of its requests, on their way to the store
	made          int
	upload        []byte
	cameAt        time.Duration
	heardAt       time.Duration
	activeAt      time.Duration
	scoldAt       time.Duration // when it may next be refused a move
	putBackAt     time.Duration // as rateAt, for the news of its moves that were refused
	leaving, gone bool
	why           error // it is put out
}

// dismiss drops what it has asked for. It goes once the store has answered for it.
func (v *visitor) dismiss(why error) {
	v.leaving, v.why, v.requests = true, cmp.Or(v.why, why), nil
}

// Admit gives the room a link to a new client. It comes back from Ended.
func (r *Room) Admit(link netpeer.Link, access Access) {
	r.arrivals++
	v := &visitor{number: r.arrivals, link: link, access: access, cameAt: r.now, heardAt: r.now, functions: map[string]bool{}}
	r.visitors[v.number], v.shared, v.nextItem = v, r.hub.Share(v.number, link), r.dropped+len(r.told)
	if r.err != nil {
		v.dismiss(r.err)
	} else if len(r.visitors) > r.config.MaxPlayers+maxOthers && !access.Operator {
		v.dismiss(refuse(ErrLimit, "the room has %d clients", len(r.visitors)-1))
	}
}

// read has the hub take in what has come. All else on a link is dropped.
func (v *visitor) read() {
	const most = 1024
	for range most {
		if _, ok := v.shared.Receive(); !ok {
			return
		}
	}
}

// listen sets the handlers of the hub. They only queue what must be done in order.
func (r *Room) listen() {
	from := func(number int, hear func(*visitor)) {
		if v := r.visitors[number]; v != nil && !v.leaving {
			v.heardAt = r.now
			hear(v)
		}
	}
	helloType.Handle(r.hub, func(number int, h hello) {
		from(number, func(v *visitor) {
			if !v.welcome {
				v.greeting = &h
			}
		})
	})
	requestType.Handle(r.hub, func(number int, q request) {
		from(number, func(v *visitor) {
			v.requests, v.waiting, v.leaving = append(v.requests, q), v.waiting+q.size(), q.Verb == doLeave
			if len(v.requests) > maxPending+maxFunctions+1 || v.waiting > maxWaitingBytes {
				v.dismiss(refuse(ErrLimit, "it asks for more than %d KiB a second", requestRate>>10))
			}
		})
	})
	movesType.Handle(r.hub, func(number int, ms moves) { from(number, func(v *visitor) { r.hearMoves(v, ms) }) })
	pingType.Handle(r.hub, func(number int, p ping) {
		from(number, func(*visitor) { _ = pingType.SendUnreliable(r.hub, number, p) }) // another follows
	})
	r.hub.Refused = func(number int, err error) {
		from(number, func(v *visitor) { v.dismiss(refuse(ErrInvalid, "%v", err)) })
	}
	r.hub.Ended = func(number int, err error) {
		from(number, func(v *visitor) { v.leaving, v.why = true, refuse(ErrNotConnected, "%v", err) })
	}
}

// hearMoves holds a visitor to the rate of requests for those that are refused, since everyone is told
// where each such object is put back.
func (r *Room) hearMoves(v *visitor, ms moves) {
	if len(ms.Data) > 2*partBytes {
		v.dismiss(refuse(ErrInvalid, "a message of moves has %d bytes, and may have %d", len(ms.Data), 2*partBytes))
		return
	}
	before := r.toldBytes
	r.takeMoves(v, ms)
	v.putBackAt = max(v.putBackAt, r.now) + time.Duration(r.toldBytes-before)*time.Second/requestRate
	if v.putBackAt > r.now+requestBurst*time.Second/requestRate {
		v.dismiss(refuse(ErrLimit, "too many of its moves are refused"))
	}
}

// serve does what can be done for a visitor now.
func (r *Room) serve(v *visitor) {
	switch {
	case v.leaving:
	case r.now-v.heardAt > r.config.Timeout:
		v.dismiss(refuse(ErrNotConnected, "the server had no word of it for %v", r.config.Timeout))
	case r.now-max(v.activeAt, v.cameAt) > r.config.IdleTimeout || !v.welcome && r.now-v.cameAt > r.config.Timeout:
		v.dismiss(refuse(ErrIdle, "it has done nothing for %v", (r.now - max(v.activeAt, v.cameAt)).Truncate(time.Second)))
	case v.greeting != nil:
		r.greet(v)
	}
	done := 0
	for ; v.welcome && done < len(v.requests) && (v.rateAt <= r.now+requestBurst*time.Second/requestRate || v.access.Operator); done++ {
		q := v.requests[done]
		if !r.carryOut(v, &q) {
			break
		}
		v.activeAt, v.waiting = r.now, v.waiting-q.size()
		v.rateAt = max(v.rateAt, r.now) + time.Duration(q.size())*time.Second/requestRate
	}
	v.requests = slices.Delete(v.requests, 0, min(done, len(v.requests)))
	if v.leaving && (len(v.requests) == 0 || !v.welcome) && v.staged == 0 {
		r.remove(v)
	}
}
