// Package relay is a peer's end of the server's relay. It gives links their detours, all
// over the one socket that the peer has.
package relay

import (
	"sync"
	"time"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
)

// maxUnsent is how many bytes of datagrams may wait for the socket.
const maxUnsent = 32 << 10

// An Exchange holds the routes of one socket. Any goroutine may call its methods.
type Exchange struct {
	via   string
	post  func(record []byte) // puts it in the stream, without blocking
	ready conduit.Bell        // there are datagrams to take

	mu        sync.Mutex
	routes    map[uint64]*route
	newest    uint64
	datagrams signal.Bundles
	spent     signal.Allowance
}

// New returns an exchange whose frames go to post.
func New(via string, post func(record []byte)) *Exchange {
	return &Exchange{via: via, post: post, ready: conduit.NewBell(), routes: map[uint64]*route{}}
}

// A route is a link's way through the server, and the carrier of its detour.
type route struct {
	*Exchange
	id      uint64
	address signal.Address
	path    *conduit.Path
	unpaid  int // the cost of the frames for which no credit has come
}

// Open returns a detour for a link, along the route that a view gives it.
func (e *Exchange) Open(link *conduit.Link, l signal.Link) *conduit.Path {
	r := &route{Exchange: e, id: l.Route, address: signal.Address{Route: l.Route}}
	if l.Seat != signal.Spectator {
		r.address = signal.Address{Seats: 1 << l.Seat}
	}
	r.path = link.NewPath(r)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.routes[r.id], e.newest = r, max(e.newest, r.id)
	return r.path
}

// Shut forgets a route.
func (e *Exchange) Shut(id uint64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.routes, id)
}

func (e *Exchange) find(id uint64) *route {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.routes[id]
}

// Deliver takes a relayed record from the server. What is for a route that has been shut is ignored.
func (e *Exchange) Deliver(record []byte) error {
	switch record[0] {
	case signal.Bundle:
		return signal.ReadBundle(record, func(_ uint64, from signal.Address, datagram []byte) {
			if r := e.find(from.Route); r != nil {
				r.path.OnDatagram(datagram)
			}
		})
	case signal.Frame:
		id, frame, err := signal.ReadFrame(record)
		if r := e.find(id); r != nil && err == nil {
			r.path.OnFrame(frame)
		}
		return err
	}
	id, cost, err := signal.ReadCredit(record)
	if r := e.find(id); r != nil && err == nil {
		r.owe(-cost)
		r.path.OnFrameRoom()
	}
	return err
}

// Send gives write the bundles of datagrams as they gather, until done is closed. It may
// block, and so has a goroutine of its own.
func (e *Exchange) Send(write func(record []byte) error, done <-chan struct{}) {
	var taken signal.Bundles
	for {
		select {
		case <-e.ready:
		case <-done:
			return
		}
		e.mu.Lock()
		e.datagrams.Swap(&taken)
		e.mu.Unlock()
		for record := range taken.Records() {
			_ = write(record) // the socket's reader reports its end
		}
	}
}

func (r *route) Via() string { return r.via }

func (r *route) DatagramRoom() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return min(maxUnsent-r.datagrams.Size(), r.spent.Left(signal.DatagramRate, time.Now()))
}

func (r *route) SendDatagram(data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.routes[r.id] != r || r.datagrams.Size() > maxUnsent || !r.spent.Take(signal.DatagramRate, signal.Cost(data), time.Now()) {
		return
	}
	r.datagrams.Add(r.newest, r.address, data)
	r.ready.Ring()
}

func (r *route) FrameRoom() bool { return r.owe(0) < signal.Window }

func (r *route) SendFrame(frame []byte) {
	r.owe(signal.Cost(frame))
	r.post(signal.EncodeFrame(r.id, frame))
}

// owe adds to what is unpaid, and returns the sum.
func (r *route) owe(cost int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unpaid = max(r.unpaid+cost, 0)
	return r.unpaid
}
