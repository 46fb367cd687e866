package load

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority"
)

// One in movingShare of a shared room's objects moves, at every sharedTick.
const movingShare, sharedTick = 10, 50 * time.Millisecond

// A SharedReport is the outcome of a load on one shared room.
type SharedReport struct {
	OK      bool `json:"ok"`
	Players int  `json:"players"`
	Objects int  `json:"objects"`
	Moving  int  `json:"moving"`

	// These are of the mean client.
	Down float64 `json:"down_bytes_per_second"`
	Up   float64 `json:"up_bytes_per_second"`

	// Fresh is the share of the others' moving objects that one client had new for each tick.
	Fresh float64 `json:"fresh"`

	// Join is how long it took one more client to have the whole room, and JoinBytes what it was sent.
	Join      float64 `json:"join_ms"`
	JoinBytes int64   `json:"join_bytes"`
	Error     string  `json:"error,omitempty"`
}

// A dweller is a client on a link that counts its bytes.
type dweller struct {
	*authority.Client
	netpeer.Link
	skims    bool
	up, down int64
	movers   []*authority.Object
}

func (d *dweller) SendDatagram(data []byte) error {
	d.up += int64(len(data))
	return d.Link.SendDatagram(data)
}

// Receive drops the others' moves if the dweller skims, since one core cannot follow them for a hundred clients.
func (d *dweller) Receive() (netpeer.Event, bool) {
	const longestPing = 32
	for {
		event, ok := d.Link.Receive()
		if d.down += int64(len(event.Data)); !d.skims || event.Kind != netpeer.Datagram || len(event.Data) <= longestPing {
			return event, ok
		}
	}
}

// A household is the dwellers of one room, all on one goroutine.
type household struct {
	ctx      context.Context
	where    lobby.Config
	dwellers []*dweller
	failure  error
	tickAt   time.Time
}

// RunShared has the players make so many objects between them. It returns an error only for
// options that cannot work.
func RunShared(ctx context.Context, o Options, objects int) (SharedReport, error) {
	if o.Players < 1 || o.Players > maxBots || objects < 1 || o.Duration <= 0 {
		return SharedReport{}, fmt.Errorf("%d players with %d objects for %v are not a load that can be made", o.Players, objects, o.Duration)
	}
	h := &household{ctx: ctx, where: o.Server}
	h.where.Room = "load " + rand.Text()[:8]
	defer h.disperse()
	r := SharedReport{Players: o.Players, Objects: objects, Moving: (objects + movingShare - 1) / movingShare}
	for len(h.dwellers) < o.Players && h.failure == nil {
		h.enter()
	}
	if h.furnish(objects); h.failure == nil {
		if o.Started != nil {
			o.Started()
		}
		h.measure(&r, o.Duration)
	}
	if r.OK = h.failure == nil; !r.OK {
		r.Error = h.failure.Error()
	}
	return r, nil
}

func (h *household) enter() *dweller {
	d := new(dweller)
	d.Client, _ = authority.NewClient(authority.ClientConfig{Game: "retick load"}) // nothing in that can be wrong
	if d.Link, _, h.failure = lobby.Visit(h.ctx, h.where, ""); h.failure == nil {
		h.dwellers = append(h.dwellers, d)
		d.Connect(d)
		h.until(d.Connected)
	}
	return d
}

func (h *household) furnish(objects int) {
	for made := 0; made < objects && h.failure == nil; made++ {
		d, moves := h.dwellers[made/movingShare%len(h.dwellers)], made%movingShare == 0
		spec := authority.Spec{Prefab: "crate", Kind: authority.Shared, Transform: authority.Flat(float32(made%100), float32(made/100), 0)}
		h.failure = d.Instantiate(spec, func(o *authority.Object, err error) {
			if h.failure = cmp.Or(h.failure, err); err == nil && moves {
				d.movers = append(d.movers, o)
			}
		})
		if made%500 == 499 || made == objects-1 {
			h.until(func() bool { return !slices.ContainsFunc(h.dwellers, func(d *dweller) bool { return d.Pending() > 0 }) })
		}
	}
}

func (h *household) measure(r *SharedReport, length time.Duration) {
	witness, seen := h.dwellers[0], map[*authority.Object]authority.Transform{}
	for _, d := range h.dwellers {
		d.up, d.down, d.skims = 0, 0, d != witness
		for _, o := range d.movers {
			if theirs := witness.Object(o.ID()); theirs != nil && d != witness {
				seen[theirs] = theirs.Latest()
			}
		}
	}
	began, fresh := time.Now(), 0
	h.until(func() bool {
		for o, before := range seen {
			if seen[o] = o.Latest(); o.Latest() != before {
				fresh++
			}
		}
		return time.Since(began) >= length
	})
	seconds := time.Since(began).Seconds()
	for _, d := range h.dwellers {
		r.Up, r.Down = r.Up+float64(d.up)/seconds/float64(r.Players), r.Down+float64(d.down)/seconds/float64(r.Players)
	}
	r.Fresh = float64(fresh) * sharedTick.Seconds() / seconds / float64(max(len(seen), 1))

	if began = time.Now(); h.failure == nil {
		late := h.enter()
		r.Join, r.JoinBytes = time.Since(began).Seconds()*1000, late.down
		if objects := len(slices.Collect(late.Objects())); objects != r.Objects && h.failure == nil {
			h.failure = fmt.Errorf("a late joiner has %d of %d objects", objects, r.Objects)
		}
	}
}

// until keeps every client going. Each mover goes round a circle, facing its way.
func (h *household) until(holds func() bool) {
	for ; h.failure == nil && !holds(); time.Sleep(5 * time.Millisecond) {
		now := time.Now()
		due := !now.Before(h.tickAt)
		if due {
			h.tickAt = now.Truncate(sharedTick).Add(sharedTick)
		}
		for _, d := range h.dwellers {
			for i := 0; due && i < len(d.movers); i++ {
				turn := float64(now.UnixMilli()%62_832)/1000 + float64(d.movers[i].ID())
				h.failure = cmp.Or(h.failure, d.movers[i].Move(authority.Flat(float32(9*math.Cos(turn)), float32(9*math.Sin(turn)), float32(turn))))
			}
			d.Update(now)
			h.failure = cmp.Or(d.Err(), h.failure)
		}
		if h.ctx.Err() != nil {
			h.failure = errors.New("interrupted")
		}
	}
}

func (h *household) disperse() {
	closed := make(chan error)
	for _, d := range h.dwellers {
		d.Leave()
		go func() { closed <- d.Close() }()
	}
	for range h.dwellers {
		<-closed // the figures are taken by now
	}
}
